use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Reason};

use crate::Kind;
use crate::shared::metadata::metadata_named_once;

kratchet_core::rules! {
    /// A PriorityClass has a value of at most one billion and a known preemption policy, and neither ever changes.
    PRIORITY_CLASS = "priority-class";
    /// Only the two classes that Kubernetes ships, with their own values, have a name that starts with `system-`.
    SYSTEM_NAME = "priority-class-system-name";
}

pub(super) static KIND: Kind = Kind::new("scheduling.k8s.io/v1", "PriorityClass", &PRIORITY_CLASS, validate)
    .defaults(|class, _| class.default("preemptionPolicy", "PreemptLowerPriority"))
    .counts_generations();

const HIGHEST_VALUE: i64 = 1_000_000_000;
const SYSTEM_CLASSES: [(&str, i64); 2] =
    [("system-cluster-critical", 2_000_000_000), ("system-node-critical", 2_000_001_000)];

fn validate(class: Cursor) {
    metadata_named_once(class, &DNS_SUBDOMAIN);
    let (name, value) = (class.field("metadata").field("name"), class.field("value"));
    let policy = class.field("preemptionPolicy");
    if class.is_update() {
        if value.is_changed() {
            value.fail_change(Reason::Forbidden, "cannot be changed; delete the class and create it anew");
        }
        policy.immutable();
        return;
    }
    if name.str().starts_with("system-") {
        name.rule(&SYSTEM_NAME, |name| system_class(name, class));
    } else if value.int() > HIGHEST_VALUE {
        value.fail_with_value(Reason::Forbidden, format_args!("must be at most {HIGHEST_VALUE}"));
    }
    policy.required_one_of(&["PreemptLowerPriority", "Never"]);
}

fn system_class(name: Cursor, class: Cursor) {
    match SYSTEM_CLASSES.iter().find(|(known, _)| *known == name.str()) {
        None => name.forbidden("must not start with \"system-\", which is kept for Kubernetes' own classes"),
        Some((_, value)) if *value != class.field("value").int() || class.field("globalDefault").bool() => {
            name.forbidden(format_args!("names a system class, which has the value {value} and is no global default"));
        }
        Some(_) => {}
    }
}
