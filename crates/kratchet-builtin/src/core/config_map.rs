//! ConfigMap, and the rules on data that Secrets have too.

use kratchet_core::formats::{DATA_KEY, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::Step;

use crate::Kind;
use crate::shared::empty_map;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A ConfigMap is named like a DNS subdomain, and has no key in both `data` and `binaryData`.
    CONFIG_MAP = "config-map";
    /// The keys of a ConfigMap or a Secret are plain file names.
    KEYS = "data-keys";
    /// The values of a ConfigMap or a Secret take at most 1 MiB in all.
    SIZE = "data-size";
    /// A ConfigMap or a Secret with `immutable: true` keeps that field and its data.
    IMMUTABLE = "data-immutable";
}

pub(super) static KIND: Kind =
    Kind::new("v1", "ConfigMap", &CONFIG_MAP, validate).allocate(|stored, _| empty_map::forget(stored, "binaryData"));

fn validate(config_map: Cursor) {
    metadata(config_map, &DNS_SUBDOMAIN);
    let (text, binary) = (config_map.field("data"), config_map.field("binaryData"));
    keys(text);
    keys(binary);
    for (key, _) in binary.value().entries().filter(|(key, _)| text.value().has(key)) {
        text.key(key).fail(Reason::Invalid, "is also a key of binaryData, but can be in only one of the two");
    }
    let text_size: usize = text.value().entries().map(|(_, value)| value.len()).sum();
    size(text.spelled_from_root("").spelled_with(Step::Key("")), text_size + decoded_size(binary));
    stays_immutable(config_map, binary, Some(text));
}

pub(super) fn keys(data: Cursor) {
    for (key, _) in data.value().entries().filter(|(key, _)| !DATA_KEY.accepts(key)) {
        data.key(key)
            .rule(&KEYS, |it| it.fail(Reason::Invalid, format_args!("has a key that is not {}", DATA_KEY.description)));
    }
}

/// The bytes in a map whose values are in padded base64.
pub(super) fn decoded_size(data: Cursor) -> usize {
    data.value().entries().map(|(_, value)| value.str().trim_end_matches('=').len() * 3 / 4).sum()
}

pub(super) fn size(place: Cursor, bytes: usize) {
    const LIMIT: usize = 1 << 20;
    if bytes > LIMIT {
        place.rule(&SIZE, |it| {
            it.fail(Reason::TooLong, format_args!("must hold at most {LIMIT} bytes, but holds {bytes}"))
        });
    }
}

pub(super) fn stays_immutable<'a>(object: Cursor<'a>, bytes: Cursor<'a>, text: Option<Cursor<'a>>) {
    let flag = object.field("immutable");
    if flag.old_value().bool() {
        empty_map::refuse_on_update(bytes);
        for part in text.into_iter().chain([bytes, flag]).filter(|part| part.is_changed()) {
            let message = "cannot be changed in an immutable object; delete it, or use a new name";
            part.rule(&IMMUTABLE, |it| it.fail_change(Reason::Forbidden, message));
        }
    }
}
