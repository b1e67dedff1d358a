//! What the refusal of a child means for its workload.

use kratchet_core::{Claim, Finding, Outcome, Quantity, Shortage};
use kratchet_syntax::{Path, Position, Value};

use super::child::{Role, path};
use super::{Attempt, Family, Workload};
use crate::World;
use crate::admission::Attributes;

kratchet_core::rules! {
    /// The server accepts a StatefulSet whose pod spec is invalid, and then refuses each of its pods.
    DOOMED_PODS = "stateful-set-doomed-pods".until(33);
}

/// Adds what becomes of the children of an admitted object, if it is a workload.
pub(crate) fn follow(workload: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let Some(kind) = Workload::of(workload).filter(|kind| !kind.is_idle(workload)) else { return };
    let family = Family { world: request.world, namespace: request.namespace, is_faulty: !outcome.forgiven.is_empty() };
    if !family.may_be_refused(kind, workload) {
        return;
    }
    let mut attempts = family.try_out(workload);
    let mut claims =
        claims_of(kind, workload, &mut attempts, |role| kind.respite(role, workload, request.old).is_none());
    if let Some(old) = request.old.filter(|_| !claims.is_empty()) {
        subtract(&mut claims, claims_of(kind, old, &mut family.try_out(old), |_| false));
    }
    for mut claim in claims {
        locate(&mut claim.finding, workload);
        outcome.claims.push(claim);
    }
    for Attempt { role, outcome: mut answer } in attempts {
        if kind == Workload::StatefulSet && DOOMED_PODS.holds(request.cluster()) {
            let is_in_spec =
                |it: &&mut Finding| it.plugin.is_none() && it.path.0.starts_with(&path("spec.template.spec"));
            answer.causes.iter_mut().filter(is_in_spec).for_each(|cause| cause.rule = (&DOOMED_PODS).into());
        }
        answer.lists_mut().into_iter().flatten().for_each(|finding| locate(finding, workload));
        tell(answer, kind.respite(role, workload, request.old), outcome);
    }
}

/// The answers to a stored workload's controller, were it to make its children anew. The paths are the workload's.
pub(crate) fn at_next_restart(world: &World, workload: &Value, is_faulty: bool) -> Outcome {
    let mut outcome = Outcome::default();
    if let Some(kind) = Workload::of(workload).filter(|kind| !kind.is_idle(workload)) {
        let namespace = workload.get("metadata").get("namespace").str();
        let family = Family { world, namespace, is_faulty };
        let mut attempts = if family.may_be_refused(kind, workload) { family.try_out(workload) } else { Vec::new() };
        outcome.claims = claims_of(kind, workload, &mut attempts, |_| true);
        outcome.claims.iter_mut().for_each(|claim| claim.shortage = Shortage::Denies);
        attempts.into_iter().for_each(|attempt| outcome.append(attempt.outcome));
    }
    outcome
}

fn tell(answer: Outcome, respite: Option<&str>, outcome: &mut Outcome) {
    let with = |ending: String| move |it: Finding| Finding { message: format!("{}; {ending}", it.message), ..it };
    // The workload was warned of the same.
    let is_repeat =
        |warning: &Finding| answer.causes.iter().any(|it| it.rule == warning.rule && it.path == warning.path);
    outcome.warnings.retain(|warning| !is_repeat(warning));
    match respite {
        None => outcome.stalls.extend(answer.causes),
        Some(when) => outcome.warnings.extend(answer.causes.into_iter().map(with(format!("it will stall {when}")))),
    }
    outcome.warnings.extend(answer.doubts.into_iter().map(with("so it may stall".into())));
    // Validation has said of the template what it would say of a pod.
    outcome.warnings.extend(answer.warnings.into_iter().filter(|warning| warning.plugin.is_some()));
    outcome.ignored.extend(answer.ignored);
}

/// Takes the claims of single children, and makes one for each pool that has all their replicas.
fn claims_of(kind: Workload, workload: &Value, attempts: &mut [Attempt], is_due: impl Fn(Role) -> bool) -> Vec<Claim> {
    let (demand, mut claims) = (kind.demand(workload), Vec::<Claim>::new());
    let times = |amount: Quantity, count: i64| Quantity::from_nanos(amount.nanos().saturating_mul(count.into()));
    for Attempt { role, outcome } in attempts {
        let (count, surge) = match role {
            Role::Owner => (1, 0),
            Role::Pod => (demand.pods, demand.surge),
            Role::Claim => (demand.pods, 0),
        };
        for mut one in outcome.claims.drain(..) {
            if count > 1 && one.amount <= one.supply.room() {
                one.finding.path = Path(path("spec.replicas"));
                one.finding.field = one.finding.path.to_string();
            }
            let (amount, surge) = (times(one.amount, count), times(one.amount, surge));
            let shortage = if is_due(*role) { Shortage::Stalls } else { Shortage::Warns };
            match claims.iter_mut().find(|claim| claim.pool == one.pool) {
                Some(claim) => (claim.amount, claim.surge) = (claim.amount + amount, claim.surge + surge),
                None => claims.push(Claim { amount, surge, shortage, is_passing: demand.is_passing, ..one }),
            }
        }
    }
    claims
}

/// What the old workload held of a pool that the new one leaves is not given back, since no claim names it.
fn subtract(claims: &mut [Claim], old_claims: Vec<Claim>) {
    for old in old_claims {
        claims.iter_mut().filter(|claim| claim.pool == old.pool).for_each(|claim| claim.held = old.amount);
    }
}

/// Puts a finding where its path was written, or the nearest ancestor that was.
fn locate(finding: &mut Finding, workload: &Value) {
    let (mut value, mut position): (_, Position) = (workload, workload.position);
    for segment in &finding.path.0 {
        value = value.below(segment);
        position = value.position.or(position);
    }
    finding.position = position;
}
