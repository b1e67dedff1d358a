use super::{Check, Level, Pod};

kratchet_core::rules! {
    /// At the level baseline, no volume is a `hostPath`. At the level restricted, each is a `configMap`, `csi`,
    /// `downwardAPI`, `emptyDir`, `ephemeral`, `persistentVolumeClaim`, `projected` or `secret`, or on a server of
    /// 1.33 or later an `image`.
    RULE = "pod-security-volumes";
}

pub(super) static CHECK: Check = Check(&RULE, Level::Baseline, 0, check);

const HARMLESS: [&str; 8] =
    ["configMap", "csi", "downwardAPI", "emptyDir", "ephemeral", "persistentVolumeClaim", "projected", "secret"];

fn check(pod: Pod<'_>) {
    // This changed with the server, for all versions of the standard.
    let takes_images = pod.spec.cluster().release.minor() >= 33;
    let is_allowed = |source: &str| match source {
        "hostPath" => false,
        "image" if takes_images => true,
        _ => !pod.is_restricted || HARMLESS.contains(&source),
    };
    for volume in pod.spec.field("volumes").items() {
        for (source, _) in volume.value().entries().filter(|(name, _)| *name != "name" && !is_allowed(name)) {
            volume.field(source).forbidden("is a type of volume that must not be used");
        }
    }
}
