//! A part of a built-in kind that a custom resource embeds. It is put into an object of that kind, which is then judged
//! like any other: decoded, defaulted and checked as the release does.

use kratchet_builtin::BuiltIn;
use kratchet_core::{Cursor, Outcome, Reason, Subresource, Write, pipeline};
use kratchet_syntax::Value;

pub(super) struct Embedding {
    api_version: &'static str,
    kind: &'static str,
    /// Where the part goes. `containers` leads to the only container.
    path: &'static [&'static str],
    /// Whether the old part is given too, so that the kind's own ratcheting applies. Not so for kinds with immutable
    /// fields, since the operator may replace such an object.
    sees_old: bool,
}

const fn in_template(path: &'static [&'static str]) -> Embedding {
    Embedding { api_version: "v1", kind: "PodTemplate", path, sees_old: true }
}

const fn spec_of(api_version: &'static str, kind: &'static str, sees_old: bool) -> Embedding {
    Embedding { api_version, kind, path: &["spec"], sees_old }
}

pub(super) static POD_TEMPLATE: Embedding = in_template(&["template"]);
pub(super) static POD_SPEC: Embedding = in_template(&["template", "spec"]);
pub(super) static CONTAINER: Embedding = in_template(&["template", "spec", "containers"]);
pub(super) static RESOURCES: Embedding = in_template(&["template", "spec", "containers", "resources"]);
pub(super) static AFFINITY: Embedding = in_template(&["template", "spec", "affinity"]);
pub(super) static TOLERATIONS: Embedding = in_template(&["template", "spec", "tolerations"]);
pub(super) static SPREAD: Embedding = in_template(&["template", "spec", "topologySpreadConstraints"]);
pub(super) static INGRESS_SPEC: Embedding = spec_of("networking.k8s.io/v1", "Ingress", true);
pub(super) static SERVICE_SPEC: Embedding = spec_of("v1", "Service", false);
pub(super) static CLAIM_SPEC: Embedding = spec_of("v1", "PersistentVolumeClaim", false);

impl Embedding {
    /// The paths of its findings lead from `place`.
    pub fn judge(&self, place: Cursor<'_>) -> Option<Outcome> {
        let (model, cluster) = (BuiltIn::find(self.api_version, self.kind)?, place.cluster());
        let old = Some(place.old_value()).filter(|old| self.sees_old && !old.is_null());
        let old = old.map(|old| pipeline::create(model, self.around(old), cluster).0);
        let write = Write { cluster, old: old.as_ref(), subresource: Subresource::None };
        let mut outcome = pipeline::judge(model, &mut self.around(place.value()), write, pipeline::Arrival::default());
        let depth = self.path.len() + usize::from(self.path.contains(&"containers"));
        let is_part_of_pod = self.path.len() > 2;
        for findings in outcome.lists_mut() {
            // The volumes and claims that a container refers to lie outside it.
            findings.retain(|finding| !is_part_of_pod || finding.reason != Reason::NotFound);
            for finding in findings {
                let names = finding.path.0.iter().filter_map(|segment| segment.name());
                let is_inside = names.take(self.path.len()).eq(self.path.iter().copied());
                let outside = if is_inside { depth.min(finding.path.0.len()) } else { finding.path.0.len() };
                finding.path.0.drain(..outside);
            }
        }
        Some(outcome)
    }

    fn around(&self, part: &Value) -> Value {
        let metadata = Value::from([("name", "part".into())]);
        let mut object =
            Value::from([("apiVersion", self.api_version.into()), ("kind", self.kind.into()), ("metadata", metadata)]);
        if self.kind == "PodTemplate" {
            object
                .child("template")
                .child("spec")
                .push("containers", [("name", "part".into()), ("image", "part".into())]);
        }
        put(&mut object, self.path, part);
        object
    }
}

fn put(place: &mut Value, path: &[&str], part: &Value) {
    match path {
        [] => *place = part.clone(),
        ["containers", rest @ ..] => place.items_mut("containers").iter_mut().for_each(|it| put(it, rest, part)),
        [name, rest @ ..] => put(place.child(name), rest, part),
    }
}
