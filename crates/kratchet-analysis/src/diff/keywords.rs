//! Compares the keywords that give a node its shape: type, format, default, list type and junctors.

use kratchet_crd::{Additional, ListType, Schema, Type, rules};
use kratchet_syntax::Value;

use super::change::{Node, Outlook, Sign, Trigger};
use super::limits::refused_by;
use super::schema::{NEW_DEFAULT, Walk};
use crate::witness::{sample, samples};

const OTHER_TYPE: &str = "CEL rules see a value of another type";
const OTHER_MERGE: &str =
    "server-side apply merges it in another way, so managers may conflict or drop each other's values";

impl<'a> Walk<'a> {
    /// Tells whether the nodes are enough alike to compare what is below them.
    pub fn keywords(&mut self, old: Node<'a>, new: Node<'a>) -> bool {
        if !self.kind(old, new) {
            return false;
        }
        self.limits(old, new);
        self.format(old, new);
        self.presence(old, new);
        self.merging(old, new);
        self.openness(old, new);
        self.junctors(old, new);
        true
    }

    fn kind(&mut self, old: Node<'a>, new: Node<'a>) -> bool {
        let (before, after) = (type_name(old.schema), type_name(new.schema));
        let is_wider =
            matches!((before, after), ("integer", "number") | ("integer" | "string", "int-or-string") | (_, "any"));
        if before != after {
            let sign = Sign::of(const { &[&rules::TYPE, &rules::FIELD_TYPE] });
            let outlook = match is_wider {
                true if self.is_seen_by_rules(new) => Outlook::Meaning(Trigger::Any, OTHER_TYPE),
                true => Outlook::Safe,
                false => Outlook::values(sign, refused_by(old.schema, new.schema)),
            };
            let written = new.source.get("type").if_set().unwrap_or(new.source);
            self.note("type", format!("type changed from {before} to {after}"), written, outlook);
        }
        before == after || is_wider
    }

    fn format(&mut self, old: Node<'a>, new: Node<'a>) {
        let (before, after) = (old.schema.format.as_str(), new.schema.format.as_str());
        if before == after {
            return;
        }
        let is_checked = new.schema.has_known_format(self.release) && !matches!(after, "int64" | "double" | "password");
        let is_parsed = |format| matches!(format, "byte" | "date" | "date-time" | "duration");
        let outlook = if is_checked {
            let numbers = [(1i64 << 31).into(), (-1 - (1i64 << 31)).into(), 1e39.into()];
            let sign = Sign::of(const { &[&rules::FORMAT, &rules::RANGE] });
            let is_number = matches!(new.schema.kind, Some(Type::Integer | Type::Number));
            Outlook::values(sign, if is_number { numbers.into() } else { refused_by(old.schema, new.schema) })
        } else if (is_parsed(before) || is_parsed(after)) && self.is_seen_by_rules(new) {
            Outlook::Meaning(Trigger::Any, OTHER_TYPE)
        } else {
            Outlook::Safe
        };
        self.keyword("format", old, new, outlook);
    }

    fn presence(&mut self, old: Node<'a>, new: Node<'a>) {
        if old.schema.default != new.schema.default {
            let effect = match (&old.schema.default, &new.schema.default) {
                (None, _) => NEW_DEFAULT,
                (_, None) => "a write that leaves the field out no longer gets a value there",
                _ => "a write that leaves the field out now gets another value there",
            };
            let outlook = if self.sees_default(new) {
                Outlook::Meaning(Trigger::Absent, effect)
            } else {
                Outlook::Default(effect)
            };
            self.keyword("default", old, new, outlook);
        }
        let is_null_harmless = || {
            new.schema.choices.is_empty()
                && old.schema.default.is_none()
                && !(self.sees_presence() || self.is_seen_by_rules(new))
        };
        let outlook = match (old.schema.is_nullable, new.schema.is_nullable) {
            (true, false) => Outlook::Meaning(Trigger::Null, "a null is now dropped, or replaced by the default"),
            (false, true) if is_null_harmless() => Outlook::Safe,
            (false, true) => Outlook::Meaning(Trigger::Null, "a null is now kept, where it was dropped or defaulted"),
            _ => return,
        };
        self.keyword("nullable", old, new, outlook);
    }

