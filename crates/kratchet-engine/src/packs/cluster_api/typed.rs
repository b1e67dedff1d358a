//! The webhooks see an object through its Go type, which drops some values and writes out others.
//!
//! The tables name a field by its parent and its own name; the items of a list have the list's name.

use kratchet_core::openapi_formats::parse_go_duration;
use kratchet_core::time::parse_rfc3339;
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::{Value, View};

use super::Era;

kratchet_core::rules! {
    /// Pack cluster-api: durations and bootstrap tokens have a form that the webhooks can read.
    READABLE = "capi-readable";
}

/// Their entries are data, and stay as they are.
const MAPS: [&str; 6] = ["annotations", "config", "extraArgs", "featureGates", "kubeletExtraArgs", "labels"];

const DURATIONS: [&str; 8] = [
    "minHealthyPeriod",
    "nodeDeletionTimeout",
    "nodeDrainTimeout",
    "nodeVolumeDetachTimeout",
    "retryPeriod",
    "timeout",
    "timeoutForControlPlane",
    "ttl",
];

const TIMES: [&str; 4] = ["after", "expires", "rolloutAfter", "timeAdded"];

/// In `v1beta1` these tell 0 and `false` from a missing value. In `v1beta2` every number and flag does.
const POINTERS: [&str; 10] = [
    "enabled",
    "imagePullSerial",
    "inactive",
    "layout",
    "lockPassword",
    "maxRetry",
    "maxSurge",
    "overwrite",
    "replicas",
    "verbosity",
];

/// What the types of 2022 always write: objects, and then strings.
fn always_written(parent: &str) -> (&'static [&'static str], &'static [&'static str]) {
    match parent {
        "clusterConfiguration" => (&["etcd", "networking", "apiServer", "controllerManager", "scheduler", "dns"], &[]),
        "initConfiguration" => (&["nodeRegistration", "localAPIEndpoint"], &[]),
        "joinConfiguration" => (&["nodeRegistration", "discovery"], &[]),
        "controlPlane" => (&["localAPIEndpoint"], &[]),
        "contentFrom" => (&["secret"], &[]),
        "secret" => (&[], &["name", "key"]),
        "external" => (&[], &["caFile", "certFile", "keyFile"]),
        "bootstrapToken" => (&[], &["token"]),
        "file" => (&[], &["kubeConfigPath"]),
        "extraVolumes" => (&[], &["name", "hostPath", "mountPath"]),
        "taints" => (&[], &["key", "effect"]),
        "files" => (&[], &["path"]),
        "users" => (&[], &["name"]),
        "partitions" => (&[], &["device"]),
        "filesystems" => (&[], &["device", "filesystem", "label"]),
        _ => (&[], &[]),
    }
}

/// Adds what the types of 2022 write even where it is missing.
pub(super) fn write_out(name: &str, value: &mut Value) {
    value.as_list_mut().into_iter().flatten().for_each(|item| write_out(name, item));
    if value.as_map().is_none() || MAPS.contains(&name) {
        return;
    }
    let (objects, strings) = always_written(name);
    objects.iter().for_each(|field| value.default(field, Value::empty_map()));
    strings.iter().for_each(|field| value.default(field, ""));
    if name == "partitions" {
        value.default("layout", false);
    }
    value.as_map_mut().into_iter().flat_map(|map| map.iter_mut()).for_each(|(field, it)| write_out(field, it));
}

/// Runs the rules on the new and the old spec as the webhooks hold them, if they can be read.
pub(super) fn read(spec: Cursor<'_>, era: Era, rules: impl FnOnce(Cursor<'_>)) {
    if era != Era::V1beta2 && !spec.passes(|spec| spec.rule(&READABLE, |spec| durations("spec", spec))) {
        return;
    }
    let (new, old) = (typed(spec.value(), era), spec.is_update().then(|| typed(spec.old_value(), era)));
    let spec = spec.with_value(&new);
    rules(old.as_ref().map_or(spec, |old| spec.with_old(old)));
}

