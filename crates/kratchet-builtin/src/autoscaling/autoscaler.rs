use kratchet_catalog::gates::HPAScaleToZero;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Expected};
use kratchet_syntax::Value;

use super::{behavior, metrics, v1};
use crate::Kind;
use crate::shared::metadata::{finalizer_domains, metadata_named_once};

kratchet_core::rules! {
    /// A HorizontalPodAutoscaler names its target, and its `maxReplicas` is positive and at least `minReplicas`.
    AUTOSCALER = "autoscaler";
    /// An autoscaler's `minReplicas` is not 0 while the gate `HPAScaleToZero` is off.
    NO_SCALE_TO_ZERO = "autoscaler-scale-to-zero".without_gate(&HPAScaleToZero).forgive(Unchanged);
    /// The target's `apiVersion` has a group, unless it is a ReplicationController. Forgiven while it and `kind` stay.
    TARGET_VERSION = "autoscaler-target-version".since(34).forgive(Unchanged);
    /// The server reports a `maxReplicas` of 0 as missing, and no longer as invalid.
    MAX_IS_REQUIRED = "autoscaler-max-required".since(36).restates();
}

pub(super) static KIND: Kind = Kind::new("autoscaling/v2", "HorizontalPodAutoscaler", &AUTOSCALER, validate)
    .defaults(defaults)
    .convert(v1::convert)
    .status(validate_status);

fn defaults(autoscaler: &mut Value, _: &Cluster) {
    autoscaler.child("spec").default("minReplicas", 1);
    if autoscaler.get("apiVersion").str() != v1::VERSION {
        v1::drop_annotations(autoscaler);
        let spec = autoscaler.child("spec");
        metrics::defaults(spec);
        if let Some(behavior) = spec.get_mut("behavior") {
            behavior::defaults(behavior);
        }
    }
}

fn validate(autoscaler: Cursor) {
    metadata_named_once(autoscaler, &DNS_SUBDOMAIN);
    let spec = autoscaler.field("spec");
    replicas(spec.field("minReplicas"), spec.field("maxReplicas"));
    target(spec.field("scaleTargetRef"));
    metrics::validate(spec);
    behavior::validate(spec.field("behavior"));
}

fn replicas(least: Cursor, most: Cursor) {
    if least.non_negative() && least.int() == 0 {
        least.rule(&NO_SCALE_TO_ZERO, |it| {
            it.expecting(
                || Expected::at_least(1),
                |it| it.invalid("must be at least 1, since the feature gate HPAScaleToZero is off"),
            )
        });
    }
    if most.int() == 0 && most.holds(&MAX_IS_REQUIRED) {
        most.rule(&MAX_IS_REQUIRED, |it| _ = it.required());
    } else if !most.positive() {
        return;
    }
    if most.int() < least.int() {
        most.invalid(format_args!("must be at least minReplicas, which is {}", least.int()));
    }
}

fn target(target: Cursor) {
    metrics::reference(target);
    let (version, kind) = (target.field("apiVersion"), target.field("kind"));
    let is_same = || version.is_unchanged() && kind.is_unchanged();
    version.rule_forgiven_if(&TARGET_VERSION, is_same, |version| {
        let has_group = version.str().find('/').is_some_and(|slash| slash > 0);
        if metrics::api_version(version) && !has_group && kind.str() != "ReplicationController" {
            version.invalid("must name the API group of the target, like apps/v1");
        }
    });
}

fn validate_status(autoscaler: Cursor) {
    finalizer_domains(autoscaler);
    autoscaler.field("status").field("currentReplicas").non_negative();
    autoscaler.field("status").field("desiredReplicas").non_negative();
}