    fn merging(&mut self, old: Node<'a>, new: Node<'a>) {
        if old.schema.is_atomic_map != new.schema.is_atomic_map {
            self.keyword("x-kubernetes-map-type", old, new, Outlook::Doubt(OTHER_MERGE));
        }
        let (keyword, keys) = match (&old.schema.list_type, &new.schema.list_type) {
            (before, after) if before == after => return,
            (_, ListType::Atomic) => {
                return self.keyword("x-kubernetes-list-type", old, new, Outlook::Doubt(OTHER_MERGE));
            }
            (ListType::Map(_), ListType::Map(keys)) => ("x-kubernetes-list-map-keys", &keys[..]),
            (_, ListType::Map(keys)) => ("x-kubernetes-list-type", &keys[..]),
            (_, ListType::Set) => ("x-kubernetes-list-type", &[][..]),
        };
        let count = old.schema.item_count.min.map_or(2, |least| least.clamp(2, 10_000) as usize);
        let different = crate::witness::sized_list(old.schema, count).items().to_vec();
        let mut lists = Vec::new();
        if let [first, second, rest @ ..] = &different[..] {
            let mut namesake = second.clone();
            keys.iter().for_each(|key| namesake.copy_field(key, first));
            lists.extend([first, &namesake].map(|twin| [&[first.clone(), twin.clone()], rest].concat()));
        }
        // Items without their keys would be refused for that, and not as duplicates.
        for item in lists.iter_mut().flat_map(|list| list.iter_mut().take(2)) {
            let known = keys.iter().filter_map(|key| Some((key, old.schema.items.as_deref()?.child(key)?)));
            known.for_each(|(key, field)| item.default(key, sample(field)));
        }
        let sign = Sign::of(const { &[&rules::LIST_TYPE] }).within(2);
        self.keyword(keyword, old, new, Outlook::values(sign, lists.into_iter().map(Value::from)));
    }

    fn openness(&mut self, old: Node<'a>, new: Node<'a>) {
        let with = |name: &str, value: Value| {
            let mut object = sample(old.schema);
            match (old.schema.items.as_deref(), object.as_list_mut()) {
                (Some(items), Some(list)) => {
                    list.extend(samples(items, usize::from(list.is_empty())));
                    list.iter_mut().for_each(|item| item.set(name, value.clone()));
                }
                _ => object.set(name, value),
            }
            object
        };
        let sign = Sign::of(const { &[&rules::UNKNOWN_FIELD, &rules::FIELDS] }).within(2);
        let unknown = || [with("unknown", "a".into()), with("unknown", Value::from([("unknown", "a".into())]))];
        if old.schema.preserves_unknown_fields != new.schema.preserves_unknown_fields {
            let outlook = if new.keeps_unknown { Outlook::Safe } else { Outlook::values(sign, unknown()) };
            self.keyword("x-kubernetes-preserve-unknown-fields", old, new, outlook);
        }
        let flag = |node: Node<'_>| if let Additional::Flag(flag) = node.schema.additional { Some(flag) } else { None };
        if flag(old) != flag(new) {
            // `true` takes any member, but none that has members of its own.
            let is_looser = flag(old) == Some(false) || (flag(new) == Some(true) && !old.keeps_unknown);
            let outlook = if is_looser { Outlook::Safe } else { Outlook::values(sign, unknown()) };
            self.keyword("additionalProperties", old, new, outlook);
        }
        if old.schema.is_embedded != new.schema.is_embedded {
            let sign = Sign::of(const { &[&rules::EMBEDDED, &rules::UNKNOWN_FIELD] }).within(2);
            let outlook = match new.schema.is_embedded || !new.schema.preserves_unknown_fields {
                true => Outlook::values(sign, [sample(old.schema), with("kind", "".into())]),
                false => Outlook::Safe,
            };
            self.keyword("x-kubernetes-embedded-resource", old, new, outlook);
        }
    }

    fn junctors(&mut self, old: Node<'a>, new: Node<'a>) {
        let covers = |all: &Value, some: &Value| some.items().iter().all(|part| all.items().contains(part));
        let count = |all: &Value, part: &Value| all.items().iter().filter(|other| *other == part).count();
        for keyword in ["allOf", "anyOf", "oneOf", "not"] {
            let (before, after) = (junctor(old, keyword), junctor(new, keyword));
            let is_reordered = keyword != "not"
                && before.len() == after.len()
                && before.items().iter().all(|part| count(before, part) == count(after, part));
            if before == after || is_reordered {
                continue;
            }
            let is_looser = !after.is_set()
                || (keyword == "allOf" && covers(before, after))
                || (keyword == "anyOf" && before.is_set() && covers(after, before));
            self.keyword(keyword, old, new, if is_looser { Outlook::Safe } else { Outlook::Junctors });
        }
    }
}

fn type_name(schema: &Schema) -> &'static str {
    if schema.is_int_or_string { "int-or-string" } else { schema.kind.map_or("any", Type::name) }
}

/// Without the `anyOf` that only spells out int-or-string.
fn junctor<'a>(node: Node<'a>, keyword: &str) -> &'a Value {
    let written = node.source.get(keyword);
    let types = ["integer", "string"].map(|kind| Value::from([("type", kind.into())]));
    let is_spelling = node.schema.is_int_or_string && keyword == "anyOf" && written.items() == types;
    let is_empty = written.is_null() || written.as_list().is_some_and(<[_]>::is_empty);
    if is_spelling || is_empty { Value::absent() } else { written }
}
