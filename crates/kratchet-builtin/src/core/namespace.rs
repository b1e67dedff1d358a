//! Namespace.

use kratchet_core::formats::{DNS_LABEL, QUALIFIED_NAME};
use kratchet_core::{Cluster, Cursor, Write};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::metadata::{finalizer_domain, finalizer_domains, metadata};

kratchet_core::rules! {
    /// A Namespace is named like a DNS label, and is Active until it is being deleted.
    NAMESPACE = "namespace";
}

pub(super) static KIND: Kind =
    Kind::new("v1", "Namespace", &NAMESPACE, validate).defaults(defaults).prepare(prepare).status(validate_status);

fn defaults(namespace: &mut Value, _: &Cluster) {
    namespace.child("status").default("phase", "Active");
    if let Some(name) = namespace.get("metadata").get("name").if_set().cloned() {
        namespace.child("metadata").child("labels").set("kubernetes.io/metadata.name", name);
    }
}

/// The finalizers of the spec change only through `/finalize`.
fn prepare(namespace: &mut Value, write: Write) {
    if write.old.is_none() {
        namespace.child("status").set("phase", "Active");
    }
    let finalizers = namespace.get("spec").get("finalizers").items();
    if let Some(old) = write.old {
        namespace.copy_field("spec", old);
    } else if !finalizers.iter().any(|finalizer| finalizer.str() == "kubernetes") {
        namespace.child("spec").push("finalizers", "kubernetes");
    }
}

fn validate(namespace: Cursor) {
    metadata(namespace, &DNS_LABEL);
    for finalizer in namespace.field("spec").field("finalizers").items().map(Cursor::unspelled) {
        finalizer.check(&QUALIFIED_NAME);
        finalizer_domain(finalizer);
    }
}

fn validate_status(namespace: Cursor) {
    finalizer_domains(namespace);
    let phase = namespace.field("status").field("phase").spelled("Phase");
    match (namespace.field("metadata").has("deletionTimestamp"), phase.str()) {
        (false, "Active") | (true, "Terminating") => {}
        (false, _) => phase.invalid("must be Active until the namespace is being deleted"),
        (true, _) => phase.invalid("must be Terminating while the namespace is being deleted"),
    }
}
