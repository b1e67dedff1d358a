use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Expected, Reason};
use kratchet_syntax::Value;

use super::{job_spec, pod_failure_policy, schedule};
use crate::Kind;
use crate::apps::workload;
use crate::core::pod;
use crate::shared::metadata::metadata_named_once;

kratchet_core::rules! {
    /// A CronJob has a known concurrency policy, no negative limit, and a Job template without a selector.
    CRON_JOB = "cron-job";
    /// The name of a new CronJob has at most 52 characters, since 11 are added for each Job.
    NAME = "cron-job-name";
    /// A schedule has five cron fields, or is a word such as `@daily`.
    SCHEDULE = "cron-job-schedule";
    /// The time zone stands in `timeZone`, and not as `TZ=` or `CRON_TZ=` in the schedule.
    ZONE_IN_SCHEDULE = "cron-job-zone-in-schedule".since(29).forgive(OldViolates);
    /// `TZ=` and `CRON_TZ=` in a schedule are not supported.
    UNSUPPORTED_ZONE = "cron-job-zone-unsupported".warning();
    /// `timeZone` is a name from the IANA time zone database, with its exact case.
    TIME_ZONE = "cron-job-time-zone".forgive(Unchanged);
    /// In a CronJob the `status` of a pod failure policy's condition has no default.
    NO_DEFAULT_STATUS = "cron-job-condition-status".until(33);
}

pub(super) static KIND: Kind =
    Kind::new("batch/v1", "CronJob", &CRON_JOB, validate).defaults(defaults).counts_generations();

const LONGEST_NAME: usize = 52;

fn defaults(cron_job: &mut Value, cluster: &Cluster) {
    let spec = cron_job.child("spec");
    spec.default("concurrencyPolicy", "Allow");
    spec.default("suspend", false);
    spec.default("successfulJobsHistoryLimit", 3);
    spec.default("failedJobsHistoryLimit", 1);
    let job = spec.child("jobTemplate").child("spec");
    if !NO_DEFAULT_STATUS.holds(cluster) {
        pod_failure_policy::defaults(job);
    }
    pod::default_template(job.child("template"), cluster);
}

fn validate(cron_job: Cursor) {
    metadata_named_once(cron_job, &DNS_SUBDOMAIN);
    workload::warn_of_long_name(cron_job);
    cron_job.field("metadata").field("name").rule(&NAME, |name| {
        if name.is_create() && name.len() > LONGEST_NAME {
            name.expecting(
                || Expected::Length { least: None, most: Some(LONGEST_NAME) },
                |it| {
                    it.invalid(format_args!(
                        "must be at most {LONGEST_NAME} characters, to leave room in the names of Jobs"
                    ))
                },
            );
        }
    });

    let spec = cron_job.field("spec");
    spec.field("schedule").rule(&SCHEDULE, |place| cron_schedule(place, spec.has("timeZone")));
    if let Some(zone) = spec.optional("timeZone") {
        zone.rule(&TIME_ZONE, time_zone);
    }
    spec.field("concurrencyPolicy").one_of(&["Allow", "Forbid", "Replace"]);
    for name in ["startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit"] {
        spec.field(name).non_negative();
    }

    let job = spec.field("jobTemplate").field("spec");
    job_spec::validate(job);
    if let Some(selector) = job.optional("selector") {
        selector.invalid("must be left out, since the server makes one for each Job");
    }
    if job.field("manualSelector").bool() {
        job.field("manualSelector").fail(Reason::NotSupported, "must be false or left out");
    }
}

fn cron_schedule(place: Cursor, has_time_zone: bool) {
    if !place.required() {
        return;
    }
    if let Err(fault) = schedule::check(place.str()) {
        place.invalid(fault);
    }
    if !place.str().contains("TZ") {
        return;
    }
    let refuse = |place: Cursor| place.invalid("must not name a time zone; put it in spec.timeZone");
    if has_time_zone {
        refuse(place);
    } else if place.passes(|place| place.rule(&ZONE_IN_SCHEDULE, refuse)) {
        place.rule(&UNSUPPORTED_ZONE, |it| it.warn("names a time zone, which is unsupported; use spec.timeZone"));
    }
}

fn time_zone(zone: Cursor) {
    match schedule::zone_spelling(zone.str()) {
        Some(spelling) if spelling == zone.str() => {}
        Some(spelling) => zone.invalid(format_args!("must be spelled {spelling:?}")),
        None => zone.invalid("must be a name from the IANA time zone database, like \"Europe/Berlin\" or \"Etc/UTC\""),
    }
}
