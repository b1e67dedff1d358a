//! CSINode.

use kratchet_catalog::gates::MutableCSINodeAllocatableCount;
use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cursor, Unique};

use super::HUB;
use crate::Kind;
use crate::core::claim::status::health_condition;
use crate::core::volume::csi::driver_name;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// A CSINode lists each driver once, with the node's ID for it and distinct topology keys.
    NODE = "csi-node";
    /// A driver on a CSINode can be added and removed, but not changed; with its gate on, `allocatable` can.
    IMMUTABLE = "csi-node-immutable";
    /// A change to a driver on a CSINode is reported under the name `CSINodeDriver`.
    CHANGE_BY_TYPE_NAME = "csi-node-change-path".until(32).restates();
    /// A CSINode has no `/status` to write to.
    NO_STATUS = "csi-node-without-status".until(36);
}

pub(super) static KIND: Kind = Kind::new(HUB, "CSINode", &NODE, validate).status(validate_status);

fn validate(node: Cursor) {
    metadata(node, &DNS_SUBDOMAIN);
    let mut names = Unique::new();
    for driver in node.field("spec").field("drivers").items_by("name") {
        let (name, id) = (driver.field("name"), driver.field("nodeID"));
        driver_name(name);
        names.check(name, name.str());
        if id.required() && id.len() > 256 {
            id.invalid("must be at most 256 bytes long");
        }
        driver.field("allocatable").field("count").non_negative();
        let mut keys = Unique::new();
        for key in driver.field("topologyKeys").items().map(|key| key.spelled_like(driver)) {
            key.required();
            key.check(&QUALIFIED_NAME);
            keys.check(key, key.str());
        }
        if driver.old_value().is_set() && driver.is_changed() {
            driver.rule(&IMMUTABLE, driver_update);
        }
    }
}

fn driver_update(driver: Cursor) {
    let mut old = driver.old_value().clone();
    if driver.is_on(&MutableCSINodeAllocatableCount) {
        old.copy_field("allocatable", driver.value());
    }
    let path = if driver.holds(&CHANGE_BY_TYPE_NAME) { "CSINodeDriver" } else { "spec.drivers" };
    driver.with_old(&old).spelled_from_root(path).immutable();
}

fn validate_status(node: Cursor) {
    node.rule(&NO_STATUS, |it| it.forbidden("has a /status only from Kubernetes 1.37 on"));
    finalizer_domains(node);
    let mut names = Unique::new();
    for driver in node.field("status").field("storageHealth").items() {
        let (name, conditions) = (driver.field("name"), driver.field("healthConditions"));
        name.required();
        names.check(name, name.str());
        conditions.max_items(16);
        conditions.items().for_each(|it| health_condition(it, &["StorageDegraded", "StorageUnreachable"]));
    }
}
