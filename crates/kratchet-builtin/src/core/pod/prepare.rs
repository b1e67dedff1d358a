//! What the server changes in a Pod before it validates it.

use kratchet_catalog::gates::{AppArmorFields, PodLevelResourcesFixDefaulting};
use kratchet_core::{Cluster, Subresource, Write};
use kratchet_syntax::Value;

use super::profiles::{APPARMOR_PREFIX, POD_SECCOMP, Profile, SECCOMP_PREFIX, annotation_key, are_annotated};
use super::{CONTAINER_LISTS, container_values, eras, for_each_container, is_windows, label_keys, pod_resources, qos};

pub(super) fn prepare(pod: &mut Value, write: Write) {
    match write.old {
        None => create(pod, write.cluster),
        Some(old) if write.subresource == Subresource::Status => status_write(pod, old, write.cluster),
        Some(old) if write.cluster.is_on(&PodLevelResourcesFixDefaulting) && !pod.get("spec").has("resources") => {
            pod.child("spec").copy_field("resources", old.get("spec"));
        }
        Some(_) => {}
    }
}

fn create(pod: &mut Value, cluster: &Cluster) {
    let (Some(mut metadata), Some(mut spec)) = (pod.remove("metadata"), pod.remove("spec")) else { return };
    if eras::COUNTS_GENERATIONS.contains(cluster.release) {
        metadata.set("generation", 1);
    }
    label_keys::merge_into_selectors(&mut spec, metadata.get("labels"), cluster);
    if eras::SECCOMP_ANNOTATION_TO_FIELD.contains(cluster.release) {
        seccomp_fields(&mut spec, metadata.get("annotations"));
    }
    if cluster.is_on(&AppArmorFields) && !is_windows(&spec) {
        if eras::APPARMOR_FIELD_TO_ANNOTATION.contains(cluster.release) {
            apparmor_annotations(&mut metadata, &spec);
        }
        apparmor_fields(&mut spec, metadata.get("annotations"));
    }
    if cluster.is_on(&PodLevelResourcesFixDefaulting) {
        pod_resources::default_pod_resources(&mut spec, cluster);
    }
    let status = first_status(&spec, cluster);
    for (name, part) in [("metadata", metadata), ("spec", spec), ("status", status)] {
        pod.set(name, part);
    }
}

fn first_status(spec: &Value, cluster: &Cluster) -> Value {
    let mut status = Value::from([("phase", "Pending".into()), ("qosClass", qos::class(spec, cluster).into())]);
    if spec.has("schedulingGates") {
        let condition = [("type", "PodScheduled"), ("status", "False"), ("reason", "SchedulingGated")];
        status.push("conditions", condition.map(|(name, text)| (name, text.into())));
    }
    status
}

fn seccomp_fields(spec: &mut Value, annotations: &Value) {
    if !are_annotated(annotations) {
        return;
    }
    let fill = |holder: &mut Value, key: &str| {
        if let Some(field) = Profile::from_seccomp_annotation(annotations.get(key).str()).and_then(Profile::to_field) {
            holder.child("securityContext").default("seccompProfile", field);
        }
    };
    fill(spec, POD_SECCOMP);
    for_each_container(spec, &CONTAINER_LISTS, |it| fill(it, &annotation_key(SECCOMP_PREFIX, it)));
}

fn apparmor_fields(spec: &mut Value, annotations: &Value) {
    if !are_annotated(annotations) {
        return;
    }
    let inherited = spec.get("securityContext").get("appArmorProfile").clone();
    for_each_container(spec, &CONTAINER_LISTS, |container| {
        let profile =
            Profile::from_apparmor_annotation(annotations.get(&annotation_key(APPARMOR_PREFIX, container)).str());
        let field = profile.filter(|it| it.is_valid_for_apparmor()).and_then(Profile::to_field);
        if let Some(field) = field.filter(|field| *field != inherited) {
            container.child("securityContext").default("appArmorProfile", field);
        }
    });
}

fn apparmor_annotations(metadata: &mut Value, spec: &Value) {
    for container in container_values(spec) {
        let field =
            [container, spec].into_iter().find_map(|it| it.get("securityContext").get("appArmorProfile").if_set());
        if let Some(text) = field.and_then(Profile::from_field).and_then(Profile::to_annotation) {
            metadata.child("annotations").default(&annotation_key(APPARMOR_PREFIX, container), text);
        }
    }
}

fn status_write(pod: &mut Value, old: &Value, cluster: &Cluster) {
    for name in ["deletionTimestamp", "ownerReferences"] {
        pod.child("metadata").copy_field(name, old.get("metadata"));
    }
    if eras::KEEPS_QOS_CLASS.contains(cluster.release) && !pod.get("status").has("qosClass") {
        pod.child("status").copy_field("qosClass", old.get("status"));
    }
    for name in ["resourceClaimStatuses", "extendedResourceClaimStatus", "nodeAllocatableResourceClaimStatuses"] {
        if eras::KEEPS_CLAIM_STATUSES.contains(cluster.release) && pod.get("status").get(name).is_null() {
            pod.child("status").copy_field(name, old.get("status"));
        }
    }
}
