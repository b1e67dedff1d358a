use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, an AppArmor profile is the runtime's default or one from the node.
    RULE = "pod-security-apparmor";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

const ANNOTATION: &str = "container.apparmor.security.beta.kubernetes.io/";

fn check(pod: Pod<'_>) {
    for kind in pod.settings("appArmorProfile").map(|profile| profile.field("type")) {
        if !matches!(kind.str(), "RuntimeDefault" | "Localhost") {
            kind.invalid("must be RuntimeDefault or Localhost");
        }
    }
    for (_, profile) in pod.annotations.entries().filter(|(key, _)| key.starts_with(ANNOTATION)) {
        if !matches!(profile.str(), "" | "runtime/default") && !profile.str().starts_with("localhost/") {
            profile.invalid("must be runtime/default, or start with localhost/");
        }
    }
}
