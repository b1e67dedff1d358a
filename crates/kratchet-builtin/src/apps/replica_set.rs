use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor};
use kratchet_syntax::Value;

use super::workload;
use crate::Kind;
use crate::core::pod;

kratchet_core::rules! {
    /// A ReplicaSet's `replicas` and `minReadySeconds` are not negative.
    REPLICA_SET = "replica-set";
}

pub(super) static KIND: Kind = Kind::new("apps/v1", "ReplicaSet", &REPLICA_SET, validate)
    .defaults(defaults)
    .status(|set| workload::replica_status(set, &["fullyLabeledReplicas"], &["terminatingReplicas"]))
    .counts_generations();

fn defaults(set: &mut Value, cluster: &Cluster) {
    let spec = set.child("spec");
    spec.default("replicas", 1);
    pod::default_template(spec.child("template"), cluster);
}

fn validate(set: Cursor) {
    workload::metadata_rechecked_under(set, &DNS_SUBDOMAIN, &workload::NAME_ON_UPDATE);
    workload::warn_of_long_name(set);
    workload::replicated_spec(set.field("spec"));
}
