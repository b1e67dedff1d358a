use kratchet_syntax::{Segment, Value};

use super::child::{Child, Draw, Role, below, name_of, path};

/// A Job is named for its CronJob and the time that it is scheduled for.
pub(super) fn job(cron_job: &Value, draw: &Draw) -> Child {
    let (template, place) = (cron_job.get("spec").get("jobTemplate"), path("spec.jobTemplate"));
    let mut job =
        Child::new(["batch/v1", "Job"], Role::Owner, "cronjob-controller", template, place).owned_by(cron_job);
    job.name_after_parent("name", format!("{}-{}", name_of(cron_job), draw.minutes));
    // The server copies the Job's name to these.
    for label in ["job-name", "batch.kubernetes.io/job-name"] {
        for labels in ["metadata.labels", "spec.template.metadata.labels"] {
            job.derives(below(labels, Segment::Key(label.into())), path("metadata.name"));
        }
    }
    job
}
