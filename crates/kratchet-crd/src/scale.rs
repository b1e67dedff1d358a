//! The fields that the scale subresource reads.

use kratchet_core::Cursor;
use kratchet_core::server_text::Said;
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// The fields that a CRD's `scale` subresource names hold replica counts of 32 bits, and a string for the selector.
    pub SCALE = "scale-fields";
}

/// `scale` is the CRD's `subresources.scale`.
pub(crate) fn check(scale: &Value, object: Cursor<'_>) {
    if !object.is_status_write() {
        field(object, scale.get("specReplicasPath").str(), Holds::Count);
    }
    field(object, scale.get("statusReplicasPath").str(), Holds::Count);
    field(object, scale.get("labelSelectorPath").str(), Holds::Selector);
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Holds {
    Count,
    Selector,
}

fn field(object: Cursor<'_>, path: &str, holds: Holds) {
    let fail = |place: Cursor<'_>, expected: &str| {
        let message = format_args!("must be {expected}, since the scale subresource reads {path}");
        place.spelled_from_root(path).rule(&SCALE, |place| place.invalid(message));
    };
    let mut place = object;
    for name in path.strip_prefix('.').unwrap_or(path).split('.') {
        if place.value().is_null() {
            return;
        }
        if place.value().as_map().is_none() {
            return fail(place, "an object");
        }
        place = place.member(name);
    }
    let value = place.value();
    let (is_valid, expected) = match holds {
        Holds::Count => {
            let is_count = value.as_int().is_some_and(|count| (0..=i64::from(i32::MAX)).contains(&count));
            (is_count, "a whole number from 0 to 2147483647")
        }
        Holds::Selector => (value.as_str().is_some(), "a string"),
    };
    if place.is_set() && !is_valid {
        let said = || Said::Scale { found: value.clone(), is_count: holds == Holds::Count };
        place.saying(said, |place| fail(place, expected));
    }
}
