use kratchet_catalog::{DROPPED_FIELD, gates};
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Cursor, Gate, Reason, Releases, Subresource, Write, selector};
use kratchet_syntax::{Map, Value};

use super::{job_alternatives, job_spec, job_status, job_update, pod_failure_policy};
use crate::Kind;
use crate::apps::workload;
use crate::core::pod;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A Job's counts and deadlines are not negative, and its modes and policies are known ones.
    JOB = "job";
    /// Unless `manualSelector` is true, the server makes a Job's selector and the labels for its name and uid.
    GENERATED_SELECTOR = "job-generated-selector";
    /// The labels that the server makes for a Job's pods also come under `batch.kubernetes.io/`.
    PREFIXED_LABELS = "job-prefixed-labels".since(27).forgive(OldViolates).restates();
    /// The name of an Indexed Job, with a dash and its highest index, is a DNS label.
    INDEXED_NAME = "job-indexed-name";
    /// The annotation `batch.kubernetes.io/job-tracking` cannot be added to a stored Job.
    TRACKING = "job-tracking-annotation".until(27);
}

pub(super) static KIND: Kind = Kind::new("batch/v1", "Job", &JOB, validate)
    .defaults(defaults)
    .prepare(prepare)
    .allocate(|job, _| inherit_labels(job))
    .alternatives(job_alternatives::alternatives)
    .status(job_status::validate)
    .counts_generations();

/// Labels of the pods, each with the field of the Job's metadata that it repeats.
type Labels = [(&'static str, &'static str); 2];

const PLAIN: Labels = [("controller-uid", "uid"), ("job-name", "name")];
const PREFIXED: Labels = [("batch.kubernetes.io/controller-uid", "uid"), ("batch.kubernetes.io/job-name", "name")];
const DEFAULTS_MANUAL_SELECTOR: Releases = Releases::since(29);
const TRACKING_KEY: &str = "batch.kubernetes.io/job-tracking";

/// The server drops these from a Job but not from a CronJob's template, so the catalog cannot list them by type.
static GATED_FIELDS: [(&str, &Gate); 6] = [
    ("backoffLimitPerIndex", &gates::JobBackoffLimitPerIndex),
    ("managedBy", &gates::JobManagedBy),
    ("maxFailedIndexes", &gates::JobBackoffLimitPerIndex),
    ("podFailurePolicy", &gates::JobPodFailurePolicy),
    ("podReplacementPolicy", &gates::JobPodReplacementPolicy),
    ("successPolicy", &gates::JobSuccessPolicy),
];

fn defaults(job: &mut Value, cluster: &Cluster) {
    let spec = job.child("spec");
    if !spec.has("parallelism") {
        spec.set("parallelism", 1);
        spec.default("completions", 1);
    }
    spec.default("backoffLimit", if spec.has("backoffLimitPerIndex") { i32::MAX } else { 6 });
    spec.default("completionMode", "NonIndexed");
    spec.default("suspend", false);
    if DEFAULTS_MANUAL_SELECTOR.contains(cluster.release) {
        spec.default("manualSelector", false);
    }
    if cluster.is_on(&gates::JobPodReplacementPolicy) {
        spec.default(
            "podReplacementPolicy",
            if spec.has("podFailurePolicy") { "Failed" } else { "TerminatingOrFailed" },
        );
    }
    pod_failure_policy::defaults(spec);
    pod::default_template(spec.child("template"), cluster);
}

fn prepare(job: &mut Value, write: Write) {
    if write.subresource == Subresource::Status {
        return;
    }
    // A Job without labels shares the map of its template, and so gets the generated labels too.
    let shares_labels = !template_labels(job).is_null() && !job.get("metadata").has("labels");
    if write.old.is_none() && !job.get("spec").get("manualSelector").bool() {
        generate_selector(job, write.cluster);
    }
    if shares_labels {
        inherit_labels(job);
    }
    drop_gated_fields(job.child("spec"), write);
    if TRACKING.holds(write.cluster) {
        mark_as_tracked(job.child("metadata"), write);
    }
}

/// A Job without labels takes those of its pods, also when it is read back with the generated ones.
fn inherit_labels(job: &mut Value) {
    if let Some(labels) = template_labels(job).if_set().cloned() {
        job.child("metadata").default("labels", labels);
    }
}

fn template_labels(job: &Value) -> &Value {
    job.get("spec").get("template").get("metadata").get("labels")
}

fn generate_selector(job: &mut Value, cluster: &Cluster) {
    let sets: &[Labels] = if PREFIXED_LABELS.holds(cluster) { &[PLAIN, PREFIXED] } else { &[PLAIN] };
    let generated = generated_labels(job.get("metadata"), sets);
    let spec = job.child("spec");
    let labels = spec.child("template").child("metadata").child("labels");
    generated.entries().for_each(|(key, value)| labels.default(key, value.clone()));
    if let Some([(key, _), _]) = sets.last() {
        spec.child("selector").child("matchLabels").default(key, generated.get(key).clone());
    }
}

