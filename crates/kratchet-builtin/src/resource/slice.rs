//! ResourceSlice.

use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;

use super::device::{device, doubt_if_set, node_selection};
use super::lists::keyed;
use super::{HUB, attributes, counters, names, versions};
use crate::Kind;
use crate::shared::metadata::metadata_named_once;

kratchet_core::rules! {
    /// A ResourceSlice keeps its driver, pool and node, says in one way where its devices are, and has up to 128.
    SLICE = "resource-slice";
    /// A ResourceSlice has at most 64 devices once one of them has taints, counters or a list as an attribute.
    FEW_DEVICES = "resource-slice-few-devices".since(35);
    /// The name of a driver should be in lower case.
    DRIVER_CASE = "resource-slice-driver-case".since(35).warning();
}

pub(super) static KIND: Kind =
    Kind::new(HUB, "ResourceSlice", &SLICE, validate).convert(versions::convert_devices).counts_generations();

fn validate(slice: Cursor) {
    metadata_named_once(slice, &DNS_SUBDOMAIN);
    let spec = slice.field("spec");
    driver(spec.field("driver"));
    pool(spec.field("pool"));
    spec.field("nodeName").immutable();
    node_selection(spec, &["nodeName", "nodeSelector", "allNodes", "perDeviceNodeSelection"]);
    if let Some(terms) = spec.optional("nodeSelector").map(|it| it.field("nodeSelectorTerms"))
        && terms.len() != 1
    {
        terms.invalid("must have exactly one term");
    }
    let devices = spec.field("devices");
    let is_limited = devices.holds(&FEW_DEVICES) && devices.items().any(is_costly);
    keyed(devices, if is_limited { 64 } else { 128 }, "name").for_each(device);
    counters::counters(spec);
    doubt_if_set(spec.member("partitionTypeAttribute"));
    doubt_if_set(spec.member("skipNodeOperations"));
}

fn driver(driver: Cursor) {
    names::driver(driver);
    driver.immutable();
    if driver.str().contains(char::is_uppercase) {
        driver.rule(&DRIVER_CASE, |it| it.warn("should be in lower case"));
    }
}

fn pool(pool: Cursor) {
    names::pool(pool.field("name"));
    pool.field("name").immutable();
    pool.field("resourceSliceCount").positive();
    pool.field("generation").non_negative();
}

fn is_costly(device: Cursor) -> bool {
    device.has("taints") || device.has("consumesCounters") || attributes::has_lists(device)
}
