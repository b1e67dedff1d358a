//! The webhooks of Cluster API's kubeadm bootstrap and control plane providers.

mod changes;
mod cluster;
mod config;
mod control_plane;
mod defaults;
mod machines;
mod rollout;
mod typed;
mod version;

use kratchet_core::{Cursor, Gate};

use super::{Hook, Pack};

static CLUSTER_TOPOLOGY: Gate = super::gate("ClusterTopology");
static IGNITION: Gate = super::gate("KubeadmBootstrapFormatIgnition");
static MACHINE_TAINTS: Gate = super::gate("MachineTaintPropagation");

kratchet_core::rules! {
    /// Pack cluster-api: a KubeadmControlPlaneTemplate can be created only while the gate ClusterTopology is on.
    TEMPLATE_GATE = "capi-template-gate".without_gate(&CLUSTER_TOPOLOGY);
}

/// A revision of the rules, together with the API version that they are applied to.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Era {
    /// `v1beta1` in February 2022.
    Of2022,
    /// A current cluster converts `v1beta1` to `v1beta2` before it calls the webhooks.
    V1beta1,
    V1beta2,
}

/// The four kinds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Config,
    ConfigTemplate,
    ControlPlane,
    ControlPlaneTemplate,
}

pub(super) fn current() -> Pack {
    Pack::new("cluster-api", hooks(Era::V1beta2).into_iter().chain(hooks(Era::V1beta1))).with_gates(&[
        &CLUSTER_TOPOLOGY,
        &IGNITION,
        &MACHINE_TAINTS,
    ])
}

pub(super) fn of_2022() -> Pack {
    Pack::new("cluster-api@2022-02", hooks(Era::Of2022)).with_gates(&[&CLUSTER_TOPOLOGY, &IGNITION])
}

fn hooks(era: Era) -> [Hook; 4] {
    let hook = |provider: &str, name, kind| {
        let version = if era == Era::V1beta2 { "v1beta2" } else { "v1beta1" };
        let hook = Hook::new(&format!("{provider}.cluster.x-k8s.io/{version}"), name, move |object| {
            typed::read(object.field("spec"), era, |spec| validate(spec, kind, era));
        });
        let has_defaults = era == Era::Of2022 || kind == Kind::ControlPlane;
        if has_defaults { hook.defaults(move |object, _| defaults::apply(object, kind, era)) } else { hook }
    };
    [
        hook("bootstrap", "KubeadmConfig", Kind::Config),
        hook("bootstrap", "KubeadmConfigTemplate", Kind::ConfigTemplate).without_status_subresource(),
        hook("controlplane", "KubeadmControlPlane", Kind::ControlPlane)
            .scale("kubeadmcontrolplanes", control_plane::scale),
        hook("controlplane", "KubeadmControlPlaneTemplate", Kind::ControlPlaneTemplate).without_status_subresource(),
    ]
}

fn validate(spec: Cursor, kind: Kind, era: Era) {
    let template = spec.field("template");
    match kind {
        Kind::Config => config::check(spec, era),
        Kind::ConfigTemplate => {
            config::check(template.field("spec"), era);
            machines::metadata(template.field("metadata"), era);
        }
        Kind::ControlPlane => control_plane::check(spec, era),
        Kind::ControlPlaneTemplate if spec.is_update() => changes::template(template.field("spec"), era),
        Kind::ControlPlaneTemplate => {
            if spec.passes(|spec| spec.rule(&TEMPLATE_GATE, |spec| needs_gate(spec, &CLUSTER_TOPOLOGY))) {
                control_plane::check_shared(template.field("spec"), None, era);
                machines::metadata(template.field("metadata"), era);
            }
        }
    }
}

fn needs_gate(place: Cursor, Gate { name, .. }: &Gate) {
    place.forbidden(format_args!("needs Cluster API's gate {name}; if it is on, pass --feature-gates {name}=true"));
}

impl Era {
    /// The place that `v1beta1` and `v1beta2` reach by these names.
    fn place<'a>(self, start: Cursor<'a>, in_v1beta1: &[&'a str], in_v1beta2: &[&'a str]) -> Cursor<'a> {
        let names = if self == Self::V1beta2 { in_v1beta2 } else { in_v1beta1 };
        names.iter().fold(start, |parent, name| parent.field(name))
    }
}
