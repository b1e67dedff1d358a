//! Taints of devices, their tolerations, and DeviceTaintRule.

use kratchet_core::Cursor;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use kratchet_syntax::Value;

use super::lists::bounded;
use super::selector::selectors;
use super::{HUB, names};
use crate::Kind;
use crate::shared::conditions::conditions;
use crate::shared::expression::NEW_EXPRESSION;
use crate::shared::metadata::{finalizer_domains, keep_on_status_write, metadata_named_once};

kratchet_core::rules! {
    /// A DeviceTaintRule selects devices by valid names, and has a valid taint and at most 8 conditions.
    TAINT_RULE = "device-taint-rule";
    /// The selectors of a DeviceTaintRule use only the libraries that the release before had.
    STORED_SELECTORS = "device-taint-rule-libraries".forgive(Unchanged);
    /// A device has at most 4 taints, with the effect `NoSchedule` or `NoExecute`.
    FEW_TAINTS = "dra-few-taints".until(34);
    /// A device has at most 16 taints, which may also have the effect `None`.
    TAINTS = "dra-taints".since(35).forgive(Unchanged).restates();
    /// The toleration of a device's taint has a valid key, operator, value and effect.
    TOLERATIONS = "dra-tolerations";
}

pub(super) static KIND: Kind = Kind::new(HUB, "DeviceTaintRule", &TAINT_RULE, validate)
    .prepare(keep_on_status_write)
    .status(validate_status)
    .counts_generations();

fn validate(rule: Cursor) {
    metadata_named_once(rule, &DNS_SUBDOMAIN);
    let (selector, taint) = (rule.field("spec").field("deviceSelector"), rule.field("spec").field("taint"));
    selector.member("deviceClassName").check_if_set(&DNS_SUBDOMAIN);
    selector.optional("driver").map(names::driver);
    selector.optional("pool").map(names::pool);
    selector.field("device").check_if_set(&DNS_LABEL);
    let expressions = selector.member("selectors");
    selectors(expressions, if expressions.is_unchanged() { &STORED_SELECTORS } else { &NEW_EXPRESSION });
    label(taint);
    for effect_rule in [&FEW_TAINTS, &TAINTS] {
        taint.field("effect").rule(effect_rule, |effect| _ = effect.required_one_of(effects(effect)));
    }
}

fn validate_status(rule: Cursor) {
    finalizer_domains(rule);
    let list = rule.field("status").field("conditions");
    list.max_items(8);
    conditions(list);
}

pub(super) fn device_taints(taints: Cursor) {
    for (rule, most) in [(&FEW_TAINTS, 4), (&TAINTS, 16)] {
        taints.rule(rule, |_| {
            for taint in bounded(taints, most) {
                label(taint);
                taint.field("effect").required_one_of(effects(taint));
            }
        });
    }
}

fn label(taint: Cursor) {
    taint.field("key").check(&QUALIFIED_NAME);
    taint.field("value").check(&LABEL_VALUE);
}

fn effects(place: Cursor) -> &'static [&'static str] {
    if place.holds(&TAINTS) { &["NoExecute", "NoSchedule", "None"] } else { &["NoExecute", "NoSchedule"] }
}

pub(super) fn toleration_defaults(holder: &mut Value) {
    holder.items_mut("tolerations").iter_mut().for_each(|toleration| toleration.default("operator", "Equal"));
}

pub(super) fn toleration(toleration: Cursor) {
    toleration.rule(&TOLERATIONS, |_| {
        toleration.field("key").check_if_set(&QUALIFIED_NAME);
        toleration.field("effect").one_of_if_set(effects(toleration));
        let (operator, value) = (toleration.field("operator"), toleration.field("value"));
        match operator.str() {
            "Exists" if value.is_set() => value.invalid("must be empty with the operator Exists"),
            "Equal" => _ = value.check(&LABEL_VALUE),
            _ => _ = operator.one_of(&["Equal", "Exists"]),
        }
    });
}
