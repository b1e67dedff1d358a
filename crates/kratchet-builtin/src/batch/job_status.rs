//! Writes to a Job's status.

use kratchet_catalog::gates::{JobManagedBy, JobPodReplacementPolicy};
use kratchet_core::{Cursor, Reason, Rule, Unique, time};
use kratchet_syntax::Value;

use super::indexes;
use super::job_spec::is_indexed;
use crate::shared::metadata::finalizer_domains;

kratchet_core::rules! {
    /// The counts in a Job's status are not negative, and no pod is listed twice as uncounted.
    COUNTS = "job-status-counts";
    /// The condition `SuccessCriteriaMet` excludes failure, comes before `Complete`, and is never taken back.
    SUCCESS_CRITERIA = "job-status-success-criteria".since(30).new_field();
    /// Only an Indexed Job with a success policy has the condition `SuccessCriteriaMet`.
    SUCCESS_SCOPE = "job-status-success-scope".since(30).until(30).new_field();
    /// The same holds later while the gates `JobManagedBy` and `JobPodReplacementPolicy` are both off.
    GATED_SUCCESS_SCOPE = "job-status-success-scope-gated".since(31).without_gate(&JobManagedBy).restates();
    /// A Job's conditions, times, counts and indexes agree. Each check is forgiven while its inputs stay the same.
    CONSISTENT = "job-status-consistent".with_gate(&JobManagedBy).forgive(Unchanged);
    /// A Job announces its end with `FailureTarget` or `SuccessCriteriaMet`, and ends only when its pods have.
    ORDERLY_END = "job-status-orderly-end".since(31).with_gate(&JobManagedBy).forgive(Unchanged);
    /// A Job's status does not go back: final conditions and times stay, and counters do not fall.
    FORWARD = "job-status-forward".with_gate(&JobManagedBy);
    /// The start time of a Job that is resuming cannot change, and a suspended Job of no completions needs one to end.
    RIGID_START = "job-status-rigid-start".until(31).with_gate(&JobManagedBy);
    /// The server reports a changed start time as invalid, and no longer as missing.
    START_IS_IMMUTABLE = "job-status-start-immutable".since(36).restates();
}

pub(super) fn condition_is(status: &Value, kind: &str, wanted: &str) -> bool {
    let conditions = status.get("conditions").items();
    conditions.iter().any(|condition| condition.get("type").str() == kind && condition.get("status").str() == wanted)
}

/// The conditions of a status that are true.
#[derive(Clone, Copy)]
struct Stage {
    complete: bool,
    failed: bool,
    /// `SuccessCriteriaMet`.
    succeeding: bool,
    /// `FailureTarget`.
    failing: bool,
    finished: bool,
}

impl Stage {
    fn of(status: &Value) -> Self {
        let [complete, failed, succeeding, failing] = ["Complete", "Failed", "SuccessCriteriaMet", "FailureTarget"]
            .map(|kind| condition_is(status, kind, "True"));
        Self { complete, failed, succeeding, failing, finished: complete || failed }
    }
}

/// A write of the status, with the stages before and after it.
#[derive(Clone, Copy)]
struct Step<'a> {
    spec: Cursor<'a>,
    status: Cursor<'a>,
    was: Stage,
    now: Stage,
}

pub(super) fn validate(job: Cursor) {
    finalizer_domains(job);
    let status = job.field("status");
    let step =
        Step { spec: job.field("spec"), status, was: Stage::of(status.old_value()), now: Stage::of(status.value()) };
    status.rule(&COUNTS, counts);
    status.field("conditions").rule(&SUCCESS_CRITERIA, |conditions| step.success_criteria(conditions));
    step.conditions();
    step.times();
    step.pods();
    step.indexes();
    status.rule(&FORWARD, |_| step.goes_forward());
}

fn counts(status: Cursor) {
    for (_, count) in status.set_fields(&["active", "failed", "ready", "succeeded", "terminating"]) {
        count.non_negative();
    }
    let mut seen = Unique::new();
    for pod in uncounted_pods(status) {
        if pod.is_empty() {
            pod.invalid("must be the uid of a pod");
        } else {
            seen.check(pod, pod.str());
        }
    }
}

fn uncounted_pods(status: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    ["succeeded", "failed"]
        .into_iter()
        .flat_map(move |list| status.field("uncountedTerminatedPods").field(list).items())
}

