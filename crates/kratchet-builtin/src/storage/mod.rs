//! The `storage.k8s.io` group.

mod attachment;
mod capacity;
mod class;
mod driver;
mod node;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] =
    &[&attachment::KIND, &capacity::KIND, &class::STORAGE_KIND, &class::ATTRIBUTES_KIND, &driver::KIND, &node::KIND];

const HUB: &str = "storage.k8s.io/v1";

/// The keys and values of a map take at most 256 KiB in all.
fn bounded_map(map: kratchet_core::Cursor) {
    const LIMIT: usize = 256 * 1024;
    let size: usize = map.value().entries().map(|(key, value)| key.len() + value.len()).sum();
    if size > LIMIT {
        map.fail(
            kratchet_core::Reason::TooLong,
            format_args!("must take at most {LIMIT} bytes in all, but takes {size}"),
        );
    }
}
