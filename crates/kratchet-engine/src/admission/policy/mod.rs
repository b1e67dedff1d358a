//! ValidatingAdmissionPolicy and MutatingAdmissionPolicy.
//!
//! The [`index`] has the bound policies of a context. Those that [match](matching) a request are [invoked](invocation)
//! once for each binding and [parameter](parameters), on a [`subject`] that all of them share.

mod costs;
mod definition;
mod index;
mod invocation;
mod json_patch;
mod made_up;
mod matching;
mod mutating;
mod parameters;
mod patch;
mod reading;
mod scale;
mod shortlist;
mod speaker;
mod stored;
mod subject;
mod type_check;
mod validating;
mod versions;

pub use json_patch::patch_strictly;
use kratchet_catalog::gates;
use kratchet_core::{Finding, Gate};
pub(super) use mutating::doubt_what_follows;
pub(crate) use stored::fault_of_stored;

use super::{Attributes, Chain, Step};
use crate::context::{Kind, MUTATING_BINDING, MUTATING_POLICY, VALIDATING_BINDING, VALIDATING_POLICY};

kratchet_core::rules! {
    /// The object passes the validations of each ValidatingAdmissionPolicy that is bound to it.
    VALIDATION = "policy-validation";
    /// A policy with `failurePolicy: Fail` runs without an error: its expressions have a value within their cost
    /// limits, and its patches fit the object.
    FAILURE = "policy-failure";
    /// The parameters that a binding names exist, unless its `parameterNotFoundAction` is `Allow`.
    PARAMETERS = "policy-parameters";
    /// A policy can only be judged if its result does not hang on what kratchet cannot know: who sends the request, a
    /// namespace or parameter that was not seen, or a value that the server draws.
    UNDECIDED = "policy-undecided";
    /// The expressions of a ValidatingAdmissionPolicy fit the types of the kinds that it names.
    TYPES = "policy-type-checking".since(27).warning();
}

pub(super) static MUTATING: Step = Step::new("MutatingAdmissionPolicy", |request| {
    is_active(request, MUTATING_BINDING, &gates::MutatingAdmissionPolicy)
})
.mutates(mutating::mutate);

pub(super) static VALIDATING: Step = Step::new("ValidatingAdmissionPolicy", |request| {
    is_active(request, VALIDATING_BINDING, &gates::ValidatingAdmissionPolicy)
})
.validates(validating::validate);

/// In a cluster a controller does this, and writes what it finds to the policy's status.
pub(super) static TYPE_CHECKING: Step =
    Step::new("ValidatingAdmissionPolicy", |request| request.writes(VALIDATING_POLICY.0, VALIDATING_POLICY.1))
        .validates(type_check::check);

const KINDS: [Kind<'_>; 4] = [VALIDATING_POLICY, VALIDATING_BINDING, MUTATING_POLICY, MUTATING_BINDING];

impl Chain<'_> {
    pub fn has_policies(&self) -> bool {
        self.world.context.has_policies()
    }
}

/// Whether a bound policy names the resource of a request, or all resources.
pub(super) fn may_name(request: &Attributes<'_>) -> bool {
    let index::Indexes { validating, mutating } = index::Indexes::of(request.context());
    validating.has_any_for(request.resource()) || mutating.has_any_for(request.resource())
}

/// Whether the lack of annotations could account for a denial.
pub(crate) fn may_miss_annotations(causes: &[Finding]) -> bool {
    let may = |cause: &Finding| {
        *cause.rule == FAILURE || (*cause.rule == VALIDATION && cause.field == "metadata.annotations")
    };
    !causes.is_empty() && causes.iter().all(may)
}

/// A cluster that holds a binding is taken to have its gate on, unless the user says that it is off.
fn is_active(request: &Attributes<'_>, binding: Kind<'_>, gate: &Gate) -> bool {
    let cluster = request.cluster();
    let may_be_on = || gate.settable.contains(cluster.release) && cluster.gates.iter().all(|it| it.0 != gate.name);
    request.context().has_any(binding, "") && (cluster.is_on(gate) || may_be_on()) && !is_exempt(request)
}

/// So that no policy can lock a cluster, none sees policies, bindings, or the reviews of identity and access.
fn is_exempt(request: &Attributes<'_>) -> bool {
    let (group, kind) = (request.target.group.as_str(), request.target.kind.as_str());
    let is_review = matches!(group, "authentication.k8s.io" | "authorization.k8s.io") && kind.ends_with("Review");
    KINDS.contains(&(group, kind)) || (is_review && request.cluster().release.minor() >= 30)
}
