//! Files that a kustomization only lists. They give exact lines, but kustomize reads them otherwise than kubectl.

use std::sync::Arc;

use kratchet_engine::Identity;
use kratchet_syntax::read::{self, Document};
use kratchet_syntax::{Position, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Item, Source, pieces};

/// What kustomize made of such files.
pub struct Built(FxHashMap<Identity, Box<str>>);

impl Built {
    /// `None` unless each object of the output can be found in the files.
    pub(crate) fn of(output: &str, files: &[Arc<Source>]) -> Option<Self> {
        let (mut written, mut is_sound) = (FxHashSet::default(), true);
        for piece in pieces(files) {
            piece.read(|item| match item {
                Item::Object { value, .. } => drop(written.insert(Identity::of(&value, ""))),
                Item::Broken(_) => is_sound = false,
                Item::RefusedList(_) | Item::Skipped(_) => {}
            });
        }
        let entry = |document: Document<'_>| {
            let object = document.parse().ok()?.value;
            let identity = Identity::of(&object, "");
            written.remove(&identity).then(|| (identity, object.to_string().into()))
        };
        read::documents(output).map(entry).collect::<Option<_>>().filter(|_| is_sound).map(Self)
    }

    /// The object as it is sent, with the positions of the one that was written. `None` if it is dropped.
    pub(super) fn sent(&self, written: &Value) -> Option<Value> {
        let mut sent = read::parse_json(self.0.get(&Identity::of(written, ""))?).ok()?;
        take_positions(&mut sent, written);
        Some(sent)
    }
}

fn take_positions(sent: &mut Value, written: &Value) {
    sent.position = written.position;
    for (item, written) in sent.as_list_mut().into_iter().flatten().zip(written.items()) {
        take_positions(item, written);
    }
    for (key, child) in sent.as_map_mut().into_iter().flat_map(|map| map.iter_mut()) {
        take_positions(child, written.get(key));
    }
}

pub(super) fn is_local_config(object: &Value) -> bool {
    let mark = object.get("metadata").get("annotations").get("config.kubernetes.io/local-config");
    mark.is_set() && mark.str() != "false" && mark.as_bool() != Some(false)
}

/// The first value that kustomize would send otherwise than kubectl: `no` is text to it, a date gets a time, and an
/// annotation becomes a string.
pub(crate) fn is_read_otherwise_by_kustomize(object: &Value, document: &Document<'_>) -> Option<Position> {
    let mut annotations = object.get("metadata").get("annotations").entries();
    let untyped = annotations.find(|(_, value)| value.as_str().is_none()).map(|(_, value)| value.position);
    untyped.or_else(|| first_of_yaml_1_1(object, document))
}

fn first_of_yaml_1_1(value: &Value, document: &Document<'_>) -> Option<Position> {
    let line = |value: &Value| document.text[document.offset(value.position)..].lines().next().unwrap_or_default();
    let is_spelled_out = |value: &Value, word: &str| line(value).to_ascii_lowercase().contains(word);
    let is_bare_date = |text: &str| {
        matches!(text.as_bytes(), [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, b'0'..=b'9'])
            && !line(value).contains(['"', '\''])
    };
    if value.as_bool().is_some_and(|flag| !is_spelled_out(value, &flag.to_string())) || is_bare_date(value.str()) {
        return Some(value.position);
    }
    let in_entry = |(key, child): (&str, &Value)| match key {
        "true" | "false" if !is_spelled_out(child, key) => Some(child.position),
        _ => first_of_yaml_1_1(child, document),
    };
    let in_items = value.items().iter().find_map(|item| first_of_yaml_1_1(item, document));
    in_items.or_else(|| value.entries().find_map(in_entry))
}
