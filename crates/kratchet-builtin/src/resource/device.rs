//! A device in a ResourceSlice.

use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, Releases, Unique};
use kratchet_syntax::Step;

use super::lists::bounded;
use super::{attributes, capacity, node_selector, taints, versions};

kratchet_core::rules! {
    /// A device has its details under `basic`, even if there are none.
    BASIC = "dra-device-basic".until(32);
    /// A slice, or else each of its devices, says in exactly one way from which nodes the devices can be reached.
    NODES = "dra-nodes";
    /// A device has 1 to 4 binding conditions and as many as 4 failure conditions, all different, or none of either.
    BINDING_CONDITIONS = "dra-binding-conditions";
}

/// Where the server's paths lead through `basic`.
const NAMES_BASIC: Releases = Releases::until(32);

const NODE_FIELDS: &[&str] = &["nodeName", "nodeSelector", "allNodes"];

pub(super) fn device(device: Cursor) {
    device.field("name").check(&DNS_LABEL);
    if device.holds(&BASIC) && !versions::had_basic(device.value()) {
        device.member("basic").rule(&BASIC, |it| it.missing("is required; write `basic: {}` for a plain device"));
    }
    let details =
        if NAMES_BASIC.contains(device.cluster().release) { device.spelled_with(Step::Field("basic")) } else { device };
    attributes::attributes(details);
    capacity::capacities(details);
    taints::device_taints(device.field("taints"));
    binding_conditions(device);
    doubt_if_set(device.member("nodeAllocatableResources"));
    if device.parent().parent().field("perDeviceNodeSelection").bool() {
        node_selection(device, NODE_FIELDS);
    } else if let Some((name, _)) = device.set_fields(NODE_FIELDS).next() {
        device.rule(&NODES, |it| it.invalid(format_args!("may have {name} only if perDeviceNodeSelection is true")));
    }
}

/// Exactly one of these fields is set. An empty name and a false flag are faults, and do not count.
pub(super) fn node_selection<'a>(holder: Cursor<'a>, fields: &'a [&'a str]) {
    holder.rule(&NODES, |_| {
        let counts = |(name, field): &(&str, Cursor)| match *name {
            "nodeName" => field.check(&DNS_SUBDOMAIN) || !field.is_empty(),
            "nodeSelector" => {
                node_selector(*field);
                true
            }
            _ if field.bool() => true,
            _ => {
                field.invalid("must be true, or be left out");
                false
            }
        };
        match holder.set_fields(fields).filter(counts).count() {
            0 => holder.missing(format_args!("needs one of {}", fields.join(", "))),
            1 => {}
            _ => holder.invalid(format_args!("must have only one of {}", fields.join(", "))),
        }
    });
}

/// On a device, and on the result that allocates it.
pub(super) fn binding_conditions(holder: Cursor) {
    let (successes, failures) = (holder.field("bindingConditions"), holder.field("bindingFailureConditions"));
    holder.rule(&BINDING_CONDITIONS, |_| {
        for (list, other) in [(successes, failures), (failures, successes)] {
            bounded(list, 4).for_each(|condition| _ = condition.check(&QUALIFIED_NAME));
            let mut seen = Unique::new();
            list.items().for_each(|condition| _ = seen.check(condition, condition.str()));
            if list.is_empty() && !other.is_empty() {
                list.invalid("is needed: bindingConditions and bindingFailureConditions go together");
            }
        }
        let successes: Unique<_> = successes.items().map(Cursor::str).collect();
        for failure in failures.items().filter(|failure| successes.contains(&failure.str())) {
            failure.invalid("must not also be in bindingConditions");
        }
    });
}

/// For the fields of the newest release whose rules are not published.
pub(super) fn doubt_if_set(field: Cursor) {
    if field.is_set() {
        field.doubt("cannot be judged, since kratchet does not know the rules of this field");
    }
}
