use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Unique, meta, selector};
use kratchet_syntax::Step;

use crate::Kind;
use crate::core::pod;
use crate::shared::node_labels;

kratchet_core::rules! {
    /// A RuntimeClass has a handler that is a DNS label and never changes, and no toleration twice.
    RUNTIME_CLASS = "runtime-class";
    /// The server reports an empty handler as missing, and no longer as invalid.
    HANDLER_IS_REQUIRED = "runtime-class-handler-required".since(36).restates();
    /// The server names the faults of a RuntimeClass's tolerations under `scheduling.tolerations.tolerations`.
    DOUBLED_PATH = "runtime-class-toleration-path".until(34).restates();
}

pub(super) static KIND: Kind = Kind::new("node.k8s.io/v1", "RuntimeClass", &RUNTIME_CLASS, validate);

fn validate(class: Cursor) {
    meta::metadata(class.field("metadata"), &DNS_SUBDOMAIN);
    let handler = class.field("handler");
    if handler.is_empty() && handler.holds(&HANDLER_IS_REQUIRED) {
        handler.rule(&HANDLER_IS_REQUIRED, |it| _ = it.required());
    } else {
        handler.check(&DNS_LABEL);
    }
    handler.immutable();
    pod::overhead(class.field("overhead").field("podFixed").unspelled());
    let (nodes, list) =
        (class.field("scheduling").field("nodeSelector"), class.field("scheduling").field("tolerations"));
    selector::labels(nodes);
    node_labels::warn_of_keys(nodes);
    tolerations(list);
}

fn tolerations(list: Cursor) {
    pod::tolerations(if list.holds(&DOUBLED_PATH) { list.spelled_with(Step::Field("tolerations")) } else { list });
    let mut seen = Unique::new();
    for toleration in list.items() {
        seen.check(toleration, ["key", "operator", "value", "effect"].map(|name| toleration.field(name).str()));
    }
}
