use kratchet_catalog::gates::ZeroLimitedNominalConcurrencyShares;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor};
use kratchet_syntax::Value;

use super::{mandatory, status};
use crate::Kind;
use crate::kind::Conversion;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// Only the priority level `exempt` is `Exempt`. The others are `Limited`, and either queue or reject requests.
    PRIORITY_LEVEL = "priority-level";
    /// A priority level has at most ten million queues, and a hand of them can be dealt from 60 bits.
    QUEUING = "priority-level-queuing";
    /// A limited priority level has at least one concurrency share.
    SOME_SHARES = "priority-level-shares".without_gate(&ZeroLimitedNominalConcurrencyShares).forgive(Unchanged);
    /// The annotation that keeps zero shares from being defaulted is only for `v1beta3`.
    ZERO_ANNOTATION = "priority-level-zero-annotation".since(29);
    /// The server reports an empty `type` in a priority level as missing, and no longer as unsupported.
    TYPE_IS_REQUIRED = "priority-level-type-required".since(36).restates();
}

const HUB: &str = "flowcontrol.apiserver.k8s.io/v1";

pub(super) static KIND: Kind = Kind::new(HUB, "PriorityLevelConfiguration", &PRIORITY_LEVEL, validate)
    .defaults(defaults)
    .convert(convert)
    .prepare(status::prepare)
    .status(status::validate)
    .counts_generations();

const SHARES: &str = "nominalConcurrencyShares";
const KEEP_ZERO: &str = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";

fn shares_name(api_version: &str) -> &'static str {
    if api_version.ends_with("/v1beta1") || api_version.ends_with("/v1beta2") {
        "assuredConcurrencyShares"
    } else {
        SHARES
    }
}

/// In `v1beta3` zero shares read as missing ones, unless an annotation says otherwise.
fn marks_zero(api_version: &str, cluster: &Cluster) -> bool {
    api_version.ends_with("/v1beta3") && ZERO_ANNOTATION.holds(cluster)
}

fn defaults(level: &mut Value, cluster: &Cluster) {
    let version = level.get("apiVersion").str();
    let keeps_zero = marks_zero(version, cluster) && level.get("metadata").get("annotations").has(KEEP_ZERO);
    let shares = shares_name(version);
    let spec = level.child("spec");
    if let Some(exempt) = spec.get_mut("exempt") {
        exempt.default(SHARES, 0);
        exempt.default("lendablePercent", 0);
    }
    let Some(limited) = spec.get_mut("limited") else { return };
    limited.default(shares, if keeps_zero { 0 } else { 30 });
    limited.default("lendablePercent", 0);
    if let Some(queuing) = limited.get_mut("limitResponse").and_then(|response| response.get_mut("queuing")) {
        queuing.default("handSize", 8);
        queuing.default("queues", 64);
        queuing.default("queueLengthLimit", 50);
    }
}

fn convert(level: &mut Value, Conversion { from, to, cluster }: Conversion) {
    if marks_zero(from, cluster) {
        level.child("metadata").get_mut("annotations").and_then(|annotations| annotations.remove(KEEP_ZERO));
    }
    let Some(limited) = level.child("spec").get_mut("limited") else { return };
    let Some(shares) = limited.remove(shares_name(from)) else { return };
    let is_zero = shares.int() == 0;
    limited.set(shares_name(to), shares);
    if to != HUB && limited.get("lendablePercent").int() == 0 {
        // The oldest release lacks the field, and the others default it.
        limited.remove("lendablePercent");
    }
    if is_zero && marks_zero(to, cluster) {
        level.child("metadata").child("annotations").set(KEEP_ZERO, "");
    }
}

fn validate(level: Cursor) {
    metadata(level, &DNS_SUBDOMAIN);
    level.field("metadata").field("annotations").key(KEEP_ZERO).unspelled().rule(&ZERO_ANNOTATION, |annotation| {
        annotation.forbidden_if_set("is only for v1beta3; here nominalConcurrencyShares can simply be 0");
    });
    let (name, spec) = (level.field("metadata").field("name").str(), level.field("spec"));
    let kind = spec.field("type");
    if (name == "exempt") != (kind.str() == "Exempt") {
        kind.invalid("must be \"Exempt\" for the level named exempt, and \"Limited\" for every other");
    }
    match kind.str() {
        "Exempt" => {
            spec.field("limited").forbidden_if_set("must be left out when the type is Exempt");
            spec.field("exempt").field(SHARES).non_negative();
            spec.field("exempt").field("lendablePercent").in_range(0..=100);
        }
        "Limited" => {
            spec.field("exempt").forbidden_if_set("must be left out when the type is Limited");
            if spec.field("limited").required() {
                limited(spec.field("limited"));
            }
        }
        _ => unknown_type(kind, &["Limited", "Exempt"]),
    }
    mandatory::priority_level(name, spec);
    status::validate(level);
}

fn unknown_type(kind: Cursor, known: &[&str]) {
    if kind.is_empty() && kind.holds(&TYPE_IS_REQUIRED) {
        kind.rule(&TYPE_IS_REQUIRED, |kind| _ = kind.required_one_of(known));
    } else {
        kind.not_supported(known);
    }
}

fn limited(limited: Cursor) {
    let shares = limited.field(SHARES).spelled(shares_name(limited.run().api_version));
    if shares.non_negative() {
        shares.rule(&SOME_SHARES, |shares| _ = shares.positive());
    }
    limited.field("lendablePercent").in_range(0..=100);
    limited.field("borrowingLimitPercent").non_negative();
    let response = limited.field("limitResponse");
    let queues = response.field("queuing");
    match response.field("type").str() {
        "Reject" => _ = queues.forbidden_if_set("must be left out when the type is Reject"),
        "Queue" if queues.is_set() => queues.rule(&QUEUING, queuing),
        "Queue" => queues.missing("is required when the type is Queue"),
        _ => unknown_type(response.field("type"), &["Queue", "Reject"]),
    }
}

fn queuing(queuing: Cursor) {
    const HASH_BITS: f64 = 60.0;
    let (queues, hand) = (queuing.field("queues"), queuing.field("handSize"));
    queuing.field("queueLengthLimit").positive();
    queues.in_range(1..=10_000_000);
    if !hand.positive() {
        return;
    }
    let bits_each = (queues.int() as f64).log2();
    if hand.int() > queues.int() {
        hand.invalid(format_args!("must be at most queues, which is {}", queues.int()));
    } else if bits_each * hand.int() as f64 > HASH_BITS {
        hand.invalid(format_args!("must be at most {} with {} queues", (HASH_BITS / bits_each).floor(), queues.int()));
    }
}
