use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::selector::label_selector_with;
use kratchet_core::{Cluster, Cursor, Expected};
use kratchet_syntax::Value;

use super::workload;
use crate::Kind;
use crate::core::pod;
use crate::shared::int_or_percent;

kratchet_core::rules! {
    /// A DaemonSet's `minReadySeconds` and `revisionHistoryLimit` are not negative.
    DAEMON_SET = "daemon-set";
    /// A DaemonSet is updated `OnDelete`, or by a `RollingUpdate` with exactly one of `maxUnavailable` and `maxSurge`.
    STRATEGY = "daemon-set-strategy";
}

pub(super) static KIND: Kind = Kind::new("apps/v1", "DaemonSet", &DAEMON_SET, validate)
    .defaults(defaults)
    .status(validate_status)
    .counts_generations();

const STATUS_COUNTS: &[&str] = &[
    "currentNumberScheduled",
    "desiredNumberScheduled",
    "updatedNumberScheduled",
    "numberAvailable",
    "numberMisscheduled",
    "numberReady",
    "numberUnavailable",
];

fn defaults(set: &mut Value, cluster: &Cluster) {
    let spec = set.child("spec");
    spec.default("revisionHistoryLimit", 10);
    pod::default_template(spec.child("template"), cluster);
    let strategy = spec.child("updateStrategy");
    strategy.default("type", "RollingUpdate");
    if strategy.get("type").str() == "RollingUpdate" {
        let rolling = strategy.child("rollingUpdate");
        rolling.default("maxUnavailable", 1);
        rolling.default("maxSurge", 0);
    }
}

fn validate(set: Cursor) {
    workload::metadata_rechecked_under(set, &DNS_SUBDOMAIN, &workload::NAME_ON_UPDATE);
    template_generation(set);
    let spec = set.field("spec");
    spec.field("selector").rule(&workload::SELECTOR, |selector| {
        label_selector_with(selector, &workload::SELECTOR_VALUES);
        workload::narrow_selector(selector);
    });
    workload::selects_template(spec);
    workload::immutable_selector(spec);
    let template = spec.field("template");
    pod::template(template);
    workload::lasting_pods(template);
    workload::shared_disks(template);
    spec.field("minReadySeconds").non_negative();
    spec.field("revisionHistoryLimit").non_negative();
    spec.field("updateStrategy").rule(&STRATEGY, strategy);
}

fn strategy(strategy: Cursor) {
    if !strategy.field("type").unspelled().one_of(&["RollingUpdate", "OnDelete"])
        || strategy.field("type").str() == "OnDelete"
    {
        return;
    }
    let [unavailable, surge] = ["maxUnavailable", "maxSurge"].map(|name| strategy.field("rollingUpdate").field(name));
    int_or_percent::share(unavailable);
    int_or_percent::share(surge);
    match (int_or_percent::is_zero(unavailable), int_or_percent::is_zero(surge)) {
        (false, false) => surge.expecting(
            || Expected::between(0, 0),
            |it| it.invalid("must be 0 unless maxUnavailable, which defaults to 1, is set to 0"),
        ),
        (true, true) => unavailable.missing("must not be 0 while maxSurge is 0, or no pod could ever be replaced"),
        _ => {}
    }
}

/// The server overwrites this annotation, but only after it has read it.
fn template_generation(set: Cursor) {
    let annotation = set.field("metadata").field("annotations").key("deprecated.daemonset.template.generation");
    annotation.if_set().and_then(workload::annotated_number);
}

fn validate_status(set: Cursor) {
    template_generation(set);
    workload::counts(set, STATUS_COUNTS);
    workload::collision_count(set);
}
