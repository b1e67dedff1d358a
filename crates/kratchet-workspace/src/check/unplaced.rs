//! Objects that name no namespace, under a tool that has no default for them.

use kratchet_core::{Finding, Reason};
use kratchet_engine::{Identity, World};
use kratchet_syntax::{Path, Segment, Value};

use super::Judged;

kratchet_core::rules! {
    /// Unlike kubectl and Helm, Flux and Argo CD put no object into the namespace `default` unasked.
    UNPLACED = "namespace-not-given";
}

pub fn refusal(judged: &Judged<'_>, object: &Value, worlds: &[World]) -> Option<Finding> {
    let Identity { group, kind, namespace, .. } = &judged.identity;
    let tool = judged.source.bundle.tool.as_ref().filter(|_| !judged.has_namespace && !namespace.is_empty())?;
    let remedy = tool.way_to_give_namespace(object)?;
    // A kind without its CRD is only taken to have namespaces.
    let is_scope_known = kratchet_catalog::Resource::find(&judged.api_version, kind).is_some()
        || worlds.iter().any(|world| world.definitions.definition(group, kind).is_some());
    is_scope_known.then(|| {
        let path = Path(vec![Segment::member("metadata"), Segment::member("namespace")]);
        let position = object.get("metadata").position.or(object.position);
        Finding::new(&UNPLACED, Reason::Required, path, position, format!("is required; set it, or {remedy}"))
    })
}
