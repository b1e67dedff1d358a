//! What an update may change. Messages name places and show no values, since a config holds tokens and passwords.

use kratchet_core::{Cursor, Finding, Reason};
use kratchet_syntax::{Difference, Value};

use super::Era;
use super::rollout::{self, ROLLING_UPDATE};

kratchet_core::rules! {
    /// Pack cluster-api: an update of a control plane changes only the fields that a rollout can bring about.
    IMMUTABLE = "capi-immutable";
    /// Pack cluster-api: the spec in a KubeadmControlPlaneTemplate never changes.
    TEMPLATE_IMMUTABLE = "capi-template-immutable";
}

/// What could change in 2022, by the path from `spec` to its parent. `a.*` is all below `a`, but not `a` itself.
const MUTABLE_IN_2022: [(&str, &str); 4] = [
    ("", "replicas version rolloutAfter rolloutStrategy.*"),
    (
        "machineTemplate",
        "metadata.* infrastructureRef.apiVersion infrastructureRef.name nodeDrainTimeout nodeDeletionTimeout",
    ),
    (
        "kubeadmConfigSpec",
        "files users verbosity preKubeadmCommands postKubeadmCommands ntp.* ignition.* \
         initConfiguration.nodeRegistration.* joinConfiguration.nodeRegistration.*",
    ),
    (
        "kubeadmConfigSpec.clusterConfiguration",
        "imageRepository apiServer.* controllerManager.* scheduler.* dns.imageRepository dns.imageTag \
         etcd.local.imageRepository etcd.local.imageTag etcd.local.extraArgs.*",
    ),
];

/// Today all else can change. The objects among these can be edited, but not emptied or removed.
const FIXED_TODAY: [&str; 8] = [
    "machineTemplate",
    "kubeadmConfigSpec",
    "kubeadmConfigSpec.initConfiguration",
    "kubeadmConfigSpec.joinConfiguration",
    "kubeadmConfigSpec.clusterConfiguration",
    "kubeadmConfigSpec.clusterConfiguration.caCertificateValidityPeriodDays",
    "kubeadmConfigSpec.clusterConfiguration.certificatesDir",
    "kubeadmConfigSpec.clusterConfiguration.controlPlaneEndpoint",
];

pub(super) fn control_plane(spec: Cursor, era: Era) {
    let may_change = |path: &[&str], place: Cursor| match era {
        Era::Of2022 if path == ["kubeadmConfigSpec", "format"] => {
            place.old().is_empty() && place.str() == "cloud-config"
        }
        Era::Of2022 => {
            MUTABLE_IN_2022.iter().any(|(parent, patterns)| patterns.split(' ').any(|it| matches(parent, it, path)))
        }
        _ => !FIXED_TODAY.iter().any(|pattern| matches("", pattern, path)),
    };
    spec.rule(&IMMUTABLE, |spec| {
        each_change(spec, &mut Vec::new(), &|path, place| {
            if !may_change(path, place) {
                let is_removed_object = !place.is_set() && place.old_value().as_map().is_some();
                let verb = if is_removed_object { "removed or left empty" } else { "changed" };
                place.fail_difference(
                    Reason::Forbidden,
                    format_args!("cannot be {verb} once the control plane exists"),
                    None,
                );
            }
        });
    });
}

fn matches(parent: &str, pattern: &str, path: &[&str]) -> bool {
    let mut names = path.iter();
    for wanted in parent.split('.').chain(pattern.split('.')).filter(|name| !name.is_empty()) {
        match names.next() {
            Some(_) if wanted == "*" => return true,
            Some(name) if *name == wanted => {}
            _ => return false,
        }
    }
    names.next().is_none()
}

/// The places that a JSON merge patch from old to new has a value for: a list is one, and so is a removed object.
fn each_change<'a>(place: Cursor<'a>, path: &mut Vec<&'a str>, visit: &dyn Fn(&[&str], Cursor<'_>)) {
    let (new, old) = (place.value(), place.old_value());
    if !place.is_changed() {
        return;
    }
    if !path.is_empty() && (!new.is_set() || new.as_map().is_none()) {
        return visit(path, place);
    }
    for (name, _) in new.entries().chain(old.entries().filter(|(name, _)| !new.has(name))) {
        path.push(name);
        each_change(place.member(name), path, visit);
        path.pop();
    }
}

pub(super) fn template(spec: Cursor, era: Era) {
    let (mut new, mut old) = (spec.value().clone(), spec.old_value().clone());
    if era != Era::Of2022 {
        [&mut new, &mut old].into_iter().for_each(|spec| former_defaults(spec.child("kubeadmConfigSpec")));
        let (strategy, surge) = (rollout::strategy(spec, era), Value::from([("maxSurge", 1.into())]));
        let former = Value::from([("type", ROLLING_UPDATE.into()), ("rollingUpdate", surge)]);
        if !strategy.is_set() && *strategy.old_value() == former {
            match era {
                Era::V1beta2 => new.child("rollout").set("strategy", former),
                _ => new.set("rolloutStrategy", former),
            }
        }
    }
    if let Some(Difference { path, position, .. }) = Difference::between(&old, &new) {
        spec.rule(&TEMPLATE_IMMUTABLE, |spec| {
            let finding = spec
                .finding(Reason::Invalid, format_args!("cannot be changed, but {path} differs; create a new template"));
            spec.run().deny(Finding { position: position.or(finding.position), is_about_change: true, ..finding });
        });
    }
}

/// Earlier releases stored these, so a template that lacks them is not a different one.
fn former_defaults(config: &mut Value) {
    config.default("format", "cloud-config");
    for configuration in ["initConfiguration", "joinConfiguration"] {
        config.child(configuration).child("nodeRegistration").default("imagePullPolicy", "IfNotPresent");
    }
    let path = ["joinConfiguration", "discovery", "file", "kubeConfig", "user", "exec"];
    if let Some(exec) = path.into_iter().try_fold(config, Value::get_mut) {
        exec.default("apiVersion", "client.authentication.k8s.io/v1");
    }
}
