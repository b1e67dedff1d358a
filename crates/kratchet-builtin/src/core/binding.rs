use kratchet_core::Cursor;
use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT};

use crate::Kind;

kratchet_core::rules! {
    /// A Binding has the name of a pod, and a Node for its target. Whether that pod exists depends on the cluster.
    BINDING = "binding";
    /// The target of a Binding has a name that a Node can have.
    NODE_NAME = "binding-node-name".since(37);
}

pub(super) static KIND: Kind = Kind::new("v1", "Binding", &BINDING, validate);

fn validate(binding: Cursor) {
    binding.skip_shared_checks();
    binding.field("metadata").field("name").required_as(&PATH_SEGMENT);
    binding.field("target").field("kind").one_of_if_set(&["Node"]);
    let node = binding.field("target").field("name");
    if node.required() {
        node.rule(&NODE_NAME, |it| _ = it.check(&DNS_SUBDOMAIN));
    }
}
