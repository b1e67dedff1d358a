//! The memory of dropped maps, for the next ones. A thread builds object after object in the same few cache lines,
//! where the allocator would walk through all of a page before it took one back.

use std::cell::RefCell;

use super::{Data, Text, Value};

type Entries = Vec<(Text, Value)>;

/// Room for most maps of a manifest, with their defaults.
pub const CAPACITY: usize = 7;
const MOST_KEPT: usize = 256;

thread_local! {
    static SPARES: RefCell<Vec<Entries>> = const { RefCell::new(Vec::new()) };
}

#[inline(always)]
pub fn take() -> Entries {
    let spare = SPARES.try_with(|spares| spares.try_borrow_mut().ok()?.pop());
    spare.ok().flatten().unwrap_or_else(|| Vec::with_capacity(CAPACITY))
}

#[inline(always)]
pub fn keep(entries: &mut Entries) {
    if entries.capacity() != CAPACITY {
        return;
    }
    // Most entries own no memory. Taken apart here, they need no call of a destructor.
    while let Some((_, Value { data, .. })) = entries.pop() {
        match data {
            Data::Str(text) => drop(text),
            Data::List(items) => drop(items),
            Data::Map(map) => drop(map),
            Data::Null | Data::Bool(_) | Data::Int(_) | Data::Float(_) => {}
        }
    }
    let _ = SPARES.try_with(|spares| {
        if let Some(mut spares) = spares.try_borrow_mut().ok().filter(|spares| spares.len() < MOST_KEPT) {
            spares.push(std::mem::take(entries));
        }
    });
}