impl Step<'_> {
    /// Checks a field, and forgives it if the stage and these fields of the status are as they were.
    fn ratcheted(self, rule: &'static Rule, fields: &[&str], is_same_stage: bool, check: impl FnOnce(Cursor)) {
        let is_same = || is_same_stage && fields.iter().all(|name| self.status.field(name).is_unchanged());
        self.status.rule_forgiven_if(rule, is_same, check);
    }

    fn success_criteria(self, conditions: Cursor) {
        let Self { spec, was, now, .. } = self;
        let has_policy = spec.has("successPolicy");
        for (is_broken, message) in [
            (now.succeeding && (now.failed || now.failing), "cannot have both SuccessCriteriaMet and a failure"),
            (
                has_policy && now.complete && !now.succeeding,
                "needs SuccessCriteriaMet for Complete, under a successPolicy",
            ),
            (was.succeeding && !now.succeeding, "must keep SuccessCriteriaMet once it is true"),
            (was.complete && !was.succeeding && now.succeeding, "cannot gain SuccessCriteriaMet after Complete"),
        ] {
            if is_broken {
                conditions.invalid(message);
            }
        }
        if now.succeeding && !(has_policy && is_indexed(spec)) {
            let refuse =
                |it: Cursor| it.invalid("can have SuccessCriteriaMet only in an Indexed Job with a successPolicy");
            conditions.rule(&SUCCESS_SCOPE, refuse);
            if !spec.is_on(&JobPodReplacementPolicy) && !was.succeeding {
                conditions.rule(&GATED_SUCCESS_SCOPE, refuse);
            }
        }
    }

    fn conditions(self) {
        let Self { was, now, .. } = self;
        let refuse = |message: &'static str| move |status: Cursor| status.field("conditions").invalid(message);
        if now.complete && (now.failed || now.failing) {
            let is_same = was.complete && (was.failed || !now.failed) && (was.failing || !now.failing);
            self.ratcheted(&CONSISTENT, &[], is_same, refuse("cannot have both Complete and a failure"));
        }
        if now.failed && !now.failing {
            self.ratcheted(&ORDERLY_END, &["failedIndexes"], was.failed, refuse("needs FailureTarget for Failed"));
        }
        if now.complete && !now.succeeding {
            let is_same = was.complete && !was.succeeding;
            self.ratcheted(&ORDERLY_END, &[], is_same, refuse("needs SuccessCriteriaMet for Complete"));
        }
    }

    fn times(self) {
        let Self { spec, status, was, now } = self;
        let (start, end) = (status.field("startTime"), status.field("completionTime"));
        self.ratcheted(&CONSISTENT, &["completionTime"], was.complete == now.complete, |_| {
            match (end.is_set(), now.complete) {
                (true, false) => end.invalid("needs the condition Complete"),
                (false, true) => end.missing("is required with the condition Complete"),
                _ => {}
            }
        });
        if let [Some(start_time), Some(end_time)] = [start, end].map(|it| time::parse_rfc3339(it.str()))
            && end_time < start_time
        {
            self.ratcheted(&CONSISTENT, &["startTime", "completionTime"], true, |_| {
                end.invalid("must not be before startTime");
            });
        }
        let never_starts = spec.field("suspend").bool() && spec.optional("completions").is_some_and(|it| it.int() == 0);
        if now.finished && !start.is_set() && (!never_starts || spec.holds(&RIGID_START)) {
            self.ratcheted(&CONSISTENT, &["startTime"], was.finished, |_| {
                start.missing("is required in a finished Job")
            });
        }
    }

    fn pods(self) {
        let Self { status, was, now, .. } = self;
        let (active, ready) = (status.field("active"), status.field("ready"));
        if ready.is_set() && ready.int() > active.int() {
            self.ratcheted(&ORDERLY_END, &["ready", "active"], true, |_| {
                ready.invalid(format_args!("must be at most status.active, which is {}", active.int()));
            });
        }
        for (rule, name, has_pods) in [
            (&CONSISTENT, "active", active.int() > 0),
            (&CONSISTENT, "uncountedTerminatedPods", uncounted_pods(status).next().is_some()),
            (&ORDERLY_END, "terminating", status.field("terminating").int() > 0),
        ] {
            if now.finished && has_pods {
                self.ratcheted(rule, &[name], was.finished, |_| {
                    status.field(name).invalid("must have no pods in a finished Job")
                });
            }
        }
    }

    fn indexes(self) {
        let Self { spec, status, .. } = self;
        let (completed, failed) = (status.field("completedIndexes"), status.field("failedIndexes"));
        let completions = spec.optional("completions").map(Cursor::int);
        for (list, is_tracked, need) in [
            (completed, is_indexed(spec), "the completionMode \"Indexed\""),
            (failed, spec.has("backoffLimitPerIndex"), "backoffLimitPerIndex"),
        ] {
            list.rule(&CONSISTENT, |list| match completions {
                _ if list.is_set() && !is_tracked => list.invalid(format_args!("needs {need}")),
                Some(completions) => _ = indexes::checked_count(list, completions),
                None => {}
            });
        }
        if let Some(index) = completions.and_then(|most| indexes::common_index(completed.str(), failed.str(), most)) {
            self.ratcheted(&CONSISTENT, &["completedIndexes", "failedIndexes"], true, |_| {
                failed.invalid(format_args!("must not have the index {index}, which is among completedIndexes"));
            });
        }
    }

    fn goes_forward(self) {
        let Self { spec, status, was, now } = self;
        if (was.complete && !now.complete) || (was.failed && !now.failed) || (was.failing && !now.failing) {
            let message = "must keep Complete, Failed and FailureTarget once they are true";
            status.field("conditions").fail_change(Reason::Invalid, message);
        }
        let may_shrink = is_indexed(spec) && spec.field("completions").value() == spec.field("parallelism").value();
        let counters: &[&str] = if may_shrink { &["failed"] } else { &["failed", "succeeded"] };
        for counter in counters.iter().map(|name| status.field(name)).filter(|it| it.int() < it.old().int()) {
            counter.fail_change(Reason::Invalid, "cannot be lowered");
        }
        let (start, end) = (status.field("startTime"), status.field("completionTime"));
        if end.is_set() && end.old().is_set() && end.is_changed() {
            end.fail_change(Reason::Invalid, "cannot be changed once it is set");
        }
        let is_resuming = condition_is(status.old_value(), "Suspended", "True")
            && condition_is(status.value(), "Suspended", "False")
            && !spec.holds(&RIGID_START);
        if start.old().is_set() && start.is_changed() && !spec.field("suspend").bool() && !is_resuming {
            let reason = if spec.holds(&START_IS_IMMUTABLE) { Reason::Invalid } else { Reason::Required };
            start.fail_change(reason, "cannot be changed or removed unless the Job is suspended");
        }
    }
}
