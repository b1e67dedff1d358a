//! The fields in which two editions of an object differ, without their secrets.

use kratchet_core::Secrecy;
use kratchet_syntax::{Path, Segment, Value};
use rustc_hash::FxHashMap;

pub struct FieldChange {
    pub path: Path,
    pub old: Shown,
    pub new: Shown,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Shown {
    Absent,
    Hidden,
    /// A string as it is, and anything else as JSON.
    Text(String),
}

pub(crate) fn field_changes(old: &Value, new: &Value, secrecy: Secrecy) -> Vec<FieldChange> {
    let mut walk = Walk { path: Path::default(), changes: Vec::new() };
    walk.compare(old, new, [secrecy; 2]);
    walk.changes
}

struct Walk {
    path: Path,
    changes: Vec<FieldChange>,
}

impl Walk {
    /// `secrecy` is that of the old and of the new value. What is secret in one is hidden in both.
    fn compare(&mut self, old: &Value, new: &Value, secrecy: [Secrecy; 2]) {
        let are_both = |test: fn(&Value) -> bool| [old, new].iter().all(|it| test(it) || !it.is_set());
        if old == new {
        } else if are_both(|it| it.as_map().is_some()) && old.len() + new.len() > 0 {
            for (key, _) in new.entries().chain(old.entries().filter(|(key, _)| !new.has(key))) {
                let holders = [old, new].map(|own| {
                    if own.is_set() {
                        own
                    } else if old.is_set() {
                        old
                    } else {
                        new
                    }
                });
                let inside = [0, 1].map(|side| secrecy[side].enter_value(key, holders[side]));
                self.descend(Segment::member(key), old.get(key), new.get(key), inside);
            }
        } else if are_both(|it| it.as_list().is_some()) && old.len() + new.len() > 0 {
            pairs(old.items(), new.items())
                .into_iter()
                .for_each(|(step, old, new)| self.descend(step, old, new, secrecy));
        } else {
            let is_hidden = secrecy.iter().any(|it| it.hides(old) || it.hides(new));
            let show = |value: &Value| match value.as_str() {
                _ if !value.is_set() => Shown::Absent,
                _ if is_hidden => Shown::Hidden,
                text => Shown::Text(text.map_or_else(|| value.to_string(), str::to_owned)),
            };
            self.changes.push(FieldChange { path: self.path.clone(), old: show(old), new: show(new) });
        }
    }

    fn descend(&mut self, step: Segment, old: &Value, new: &Value, secrecy: [Secrecy; 2]) {
        self.path.0.push(step);
        self.compare(old, new, secrecy);
        self.path.0.pop();
    }
}

/// Items go by their names where each has its own, so that one more in front changes no other.
fn pairs<'a>(old: &'a [Value], new: &'a [Value]) -> Vec<(Segment, &'a Value, &'a Value)> {
    let by_name = |items: &'a [Value]| {
        let named: FxHashMap<_, _> = items.iter().filter_map(|it| Some((it.get("name").as_str()?, it))).collect();
        (named.len() == items.len()).then_some(named)
    };
    let Some((old_items, new_items)) = by_name(old).zip(by_name(new)) else {
        let item = |items: &'a [Value], index: usize| items.get(index).unwrap_or(Value::absent());
        return (0..old.len().max(new.len())).map(|at| (Segment::Index(at), item(old, at), item(new, at))).collect();
    };
    let item = |items: &FxHashMap<&str, &'a Value>, name: &str| items.get(name).copied().unwrap_or(Value::absent());
    let names = |items: &'a [Value]| items.iter().map(|it| it.get("name").str());
    let all = names(new).chain(names(old).filter(|name| !new_items.contains_key(name)));
    all.map(|name| (Segment::Key(name.into()), item(&old_items, name), item(&new_items, name))).collect()
}
