//! The single changes to an object that could turn a rule's result around.

use kratchet_crd::{Schema, Type};
use kratchet_syntax::{Segment, Value};

use super::place::below;
use super::{Hints, candidates_with, put, sample, schema_at};

/// Sets or removes one value.
pub(crate) struct Edit {
    path: Vec<Segment>,
    value: Option<Value>,
    /// Its place among the edits of the same value.
    rank: usize,
}

impl Edit {
    pub fn applied(self, root: &Schema, object: &Value) -> Value {
        let mut object = object.clone();
        put(root, &mut object, &self.path, self.value);
        object
    }
}

/// Edits of the value at `path`, and of the fields below it that the hints name. The likeliest come first.
pub(crate) fn edits(root: &Schema, object: &Value, path: &[Segment], hints: &Hints) -> Vec<Edit> {
    let mut walk = Walk { hints, path: path.to_vec(), edits: Vec::new(), seen: Vec::new() };
    if let Some(schema) = schema_at(root, path) {
        walk.node(schema, object.follow(path), false);
    }
    walk.edits.sort_by_key(|edit| edit.rank);
    walk.edits
}

struct Walk<'a> {
    hints: &'a Hints,
    path: Vec<Segment>,
    edits: Vec<Edit>,
    /// The scalars that were passed, since a rule often compares two fields.
    seen: Vec<(Vec<Segment>, Value)>,
}

impl Walk<'_> {
    /// Of a long list, only this many items are varied.
    const ITEMS: usize = 4;
    const LONGEST_KEY: usize = 4096;

    fn node(&mut self, schema: &Schema, value: &Value, is_optional: bool) {
        let mut values: Vec<_> = (is_optional && value.is_set()).then_some(None).into_iter().collect();
        let is_struct = !schema.properties.is_empty() || schema.is_resource;
        match schema.kind {
            _ if is_struct => values.extend((!value.is_set()).then(|| Some(sample(schema)))),
            Some(Type::Array) => {
                // A copy of the last item, for rules about duplicates.
                let last = value.items().last().cloned().or_else(|| schema.items.as_deref().map(sample));
                let copies = last.iter().cycle().take(if value.is_empty() { 2 } else { 1 });
                let longer = value.items().iter().chain(copies).cloned().collect::<Vec<_>>();
                values.extend(candidates_with(schema, self.hints, value).into_iter().map(Some));
                values.insert(values.len().min(2), Some(longer.into()));
            }
            _ => values.extend(candidates_with(schema, self.hints, value).into_iter().map(Some)),
        }
        if value.is_set() && value.as_map().is_none() && value.as_list().is_none() {
            values.extend(self.compare(value));
        }
        let path = &self.path;
        self.edits.extend(values.into_iter().enumerate().map(|(rank, value)| Edit { path: path.clone(), value, rank }));
        for segment in self.children(schema, value) {
            if let Some(child) = below(schema, &segment) {
                let is_required = |name: &str| schema.is_implicit(name) || schema.required.iter().any(|it| it == name);
                let is_optional = !segment.name().is_some_and(is_required);
                let value = value.follow(std::slice::from_ref(&segment));
                self.path.push(segment);
                self.node(child, value, is_optional);
                self.path.pop();
            }
        }
    }

    /// Gives earlier scalars of the same type this value, and returns theirs for this place.
    fn compare(&mut self, value: &Value) -> Vec<Option<Value>> {
        let alike =
            self.seen.iter().rev().filter(|(_, other)| other.type_name() == value.type_name() && other != value);
        let mut theirs = Vec::new();
        for (path, other) in alike.take(Self::ITEMS) {
            self.edits.push(Edit { path: path.clone(), value: Some(value.clone()), rank: Self::ITEMS });
            theirs.push(Some(other.clone()));
        }
        self.seen.push((self.path.clone(), value.clone()));
        theirs
    }

    fn children(&self, schema: &Schema, value: &Value) -> Vec<Segment> {
        if schema.items.is_some() {
            return (0..=value.len().min(Self::ITEMS)).map(Segment::Index).collect();
        }
        if schema.values().is_some() {
            let present = value.entries().take(Self::ITEMS).map(|(key, _)| key.into());
            let named = self.hints.literals.iter().filter_map(Value::as_str).map(Into::into);
            let mut keys: Vec<_> = present.chain(self.hints.around_patterns(None)).chain(named).take(12).collect();
            let lengths = self.hints.literals.iter().filter_map(|it| usize::try_from(it.as_int()?).ok());
            let long = lengths.filter(|length| (2..Self::LONGEST_KEY).contains(length)).take(2);
            keys.extend(long.flat_map(|length| [length, length + 1]).map(|length| "a".repeat(length).into()));
            keys.extend(self.hints.tested().filter(|_| value.len() < Self::ITEMS));
            keys.extend(value.is_empty().then(|| "a".into()));
            return keys.into_iter().map(Segment::Key).collect();
        }
        let declared = schema.properties.keys().map(|name| name.as_str()).filter(|name| !schema.is_implicit(name));
        let all = declared.clone().chain(schema.is_resource.then_some("metadata"));
        let mut names: Vec<_> = all.filter(|name| self.hints.names(name)).collect();
        if names.is_empty() && value.is_set() && self.hints.names("oldSelf") {
            // The rule compares the object as a whole.
            names.extend(declared.take(2 * Self::ITEMS));
        }
        names.into_iter().map(|name| Segment::Field(name.into())).collect()
    }
}
