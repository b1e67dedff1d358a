//! StorageVersionMigration.

use kratchet_core::formats::{DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::conditions::conditions;
use crate::shared::metadata::{keep_on_status_write, metadata};

kratchet_core::rules! {
    /// A StorageVersionMigration names one resource, which never changes.
    MIGRATION = "storage-migration";
    /// A migration keeps the `resourceVersion` at which it began, and succeeds or fails once and for all.
    STATUS = "storage-migration-status";
}

pub(super) static KIND: Kind = Kind::new("storagemigration.k8s.io/v1", "StorageVersionMigration", &MIGRATION, validate)
    .prepare(keep_on_status_write)
    .status(|migration| migration.field("status").rule(&STATUS, status));

static RESOURCE_VERSION: Format = Format {
    description: "a positive number without a leading zero",
    test: |text| !text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit()),
};

fn validate(migration: Cursor) {
    metadata(migration, &DNS_SUBDOMAIN);
    let spec = migration.field("spec");
    spec.field("resource").field("resource").required_as(&DNS_LABEL_FROM_LETTER);
    spec.field("resource").field("group").check_if_set(&DNS_SUBDOMAIN);
    spec.immutable();
}

fn status(status: Cursor) {
    const ENDS: [&str; 2] = ["Succeeded", "Failed"];
    let (version, list) = (status.field("resourceVersion"), status.field("conditions"));
    version.check_if_set(&RESOURCE_VERSION);
    if version.old().is_set() {
        version.immutable();
    }
    conditions(list);
    if ENDS.iter().all(|end| is_true(list.value(), end)) {
        list.invalid("cannot have both Succeeded and Failed true");
    }
    for end in ENDS.into_iter().filter(|end| is_true(list.old_value(), end) && !is_true(list.value(), end)) {
        list.invalid(format_args!("must keep {end} true once it is"));
    }
}

fn is_true(conditions: &Value, name: &str) -> bool {
    let condition = conditions.items().iter().find(|condition| condition.get("type").str() == name);
    condition.is_some_and(|condition| condition.get("status").str() == "True")
}
