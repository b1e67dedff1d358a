use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, meta};

use crate::Kind;

kratchet_core::rules! {
    /// A Lease has a positive duration, and a preferred holder only with a strategy.
    LEASE = "lease";
}

pub(super) static KIND: Kind = Kind::new("coordination.k8s.io/v1", "Lease", &LEASE, validate);

fn validate(lease: Cursor) {
    if lease.is_create() {
        meta::metadata(lease.field("metadata"), &DNS_SUBDOMAIN);
    }
    let spec = lease.field("spec");
    spec.optional("leaseDurationSeconds").map(Cursor::positive);
    spec.field("leaseTransitions").non_negative();
    spec.optional("strategy").into_iter().for_each(super::strategy);
    if !spec.field("preferredHolder").is_empty() && spec.field("strategy").is_empty() {
        spec.field("preferredHolder").forbidden("must not be set without a `strategy`");
    }
}
