//! What the kinds that keep pods running have in common.

use kratchet_catalog::gates::SkipReadOnlyValidationGCE;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format, Reason, Rule, selector};

use crate::core::pod;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// A workload has a well-formed selector that is not empty and matches the labels of its pod template.
    pub(crate) SELECTOR = "workload-selector";
    /// The selector of a Deployment, ReplicaSet, DaemonSet or Job never changes. Delete the object and create it anew.
    IMMUTABLE_SELECTOR = "workload-selector-immutable";
    /// Each value in the selector of a DaemonSet or a Job is a valid label value.
    pub(crate) SELECTOR_VALUES = "workload-selector-values".since(26).forgive(OldViolates);
    /// Pods that are meant to keep running have the restart policy `Always` and no `activeDeadlineSeconds`.
    LASTING_PODS = "workload-lasting-pods";
    /// A GCE persistent disk that several pods share is read-only.
    SHARED_DISK = "workload-shared-gce-disk".since(28).without_gate(&SkipReadOnlyValidationGCE).forgive(OldViolates);
    /// A GCE persistent disk that several pods share is read-only, even if the stored object has a writable one.
    SHARED_DISK_STRICT = "workload-shared-gce-disk-strict".until(27);
    /// A workload's name becomes part of host names, so it should be a DNS label.
    NAME_AS_HOST = "workload-name-as-host".since(27).warning();
    /// An update of a DaemonSet or a ReplicaSet has its name and `generateName` checked like a create.
    pub(super) NAME_ON_UPDATE = "workload-name-on-update".until(33);
    /// The counts in a workload's status are not negative and fit each other, and `collisionCount` never falls.
    STATUS_COUNTS = "workload-status-counts";
}

/// The metadata of a kind whose updates have their name checked only while the rule holds.
pub(super) fn metadata_rechecked_under(object: Cursor, names: &Format, rule: &Rule) {
    if object.is_create() || object.holds(rule) { metadata(object, names) } else { finalizer_domains(object) }
}

pub(crate) fn warn_of_long_name(object: Cursor) {
    let name = object.field("metadata").field("name");
    if object.is_create() && !DNS_LABEL.accepts(name.str()) && DNS_SUBDOMAIN.accepts(name.str()) {
        name.rule(&NAME_AS_HOST, |name| {
            name.warn("becomes part of the pods' host names, so it should have no dot and at most 63 characters");
        });
    }
}

/// The fields that a Deployment shares with a ReplicaSet.
pub(super) fn replicated_spec(spec: Cursor) {
    spec.field("replicas").non_negative();
    spec.field("minReadySeconds").non_negative();
    immutable_selector(spec);
    if required_selector(spec) {
        pod::template(spec.field("template"));
        lasting_pods(spec.field("template"));
        replicated_disks(spec);
    }
}

/// Tells whether the selector can be read, since the server skips the template otherwise.
pub(super) fn required_selector(spec: Cursor) -> bool {
    spec.field("selector").rule(&SELECTOR, |selector| {
        selector.required();
        selector::label_selector(selector);
        narrow_selector(selector);
    });
    let is_readable = selects_template(spec);
    if !is_readable {
        spec.field("selector").rule(&SELECTOR, |selector| selector.invalid("must be a well-formed label selector"));
    }
    is_readable
}

pub(super) fn narrow_selector(selector: Cursor) {
    if selector.is_set() && selector::is_empty(selector.value()) {
        selector.invalid("must not be empty, since it would select every pod of the namespace");
    }
}

pub(crate) fn immutable_selector(spec: Cursor) {
    spec.field("selector").rule(&IMMUTABLE_SELECTOR, |selector| _ = selector.immutable());
}

/// Checks the template's labels against the selector, and tells whether the selector can be read.
pub(crate) fn selects_template(spec: Cursor) -> bool {
    let labels = spec.field("template").field("metadata").field("labels");
    let is_match = selector::matches(spec.field("selector").value(), labels.value());
    if is_match == Some(false) {
        unselected_labels(labels, spec.field("selector"));
    }
    is_match.is_some()
}

#[cold]
pub(crate) fn unselected_labels(labels: Cursor, selector: Cursor) {
    labels.rule(&SELECTOR, |labels| match selector.if_set() {
        Some(selector) => labels.invalid(format_args!("must match spec.selector, {}", selector.value().brief())),
        None => labels.invalid("must match spec.selector, which is missing"),
    });
}

pub(crate) fn lasting_pods(template: Cursor) {
    template.field("spec").rule(&LASTING_PODS, |spec| {
        spec.field("restartPolicy").one_of(&["Always"]);
        spec.field("activeDeadlineSeconds").forbidden_if_set("is only for pods that end, such as those of a Job");
    });
}

pub(crate) fn replicated_disks(spec: Cursor) {
    if spec.field("replicas").int() > 1 {
        shared_disks(spec.field("template"));
    }
}

pub(super) fn shared_disks(template: Cursor) {
    fn is_writable(disk: &Cursor) -> bool {
        !disk.field("readOnly").bool()
    }
    fn disks(volumes: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
        volumes.items().filter_map(|volume| volume.optional("gcePersistentDisk"))
    }
    let read_only = |volumes: Cursor| {
        for disk in disks(volumes).filter(is_writable) {
            disk.field("readOnly").invalid("must be true, since pods on several nodes would share the disk");
        }
    };
    let volumes = template.field("spec").field("volumes");
    volumes.rule(&SHARED_DISK_STRICT, read_only);
    // The stored object counts even if it has a single replica, and so breaks no rule.
    volumes.rule_forgiven_if(&SHARED_DISK, || disks(volumes.old()).any(|disk| is_writable(&disk)), read_only);
}

/// A status whose `parts` count subsets of `replicas`, and whose `others` are only not negative.
pub(crate) fn replica_status(object: Cursor, parts: &[&str], others: &[&str]) {
    counts(object, &["replicas", "readyReplicas", "availableReplicas"]);
    object.field("status").rule(&STATUS_COUNTS, |status| {
        let at_most = |part: &str, whole: &str| {
            let (part, most) = (status.field(part), status.field(whole).int());
            if part.int() > most {
                part.invalid(format_args!("must be at most status.{whole}, which is {most}"));
            }
        };
        parts.iter().chain(others).for_each(|name| _ = status.field(name).non_negative());
        parts.iter().chain(&["readyReplicas", "availableReplicas"]).for_each(|part| at_most(part, "replicas"));
        at_most("availableReplicas", "readyReplicas");
    });
}

/// A write to a status in which these fields and `observedGeneration` are not negative.
pub(super) fn counts(object: Cursor, names: &[&str]) {
    finalizer_domains(object);
    object.field("status").rule(&STATUS_COUNTS, |status| {
        names.iter().chain(&["observedGeneration"]).for_each(|name| _ = status.field(name).non_negative());
    });
}

pub(super) fn collision_count(object: Cursor) {
    object.field("status").field("collisionCount").rule(&STATUS_COUNTS, |count| {
        count.non_negative();
        if count.old().is_set() && (!count.is_set() || count.int() < count.old().int()) {
            count.fail_change(Reason::Invalid, "cannot be lowered or removed");
        }
    });
}

/// An annotation that the server reads into a number when it decodes the object.
pub(super) fn annotated_number(annotation: Cursor) -> Option<i64> {
    let number = annotation.str().parse().ok();
    if number.is_none() {
        annotation.invalid("must be a whole number");
    }
    number
}
