//! PodSchedulingContext, by which the scheduler and a driver's controller agree on a node.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Unique};

use super::ALPHA;
use super::lists::set;
use crate::Kind;
use crate::shared::metadata::{finalizer_domains, keep_on_status_write, metadata};

kratchet_core::rules! {
    /// A PodSchedulingContext reports once on each claim, and its lists have at most 128 different node names.
    SCHEDULING_CONTEXT = "pod-scheduling-context".until(31);
}

pub(super) static KIND: Kind = Kind::new(ALPHA, "PodSchedulingContext", &SCHEDULING_CONTEXT, validate)
    .prepare(keep_on_status_write)
    .status(validate_status);

fn validate(context: Cursor) {
    metadata(context, &DNS_SUBDOMAIN);
    nodes(context.field("spec").field("potentialNodes"));
}

fn validate_status(context: Cursor) {
    finalizer_domains(context);
    let mut names = Unique::new();
    for claim in context.field("status").field("resourceClaims").spelled("claims").items() {
        names.check(claim.field("name").unspelled(), claim.field("name").str());
        nodes(claim.field("unsuitableNodes"));
    }
}

fn nodes(list: Cursor) {
    set(list, 128).for_each(|node| _ = node.check(&DNS_SUBDOMAIN));
}
