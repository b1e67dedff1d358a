//! ResourceQuota: what a write takes of its namespace's quotas. The ledger says whether that fits.

mod pods;
mod scopes;
mod usage;

use kratchet_catalog::Resource;
use kratchet_core::{Claim, Cursor, Outcome, Quantity, Reason, Releases, Run, Subresource, Supply};
use kratchet_syntax::Value;

use super::resources::quantity;
use super::{Attributes, Step};
use crate::context::{Entry, QUOTA};

kratchet_core::rules! {
    /// What an object adds fits into each ResourceQuota of its namespace, and so do all the replicas of a workload.
    EXCEEDED = "quota-exceeded";
}

pub(super) static STEP: Step = Step::new("ResourceQuota", handles).validates(validate);

/// Before, a deadline that was added to a pod moved it to another quota without a check.
const CHARGES_MOVED_PODS: Releases = Releases::since(33);

/// An update mostly takes nothing more, but the ledger has to know what the object holds.
fn handles(request: &Attributes<'_>) -> bool {
    let is_uncounted = |it: &Resource| it.is_transient || matches!(it.kind, "Event" | "Binding");
    request.subresource == Subresource::None
        && request.context().has_any(QUOTA, request.namespace)
        && !request.target.built_in.is_some_and(is_uncounted)
}

fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let is_itself =
        |quota: &Entry| request.writes(QUOTA.0, QUOTA.1) && object.get("metadata").get("name").str() == quota.name();
    let is_pod_update = request.writes("", "Pod") && !request.is_create();
    let is_unchecked = is_pod_update && !CHARGES_MOVED_PODS.contains(request.cluster().release);
    let has_deadline = |pod: &Value| pod.get("spec").has("activeDeadlineSeconds");
    let is_moved = is_pod_update && !is_unchecked && request.old.map(has_deadline) != Some(has_deadline(object));
    let run = Run::new(request.cluster(), "");
    for quota in request.context().list(QUOTA, request.namespace).into_iter().filter(|quota| !is_itself(quota)) {
        let in_scope = |object| scopes::covers(quota, object, request).then_some(object);
        let (new, old) = (in_scope(object), request.old.and_then(in_scope));
        if new.is_some() && (request.creates("", "Pod") || is_moved) {
            pods::must_state_resources(object, quota, request, outcome);
        }
        let old = if is_unchecked { new } else { old };
        outcome.claims.extend(claims_on(quota, new, old, run.cursor(object, None, None), request));
    }
}

fn claims_on(
    quota: &Entry,
    new: Option<&Value>,
    old: Option<&Value>,
    place: Cursor<'_>,
    request: &Attributes<'_>,
) -> Vec<Claim> {
    let claim = |(resource, hard): (&str, &Value)| {
        let [amount, held] =
            [new, old].map(|it| it.and_then(|it| usage::of(it, resource, request)).unwrap_or_default());
        if amount.is_zero() && held.is_zero() {
            return None;
        }
        let hard = quantity(hard)?;
        let supply = used(quota, resource, request).map_or(Supply::Whole(hard), |used| Supply::Left(hard - used));
        let finding = usage::place(place, resource).finding(Reason::Forbidden, "").under(&EXCEEDED);
        Some(Claim::new(format!("{resource} in {}", quota.identity), supply, amount, held, finding))
    };
    quota.object.get("spec").get("hard").entries().filter_map(claim).collect()
}

/// A manifest has no status, but the stored quota that it replaces has one, which holds while the scopes do.
fn used(quota: &Entry, resource: &str, request: &Attributes<'_>) -> Option<Quantity> {
    let has_same_scopes = |other: &&Entry| {
        ["scopes", "scopeSelector"]
            .iter()
            .all(|it| other.object.get("spec").get(it) == quota.object.get("spec").get(it))
    };
    let editions = request.context().editions(QUOTA, request.namespace, quota.name());
    editions.filter(has_same_scopes).find_map(|it| quantity(it.object.get("status").get("used").get(resource)))
}
