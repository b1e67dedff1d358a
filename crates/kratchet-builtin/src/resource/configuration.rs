//! The data that classes and claims hold for a driver.

use kratchet_core::{Cursor, Reason, Rule};
use kratchet_syntax::Escapes;

use super::names;

kratchet_core::rules! {
    /// The parameters for a driver, and the data that it reports on a device, take at most 10 KiB as JSON.
    pub(super) DATA_SIZE = "dra-data-size".since(32);
}

const MOST_BYTES: usize = 10 * 1024;

/// An entry of a `config` list, with the rule under which the size of its parameters is checked.
pub(super) fn configuration(entry: Cursor, size_rule: &'static Rule) {
    let opaque = entry.field("opaque");
    if opaque.required() {
        names::driver(opaque.field("driver"));
        driver_data(opaque.field("parameters"), size_rule);
    }
}

pub(super) fn driver_data(data: Cursor, size_rule: &'static Rule) {
    if !data.is_set() {
        data.missing("is required");
    } else if data.passes(|it| it.rule(size_rule, size)) && data.value().as_map().is_none() {
        data.invalid("must be an object");
    }
}

fn size(data: Cursor) {
    let size = data.value().json_size(Escapes::Needed);
    if size > MOST_BYTES {
        data.fail(Reason::TooLong, format_args!("must take at most {MOST_BYTES} bytes as JSON, but takes {size}"));
    }
}
