//! LimitRange.

use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cluster, Cursor, Expected, Quantity, Unique, Write};
use kratchet_syntax::{Map, Value};

use crate::Kind;
use crate::shared::metadata::metadata;
use crate::shared::resources::{container_resource_name, default_resource_list, is_overcommit_allowed, resource_name};

kratchet_core::rules! {
    /// A LimitRange has each type of limit once, and names resources that the type can have.
    LIMIT_RANGE = "limit-range";
    /// For each resource `min`, `defaultRequest`, `default` and `max` are in this order, and the ratio fits between them.
    ORDER = "limit-range-order";
}

pub(super) static KIND: Kind =
    Kind::new("v1", "LimitRange", &LIMIT_RANGE, validate).defaults(defaults).prepare(prepare);

const RATIO: &str = "maxLimitRequestRatio";
const LISTS: [&str; 5] = ["min", "max", "default", "defaultRequest", RATIO];

/// A smaller list, a larger one, and which of the two the server blames.
const ORDERED_PAIRS: [[&str; 3]; 6] = [
    ["min", "max", "min"],
    ["min", "defaultRequest", "defaultRequest"],
    ["defaultRequest", "max", "defaultRequest"],
    ["defaultRequest", "default", "defaultRequest"],
    ["min", "default", "default"],
    ["default", "max", "default"],
];

fn defaults(range: &mut Value, _: &Cluster) {
    for limit in range.get_mut("spec").into_iter().flat_map(|spec| spec.items_mut("limits")) {
        if limit.get("type").str() == "Container" {
            for (list, fallback) in [("default", "max"), ("defaultRequest", "default"), ("defaultRequest", "min")] {
                fill_from(limit, list, fallback);
            }
        }
        for name in LISTS {
            limit.get_mut(name).into_iter().for_each(default_resource_list);
        }
    }
}

fn fill_from(limit: &mut Value, list: &str, fallback: &str) {
    if limit.has(fallback) {
        let entries = limit.get(fallback).entries().chain(limit.get(list).entries());
        let filled: Map = entries.map(|(name, amount)| (name, amount.clone())).collect();
        limit.set(list, filled);
    }
}

/// A LimitRange without a name is given a random one.
fn prepare(range: &mut Value, write: Write) {
    if write.old.is_none() {
        let metadata = range.child("metadata");
        metadata.default("name", metadata.get("uid").clone());
    }
}

fn validate(range: Cursor) {
    metadata(range, &DNS_SUBDOMAIN);
    let mut types = Unique::new();
    for limit in range.field("spec").field("limits").items() {
        let kind = limit.field("type");
        if kind.check(&QUALIFIED_NAME) && !kind.str().contains('/') {
            kind.invalid_unless_one_of(&["Container", "Pod", "PersistentVolumeClaim"]);
        }
        types.check(kind, kind.str());
        lists(limit, kind.str());
        limit.rule(&ORDER, |limit| order(limit, kind.str()));
    }
}

fn applies(list: &str, kind: &str) -> bool {
    kind != "Pod" || !matches!(list, "default" | "defaultRequest")
}

fn lists(limit: Cursor, kind: &str) {
    for (name, list) in limit.set_fields(&LISTS) {
        if !applies(name, kind) {
            list.forbidden("cannot be set for the type Pod; defaults belong to the type Container");
            continue;
        }
        for (resource, amount) in list.entries() {
            match kind {
                "Pod" | "Container" => container_resource_name(amount, resource),
                _ => _ = resource_name(amount, resource),
            }
        }
    }
    if kind == "PersistentVolumeClaim" && !["min", "max"].iter().any(|name| limit.value().get(name).has("storage")) {
        limit.member("limits").missing("needs storage in min or max for the type PersistentVolumeClaim");
    }
}

fn order(limit: Cursor, kind: &str) {
    for [low, high, blamed] in ORDERED_PAIRS.into_iter().filter(|pair| pair.iter().all(|list| applies(list, kind))) {
        for (resource, smaller) in limit.field(low).entries() {
            let Some(larger) = limit.field(high).key(resource).if_set() else { continue };
            let (place, least, most) = (limit.field(blamed).key(resource), smaller.quantity(), larger.quantity());
            if least > most {
                place.invalid(format_args!("must keep {low} ({least}) at or below {high} ({most})"));
            } else if least < most && [low, high] == ["defaultRequest", "default"] && !is_overcommit_allowed(resource) {
                place.invalid(format_args!("must equal default ({most}), since {resource} cannot be overcommitted"));
            }
        }
    }
    for (resource, ratio) in limit.field(RATIO).entries() {
        if ratio.quantity() < Quantity::from_int(1) {
            ratio.expecting(|| Expected::at_least(1), |it| it.invalid("must be at least 1"));
        }
        if let [Some(min), Some(max)] = ["min", "max"].map(|name| limit.field(name).key(resource).if_set()) {
            let widest = max.quantity().millis() as f64 / min.quantity().millis() as f64;
            if ratio.quantity().millis() as f64 / 1000.0 > widest {
                ratio.invalid(format_args!("must be at most max divided by min, which is {widest:.3}"));
            }
        }
    }
}
