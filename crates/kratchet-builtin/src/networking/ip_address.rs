use std::net::IpAddr;

use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT};
use kratchet_core::{Cursor, Format};

use crate::Kind;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// An IPAddress is named by its address, and refers to a parent that never changes.
    IP_ADDRESS = "ip-address";
}

pub(super) static KIND: Kind = Kind::new("networking.k8s.io/v1", "IPAddress", &IP_ADDRESS, validate);

static NAME: Format = Format {
    description: "an IP address in its shortest lower-case spelling, like 10.0.0.1 or 2001:db8::1",
    test: |text| text.parse::<IpAddr>().is_ok_and(|address| address.to_canonical().to_string() == text),
};

fn validate(address: Cursor) {
    metadata(address, &NAME);
    let parent = address.field("spec").field("parentRef");
    parent.immutable();
    if parent.required() {
        parent.field("group").check_if_set(&DNS_SUBDOMAIN);
        parent.field("resource").required_as(&PATH_SEGMENT);
        parent.field("name").required_as(&PATH_SEGMENT);
        parent.field("namespace").check_if_set(&PATH_SEGMENT);
    }
}
