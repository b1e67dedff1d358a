mod template;

use kratchet_catalog::gates::{MaxUnavailableStatefulSet, StatefulSetAutoDeletePVC, StatefulSetRecreateStrategy};
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Cursor, Policy, Reason, Run};
use kratchet_syntax::Value;

use super::workload;
use crate::Kind;
use crate::core::{claim, pod};
use crate::shared::int_or_percent;
use crate::shared::metadata::{metadata, metadata_named_once};

kratchet_core::rules! {
    /// A StatefulSet's counts are not negative, and its policies for pods and claims are known ones.
    STATEFUL_SET = "stateful-set";
    /// A new StatefulSet is named like a DNS label. Earlier releases take any DNS name, and check it on updates too.
    NAME = "stateful-set-name".since(27);
    /// A StatefulSet is updated `OnDelete` or by a `RollingUpdate`, and only the latter has settings. A gate adds `Recreate`.
    STRATEGY = "stateful-set-strategy";
    /// The `serviceName` of a new StatefulSet is a DNS label.
    SERVICE_NAME = "stateful-set-service-name".since(33);
    /// Each claim template of a new StatefulSet has a valid spec.
    CLAIMS = "stateful-set-claims".since(34);
    /// A StatefulSet's selector, service name, claim templates and pod management policy never change.
    IMMUTABLE = "stateful-set-immutable".until(36).restates();
    /// The same fields never change, and the server names the one that did.
    IMMUTABLE_FIELD = "stateful-set-immutable-field".since(37).restates();
    /// A StatefulSet's `revisionHistoryLimit` never changes.
    IMMUTABLE_HISTORY = "stateful-set-history-immutable".until(32);
    /// A negative `revisionHistoryLimit` keeps every revision.
    ENDLESS_HISTORY = "stateful-set-endless-history".since(33).warning();
    /// A StatefulSet's pod template is valid. It is forgiven if anything in the stored spec is not.
    TEMPLATE = "stateful-set-template".since(34).forgive(OldViolates);
}

pub(super) static KIND: Kind = Kind::new("apps/v1", "StatefulSet", &STATEFUL_SET, validate)
    .defaults(defaults)
    .status(validate_status)
    .counts_generations();

const IMMUTABLE_FIELDS: [&str; 4] = ["selector", "serviceName", "volumeClaimTemplates", "podManagementPolicy"];
const RETENTION_EVENTS: [&str; 2] = ["whenDeleted", "whenScaled"];

fn defaults(set: &mut Value, cluster: &Cluster) {
    let spec = set.child("spec");
    spec.default("replicas", 1);
    spec.default("revisionHistoryLimit", 10);
    spec.default("podManagementPolicy", "OrderedReady");
    default_strategy(spec.child("updateStrategy"), cluster);
    if cluster.is_on(&StatefulSetAutoDeletePVC) {
        let retention = spec.child("persistentVolumeClaimRetentionPolicy");
        RETENTION_EVENTS.iter().for_each(|event| retention.default(event, "Retain"));
    }
    pod::default_template(spec.child("template"), cluster);
    for claim in spec.items_mut("volumeClaimTemplates") {
        claim.set("apiVersion", "v1");
        claim.set("kind", "PersistentVolumeClaim");
        claim::default_claim(claim, cluster);
    }
}

fn default_strategy(strategy: &mut Value, cluster: &Cluster) {
    if !strategy.has("type") {
        strategy.set("type", "RollingUpdate");
        strategy.child("rollingUpdate");
    }
    if strategy.get("type").str() == "RollingUpdate"
        && let Some(rolling) = strategy.get_mut("rollingUpdate")
    {
        rolling.default("partition", 0);
        if cluster.is_on(&MaxUnavailableStatefulSet) {
            rolling.default("maxUnavailable", 1);
        }
    }
}

