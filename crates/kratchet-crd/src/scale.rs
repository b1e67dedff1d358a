//! The fields that the scale subresource reads.

use kratchet_core::Cursor;
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// The fields that a CRD's `scale` subresource names hold replica counts of 32 bits, and a string for the selector.
    pub SCALE = "scale-fields";
}

/// `scale` is the CRD's `subresources.scale`.
pub(crate) fn check(scale: &Value, object: Cursor<'_>) {
    let is_count = |value: &Value| value.as_int().is_some_and(|count| (0..=i64::from(i32::MAX)).contains(&count));
    let count = "a whole number from 0 to 2147483647";
    if !object.is_status_write() {
        field(object, scale.get("specReplicasPath").str(), is_count, count);
    }
    field(object, scale.get("statusReplicasPath").str(), is_count, count);
    field(object, scale.get("labelSelectorPath").str(), |value| value.as_str().is_some(), "a string");
}

fn field(object: Cursor<'_>, path: &str, is_valid: impl Fn(&Value) -> bool, expected: &str) {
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
    if place.is_set() && !is_valid(place.value()) {
        fail(place, expected);
    }
}
