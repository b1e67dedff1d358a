//! The lists and maps of this group. What they must meet is stable, but how the server reports it is not.

use kratchet_core::{Cursor, Reason, Releases, Unique};
use kratchet_syntax::Step;

/// Where a list with too many items is `FieldValueTooLong`.
const TOO_LONG: Releases = Releases::until(31);
/// Where the items of such a list are not looked at.
const SIZE_FIRST: Releases = Releases::since(35);
/// Where a duplicate is reported at the item's key, and not at the item.
const DUPLICATE_AT_KEY: Releases = Releases::until(34);
/// Where the fault of a map's key is reported at the entry, and not at the map.
const FAULT_AT_ENTRY: Releases = Releases::between(32, 35);
/// Where a long key loses its middle in a path.
const SHORTENED_KEYS: Releases = Releases::since(32);

pub(super) const UNBOUNDED: usize = usize::MAX;

/// Checks the size of a list, and returns how many of its items the server goes on to check.
fn checked_count(list: Cursor, most: usize) -> usize {
    if list.len() > most && TOO_LONG.contains(list.cluster().release) {
        list.fail(Reason::TooLong, format_args!("must have at most {most} entries, but has {}", list.len()));
    } else if !list.max_items(most) && SIZE_FIRST.contains(list.cluster().release) {
        return 0;
    }
    list.len()
}

/// Checks the size of a list, and returns the items to check.
pub(super) fn bounded(list: Cursor<'_>, most: usize) -> impl Iterator<Item = Cursor<'_>> {
    list.items().take(checked_count(list, most))
}

/// Like [`bounded`], for a list of different strings.
pub(super) fn set(list: Cursor<'_>, most: usize) -> impl Iterator<Item = Cursor<'_>> {
    let mut seen = Unique::new();
    bounded(list, most).inspect(move |item| _ = seen.check(*item, item.str()))
}

/// Like [`bounded`], for items that differ in the field `key`, by which they are also paired with the old ones.
pub(super) fn keyed<'a>(list: Cursor<'a>, most: usize, key: &'a str) -> impl Iterator<Item = Cursor<'a>> {
    let mut seen = Unique::new();
    list.items_by(key).take(checked_count(list, most)).inspect(move |item| {
        if !seen.insert(item.field(key).str()) {
            duplicate(item.field(key));
        }
    })
}

pub(super) fn duplicate(key: Cursor) {
    if DUPLICATE_AT_KEY.contains(key.cluster().release) { key } else { key.unspelled() }.duplicate();
}

/// Checks the keys and values of a map whose valid keys have at most `longest` bytes.
pub(super) fn entries(map: Cursor, longest: usize, check_key: fn(Cursor, &str), check_value: impl Fn(Cursor)) {
    for (key, mut entry) in map.entries() {
        let short =
            (key.len() > longest && SHORTENED_KEYS.contains(map.cluster().release)).then(|| shortened(key, longest));
        if let Some(short) = &short {
            entry = entry.unspelled().spelled_with(Step::Key(short));
        }
        check_key(if FAULT_AT_ENTRY.contains(map.cluster().release) { entry } else { entry.unspelled() }, key);
        check_value(entry);
    }
}

fn shortened(key: &str, length: usize) -> String {
    let (bytes, kept) = (key.as_bytes(), length - "...".len());
    let (start, end) = (&bytes[..kept.div_ceil(2)], &bytes[bytes.len() - kept / 2..]);
    format!("{}...{}", String::from_utf8_lossy(start), String::from_utf8_lossy(end))
}
