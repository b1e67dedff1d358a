//! The `batch` API group.

mod cron_job;
mod indexes;
mod job;
mod job_alternatives;
mod job_spec;
mod job_status;
mod job_update;
mod pod_failure_policy;
mod schedule;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&cron_job::KIND, &job::KIND];
