//! What the server fills in when it reads a pod or a template.

use kratchet_catalog::gates::{
    DefaultHostNetworkHostPortsInPodTemplates, InPlacePodVerticalScaling, PodLevelResourcesFixDefaulting,
};
use kratchet_core::Cluster;
use kratchet_syntax::Value;

use super::{CONTAINER_LISTS, eras, for_each_container, image, pod_resources};
use crate::core::volume::{default_volume, downward};
use crate::shared::resources::default_resource_list;

const LASTING_CONTAINERS: [&str; 2] = ["containers", "initContainers"];

/// Fills in a `PodTemplateSpec`.
pub(crate) fn default_template(template: &mut Value, cluster: &Cluster) {
    if let Some(metadata) = template.get_mut("metadata") {
        drop_init_container_annotations(metadata);
    }
    let spec = template.child("spec");
    default_spec(spec, cluster);
    if eras::HOST_PORTS_IN_TEMPLATES.contains(cluster.release)
        || cluster.is_on(&DefaultHostNetworkHostPortsInPodTemplates)
    {
        default_host_ports(spec);
    }
}

/// A Pod gets more than a template does.
pub(super) fn default_pod(pod: &mut Value, cluster: &Cluster) {
    default_template(pod, cluster);
    let spec = pod.child("spec");
    spec.default("enableServiceLinks", true);
    default_host_ports(spec);
    for_each_container(spec, &LASTING_CONTAINERS, request_the_limits);
    if eras::DEFAULT_RESIZE_POLICY.contains(cluster.release) && cluster.is_on(&InPlacePodVerticalScaling) {
        for_each_container(spec, &["containers"], default_resize_policies);
    }
    if !cluster.is_on(&PodLevelResourcesFixDefaulting) {
        pod_resources::default_pod_resources(spec, cluster);
    }
    if spec.get("terminationGracePeriodSeconds").int() < 0 && eras::POSITIVE_GRACE.contains(cluster.release) {
        spec.set("terminationGracePeriodSeconds", 1);
    }
    if let Some(status) = pod.get_mut("status") {
        align_pod_ips(status);
    }
}

/// Before there was a field for init containers there were these annotations.
fn drop_init_container_annotations(metadata: &mut Value) {
    let Some(annotations) = metadata.get_mut("annotations") else { return };
    let is_obsolete = |key: &str| {
        let name = key.strip_prefix("pod.beta.kubernetes.io/").or(key.strip_prefix("pod.alpha.kubernetes.io/"));
        matches!(name, Some("init-containers" | "init-container-statuses"))
    };
    annotations.as_map_mut().into_iter().for_each(|map| map.retain(|key, _| !is_obsolete(key)));
    if annotations.is_empty() {
        annotations.unset();
        if metadata.is_empty() {
            metadata.unset();
        }
    }
}

fn default_spec(spec: &mut Value, cluster: &Cluster) {
    spec.default("dnsPolicy", "ClusterFirst");
    spec.default("restartPolicy", "Always");
    spec.default("terminationGracePeriodSeconds", 30);
    spec.default("schedulerName", "default-scheduler");
    spec.child("securityContext");
    // `serviceAccount` is the older name of the same field.
    if let Some(account) = spec.get("serviceAccountName").if_set().or(spec.get("serviceAccount").if_set()).cloned() {
        spec.default("serviceAccountName", account.clone());
        spec.set("serviceAccount", account);
    }
    for (name, value) in fields_mut(spec) {
        match name {
            "volumes" => items_mut(value).for_each(|volume| default_volume(volume, cluster)),
            "overhead" => default_resource_list(value),
            "resources" => default_resources(value),
            _ if CONTAINER_LISTS.contains(&name) => {
                items_mut(value).for_each(|container| default_container(container, cluster))
            }
            _ => {}
        }
    }
}

fn fields_mut(value: &mut Value) -> impl Iterator<Item = (&str, &mut Value)> {
    value.as_map_mut().into_iter().flat_map(|map| map.iter_mut())
}

fn items_mut(value: &mut Value) -> impl Iterator<Item = &mut Value> {
    value.as_list_mut().into_iter().flatten()
}

fn default_container(container: &mut Value, cluster: &Cluster) {
    for (name, value) in fields_mut(container) {
        match name {
            "ports" => items_mut(value).for_each(|port| port.default("protocol", "TCP")),
            "env" => items_mut(value).filter_map(|it| it.get_mut("valueFrom")).for_each(default_value_source),
            "resources" => default_resources(value),
            "livenessProbe" | "readinessProbe" | "startupProbe" => default_probe(value),
            "lifecycle" => fields_mut(value).for_each(|(_, hook)| default_action(hook)),
            _ => {}
        }
    }
    if !container.has("imagePullPolicy") {
        container.set("imagePullPolicy", image::default_pull_policy(container.get("image").str(), cluster.release));
    }
    if !container.has("terminationMessagePath") {
        container.set("terminationMessagePath", "/dev/termination-log");
    }
    container.default("terminationMessagePolicy", "File");
}

fn default_value_source(source: &mut Value) {
    downward::default_selectors(source);
    if let Some(file) = source.get_mut("fileKeyRef") {
        file.default("optional", false);
    }
}

fn default_resources(resources: &mut Value) {
    fields_mut(resources).for_each(|(_, list)| default_resource_list(list));
}

fn default_probe(probe: &mut Value) {
    default_action(probe);
    for (name, value) in
        [("timeoutSeconds", 1), ("periodSeconds", 10), ("successThreshold", 1), ("failureThreshold", 3)]
    {
        probe.default(name, value);
    }
}

fn default_action(holder: &mut Value) {
    if let Some(request) = holder.get_mut("httpGet") {
        request.default("path", "/");
        request.default("scheme", "HTTP");
    }
    if let Some(request) = holder.get_mut("grpc") {
        request.default("service", "");
    }
}

fn default_host_ports(spec: &mut Value) {
    if !spec.has("hostNetwork") {
        return;
    }
    for_each_container(spec, &LASTING_CONTAINERS, |container| {
        for port in container.items_mut("ports") {
            if let Some(number) = port.get("containerPort").if_set().cloned() {
                port.default("hostPort", number);
            }
        }
    });
}

fn request_the_limits(container: &mut Value) {
    let Some(resources) = container.get_mut("resources") else { return };
    let missing = resources.get("limits").entries().filter(|(name, _)| !resources.get("requests").has(name));
    let missing: Vec<_> = missing.map(|(name, limit)| (name.to_owned(), limit.clone())).collect();
    missing.into_iter().for_each(|(name, limit)| resources.child("requests").set(&name, limit));
}

fn default_resize_policies(container: &mut Value) {
    for name in ["cpu", "memory"] {
        let has_policy = container.get("resizePolicy").items().iter().any(|it| it.get("resourceName").str() == name);
        if !has_policy && container.get("resources").get("requests").has(name) {
            container.push("resizePolicy", [("resourceName", name.into()), ("restartPolicy", "NotRequired".into())]);
        }
    }
}

/// `podIP` is the first of `podIPs`. Where the two disagree it wins, and replaces the list.
fn align_pod_ips(status: &mut Value) {
    let first = status.get("podIPs").items().first().and_then(|it| it.get("ip").if_set()).cloned();
    match (status.get("podIP").if_set().cloned(), first) {
        (Some(address), first) if Some(&address) != first.as_ref() => {
            status.set("podIPs", vec![[("ip", address)].into()])
        }
        (None, Some(first)) => status.set("podIP", first),
        _ => {}
    }
}
