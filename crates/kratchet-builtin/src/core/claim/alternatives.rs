//! What a cluster may have done to a claim since its manifest was applied: given it a class, and bound it.

use kratchet_core::{Alternative, Manifests};
use kratchet_syntax::Value;

use super::CLASS_ANNOTATION;

/// Stands for a name that the cluster chose. No manifest has it.
const CHOSEN: &str = "chosen-by-the-cluster";

pub(super) fn alternatives(Manifests { stored, old, new, is_put }: Manifests) -> Vec<Alternative> {
    let (spec, mut found) = (new.get("spec"), Vec::new());
    let is_open = |name| !stored.get("spec").has(name) && (is_put || spec.has(name));
    let chosen = |name| move |claim: &mut Value| claim.child("spec").set(name, CHOSEN);
    if ["resources", "volumeAttributesClassName"].iter().any(|name| old.get("spec").get(name) != spec.get(name)) {
        let condition = "the claim is bound, and its class allows the change";
        found.push(Alternative::kinder(&["spec", "resources"], condition, |claim| bind(claim, spec)));
    }
    if is_open("volumeName") {
        let condition = "the claim is bound to a volume that is not named here";
        found.push(Alternative::harsher(&["spec", "volumeName"], condition, chosen("volumeName")));
    }
    if is_open("storageClassName") && !stored.get("metadata").get("annotations").has(CLASS_ANNOTATION) {
        let path = &["spec", "storageClassName"];
        let as_named = |claim: &mut Value| claim.child("spec").copy_field("storageClassName", spec);
        found.push(Alternative::kinder(path, "this is the default class that the claim was given", as_named));
        let condition = "the claim was given a default class that is not named here";
        found.push(Alternative::harsher(path, condition, chosen("storageClassName")));
    }
    found
}

/// The volume is as large as the old manifest asked for.
fn bind(claim: &mut Value, new_spec: &Value) {
    let capacity = claim.get("spec").get("resources").get("requests").clone();
    claim.child("spec").default("volumeName", new_spec.get("volumeName").as_str().unwrap_or(CHOSEN));
    claim.child("status").set("phase", "Bound");
    claim.child("status").set("capacity", capacity);
}
