use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;

use super::pod;
use crate::Kind;
use crate::apps::workload;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// A ReplicationController has a pod template, and its `replicas` and `minReadySeconds` are not negative.
    REPLICATION_CONTROLLER = "replication-controller";
    /// A ReplicationController's `generateName` is checked by itself, and also on updates.
    NAME_PREFIX = "replication-controller-name-prefix".until(34);
    /// A stored annotation under `non-convertible.kubernetes.io` freezes the selector, or else the whole object.
    NON_CONVERTIBLE = "replication-controller-non-convertible";
}

pub(super) static KIND: Kind = Kind::new("v1", "ReplicationController", &REPLICATION_CONTROLLER, validate)
    .defaults(defaults)
    .status(|controller| workload::replica_status(controller, &["fullyLabeledReplicas"], &[]))
    .counts_generations();

fn defaults(controller: &mut Value, cluster: &Cluster) {
    let spec = controller.child("spec");
    spec.default("replicas", 1);
    let Some(template) = spec.get_mut("template") else { return };
    pod::default_template(template, cluster);
    if let Some(labels) = template.get("metadata").get("labels").if_set().cloned() {
        spec.default("selector", labels.clone());
        controller.child("metadata").default("labels", labels);
    }
}

fn validate(controller: Cursor) {
    name_and_metadata(controller);
    workload::warn_of_long_name(controller);
    let spec = controller.field("spec");
    spec.field("replicas").non_negative();
    spec.field("minReadySeconds").non_negative();
    let (selector, template) = (spec.field("selector"), spec.field("template"));
    if selector.is_empty() {
        selector.rule(&workload::SELECTOR, |it| it.missing("is required, unless the pod template has labels"));
    }
    if template.required() {
        let labels = template.field("metadata").field("labels");
        if selector.value().entries().any(|(key, value)| labels.value().get(key) != value) {
            workload::unselected_labels(labels, selector);
        }
        pod::template(template);
        workload::lasting_pods(template);
        workload::replicated_disks(spec);
    }
    controller.rule(&NON_CONVERTIBLE, non_convertible_fields);
}

fn name_and_metadata(controller: Cursor) {
    if controller.holds(&NAME_PREFIX) {
        metadata(controller, &DNS_SUBDOMAIN);
    } else if controller.is_update() {
        finalizer_domains(controller);
    } else {
        let causes = controller.try_out(|controller| metadata(controller, &DNS_SUBDOMAIN));
        let causes = causes.into_iter().filter(|cause| cause.field != "metadata.generateName");
        causes.for_each(|cause| controller.run().deny(cause));
    }
}

fn non_convertible_fields(controller: Cursor) {
    let (annotations, selector) =
        (controller.field("metadata").field("annotations"), controller.field("spec").field("selector"));
    for (key, _) in annotations.old_value().entries() {
        match key.split_once('/').filter(|(domain, _)| domain.starts_with("non-convertible.kubernetes.io")) {
            Some((_, field)) if !field.contains("selector") => {
                let message = "is stored and names a field that the server does not know, which blocks every update";
                annotations.key(key).spelled_from_root(field).fail(Reason::NotFound, message);
            }
            Some(_) if selector.is_changed() => {
                selector.fail_change(Reason::Invalid, format_args!("cannot be changed while {key} is stored"));
            }
            _ => {}
        }
    }
}
