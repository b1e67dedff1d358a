//! What an update may change in a Job.

use kratchet_catalog::gates::{
    ElasticIndexedJob, JobMutableNodeSchedulingDirectives, MutablePodResourcesForSuspendedJobs,
    MutableSchedulingDirectivesForSuspendedJobs,
};
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::{Difference, Value};

use super::job_spec::is_indexed;
use super::job_status::condition_is;
use crate::apps::workload;

kratchet_core::rules! {
    /// A Job's mode and policies never change, and `completions` does only in an Indexed Job, along with `parallelism`.
    IMMUTABLE = "job-immutable";
    /// A Job's pod template never changes, but for the scheduling and, from 1.36, the resources of a suspended Job.
    IMMUTABLE_TEMPLATE = "job-template-immutable";
    /// Not even a suspended Job may change its scheduling gates.
    IMMUTABLE_GATES = "job-scheduling-gates-immutable".until(26);
    /// Under the gates that open the template of a suspended Job, its status needs the condition `Suspended`.
    NEEDS_SUSPENDED_CONDITION = "job-suspended-condition".since(35).until(35);
}

const IMMUTABLE_FIELDS: [&str; 5] =
    ["backoffLimitPerIndex", "completionMode", "managedBy", "podFailurePolicy", "successPolicy"];

pub(super) fn validate(job: Cursor) {
    let spec = job.field("spec");
    workload::immutable_selector(spec);
    spec.rule(&IMMUTABLE, |spec| {
        IMMUTABLE_FIELDS.iter().for_each(|name| _ = spec.field(name).immutable());
        completions(spec);
    });
    if spec.field("template").is_changed() {
        spec.field("template").rule(&IMMUTABLE_TEMPLATE, |template| changed_template(template, job.old()));
    }
}

fn completions(spec: Cursor) {
    let completions = spec.field("completions");
    if !(is_indexed(spec) && spec.is_on(&ElasticIndexedJob)) {
        completions.immutable();
    } else if completions.is_changed() && completions.is_set() && completions.int() != spec.field("parallelism").int() {
        completions.fail_change(Reason::Invalid, "can only be changed to the same value as parallelism");
    }
}

fn changed_template(template: Cursor, stored: Cursor) {
    let status = stored.field("status");
    let is_suspended = stored.field("spec").field("suspend").bool();
    let never_ran = !status.has("startTime");
    let has_stopped = condition_is(status.value(), "Suspended", "True");
    let is_idle = is_suspended
        && status.field("active").int() == 0
        && (has_stopped || (never_ran && !stored.holds(&NEEDS_SUSPENDED_CONDITION)));
    let may_reschedule = if stored.is_on(&MutableSchedulingDirectivesForSuspendedJobs) {
        is_idle
    } else {
        is_suspended && never_ran && stored.is_on(&JobMutableNodeSchedulingDirectives)
    };
    let may_resize = is_idle && stored.is_on(&MutablePodResourcesForSuspendedJobs);

    let [old, new] = [template.old_value(), template.value()].map(|value| {
        let mut fixed = value.clone();
        if may_reschedule {
            remove_scheduling(&mut fixed, !stored.holds(&IMMUTABLE_GATES));
        }
        if may_resize {
            remove_resources(fixed.child("spec"));
        }
        fixed
    });
    // Where resources may change, the server compares only the pod spec.
    let (place, old, new) =
        if may_resize { (template.field("spec"), old.get("spec"), new.get("spec")) } else { (template, &old, &new) };
    if let Some(difference) = Difference::between(old, new) {
        let message = "cannot be changed; delete the Job and create it anew, or give it another name";
        place.fail_difference(Reason::Invalid, message, Some(difference));
    }
}

fn remove_scheduling(template: &mut Value, includes_gates: bool) {
    let metadata = template.child("metadata");
    metadata.remove("labels");
    metadata.remove("annotations");
    let spec = template.child("spec");
    spec.child("affinity").remove("nodeAffinity");
    spec.remove("nodeSelector");
    spec.remove("tolerations");
    if includes_gates {
        spec.remove("schedulingGates");
    }
}

fn remove_resources(spec: &mut Value) {
    for list in ["containers", "initContainers"] {
        spec.items_mut(list).iter_mut().for_each(|container| drop(container.remove("resources")));
    }
}