/// Each value keeps the position of its source, so that a name too long for a label is shown where it was written.
fn generated_labels(metadata: &Value, sets: &[Labels]) -> Value {
    let label = |&(key, source): &(&'static str, &str)| {
        let mut value = Value::from(metadata.get(source).str());
        value.position = metadata.get(source).position;
        (key, value)
    };
    sets.iter().flatten().map(label).collect::<Map>().into()
}

/// A dropped field stays in the tree, unset, for [`warn_of_dropped_fields`].
fn drop_gated_fields(spec: &mut Value, write: Write) {
    for (name, _) in GATED_FIELDS.iter().filter(|(_, gate)| !write.cluster.is_on(gate)) {
        // No update drops `managedBy`: adding it is refused as a change.
        let is_kept = write.old.is_some_and(|old| *name == "managedBy" || old.get("spec").has(name));
        if !is_kept && let Some(value) = spec.get_mut(name) {
            value.unset();
        }
    }
    if write.old.is_none() && !write.cluster.is_on(&gates::JobBackoffLimitPerIndex) {
        pod_failure_policy::drop_index_rules(spec, write.cluster);
    }
}

fn mark_as_tracked(metadata: &mut Value, write: Write) {
    let was_tracked = write.old.is_some_and(|old| old.get("metadata").get("annotations").has(TRACKING_KEY));
    if !write.cluster.is_on(&gates::JobTrackingWithFinalizers) && !was_tracked {
        metadata.get_mut("annotations").and_then(|annotations| annotations.remove(TRACKING_KEY));
    } else if write.old.is_none() {
        metadata.child("annotations").set(TRACKING_KEY, "");
    }
}

fn validate(job: Cursor) {
    metadata(job, &DNS_SUBDOMAIN);
    workload::warn_of_long_name(job);
    job.rule(&INDEXED_NAME, indexed_name);
    job.field("metadata").field("annotations").key(TRACKING_KEY).rule(&TRACKING, |annotation| {
        if annotation.is_update() && !annotation.old().is_set() {
            annotation.forbidden_if_set("cannot be added after creation");
        }
    });

    let spec = job.field("spec");
    spec.field("selector").rule(&workload::SELECTOR, |selector| {
        selector.required();
        selector::label_selector_with(selector, &workload::SELECTOR_VALUES);
    });
    workload::selects_template(spec);
    if spec.has("selector") && !spec.field("manualSelector").bool() {
        job.rule(&GENERATED_SELECTOR, generated_selector);
    }
    job_spec::validate(spec);
    warn_of_dropped_fields(spec);
    if job.is_update() {
        job_update::validate(job);
    }
}

fn indexed_name(job: Cursor) {
    let (spec, name) = (job.field("spec"), job.field("metadata").field("name"));
    let completions = spec.field("completions").int();
    if job_spec::is_indexed(spec) && completions > 0 {
        let host = format!("{}-{}", name.str(), completions - 1);
        if !DNS_LABEL.accepts(&host) {
            name.invalid(format_args!("gives a pod the host name {host:?}, which must be {}", DNS_LABEL.description));
        }
    }
}

fn generated_selector(job: Cursor) {
    let (metadata, spec) = (job.field("metadata"), job.field("spec"));
    metadata.field("uid").required();
    let labels = spec.field("template").field("metadata").field("labels");
    let predates_prefix = job.is_update() && PREFIXED.iter().any(|(key, _)| !labels.old_value().has(key));
    let repeat_metadata = |set: Labels| {
        for (label, source) in set.map(|(key, source)| (labels.key(key), source)) {
            if !label.is_set() {
                label.missing(format_args!("is required, and must stay the Job's {source} as the server set it"));
            } else if label.str() != metadata.field(source).str() {
                label.invalid(format_args!("must be left for the server to fill in with the Job's {source}"));
            }
        }
    };
    repeat_metadata(PLAIN);
    labels.rule_forgiven_if(&PREFIXED_LABELS, || predates_prefix, |_| repeat_metadata(PREFIXED));

    let sets: &[Labels] = if job.holds(&PREFIXED_LABELS) && !predates_prefix { &[PLAIN, PREFIXED] } else { &[PLAIN] };
    let selector = spec.field("selector");
    if selector::matches(selector.value(), &generated_labels(metadata.value(), sets)) == Some(false) {
        selector.fail(Reason::Invalid, "is made by the server; leave it out, or set manualSelector to true");
    }
}

fn warn_of_dropped_fields(spec: Cursor) {
    for (name, gate) in GATED_FIELDS {
        let value = spec.value().get(name);
        if !value.is_set() && !value.is_null() {
            spec.field(name).rule(&DROPPED_FIELD, |field| {
                field.warn(format_args!("is dropped by the server, since the feature gate {} is off", gate.name));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use kratchet_core::pipeline;
    use kratchet_syntax::read;

    use super::*;
    use crate::BuiltIn;

    #[test]
    fn a_created_job_without_labels_is_read_back_with_the_generated_ones() {
        let manifest = read::parse("{apiVersion: batch/v1, kind: Job, metadata: {name: once}}").unwrap();
        let cluster = Cluster::new("1.34".parse().unwrap());
        let (stored, _) = pipeline::create(BuiltIn::find("batch/v1", "Job").unwrap(), manifest, &cluster);
        assert_eq!(stored.get("metadata").get("labels").get("job-name").str(), "once");
    }
}
