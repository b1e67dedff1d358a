//! Tries out a change of a CRD.

use std::sync::Arc;

use kratchet_crd::Definition;
use kratchet_engine::{Definitions, World};
use kratchet_syntax::{Segment, Value};

/// The text of the node at `path`, in the text of a version.
pub(crate) fn source_at<'v>(version: &'v mut Value, path: &[Segment]) -> &'v mut Value {
    path.iter().fold(version.child("schema").child("openAPIV3Schema"), |node, segment| match segment {
        Segment::Field(name) => node.child("properties").child(name),
        Segment::Key(_) => node.child("additionalProperties"),
        Segment::Index(_) => node.child("items"),
    })
}

/// A world like this one, in which the CRD has only that version.
pub(crate) fn only_version(world: &World, definition: &Definition, mut version: Value) -> Option<World> {
    let mut crd = definition.source().clone();
    version.set("storage", true);
    crd.child("spec").set("versions", vec![version]);
    crd.remove("status");
    let mut definitions = Definitions::default();
    definitions.install(&crd, "the changed CRD").ok()?;
    Some(World::new(world.cluster.clone()).with_definitions(Arc::new(definitions)))
}
