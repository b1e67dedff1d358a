//! Node. A create keeps the status, and the server then judges it along with the rest.

mod annotations;
mod status;

use kratchet_core::formats::{DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::{Cluster, Cursor, Reason, Subresource, Unique, Write};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ip::{self, Network};
use crate::shared::metadata::{finalizer_domains, metadata};
use crate::shared::resources::default_resource_list;

kratchet_core::rules! {
    /// A Node has a DNS name, and its resources and the source of its configuration are well formed.
    NODE = "node";
    /// A taint has a label's key and value and a known effect, and no other taint has its key and effect.
    TAINTS = "node-taints";
    /// A Node has at most one pod range for each IP family.
    POD_RANGES = "node-pod-cidrs";
    /// A pod range that a Node has twice is reported at its second place too.
    REPEATED_RANGE = "node-repeated-pod-cidr".until(32).restates();
    /// The pod ranges and `providerID` of a Node can be set once, and its `externalID` never changes.
    CHANGE = "node-change";
    /// `disableResizePreemption` has at most 20 different qualified names.
    PREEMPTION_POLICY = "node-preemption-policy".since(37).forgive(Unchanged).new_field();
    /// `externalID` and `configSource` have no effect.
    UNUSED_FIELD = "node-unused-field".warning();
}

pub(super) static KIND: Kind = Kind::new("v1", "Node", &NODE, validate)
    .status(validate_status)
    .defaults(defaults)
    .prepare(prepare)
    .keeps_status_on_create();

fn defaults(node: &mut Value, _: &Cluster) {
    if let Some(spec) = node.get_mut("spec") {
        agree_on_pod_ranges(spec);
    }
    if let Some(status) = node.get_mut("status") {
        if status.get("allocatable").is_null() {
            let capacity = status.get("capacity").if_set().cloned();
            capacity.into_iter().for_each(|capacity| status.set("allocatable", capacity));
        }
        for name in ["capacity", "allocatable"] {
            status.get_mut(name).into_iter().for_each(default_resource_list);
        }
    }
}

/// The single field wins over the list where the two differ.
fn agree_on_pod_ranges(spec: &mut Value) {
    match (spec.get("podCIDR").if_set(), spec.get("podCIDRs").items().first()) {
        (Some(single), first) if first != Some(single) => {
            let mut list = Value::from(vec![single.clone()]);
            list.position = single.position;
            spec.set("podCIDRs", list);
        }
        (None, Some(first)) if !first.is_empty() => spec.set("podCIDR", first.clone()),
        _ => {}
    }
}

/// The fields of dynamic kubelet configuration live on only in the Nodes that have them.
fn prepare(node: &mut Value, write: Write) {
    let old = write.old.unwrap_or(Value::absent());
    let written: &[_] = match write.subresource {
        Subresource::Status => &[("status", "config")],
        _ => &[("status", "config"), ("spec", "configSource")],
    };
    for (part, name) in written.iter().filter(|(part, name)| !old.get(part).has(name)) {
        node.get_mut(part).into_iter().for_each(|part| drop(part.remove(name)));
    }
}

fn validate(node: Cursor) {
    let spec = node.field("spec");
    metadata(node, &DNS_SUBDOMAIN);
    any_write(node);
    status::swap(node.field("status"));
    spec.field("podCIDRs").rule(&POD_RANGES, pod_ranges);
    if let Some(policy) = spec.optional("podPreemptionPolicy") {
        policy.field("disableResizePreemption").rule(&PREEMPTION_POLICY, preemption_owners);
    }
    if node.is_update() {
        spec.rule(&CHANGE, unchanged);
    }
    for (_, unused) in spec.set_fields(&["configSource", "externalID"]) {
        unused.rule(&UNUSED_FIELD, |it| it.warn("is deprecated and has no effect"));
    }
}

fn validate_status(node: Cursor) {
    finalizer_domains(node);
    any_write(node);
}

fn any_write(node: Cursor) {
    annotations::check(node.field("metadata").field("annotations"));
    taints(node.field("spec").field("taints").spelled_from_root("metadata.taints"));
    status::check(node.field("status"));
    if let Some(source) = node.field("spec").optional("configSource") {
        status::config_source(source, |pin| _ = pin.forbidden_if_set("must be set only in the status"));
    }
}

fn taints(taints: Cursor) {
    taints.rule(&TAINTS, |taints| {
        let mut seen = Unique::new();
        for taint in taints.items() {
            let (key, effect) = (taint.field("key"), taint.field("effect"));
            key.check(&QUALIFIED_NAME);
            taint.field("value").check(&LABEL_VALUE);
            effect.required_one_of(&["NoSchedule", "PreferNoSchedule", "NoExecute"]);
            if !seen.insert((key.str(), effect.str())) {
                taint.fail(Reason::Duplicate, "has the `key` and `effect` of an earlier taint");
            }
        }
    });
}

fn pod_ranges(list: Cursor) {
    let mut seen = Unique::new();
    for range in list.items() {
        ip::legacy_cidr(range);
        ip::warn_of_odd_cidr(range);
        range.rule(&REPEATED_RANGE, |it| _ = seen.check(it, range.str()));
    }
    if list.len() < 2 {
        return;
    }
    let is_ipv4 = |range: &Value| Network::parse(range.str()).map(|network| network.address.is_ipv4());
    let families: Option<Vec<bool>> = list.value().items().iter().map(is_ipv4).collect();
    if families.is_none() {
        list.fail(Reason::Internal, "has a range whose IP family cannot be told");
    }
    if !matches!(families.as_deref(), Some([first, second]) if first != second) {
        list.invalid("must have at most one range for each IP family");
    }
}

fn preemption_owners(owners: Cursor) {
    if owners.max_items(20) {
        let mut seen = Unique::new();
        for owner in owners.items() {
            owner.check(&QUALIFIED_NAME);
            seen.check(owner, owner.str());
        }
    }
}

fn unchanged(spec: Cursor) {
    for field in ["podCIDRs", "providerID"].map(|name| spec.field(name)) {
        if field.old_value().is_set() && field.is_changed() {
            field.fail_change(Reason::Forbidden, "cannot be changed once it is set");
        }
    }
    if spec.field("externalID").is_changed() {
        spec.field("externalID").fail_change(Reason::Forbidden, "cannot be changed after creation");
    }
}
