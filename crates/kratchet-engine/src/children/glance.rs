//! Tells at a glance that a workload's children will pass, so that most need not be built.
//!
//! The server has validated the template. What is left is a step that has something to read, and the few things that
//! validation asks of a pod, a job or a claim but not of its template.

use kratchet_builtin::BuiltIn;
use kratchet_core::Releases;
use kratchet_core::formats::DNS_LABEL;
use kratchet_syntax::Value;

use super::child::{Draw, name_of};
use super::{Family, Workload};

/// Before, the server takes any pod spec and any claim template in a StatefulSet.
const CHECKS_STATEFUL_SETS: Releases = Releases::since(34);

impl Family<'_> {
    pub(super) fn may_be_refused(self, kind: Workload, workload: &Value) -> bool {
        let (spec, template) = (workload.get("spec"), kind.spec(workload).get("template"));
        let minds = |api_version, kind| {
            let chain = BuiltIn::find(api_version, kind).map(|model| self.world.built_in_chain(model, self.namespace));
            chain.is_some_and(|chain| chain.minds_child(if kind == "Pod" { template } else { Value::absent() }))
        };
        let of_kind = || match kind {
            Workload::Deployment => minds("apps/v1", "ReplicaSet"),
            Workload::CronJob => {
                spec.get("jobTemplate").has("metadata") || is_indexed(kind.spec(workload)) || minds("batch/v1", "Job")
            }
            Workload::StatefulSet => {
                !CHECKS_STATEFUL_SETS.contains(self.world.cluster.release)
                    || spec.has("volumeClaimTemplates")
                    || !has_fit_names(workload)
            }
            _ => false,
        };
        // A projected token needs an account, which is otherwise filled in.
        let may_lack_account = || {
            let projects = template.get("spec").get("volumes").items().iter().any(|volume| volume.has("projected"));
            projects && !self.world.admission.is_on("ServiceAccount")
        };
        self.is_faulty || asks_more_of_pod(template) || may_lack_account() || minds("v1", "Pod") || of_kind()
    }
}

fn is_indexed(job_spec: &Value) -> bool {
    job_spec.get("completionMode").str() == "Indexed"
}

/// An ordinal has at most as many characters as a hash.
fn has_fit_names(set: &Value) -> bool {
    let service = set.get("spec").get("serviceName").str();
    DNS_LABEL.accepts(&format!("{}-{}", name_of(set), Draw::FIRST.hash))
        && (service.is_empty() || DNS_LABEL.accepts(service))
}

/// Whether a pod that is made of this template is changed or validated in more ways than the template.
pub(crate) fn asks_more_of_pod(template: &Value) -> bool {
    let has_keys = |it: &Value| it.has("matchLabelKeys") || it.has("mismatchLabelKeys");
    let is_padded = |it: &Value| it.get("image").str().trim().len() != it.get("image").len();
    template.get("metadata").has("finalizers")
        || template.get("spec").entries().any(|(name, value)| match name {
            "containers" | "initContainers" => value.items().iter().any(is_padded),
            "volumes" => value.items().iter().any(|volume| volume.has("ephemeral")),
            "topologySpreadConstraints" => value.items().iter().any(has_keys),
            "affinity" => is_anywhere(value, &has_keys),
            "hostNetwork" | "resources" | "resourceClaims" | "schedulingGates" => true,
            _ => false,
        })
}

fn is_anywhere(value: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    let mut parts = value.items().iter().chain(value.entries().map(|(_, member)| member));
    test(value) || parts.any(|part| is_anywhere(part, test))
}
