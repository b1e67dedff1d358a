use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Subresource, Write};
use kratchet_syntax::Value;

use super::workload;
use crate::Kind;
use crate::core::pod;
use crate::shared::int_or_percent;
use crate::shared::metadata::metadata_named_once;

kratchet_core::rules! {
    /// A Deployment's counts are not negative, and its progress deadline is longer than `minReadySeconds`.
    DEPLOYMENT = "deployment";
    /// A Deployment's strategy is `Recreate`, or a `RollingUpdate` that may add or take away at least one pod.
    STRATEGY = "deployment-strategy";
}

pub(super) static KIND: Kind = Kind::new("apps/v1", "Deployment", &DEPLOYMENT, validate)
    .defaults(defaults)
    .prepare(prepare)
    .status(validate_status)
    .counts_generations();

fn defaults(deployment: &mut Value, cluster: &Cluster) {
    let spec = deployment.child("spec");
    spec.default("replicas", 1);
    spec.default("revisionHistoryLimit", 10);
    spec.default("progressDeadlineSeconds", 600);
    pod::default_template(spec.child("template"), cluster);
    let strategy = spec.child("strategy");
    strategy.default("type", "RollingUpdate");
    if strategy.get("type").str() == "RollingUpdate" {
        let rolling = strategy.child("rollingUpdate");
        rolling.default("maxUnavailable", "25%");
        rolling.default("maxSurge", "25%");
    }
}

fn prepare(deployment: &mut Value, write: Write) {
    if let (Some(old), Subresource::Status) = (write.old, write.subresource) {
        deployment.child("metadata").copy_field("labels", old.get("metadata"));
    }
}

fn validate(deployment: Cursor) {
    metadata_named_once(deployment, &DNS_SUBDOMAIN);
    workload::warn_of_long_name(deployment);
    rollback(deployment);
    let spec = deployment.field("spec");
    workload::replicated_spec(spec);
    spec.field("strategy").rule(&STRATEGY, strategy);
    spec.field("revisionHistoryLimit").non_negative();
    let (deadline, ready_after) = (spec.field("progressDeadlineSeconds"), spec.field("minReadySeconds").int());
    if deadline.non_negative() && deadline.int() <= ready_after {
        deadline.invalid(format_args!("must be greater than minReadySeconds, which is {ready_after}"));
    }
}

fn strategy(strategy: Cursor) {
    let rolling = strategy.field("rollingUpdate");
    match strategy.field("type").str() {
        "Recreate" => _ = rolling.forbidden_if_set("must be left out, or set to null, when the type is Recreate"),
        "RollingUpdate" => {
            let (unavailable, surge) = (rolling.field("maxUnavailable"), rolling.field("maxSurge"));
            int_or_percent::share(unavailable);
            int_or_percent::count(surge);
            if int_or_percent::is_zero(unavailable) && int_or_percent::is_zero(surge) {
                unavailable.invalid("must not be 0 while maxSurge is 0, or no pod could ever be replaced");
            }
        }
        _ => strategy.field("type").unspelled().not_supported(&["RollingUpdate", "Recreate"]),
    }
}

/// The annotation that stands for a field of earlier API versions.
fn rollback(deployment: Cursor) {
    let revision = deployment.field("metadata").field("annotations").key("deprecated.deployment.rollback.to");
    if !revision.is_empty()
        && workload::annotated_number(revision).is_some_and(i64::is_negative)
        && !deployment.is_status_write()
    {
        revision.spelled_from_root("spec.rollback.version").invalid("must not be negative");
    }
}

fn validate_status(deployment: Cursor) {
    rollback(deployment);
    workload::replica_status(deployment, &["updatedReplicas"], &["unavailableReplicas", "terminatingReplicas"]);
    workload::collision_count(deployment);
}
