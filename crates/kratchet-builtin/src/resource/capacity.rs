//! The capacities of a device, and how claims may share them.

use kratchet_core::{Cursor, Quantity, Unique};

use super::lists::{bounded, entries};
use super::names::{LONGEST_ATTRIBUTE_NAME, attribute_name};
use crate::shared::resources::is_native;

kratchet_core::rules! {
    /// Only a shared device has a request policy: up to 10 sorted values or a range, within the capacity, with a default.
    REQUEST_POLICY = "dra-request-policy";
    /// A device maps only to resources of the node itself, by a positive multiplier or one of its capacities.
    NODE_RESOURCES = "dra-node-resources";
}

pub(super) fn capacities(device: Cursor) {
    let is_shared = device.field("allowMultipleAllocations").bool();
    entries(device.field("capacity"), LONGEST_ATTRIBUTE_NAME, attribute_name, |capacity| {
        let Some(policy) = capacity.optional("requestPolicy") else { return };
        policy.rule(&REQUEST_POLICY, |policy| {
            if is_shared {
                request_policy(policy, capacity.field("value").quantity());
            } else {
                policy.forbidden("needs allowMultipleAllocations to be true");
            }
        });
    });
    for (resource, mapping) in device.member("nodeAllocatableResourceMappings").entries() {
        mapping.rule(&NODE_RESOURCES, |_| node_resource(mapping, resource, device.field("capacity")));
    }
}

fn request_policy(policy: Cursor, capacity: Quantity) {
    let default = policy.field("default");
    match (policy.optional("validValues"), policy.optional("validRange")) {
        (Some(_), Some(_)) => policy.forbidden("must have either validValues or validRange, not both"),
        (Some(values), None) if default.required() => valid_values(values, default.quantity(), capacity),
        (None, Some(range)) if default.required() => valid_range(range, default.quantity(), capacity),
        _ => {}
    }
}

fn at_most(place: Cursor, capacity: Quantity) {
    if place.quantity() > capacity {
        place.invalid(format_args!("must be at most the capacity, {capacity}"));
    }
}

fn valid_values(values: Cursor, default: Quantity, capacity: Quantity) {
    for (earlier, later) in values.items().zip(values.items().skip(1)) {
        if later.quantity() < earlier.quantity() {
            later.invalid("must not be less than the value before it");
        }
    }
    let (mut seen, mut has_default) = (Unique::new(), false);
    for value in bounded(values, 10) {
        at_most(value, capacity);
        seen.check(value, value.quantity().units());
        has_default |= value.quantity() == default;
    }
    if !has_default {
        values.invalid(format_args!("must have the default, {default}, among at most 10 values"));
    }
}

fn valid_range(range: Cursor, default: Quantity, capacity: Quantity) {
    let (min, max) = (range.field("min"), range.optional("max"));
    if !min.required() {
        return;
    }
    let least = min.quantity();
    at_most(min, capacity);
    if least > default {
        min.invalid(format_args!("must be at most the default, {default}"));
    }
    if let Some(max) = max {
        at_most(max, capacity);
        if max.quantity() < least.max(default) {
            max.invalid("must be at least min and the default");
        }
    }
    let Some(step) = range.optional("step") else { return };
    if least + step.quantity() > capacity {
        step.invalid(format_args!("must not lead from min past the capacity, {capacity}"));
    }
    // The server crashes on a step of 0.
    let is_on_step = |value: Quantity| (value.units() - least.units()).checked_rem(step.quantity().units()) == Some(0);
    if !is_on_step(default) || !max.is_none_or(|max| is_on_step(max.quantity())) {
        step.invalid("must not be 0, and must lead from min to the default and to max");
    }
}

fn node_resource(mapping: Cursor, resource: &str, capacities: Cursor) {
    let (multiplier, key) = (mapping.member("allocationMultiplier"), mapping.member("capacityKey"));
    if !is_native(resource) {
        mapping.invalid("must be a resource of the node itself, like cpu or memory");
    } else if !multiplier.is_set() && !key.is_set() {
        mapping.invalid("needs allocationMultiplier or capacityKey");
    }
    if multiplier.is_set() && multiplier.quantity() <= Quantity::ZERO {
        multiplier.invalid("must be greater than 0");
    }
    if key.is_set() && key.is_empty() {
        key.invalid("must not be empty");
    } else if key.is_set() && !capacities.value().has(key.str()) {
        key.not_found("must name a capacity of this device");
    }
}
