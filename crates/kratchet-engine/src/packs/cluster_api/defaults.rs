//! The mutating webhooks. A value of the wrong type is left for the schema to refuse.

use kratchet_syntax::Value;

use super::rollout::ROLLING_UPDATE;
use super::{Era, Kind, typed};

pub(super) fn apply(object: &mut Value, kind: Kind, era: Era) {
    let namespace = object.get("metadata").get("namespace").str().to_owned();
    let is_template = matches!(kind, Kind::ConfigTemplate | Kind::ControlPlaneTemplate);
    let Some(spec) = part(object, if is_template { &["spec", "template", "spec"] } else { &["spec"] }) else { return };
    match (era, kind) {
        (Era::Of2022, Kind::Config | Kind::ConfigTemplate) => config_of_2022(spec),
        (Era::Of2022, _) => control_plane_of_2022(spec, (kind == Kind::ControlPlane).then_some(&namespace)),
        (Era::V1beta2, _) => control_plane(spec, &["rollout", "strategy"]),
        (Era::V1beta1, _) => {
            let as_sent = spec.clone();
            control_plane(spec, &["rolloutStrategy"]);
            // A patched object is converted back, which writes out these required parts.
            if *spec != as_sent {
                part(spec, &["kubeadmConfigSpec"]);
                part(spec, &["machineTemplate", "infrastructureRef"]);
            }
        }
    }
}

fn control_plane(spec: &mut Value, strategy_path: &[&str]) {
    size_and_version(spec);
    if let Some(strategy) = part(spec, strategy_path) {
        if strategy.get("type").is_null() || strategy.get("type").as_str().is_some() {
            strategy.set("type", ROLLING_UPDATE);
        }
        surge(strategy);
    }
}

/// A template has no `namespace`, size or version.
fn control_plane_of_2022(spec: &mut Value, namespace: Option<&String>) {
    part(spec, &["kubeadmConfigSpec"]).into_iter().for_each(config_of_2022);
    if let Some(strategy) = part(spec, &["rolloutStrategy"]) {
        fill(strategy, "type", ROLLING_UPDATE);
        if strategy.get("type").str() == ROLLING_UPDATE {
            surge(strategy);
        }
    }
    if let Some(namespace) = namespace {
        size_and_version(spec);
        part(spec, &["machineTemplate", "infrastructureRef"])
            .into_iter()
            .for_each(|it| fill(it, "namespace", namespace));
    }
}

fn config_of_2022(config: &mut Value) {
    fill(config, "format", "cloud-config");
    typed::write_out("spec", config);
    // The Go type drops it, so that it does not meet the schema's list of encodings.
    for file in config.items_mut("files").iter_mut().filter(|file| file.get("encoding").as_str() == Some("")) {
        file.remove("encoding");
    }
}

fn size_and_version(spec: &mut Value) {
    spec.default("replicas", 1);
    spec.default("version", "");
    if let Some(version) = spec.get("version").as_str().filter(|version| !version.starts_with('v')) {
        spec.set("version", format!("v{version}"));
    }
}

fn surge(strategy: &mut Value) {
    part(strategy, &["rollingUpdate"]).into_iter().for_each(|it| it.default("maxSurge", 1));
}

/// Sets a string that is missing or empty.
fn fill(parent: &mut Value, name: &str, text: &str) {
    if parent.get(name).is_null() || parent.get(name).as_str() == Some("") {
        parent.set(name, text);
    }
}

/// The object at this path, made where it is missing.
fn part<'a>(start: &'a mut Value, path: &[&str]) -> Option<&'a mut Value> {
    path.iter().try_fold(start, |parent, name| {
        (parent.get(name).is_null() || parent.get(name).as_map().is_some()).then(|| parent.child(name))
    })
}
