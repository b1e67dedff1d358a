//! Tells at a glance that a stored object can be written back, so that the commonest kinds need not be sent.
//!
//! The object has been decoded and defaulted, and the server prepares nothing in one of these kinds that is unchanged.
//! What is left is a policy, a pack, and validation, which can read the stored object in place.

use kratchet_core::{Outcome, Subresource, Verdict, Write, pipeline};
use kratchet_syntax::Value;

use super::Held;
use crate::children::asks_more_of_pod;
use crate::context::LIMIT_RANGE;
use crate::identity::group_and_version;

impl Held<'_> {
    /// Whether it is sure that a change of its labels and a write of its status pass, and that neither forgives a fault.
    /// `recreation` is the answer to [`recreate`](Self::recreate).
    pub fn takes_updates_at_a_glance(&self, recreation: &Outcome) -> bool {
        let object = self.served();
        let is_as_created = match (group_and_version(object).0, object.get("kind").str()) {
            ("apps", "Deployment" | "ReplicaSet") => true,
            ("", "Pod") => self.is_created_as_it_is(object),
            ("", "ConfigMap" | "Endpoints" | "Secret" | "Service" | "ServiceAccount")
            | ("apps", "ControllerRevision")
            | ("coordination.k8s.io", "Lease") => false,
            _ => return false,
        };
        let is_plain = self.is_well_typed && self.model.is_hub() && recreation.verdict() == Verdict::Allowed;
        // A warning may be of a field that the create has dropped.
        let was_validated = is_as_created && recreation.warnings.is_empty() && recreation.ignored.is_empty();
        is_plain
            && !self.world.chain(self.model, object).has_own_rules()
            && (was_validated || self.is_valid_in_place(Subresource::None))
            && (!self.has_status() || self.is_valid_in_place(Subresource::Status))
    }

    /// Whether nothing that is done to a new pod could mend a fault of this one.
    fn is_created_as_it_is(&self, pod: &Value) -> bool {
        let (spec, namespace) = (pod.get("spec"), pod.get("metadata").get("namespace").str());
        spec.has("serviceAccountName")
            && !spec.has("ephemeralContainers")
            && !asks_more_of_pod(pod)
            && !self.world.context.has_any(LIMIT_RANGE, namespace)
    }

    fn is_valid_in_place(&self, subresource: Subresource) -> bool {
        let object = &self.stored.hub_form;
        let write = Write { cluster: &self.world.cluster, old: Some(object), subresource };
        let outcome = pipeline::validate_prepared(self.model, object, write);
        outcome.verdict() == Verdict::Allowed && outcome.forgiven.is_empty()
    }
}
