//! The spec of a control plane, and the part of it that a template has too.

use kratchet_core::{Cursor, Reason};
use kratchet_syntax::Value;

use super::version::{self, Version};
use super::{Era, changes, cluster, config, machines, rollout};

kratchet_core::rules! {
    /// Pack cluster-api: a control plane has at least one replica, and an odd number unless etcd is external.
    REPLICAS = "capi-replicas";
    /// Pack cluster-api: `spec.version` is a 'v' and a version of three numbers.
    VERSION = "capi-version";
    /// Pack cluster-api: an upgrade of Kubernetes skips no minor version.
    VERSION_CHANGE = "capi-version-change";
    /// Pack cluster-api: a control plane waits equally long for its components on init and on join.
    HEALTH_CHECK = "capi-health-check-timeout";
}

pub(super) fn check(spec: Cursor, era: Era) {
    let (replicas, version) = (spec.field("replicas"), spec.field("version"));
    replicas.rule(&REPLICAS, |replicas| {
        if replicas.required() {
            count(replicas, Some(has_external_etcd(spec.value())));
        }
    });
    if let Err(why) = version::of_kubernetes(version.str(), era) {
        version
            .rule(&VERSION, |it| it.invalid(format_args!("must be a version such as v1.34.2, but the new one {why}")));
    }
    machines::infrastructure(spec.field("machineTemplate"), era);
    check_shared(spec, replicas.value().as_int(), era);
    if spec.is_update() {
        version.rule(&VERSION_CHANGE, |version| version_change(version, era));
        changes::control_plane(spec, era);
    }
}

/// A template has no `replicas`.
pub(super) fn check_shared(spec: Cursor, replicas: Option<i64>, era: Era) {
    let config = spec.field("kubeadmConfigSpec");
    config::check(config, era);
    cluster::check(config.field("clusterConfiguration"), era);
    rollout::check(spec, replicas, era);
    machines::check(spec, era);
    config.rule(&HEALTH_CHECK, health_check);
}

pub(super) fn scale(replicas: Cursor, control_plane: Option<&Value>) {
    let is_external = control_plane.map(|it| has_external_etcd(it.get("spec")));
    // A webhook gets only the counts. An even one can only have been stored with external etcd.
    let was_even = replicas.old().int() > 0 && replicas.old().int() % 2 == 0;
    replicas.rule(&REPLICAS, |replicas| count(replicas, is_external.or(was_even.then_some(true))));
}

fn has_external_etcd(spec: &Value) -> bool {
    spec.get("kubeadmConfigSpec").get("clusterConfiguration").get("etcd").has("external")
}

fn count(replicas: Cursor, has_external_etcd: Option<bool>) {
    match has_external_etcd {
        _ if replicas.int() <= 0 => replicas.fail_with_value(Reason::Forbidden, "must be at least 1"),
        _ if replicas.int() % 2 == 1 => {}
        Some(true) => {}
        Some(false) => {
            replicas.fail_with_value(Reason::Forbidden, "must be odd while etcd runs on the control plane's machines")
        }
        None => replicas.warn("may be even only with external etcd, which a write to /scale does not show"),
    }
}

fn version_change(version: Cursor, era: Era) {
    let read = |which: &str, place: Cursor| {
        let unreadable = |why| format!("cannot be compared, since the {which} version {} {why}", place.value().brief());
        version::of_upgrade(place.str(), era).map_err(unreadable)
    };
    const BROKEN: Version = Version(1, 19, 0);
    match read("old", version.old()).and_then(|old| Ok((old, read("new", version)?))) {
        Err(message) => version.fail_difference(Reason::Internal, message, None),
        Ok((old, BROKEN)) if era == Era::Of2022 && old != BROKEN => {
            version
                .fail_change(Reason::Forbidden, "cannot become 1.19.0, whose upgrade is broken; choose a later patch");
        }
        Ok((Version(major, minor, _), new)) if new >= Version(major, minor.saturating_add(2), 0) => {
            let message =
                format_args!("cannot skip a minor version; upgrade to {major}.{} first", minor.saturating_add(1));
            version.fail_change(Reason::Forbidden, message);
        }
        Ok(_) => {}
    }
}

/// Only `v1beta2` has these fields.
fn health_check(config: Cursor) {
    let timeout = |name| config.field(name).field("timeouts").field("controlPlaneComponentHealthCheckSeconds");
    let (init, join) = (timeout("initConfiguration"), timeout("joinConfiguration"));
    if init.value() != join.value() {
        init.invalid(format_args!("must equal that of joinConfiguration, which is {}", join.value().brief()));
        join.invalid(format_args!("must equal that of initConfiguration, which is {}", init.value().brief()));
    }
}
