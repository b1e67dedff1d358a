use kratchet_core::Cursor;
use kratchet_core::formats::PATH_SEGMENT;

use crate::Kind;

kratchet_core::rules! {
    /// A Binding has the name of a pod, and a Node for its target. Whether that pod exists depends on the cluster.
    BINDING = "binding";
}

pub(super) static KIND: Kind = Kind::new("v1", "Binding", &BINDING, validate);

fn validate(binding: Cursor) {
    binding.skip_shared_checks();
    binding.field("metadata").field("name").required_as(&PATH_SEGMENT);
    binding.field("target").field("kind").one_of_if_set(&["Node"]);
    binding.field("target").field("name").required();
}
