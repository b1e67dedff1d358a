//! The API version that can take the place of one that is not served, and reads an object alike.

use kratchet_builtin::BuiltIn;
use kratchet_catalog::Resource;
use kratchet_core::{Cluster, Expected, Finding, Fix, pipeline};
use kratchet_syntax::Value;

use crate::kinds::is_served;

/// Adds the served versions to a finding at `apiVersion`, and a fix if the object is valid in the successor, but for
/// slips that have a fix of their own.
pub(crate) fn with_successor(finding: Finding, object: &Value, cluster: &Cluster) -> Finding {
    let kind = object.get("kind").str();
    let served: Vec<_> =
        Resource::of_kind(kind).iter().filter(|it| is_served(it, cluster)).map(|it| it.api_version).collect();
    let named = Resource::find(object.get("apiVersion").str(), kind).and_then(|resource| resource.replacement);
    let successor = match served[..] {
        [only] => Some(only),
        _ => named.filter(|named| served.contains(named)),
    };
    let fix = successor.filter(|successor| !changes_meaning(object) && is_valid_in(successor, object, cluster));
    finding.expecting(Expected::choices(&served), fix.map(|successor| Fix::Replace(successor.into())))
}

fn is_valid_in(api_version: &str, object: &Value, cluster: &Cluster) -> bool {
    let Some(model) = BuiltIn::find(api_version, object.get("kind").str()) else { return false };
    let mut moved = object.clone();
    moved.set("apiVersion", api_version);
    let (_, outcome) = pipeline::create(model, moved, cluster);
    outcome.doubts.is_empty() && outcome.causes.iter().all(|cause| cause.fix.is_some())
}

/// These kinds kept their shape when they graduated, but read what a manifest leaves out in another way.
fn changes_meaning(object: &Value) -> bool {
    let spec = object.get("spec");
    match object.get("kind").str() {
        // It selected no pod, and now selects all.
        "PodDisruptionBudget" => spec.has("selector") && spec.get("selector").entries().all(|(_, it)| it.is_empty()),
        // The default went from OnDelete to RollingUpdate.
        "DaemonSet" | "StatefulSet" => {
            object.get("apiVersion").str().ends_with("/v1beta1") && !spec.get("updateStrategy").has("type")
        }
        // The default went from Ignore to Fail.
        "MutatingWebhookConfiguration" | "ValidatingWebhookConfiguration" => {
            object.get("webhooks").items().iter().any(|webhook| !webhook.has("failurePolicy"))
        }
        _ => false,
    }
}