fn durations(name: &str, place: Cursor<'_>) {
    if DURATIONS.contains(&name) && place.value().as_str().is_some_and(|text| parse_go_duration(text).is_none()) {
        place.invalid("must be a duration such as 90s or 1h30m");
    }
    place.items().for_each(|item| durations(name, item));
    let may_hold_one = |(field, value): &(&str, &Value)| value.as_str().is_none() || DURATIONS.contains(field);
    for (field, _) in place.value().entries().filter(may_hold_one).filter(|_| !MAPS.contains(&name)) {
        durations(field, place.member(field));
    }
}

/// The message leaves the token out, since it is a credential.
pub(super) fn bootstrap_token(token: Cursor<'_>) {
    let is_part =
        |part: &str, length| part.len() == length && part.bytes().all(|it| matches!(it, b'a'..=b'z' | b'0'..=b'9'));
    if token.is_set() && !token.str().split_once('.').is_some_and(|(id, secret)| is_part(id, 6) && is_part(secret, 16))
    {
        let message = "must be 6 lower-case letters or digits, a '.', and 16 more";
        token.rule(&READABLE, |token| token.fail(Reason::Invalid, message));
    }
}

fn typed(spec: &Value, era: Era) -> Value {
    let mut spec = spec.clone();
    if era == Era::Of2022 {
        write_out("spec", &mut spec);
        spec.get_mut("machineTemplate").into_iter().for_each(|it| it.default("metadata", Value::empty_map()));
    }
    omit("spec", &mut spec, era);
    spec
}

/// Unsets what Go leaves out, and brings durations and times into one spelling.
fn omit(name: &str, value: &mut Value, era: Era) {
    value.as_list_mut().into_iter().flatten().for_each(|item| omit(name, item, era));
    if era == Era::V1beta1 {
        convert(name, value);
    }
    let Some(fields) = value.as_map_mut().filter(|_| !MAPS.contains(&name)) else { return };
    for (field, value) in fields.iter_mut() {
        omit(field, value, era);
        let per_unit = if era == Era::Of2022 { 1 } else { 1_000_000_000 };
        if let Some(nanoseconds) = DURATIONS.contains(&field).then(|| parse_go_duration(value.str())).flatten() {
            value.assign((nanoseconds / per_unit).to_string());
        } else if let Some(time) = TIMES.contains(&field).then(|| parse_rfc3339(value.str())).flatten() {
            value.assign(time.as_second().to_string());
        }
        if is_omitted(name, field, value, era) {
            value.unset();
        }
    }
}

fn is_omitted(parent: &str, field: &str, value: &Value, era: Era) -> bool {
    match value.view() {
        View::Null => true,
        View::Bool(false) | View::Int(0) => era != Era::V1beta2 && !POINTERS.contains(&field),
        View::Str("") => match era {
            Era::Of2022 => !matches!(parent, "users" | "partitions" | "filesystems") && field != "maxSurge",
            _ => field != "maxSurge",
        },
        View::Str(seconds) if field == "retryPeriod" => seconds == "0",
        View::List([]) => era == Era::Of2022 || (parent, field) != ("nodeRegistration", "taints"),
        View::Map(map) if map.is_empty() => MAPS.contains(&field) || (era != Era::Of2022 && field != "controlPlane"),
        _ => false,
    }
}

/// Those steps of the conversion to `v1beta2` that decide whether two objects are equal, or a part is empty.
fn convert(name: &str, value: &mut Value) {
    let dropped: &[&str] = match name {
        "clusterConfiguration" => &["apiVersion", "kind", "networking", "kubernetesVersion", "clusterName"],
        "initConfiguration" | "joinConfiguration" => &["apiVersion", "kind"],
        "kubeadmConfigSpec" => &["useExperimentalRetryJoin"],
        _ => &[],
    };
    dropped.iter().for_each(|field| drop(value.remove(field)));
    let api_server = value.get_mut("clusterConfiguration").and_then(|it| it.get_mut("apiServer"));
    if let Some(timeout) = api_server.and_then(|it| it.remove("timeoutForControlPlane")) {
        for configuration in ["initConfiguration", "joinConfiguration"] {
            value.child(configuration).set("timeoutForControlPlane", timeout.clone());
        }
    }
    if name == "rolloutStrategy" && value.as_map().is_some() && value.get("type").is_empty() {
        value.set("type", super::rollout::ROLLING_UPDATE);
    }
}
