use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Write};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ip::{Network, canonical_cidr};
use crate::shared::metadata::{finalizer_domains, keep_on_status_write, metadata};

kratchet_core::rules! {
    /// A ServiceCIDR has one canonical range, or one for each IP family, and its ranges never change.
    SERVICE_CIDR = "service-cidr";
    /// Of two ranges in a ServiceCIDR, both are readable before either is looked at more closely.
    PAIR_FIRST = "service-cidr-pair".until(32).restates();
    /// An update of a ServiceCIDR may add a range of the other IP family, and nothing else.
    SECOND_FAMILY = "service-cidr-second-family".since(33).loosens();
    /// A write to the status of a ServiceCIDR leaves its metadata as it was.
    STATUS_KEEPS_METADATA = "service-cidr-status-metadata".since(32).restates();
}

pub(super) static KIND: Kind = Kind::new("networking.k8s.io/v1", "ServiceCIDR", &SERVICE_CIDR, validate)
    .status(finalizer_domains)
    .prepare(prepare);

fn prepare(object: &mut Value, write: Write) {
    if STATUS_KEEPS_METADATA.holds(write.cluster) {
        keep_on_status_write(object, write);
    }
}

fn validate(object: Cursor) {
    let list = object.field("spec").field("cidrs");
    if object.is_update() && object.holds(&SECOND_FAMILY) {
        finalizer_domains(object);
        list.rule(&SECOND_FAMILY, update);
    } else {
        metadata(object, &DNS_SUBDOMAIN);
        ranges(list);
        list.immutable();
    }
}

fn update(list: Cursor) {
    match (list.old_value().len(), list.len()) {
        (1, 2) => {
            list.item(0).immutable();
            ranges(list);
        }
        (old, new) if old == new => list.items().for_each(|range| _ = range.immutable()),
        _ => _ = list.immutable(),
    }
}

fn ranges(list: Cursor) {
    const ONE_EACH: &str = "must have at most one range for each IP family";
    let is_ipv4 = |range: &Value| Network::parse(range.str()).map(|network| network.address.is_ipv4());
    match list.value().items() {
        [] => _ = list.required(),
        [_] => canonical_cidr(list.item(0)),
        [first, second] => {
            let is_dual = is_ipv4(first).zip(is_ipv4(second)).map(|(first, second)| first != second);
            if is_dual != Some(true) && list.holds(&PAIR_FIRST) {
                return list.rule(&PAIR_FIRST, |it| it.invalid("must be an IPv4 range and an IPv6 range"));
            }
            if is_dual == Some(false) {
                list.invalid(ONE_EACH);
            }
            list.items().for_each(canonical_cidr);
        }
        _ => list.invalid(ONE_EACH),
    }
}
