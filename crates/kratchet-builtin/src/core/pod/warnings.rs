//! What the server accepts in a pod or a template, but warns of.

use kratchet_catalog::gates::AppArmorFields;
use kratchet_core::formats::{DNS_LABEL, LABEL_VALUE};
use kratchet_core::{Cursor, Unique};
use kratchet_syntax::{Position, Value};

use super::affinity::{PREFERRED, REQUIRED, pod_terms};
use super::profiles::{APPARMOR_PREFIX, POD_SECCOMP, Profile, SECCOMP_PREFIX, annotation_key, are_annotated};
use super::{all_containers, container_values, is_in_pod, items_of};
use crate::shared::ip::warn_of_odd_ip;
use crate::shared::node_labels::{warn_of_expressions, warn_of_keys, warn_of_label};

kratchet_core::rules! {
    /// A Pod's name becomes its host name, and so should be a DNS label.
    HOST_NAME = "pod-name-not-hostname".since(27).warning();
    /// A pod has an annotation for its priority, sysctls or seccomp profile, which no longer has an effect.
    DEAD_ANNOTATION = "pod-annotation-deprecated".warning();
    /// A pod names an AppArmor profile in an annotation instead of `appArmorProfile`.
    APPARMOR_ANNOTATION = "apparmor-annotation".with_gate(&AppArmorFields).warning();
    /// An environment variable is defined again. From 1.28 a value that builds on the earlier one passes.
    REPEATED_ENV = "env-duplicate".warning();
    /// An environment variable may be defined again if its value has `$(NAME)` and more.
    EXTENDED_ENV = "env-duplicate-extends".since(28).warning();
    /// A host alias repeats an address, or an image pull secret repeats a name or has none.
    REPEATED_ENTRY = "pod-entry-duplicate".warning();
    /// An amount of memory or storage is no whole number of bytes, as when `m` stands for `Mi`.
    FRACTIONAL_BYTES = "pod-fractional-bytes".warning();
    /// A port of the pod is declared twice, or has a `hostIP` without a `hostPort`.
    AMBIGUOUS_PORT = "container-port-ambiguous".since(28).warning();
    /// Two containers have a port of the same name, of which Services and probes find only the first.
    SHARED_PORT_NAME = "container-port-name-shared".since(33).warning();
    /// A negative grace period counts as one second.
    NEGATIVE_GRACE = "pod-grace-period-negative".since(27).warning();
    /// A spread constraint or a term of pod affinity has no selector, and so matches no pod.
    NO_SELECTOR = "pod-selector-missing".since(28).warning();
    /// A value in preferred node affinity is no label value.
    PREFERRED_VALUES = "node-affinity-preferred-values".since(33).warning();
}

pub(super) fn pod_name(name: Cursor) {
    if !DNS_LABEL.accepts(name.str()) {
        name.rule(&HOST_NAME, |it| {
            it.warn("becomes the pod's host name, and should have at most 63 characters and no '.'")
        });
    }
}

pub(super) fn warn(annotations: Cursor, spec: Cursor) {
    deprecated_annotations(annotations, spec.value());
    for (name, value) in spec.value().entries() {
        let place = || spec.member(name);
        match name {
            "containers" | "initContainers" | "ephemeralContainers" => place().items().for_each(container),
            "nodeSelector" => warn_of_keys(place()),
            "affinity" => affinity(place()),
            "topologySpreadConstraints" => place().items().for_each(spread_constraint),
            "overhead" => fractional_bytes(place()),
            "imagePullSecrets" => pull_secrets(place()),
            "dnsConfig" => items_of(place(), "nameservers").for_each(warn_of_odd_ip),
            "hostAliases" => {
                repeats(place(), "ip");
                place().items().for_each(|alias| warn_of_odd_ip(alias.field("ip")));
            }
            "terminationGracePeriodSeconds" if value.int() < 0 => {
                place().rule(&NEGATIVE_GRACE, |it| it.warn("is negative, and counts as 1"));
            }
            _ => {}
        }
    }
    let mut ports = container_values(spec.value()).flat_map(|it| it.get("ports").items());
    if ports.next().is_some_and(|first| first.has("hostIP") || ports.next().is_some()) {
        spec.rule(&AMBIGUOUS_PORT, ambiguous_ports);
        spec.rule(&SHARED_PORT_NAME, shared_port_names);
    }
}

fn deprecated_annotations(annotations: Cursor, spec: &Value) {
    let dead = |key: &str, field: &str| {
        if let Some(place) = annotations.key(key).if_set() {
            place.rule(&DEAD_ANNOTATION, |it| it.warn(format_args!("has no effect any more; use the field {field}")));
        }
    };
    for (key, _) in annotations.value().entries() {
        match key {
            "scheduler.alpha.kubernetes.io/critical-pod" => dead(key, "priorityClassName"),
            "security.alpha.kubernetes.io/sysctls" | "security.alpha.kubernetes.io/unsafe-sysctls" => {
                dead(key, "securityContext.sysctls");
            }
            POD_SECCOMP if !spec.get("securityContext").has("seccompProfile") => {
                dead(key, "securityContext.seccompProfile")
            }
            _ => {}
        }
    }
    if !are_annotated(annotations.value()) {
        return;
    }
    let inherited = Profile::from_field(spec.get("securityContext").get("appArmorProfile"));
    for container in container_values(spec) {
        let context = container.get("securityContext");
        if !context.has("seccompProfile") {
            dead(&annotation_key(SECCOMP_PREFIX, container), "securityContext.seccompProfile");
        }
        // In a Pod the server has made the field from the annotation by now, and that field has no position.
        let field = context.get("appArmorProfile");
        let has_field = field.is_set() && (field.position != Position::NONE || !is_in_pod(annotations));
        let key = annotation_key(APPARMOR_PREFIX, container);
        if let Some(place) = annotations.key(&key).if_set().filter(|_| !has_field)
            && (inherited.is_none() || inherited != Profile::from_apparmor_annotation(place.str()))
        {
            place.rule(&APPARMOR_ANNOTATION, |it| {
                it.warn("is deprecated; use the field securityContext.appArmorProfile")
            });
        }
    }
}

