//! The counters that the devices of a partitioned whole draw from.

use kratchet_catalog::gates::DRAPartitionableDevices;
use kratchet_core::Cursor;
use kratchet_core::formats::DNS_LABEL;
use rustc_hash::FxHashMap;

use super::lists::{UNBOUNDED, entries, keyed};

kratchet_core::rules! {
    /// Devices consume only the counters of their own slice: up to 32 of at most 32, and 1024 in the whole slice.
    IN_ONE_SLICE = "dra-counters-in-slice".until(34);
    /// A slice has either devices or up to 8 sets of up to 32 counters, and a device consumes from at most 2 sets.
    IN_OWN_SLICES = "dra-counter-slices".since(35);
}

const MOST_COUNTERS: usize = 32;

pub(super) fn counters(spec: Cursor) {
    spec.rule(&IN_ONE_SLICE, in_one_slice);
    spec.rule(&IN_OWN_SLICES, in_own_slices);
}

fn in_one_slice(spec: Cursor) {
    let (sets, devices) = (spec.field("sharedCounters"), spec.field("devices"));
    let mut defined = FxHashMap::default();
    for set in keyed(sets, UNBOUNDED, "name") {
        set.field("name").required_as(&DNS_LABEL);
        counter_names(set.field("counters"));
        defined.insert(set.field("name").str(), set.field("counters").value());
    }
    at_most(sets, total(sets), MOST_COUNTERS);
    at_most(devices, devices.items().map(|device| total(device.field("consumesCounters"))).sum(), 1024);
    for uses in devices.items().filter_map(|device| device.optional("consumesCounters")) {
        at_most(uses.parent(), total(uses), MOST_COUNTERS);
        for used in keyed(uses, UNBOUNDED, "counterSet") {
            let (name, counters) = (used.field("counterSet"), used.field("counters"));
            name.required();
            counter_names(counters);
            let Some(known) = defined.get(name.str()) else {
                name.invalid("must name a set in sharedCounters");
                continue;
            };
            for (_, counter) in counters.entries().filter(|(counter, _)| !known.has(counter)) {
                counter.unspelled().invalid("must be a counter of that set in sharedCounters");
            }
        }
    }
}

fn in_own_slices(spec: Cursor) {
    let (sets, devices) = (spec.field("sharedCounters"), spec.field("devices"));
    let has_sets = sets.is_set() || (!sets.value().is_null() && spec.is_on(&DRAPartitionableDevices));
    if has_sets && !devices.value().is_null() {
        spec.invalid("must have either sharedCounters or devices; put the counters in another slice of the pool");
    }
    bounded_sets(sets, 8, "name");
    for uses in devices.items().filter_map(|device| device.optional("consumesCounters")) {
        bounded_sets(uses, 2, "counterSet");
    }
}

fn bounded_sets<'a>(sets: Cursor<'a>, most: usize, key: &'a str) {
    for set in keyed(sets, most, key) {
        set.field(key).required_as(&DNS_LABEL);
        if set.field("counters").max_items(MOST_COUNTERS) {
            counter_names(set.field("counters"));
        }
    }
}

fn counter_names(counters: Cursor) {
    counters.required();
    entries(counters, 63, |place, name| _ = place.check_text(name, &DNS_LABEL), |_| {});
}

fn total(sets: Cursor) -> usize {
    sets.items().map(|set| set.field("counters").len()).sum()
}

fn at_most(place: Cursor, count: usize, most: usize) {
    if count > most {
        place.invalid(format_args!("must have at most {most} counters in all, but has {count}"));
    }
}
