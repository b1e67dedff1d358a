//! CSIDriver.

use kratchet_catalog::gates::{CSIServiceAccountTokenSecrets, SELinuxMountReadWriteOncePod, VolumeLimitScaling};
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Expected, Unique};
use kratchet_syntax::Value;

use super::HUB;
use crate::Kind;
use crate::core::volume::projected::token_lifetime;
use crate::shared::metadata::metadata_named_once;

kratchet_core::rules! {
    /// A CSIDriver has known modes and policies, and asks for one token of at least ten minutes for each audience.
    DRIVER = "csi-driver";
    /// `attachRequired` and `volumeLifecycleModes` of a CSIDriver never change.
    IMMUTABLE = "csi-driver-immutable";
    /// `fsGroupPolicy` and `podInfoOnMount` of a CSIDriver never change.
    MOUNT_IMMUTABLE = "csi-driver-mount-immutable".until(29);
    /// A CSIDriver asks for tokens without saying whether it takes them as secrets.
    TOKEN_DELIVERY = "csi-driver-token-delivery".with_gate(&CSIServiceAccountTokenSecrets).warning();
}

pub(super) static KIND: Kind = Kind::new(HUB, "CSIDriver", &DRIVER, validate).defaults(defaults);

fn defaults(driver: &mut Value, cluster: &Cluster) {
    let spec = driver.child("spec");
    spec.default("attachRequired", true);
    spec.default("fsGroupPolicy", "ReadWriteOnceWithFSType");
    spec.default("volumeLifecycleModes", vec!["Persistent".into()]);
    for name in ["podInfoOnMount", "storageCapacity", "requiresRepublish"] {
        spec.default(name, false);
    }
    for (name, gate) in
        [("seLinuxMount", &SELinuxMountReadWriteOncePod), ("preventPodSchedulingIfMissing", &VolumeLimitScaling)]
    {
        if cluster.is_on(gate) {
            spec.default(name, false);
        }
    }
}

fn validate(driver: Cursor) {
    metadata_named_once(driver, &DNS_SUBDOMAIN);
    let spec = driver.field("spec");
    spec.field("fsGroupPolicy").one_of(&["ReadWriteOnceWithFSType", "File", "None"]);
    for mode in spec.field("volumeLifecycleModes").items() {
        mode.unspelled().one_of(&["Persistent", "Ephemeral"]);
    }
    if let Some(period) = spec.optional("nodeAllocatableUpdatePeriodSeconds").filter(|it| it.int() < 10) {
        period.expecting(|| Expected::at_least(10), |it| it.invalid("must be at least 10"));
    }
    tokens(spec);
    spec.rule(&IMMUTABLE, |spec| {
        spec.field("attachRequired").spelled("attachedRequired").immutable();
        spec.field("volumeLifecycleModes").immutable();
    });
    spec.rule(&MOUNT_IMMUTABLE, |spec| {
        spec.field("fsGroupPolicy").immutable();
        spec.field("podInfoOnMount").immutable();
    });
}

fn tokens(spec: Cursor) {
    let (requests, in_secrets) = (spec.field("tokenRequests"), spec.field("serviceAccountTokenInSecrets"));
    let mut audiences = Unique::new();
    for request in requests.items() {
        let audience = request.field("audience");
        if audiences.check(audience, audience.str()) {
            request.optional("expirationSeconds").into_iter().for_each(token_lifetime);
        }
    }
    match (requests.is_set(), in_secrets.is_set()) {
        (false, true) => in_secrets.invalid("can be set only together with tokenRequests"),
        (true, false) if !requests.is_unchanged() => in_secrets.rule(&TOKEN_DELIVERY, |it| {
            it.warn("is not set, so tokens reach the driver in the volume context, which may be logged");
        }),
        _ => {}
    }
}
