//! Writes to the status of a ResourceClaim.

use kratchet_core::{Cursor, Reason, Subresource, Unique, Write, net};
use kratchet_syntax::{Step, Value};

use super::claim_spec::{MOST_REQUESTS, RequestNames, admin_access};
use super::configuration::{DATA_SIZE, configuration, driver_data};
use super::device::{binding_conditions, doubt_if_set};
use super::lists::{bounded, duplicate, keyed, set};
use super::names::{device_reference, driver};
use super::node_selector;
use super::taints::toleration_defaults;
use crate::shared::conditions::conditions;
use crate::shared::ip::interface_address;
use crate::shared::metadata::{finalizer_domains, keep_on_status_write};

kratchet_core::rules! {
    /// An allocation names valid devices for the claim's requests. Once set, it can be removed but not changed.
    ALLOCATION = "dra-allocation";
    /// Every write to the status of a claim checks its allocation as if it were new.
    STORED_ALLOCATION = "dra-allocation-on-update".until(31);
    /// Only an allocated claim is reserved, for up to 256 consumers, and for no new one while it is being deleted.
    RESERVATIONS = "dra-reservations";
    /// A claim is reserved for at most 32 consumers.
    FEW_RESERVATIONS = "dra-few-reservations".until(31);
    /// Deallocation is requested only for an allocated claim that nobody uses, and stays so until it is done.
    DEALLOCATION = "dra-deallocation".until(31);
    /// A claim reports only on its allocated devices, once each, with at most 8 conditions and 16 addresses.
    DEVICE_STATUS = "dra-device-status";
    /// The addresses of a device are in canonical form.
    CANONICAL_ADDRESSES = "dra-canonical-addresses".since(33);
}

/// A device, or a share of one.
type DeviceId<'a> = [&'a Value; 4];

fn device_id(reference: &Value) -> DeviceId<'_> {
    ["driver", "pool", "device", "shareID"].map(|name| reference.get(name))
}

fn results(status: &Value) -> &[Value] {
    status.get("allocation").get("devices").get("results").items()
}

fn allocated(status: &Value) -> Unique<DeviceId<'_>> {
    results(status).iter().map(device_id).collect()
}

pub(super) fn defaults(claim: &mut Value) {
    let devices = ["status", "allocation", "devices"].iter().try_fold(claim, |value, name| value.get_mut(name));
    devices.into_iter().flat_map(|devices| devices.items_mut("results")).for_each(toleration_defaults);
}

/// The server forgets what was reported on the devices that this write deallocates.
pub(super) fn prepare(claim: &mut Value, write: Write) {
    keep_on_status_write(claim, write);
    let (Some(old), Subresource::Status, Some(status)) = (write.old, write.subresource, claim.get_mut("status")) else {
        return;
    };
    let (before, after) = (allocated(old.get("status")), allocated(status));
    let is_kept = |report: &&Value| after.contains(&device_id(report)) || !before.contains(&device_id(report));
    let kept: Vec<Value> = status.get("devices").items().iter().filter(is_kept).cloned().collect();
    if kept.is_empty() {
        status.remove("devices");
    } else {
        status.set("devices", kept);
    }
}

pub(super) fn validate(claim: Cursor) {
    finalizer_domains(claim);
    let status = claim.field("status");
    status.rule(&RESERVATIONS, reservations);
    status.rule(&DEALLOCATION, deallocation);
    status.rule(&DEVICE_STATUS, device_reports);
    let Some(place) = status.optional("allocation") else { return };
    place.rule(&ALLOCATION, |_| {
        let is_new = !place.old().is_set();
        if !is_new && place.is_changed() {
            place.fail_change(Reason::Invalid, "can be removed, but not changed");
        }
        if is_new || place.holds(&STORED_ALLOCATION) {
            allocation(place, &RequestNames::of(claim.field("spec")));
        }
    });
}

fn allocation<'a>(allocation: Cursor<'a>, requests: &RequestNames<'a>) {
    allocation.member("controller").if_set().map(driver);
    allocation.optional("nodeSelector").map(node_selector);
    let devices = allocation.field("devices");
    for result in bounded(devices.field("results"), MOST_REQUESTS) {
        requests.check(result.field("request"));
        device_reference(result);
        binding_conditions(result);
        admin_access(result);
        doubt_if_set(result.member("skipNodeOperations"));
    }
    for entry in bounded(devices.field("config"), 64) {
        entry.field("source").required_one_of(&["FromClaim", "FromClass"]);
        requests.check_list(entry.field("requests"));
        configuration(entry, &DATA_SIZE);
    }
}

fn reservations(status: Cursor) {
    let Some(consumers) = status.optional("reservedFor") else { return };
    for consumer in keyed(consumers, if status.holds(&FEW_RESERVATIONS) { 32 } else { 256 }, "uid") {
        ["resource", "name", "uid"].into_iter().for_each(|name| _ = consumer.field(name).required());
    }
    if !status.has("allocation") {
        consumers.forbidden("must be empty while the claim has no allocation");
    } else if status.object().field("metadata").has("deletionTimestamp")
        || status.member("deallocationRequested").bool()
    {
        let earlier: Unique<_> = consumers.old_value().items().iter().collect();
        if !consumers.value().items().iter().all(|consumer| earlier.contains(&consumer)) {
            consumers.forbidden("cannot get a new entry while the claim is being deleted or deallocated");
        }
    }
}

fn deallocation(status: Cursor) {
    let flag = status.member("deallocationRequested");
    match (flag.old().bool(), flag.bool()) {
        (false, true) if status.has("reservedFor") => flag.forbidden("cannot be set while the claim is reserved"),
        (true, false) if status.has("allocation") => flag.forbidden("cannot be cleared before the allocation is"),
        _ => {}
    }
    if flag.bool() && !status.has("allocation") {
        status.forbidden("needs an allocation while deallocationRequested is set");
    }
}

fn device_reports(status: Cursor) {
    let (allocated, mut reported) = (allocated(status.value()), Unique::new());
    for report in status.field("devices").items() {
        device_reference(report);
        if !allocated.contains(&device_id(report.value())) {
            report.invalid("must be about a device in status.allocation, with the same driver, pool and share");
        }
        if !reported.insert(device_id(report.value())) {
            duplicate(report.spelled_with(Step::Field("deviceID")));
        }
        report.field("conditions").max_items(8);
        conditions(report.field("conditions"));
        if let Some(data) = report.optional("data") {
            driver_data(data, &DATA_SIZE);
        }
        report.optional("networkData").map(network_data);
    }
}

fn network_data(network: Cursor) {
    const MOST_ADDRESSES: usize = 16;
    network.field("interfaceName").max_length(256);
    network.field("hardwareAddress").max_length(128);
    let addresses = network.field("ips");
    if addresses.holds(&CANONICAL_ADDRESSES) {
        return addresses.rule(&CANONICAL_ADDRESSES, |list| set(list, MOST_ADDRESSES).for_each(interface_address));
    }
    let mut seen = Unique::new();
    for address in bounded(addresses, MOST_ADDRESSES) {
        let parsed = net::parse_cidr(address.str());
        if parsed.is_none() {
            address.invalid("must be an address with the length of its prefix, like 10.0.0.5/24");
        }
        seen.check(address, parsed);
    }
}
