//! The names of drivers, pools, devices and attributes.

use kratchet_core::formats::{C_IDENTIFIER, DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format, Reason, Releases};
use kratchet_syntax::Step;

pub(super) use crate::core::volume::csi::driver_name as driver;

kratchet_core::rules! {
    /// An attribute or a capacity is named by an identifier of at most 32 bytes, optionally after a driver and '/'.
    ATTRIBUTE_NAME = "dra-attribute-name";
}

pub(super) const LONGEST_DRIVER: usize = 63;
pub(super) const LONGEST_IDENTIFIER: usize = 32;
pub(super) const LONGEST_ATTRIBUTE_NAME: usize = LONGEST_DRIVER + 1 + LONGEST_IDENTIFIER;

/// Where an empty part of an attribute's name is `FieldValueRequired`.
const EMPTY_IS_REQUIRED: Releases = Releases::until(34);
/// Where a malformed identifier is `FieldValueTypeInvalid`.
const IDENTIFIER_IS_TYPE: Releases = Releases::until(33);
/// Where a missing domain is reported as a missing field.
const DOMAIN_IS_FIELD: Releases = Releases::until(31);

static POOL: Format = Format {
    description: "one or more lower-case DNS names, joined by '/'",
    test: |text| text.split('/').all(|part| DNS_SUBDOMAIN.accepts(part)),
};

static SHARE_ID: Format = Format {
    description: "a UUID in lower case, like 123e4567-e89b-42d3-a456-426614174000",
    test: |text| {
        text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
            && text.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'a'..=b'f' | b'-'))
    },
};

pub(super) fn pool(name: Cursor) {
    name.required_as(&POOL);
    name.max_length(253);
}

/// The fields by which the status of a claim refers to a device.
pub(super) fn device_reference(reference: Cursor) {
    driver(reference.field("driver"));
    pool(reference.field("pool"));
    reference.field("device").check(&DNS_LABEL);
    reference.field("shareID").check_if_set(&SHARE_ID);
}

pub(super) fn attribute_name(place: Cursor, name: &str) {
    place.rule(&ATTRIBUTE_NAME, |place| match name.split_once('/') {
        None => identifier(place, name),
        // The server checks nothing in a name of three or more parts.
        Some((_, rest)) if rest.contains('/') => {}
        Some((domain, rest)) => {
            if is_present(place, domain) {
                driver(place.with_value(&domain.into()));
            }
            identifier(place, rest);
        }
    });
}

/// The name of an attribute with its domain.
pub(super) fn full_attribute_name(name: Cursor) {
    const MESSAGE: &str = "must start with the domain of the attribute and '/', like gpu.example.com/model";
    attribute_name(name, name.str());
    if name.str().contains('/') {
        return;
    }
    if DOMAIN_IS_FIELD.contains(name.cluster().release) {
        name.spelled_with(Step::Field("domain")).missing(MESSAGE);
    } else if !name.is_empty() {
        name.invalid(MESSAGE);
    }
}

fn is_present(place: Cursor, part: &str) -> bool {
    if part.is_empty() {
        let reason =
            if EMPTY_IS_REQUIRED.contains(place.cluster().release) { Reason::Required } else { Reason::Invalid };
        place.fail(reason, "must be a name, optionally after a domain and '/', and neither may be empty");
    }
    !part.is_empty()
}

fn identifier(place: Cursor, text: &str) {
    if text.len() > LONGEST_IDENTIFIER {
        place.fail(Reason::TooLong, format_args!("must have at most {LONGEST_IDENTIFIER} bytes after its domain"));
    }
    if is_present(place, text) && !C_IDENTIFIER.accepts(text) {
        let reason =
            if IDENTIFIER_IS_TYPE.contains(place.cluster().release) { Reason::TypeInvalid } else { Reason::Invalid };
        place.with_value(&text.into()).fail_with_value(reason, format_args!("must be {}", C_IDENTIFIER.description));
    }
}