fn container(container: Cursor) {
    if let Some(resources) = container.optional("resources") {
        resources.set_fields(&["limits", "requests"]).for_each(|(_, list)| fractional_bytes(list));
    }
    let mut seen = Unique::new();
    for (index, variable) in container.value().get("env").items().iter().enumerate() {
        if !seen.insert(variable.get("name").str()) {
            container.field("env").item(index).rule(&REPEATED_ENV, repeated_variable);
        }
    }
}

fn repeated_variable(variable: Cursor) {
    let (name, value) = (variable.field("name").str(), variable.field("value").str());
    let reference = format!("$({name})");
    if !(variable.holds(&EXTENDED_ENV) && value != reference && value.contains(&reference)) {
        variable.warn(format_args!("hides the earlier variable {name:?}, and an apply may drop either"));
    }
}

fn fractional_bytes(list: Cursor) {
    // Decoding has left one spelling, in which only an amount that ends in `m` has a fraction.
    for (name, amount) in list.value().entries() {
        if matches!(name, "memory" | "ephemeral-storage") && amount.str().ends_with('m') {
            list.key(name).rule(&FRACTIONAL_BYTES, |it| {
                it.warn(format_args!(
                    "is {}, no whole number of bytes: `m` is a thousandth, and `Mi` a mebibyte",
                    it.str()
                ));
            });
        }
    }
}

fn repeats(list: Cursor, field: &'static str) {
    let mut seen = Unique::new();
    for place in list.items().map(|item| item.field(field)).filter(|place| !seen.insert(place.str())) {
        place.rule(&REPEATED_ENTRY, |it| it.warn(format_args!("repeats {:?}, and an apply may drop either", it.str())));
    }
}

fn pull_secrets(secrets: Cursor) {
    repeats(secrets, "name");
    for name in secrets.items().map(|secret| secret.field("name")).filter(|name| name.is_empty()) {
        name.rule(&REPEATED_ENTRY, |it| it.warn("is empty, and so names no Secret"));
    }
}

fn ambiguous_ports(spec: Cursor) {
    // Each port leaves keys from fine to coarse, so that none is compared with all the others.
    let (mut numbers, mut bindings, mut addresses) = (Unique::new(), Unique::new(), Unique::new());
    for port in all_containers(spec).flat_map(|container| items_of(container, "ports")) {
        let get = |name| port.value().get(name);
        let (number, host_port) = ((get("containerPort").int(), get("protocol").str()), get("hostPort").int());
        let address = get("hostIP").str();
        if host_port == 0 && !address.is_empty() {
            port.warn("has a hostIP, which does nothing without a hostPort");
        }
        let is_known = !numbers.insert(number);
        if !addresses.insert((number, host_port, address)) {
            port.warn("repeats an earlier port of the pod");
        } else if is_known && (host_port == 0 || [true, false].iter().any(|it| bindings.contains(&(number, 0, *it)))) {
            port.warn("overlaps with an earlier port of the pod that has the same number and protocol");
        } else if bindings.contains(&(number, host_port, !address.is_empty())) {
            port.warn("has the hostPort of an earlier port, while only one of the two has a hostIP");
        }
        bindings.insert((number, host_port, address.is_empty()));
    }
}

fn shared_port_names(spec: Cursor) {
    let mut seen = Unique::new();
    let names = all_containers(spec).flat_map(|it| items_of(it, "ports")).filter_map(|port| port.optional("name"));
    for name in names.filter(|name| !seen.insert(name.str())) {
        name.unspelled().warn("is also the name of an earlier port, which Services and probes will use instead");
    }
}

fn affinity(affinity: Cursor) {
    let to_nodes = affinity.field("nodeAffinity");
    for term in items_of(to_nodes.field(REQUIRED), "nodeSelectorTerms") {
        warn_of_expressions(term.field("matchExpressions"));
    }
    for expressions in items_of(to_nodes, PREFERRED).map(|it| it.field("preference").field("matchExpressions")) {
        warn_of_expressions(expressions);
        let values = expressions.items().flat_map(|expression| items_of(expression, "values"));
        for value in values.filter(|value| !LABEL_VALUE.accepts(value.str())) {
            value.rule(&PREFERRED_VALUES, |it| it.warn(format_args!("should be {}", LABEL_VALUE.description)));
        }
    }
    pod_terms(affinity).for_each(missing_selector);
}

fn spread_constraint(constraint: Cursor) {
    let key = constraint.field("topologyKey");
    warn_of_label(key, key.str());
    missing_selector(constraint);
}

fn missing_selector(holder: Cursor) {
    if !holder.has("labelSelector") {
        holder.field("labelSelector").rule(&NO_SELECTOR, |it| it.warn("is missing, and so no pod matches"));
    }
}
