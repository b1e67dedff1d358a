//! The few parts of a Pod's spec that an update may change.

use kratchet_catalog::gates::{InPlacePodVerticalScaling, PodSchedulingReadiness};
use kratchet_core::{Cursor, Reason, Unique};
use kratchet_syntax::{Difference, Value};

use super::affinity::REQUIRED;
use super::{items_of, qos};

kratchet_core::rules! {
    /// An update of a Pod changes only its images, lowers its deadline, adds tolerations and removes scheduling gates.
    pub POD_UPDATE = "pod-immutable";
    /// While a Pod has scheduling gates its node selector and node affinity can change, but only to fit fewer nodes.
    NARROWING = "pod-gated-scheduling".since(27).with_gate(&PodSchedulingReadiness).loosens();
    /// A plain update may change the `cpu` and `memory` of a Pod's containers, if it keeps the Pod's QoS class.
    RESIZE_BY_UPDATE = "pod-resize-by-update".since(27).until(31).with_gate(&InPlacePodVerticalScaling).loosens();
    /// An update keeps the QoS class that is in a Pod's status.
    SAME_QOS = "pod-qos-immutable".since(29).until(31);
}

const RESIZABLE: [&str; 2] = ["cpu", "memory"];

pub(super) fn spec_update(spec: Cursor) {
    spec.rule(&POD_UPDATE, |spec| {
        let lists = ["containers", "initContainers"];
        if !spec.is_changed() || !lists.iter().all(|list| same_count(spec.field(list))) {
            return;
        }
        if !deadline(spec.field("activeDeadlineSeconds")) {
            return;
        }
        tolerations_stay(spec.field("tolerations"));
        no_new_gates(spec);
        spec.rule(if spec.holds(&SAME_QOS) { &SAME_QOS } else { &RESIZE_BY_UPDATE }, same_qos_class);
        let is_gated = spec.old().has("schedulingGates") && spec.holds(&NARROWING);
        if is_gated {
            spec.rule(&NARROWING, narrowing);
        }
        let rest = with_mutable_parts_restored(spec, is_gated);
        if let Some(difference) = Difference::between(spec.old_value(), &rest) {
            let message =
                "of a pod can change only in its images, activeDeadlineSeconds, tolerations and schedulingGates";
            spec.fail_difference(Reason::Forbidden, message, Some(difference));
        }
    });
}

fn same_qos_class(spec: Cursor) {
    let stored = spec.object().old_value().get("status").get("qosClass").as_str().filter(|it| !it.is_empty());
    let old = stored.unwrap_or_else(|| qos::class(spec.old_value(), spec.cluster()));
    let new = qos::class(spec.value(), spec.cluster());
    if old != new {
        spec.spelled("metadata").invalid(format_args!("must keep the pod's QoS class {old}, but makes it {new}"));
    }
}

fn same_count(containers: Cursor) -> bool {
    let (old, new) = (containers.old().len(), containers.len());
    if old != new {
        containers.forbidden(format_args!("cannot gain or lose containers: the pod has {old}, and this lists {new}"));
    }
    old == new
}

/// Tells whether the server goes on to the other parts.
fn deadline(seconds: Cursor) -> bool {
    let old = seconds.old().if_set().map(Cursor::int);
    if !seconds.is_set() && old.is_some() {
        seconds.fail_change(Reason::Invalid, "cannot be removed");
    } else if old.is_some_and(|old| old < seconds.int()) {
        seconds.fail_change(Reason::Invalid, "can only be lowered");
        return false;
    }
    (0..=i32::MAX.into()).contains(&seconds.int())
}

fn tolerations_stay(tolerations: Cursor) {
    fn identity(toleration: &Value) -> [&Value; 4] {
        ["key", "operator", "value", "effect"].map(|name| toleration.get(name))
    }
    let kept: Unique<_> = tolerations.value().items().iter().map(identity).collect();
    if let Some(lost) = tolerations.old_value().items().iter().find(|old| !kept.contains(&identity(old))) {
        tolerations.forbidden(format_args!("must keep {}; only its tolerationSeconds can change", lost.brief()));
    }
}

fn no_new_gates(spec: Cursor) {
    let mut known: Unique<_> = items_of(spec.old(), "schedulingGates").map(|it| it.field("name").str()).collect();
    let names = spec.field("schedulingGates").items().rev().map(|gate| gate.field("name"));
    for name in names.filter(|name| known.insert(name.str())) {
        name.fail_with_value(Reason::Forbidden, "cannot be added to a pod that exists; gates can only be removed");
    }
}

fn narrowing(spec: Cursor) {
    let selector = spec.field("nodeSelector");
    if let Some((key, _)) = selector.old_value().entries().find(|(key, old)| selector.value().get(key) != *old) {
        selector
            .key(key)
            .unspelled()
            .fail_change(Reason::Invalid, "cannot be changed or removed; labels can only be added");
    }
    let terms = spec.field("affinity").field("nodeAffinity").field(REQUIRED).field("nodeSelectorTerms");
    if terms.old().is_empty() {
        return;
    }
    if terms.len() != terms.old().len() {
        return terms.fail_change(Reason::Invalid, "cannot gain or lose terms");
    }
    for term in terms.items().filter(|term| term.is_changed()) {
        let (old, new) = (term.old_value(), term.value());
        let grows = |list: &&str| new.get(list).items().starts_with(old.get(list).items());
        // An empty term matches no node, so any requirement would widen it.
        if old.is_empty() || !["matchExpressions", "matchFields"].iter().all(grows) {
            term.fail_change(Reason::Invalid, "can only get more requirements after those that it has");
        }
    }
}

fn with_mutable_parts_restored(spec: Cursor, is_gated: bool) -> Value {
    let (mut new, old) = (spec.value().clone(), spec.old_value());
    for list in ["containers", "initContainers"] {
        for (container, old) in new.items_mut(list).iter_mut().zip(old.get(list).items()) {
            container.copy_field("image", old);
            if list == "containers" && spec.holds(&RESIZE_BY_UPDATE) {
                restore_size(container, old);
            }
        }
    }
    for name in ["activeDeadlineSeconds", "schedulingGates", "tolerations"] {
        new.copy_field(name, old);
    }
    let grace = "terminationGracePeriodSeconds";
    if old.get(grace).int() < 0 && new.get(grace).int() == 1 {
        new.copy_field(grace, old);
    }
    if is_gated {
        new.copy_field("nodeSelector", old);
        if new.get("affinity").get("nodeAffinity") != old.get("affinity").get("nodeAffinity") {
            new.child("affinity").copy_field("nodeAffinity", old.get("affinity"));
            if new.get("affinity").is_empty() && !old.has("affinity") {
                new.remove("affinity");
            }
        }
    }
    new
}

fn restore_size(container: &mut Value, old_container: &Value) {
    let old = old_container.get("resources");
    let resources = container.child("resources");
    resources.remove("claims");
    for list in ["limits", "requests"] {
        if old.has(list) {
            RESIZABLE.iter().for_each(|name| resources.child(list).copy_field(name, old.get(list)));
        } else {
            resources.remove(list);
        }
    }
    if resources.is_empty() {
        resources.unset();
    }
}
