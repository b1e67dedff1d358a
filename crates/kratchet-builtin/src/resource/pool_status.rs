//! ResourcePoolStatusRequest.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Reason};

use super::device::doubt_if_set;
use super::lists::bounded;
use super::{ALPHA, names};
use crate::Kind;
use crate::core::volume::csi::DRIVER_NAME;
use crate::shared::conditions::conditions;
use crate::shared::metadata::{finalizer_domains, keep_on_status_write, metadata_named_once};

kratchet_core::rules! {
    /// A ResourcePoolStatusRequest names a driver and asks for 1 to 1000 pools. Its spec and status are written once.
    POOL_STATUS = "resource-pool-status-request".since(36).new_field();
}

const MOST_POOLS: u16 = 1000;

pub(super) static KIND: Kind = Kind::new(ALPHA, "ResourcePoolStatusRequest", &POOL_STATUS, validate)
    .defaults(|request, _| request.child("spec").default("limit", 100))
    .prepare(keep_on_status_write)
    .status(validate_status);

fn validate(request: Cursor) {
    metadata_named_once(request, &DNS_SUBDOMAIN);
    let spec = request.field("spec");
    if spec.is_update() {
        spec.immutable();
        return;
    }
    spec.field("driver").required_as(&DRIVER_NAME);
    spec.optional("poolName").map(names::pool);
    spec.field("limit").in_range(1..=MOST_POOLS.into());
    spec.optional("defaultPartitionTypeAttribute").map(names::full_attribute_name);
}

fn validate_status(request: Cursor) {
    finalizer_domains(request);
    let status = request.field("status");
    if status.old().is_set() {
        if status.is_changed() {
            status.fail_change(Reason::Invalid, "cannot be changed once it is set");
        }
    } else if status.is_set() {
        status.field("poolCount").required();
        status.field("poolCount").non_negative();
        bounded(status.field("pools"), MOST_POOLS.into()).for_each(pool);
        status.field("conditions").max_items(10);
        conditions(status.field("conditions"));
    }
}

fn pool(pool: Cursor) {
    pool.field("driver").required_as(&DRIVER_NAME);
    names::pool(pool.field("poolName"));
    pool.field("nodeName").check_if_set(&DNS_SUBDOMAIN);
    pool.field("validationError").max_length(256);
    pool.field("generation").required();
    pool.optional("resourceSliceCount").map(Cursor::positive);
    for count in ["generation", "totalDevices", "allocatedDevices", "availableDevices", "unavailableDevices"] {
        pool.field(count).non_negative();
    }
    doubt_if_set(pool.field("partitionSummary"));
    doubt_if_set(pool.field("shareableSummary"));
}