fn validate(set: Cursor) {
    if set.holds(&NAME) {
        metadata_named_once(set, &DNS_LABEL)
    } else {
        metadata(set, &DNS_SUBDOMAIN)
    }
    let spec = set.field("spec");
    if settings(spec) {
        spec.rule_forgiven_if(&TEMPLATE, || is_stored_spec_invalid(set), template::as_pods_get_it);
        // Labels and annotations count even where the rest of the template is skipped or forgiven.
        pod::template_metadata(spec.field("template"));
    }
    if set.is_create() {
        spec.field("serviceName").rule(&SERVICE_NAME, |name| _ = name.check_if_set(&DNS_LABEL));
        spec.field("volumeClaimTemplates").rule(&CLAIMS, |claims| {
            claims.items().for_each(|claim| claim::spec(claim.field("spec")));
        });
    } else {
        immutable_fields(spec);
    }
    spec.field("volumeClaimTemplates").items().for_each(|it| claim::warn_of_fractional_bytes(it.field("spec")));
    let history = spec.field("revisionHistoryLimit");
    if history.int() < 0 {
        history.rule(&ENDLESS_HISTORY, |it| it.warn("is negative, so no revision is ever deleted; use 0 or more"));
    }
}

/// Tells whether the server goes on to the pod template.
fn settings(spec: Cursor) -> bool {
    spec.field("podManagementPolicy").invalid_unless_one_of(&["OrderedReady", "Parallel"]);
    spec.field("updateStrategy").rule(&STRATEGY, strategy);
    if let Some(retention) = spec.optional("persistentVolumeClaimRetentionPolicy") {
        RETENTION_EVENTS.iter().for_each(|event| _ = retention.field(event).one_of(&["Retain", "Delete"]));
    }
    spec.field("replicas").non_negative();
    spec.field("minReadySeconds").non_negative();
    spec.field("ordinals").field("start").non_negative();
    workload::lasting_pods(spec.field("template"));
    workload::required_selector(spec)
}

fn strategy(strategy: Cursor) {
    let (kind, rolling) = (strategy.field("type"), strategy.field("rollingUpdate"));
    let may_recreate = kind.cluster().is_on(&StatefulSetRecreateStrategy) || kind.old().str() == "Recreate";
    let known = &["RollingUpdate", "OnDelete", "Recreate"][..if may_recreate { 3 } else { 2 }];
    if !kind.unspelled().invalid_unless_one_of(known) {
        return;
    }
    match kind.str() {
        name @ ("OnDelete" | "Recreate") if rolling.is_set() => {
            rolling.invalid(format_args!("must be left out, or set to null, when the type is {name}"))
        }
        "RollingUpdate" => {
            rolling.field("partition").non_negative();
            if let Some(unavailable) = rolling.optional("maxUnavailable") {
                int_or_percent::share(unavailable);
                if int_or_percent::is_zero(unavailable) {
                    unavailable.invalid("must not be 0, or no pod could ever be replaced");
                }
            }
        }
        _ => {}
    }
}

/// Judges the stored spec as an update of itself, which every rule that ratchets lets pass.
#[cold]
fn is_stored_spec_invalid(set: Cursor) -> bool {
    let run = Run::new(set.cluster(), set.run().api_version);
    let spec = run.cursor(set.old_value(), Some(set.old_value()), None).field("spec");
    settings(spec);
    template::as_pods_get_it(spec);
    run.has_cause(|cause| cause.rule.policy == Policy::Never)
}

fn immutable_fields(spec: Cursor) {
    let refuse = |field: Cursor| {
        if field.is_changed() {
            let message = "cannot be changed; delete the StatefulSet with --cascade=orphan and create it anew";
            field.unspelled().fail_change(Reason::Forbidden, message);
        }
    };
    for field in IMMUTABLE_FIELDS.map(|name| spec.field(name)) {
        field.rule(&IMMUTABLE, refuse);
        field.rule(&IMMUTABLE_FIELD, |field| _ = field.immutable());
    }
    spec.field("revisionHistoryLimit").rule(&IMMUTABLE_HISTORY, refuse);
}

fn validate_status(set: Cursor) {
    workload::replica_status(set, &["currentReplicas", "updatedReplicas"], &[]);
    workload::collision_count(set);
}
