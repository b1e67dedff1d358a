//! Where the two editions show a rule the same value for the same write.

use kratchet_cel::{Form, Term};
use kratchet_crd::{Additional, ListType, Schema, Type};
use kratchet_syntax::{Segment, Text};
use rustc_hash::FxHashSet;

use super::{Prover, address};
use crate::witness::schema_at;

impl Prover<'_> {
    pub(super) fn is_altered(&self, new: &Schema) -> bool {
        let survey = || {
            let mut altered = FxHashSet::default();
            mark_altered(self.old, self.new, false, &mut altered);
            altered
        };
        self.altered.get_or_init(survey).contains(&address(new))
    }

    /// Whether all that the term takes from `self` and `oldSelf` is the same.
    pub(super) fn reads_alike(&self, term: &Term, old: &Schema, new: &Schema) -> bool {
        let is_alike = |names: &Vec<Text>| {
            let (mut old, mut new) = (old, new);
            for name in names {
                match old.child(name).zip(new.child(name)) {
                    _ if old.is_implicit(name) && new.is_implicit(name) && !new.is_embedded => return true,
                    Some(next) if has_same_shape(old, new) && is_filled_alike(next.0, next.1) => (old, new) = next,
                    _ => return false,
                }
            }
            !self.is_altered(new)
        };
        !self.is_altered(new) || chains(term).iter().all(is_alike)
    }

    /// Whether a rule at this place runs for the same writes, and is given the same old value.
    pub(super) fn arrives_alike(&self, path: &[Segment]) -> bool {
        (0..=path.len()).all(|length| {
            let nodes = schema_at(self.old, &path[..length]).zip(schema_at(self.new, &path[..length]));
            nodes.is_some_and(|(old, new)| {
                has_same_shape(old, new) && is_filled_alike(old, new) && old.list_type == new.list_type
            })
        })
    }
}

/// The fields that a term selects in a row, for each mention of `self` or `oldSelf`.
pub fn chains(term: &Term) -> Vec<Vec<Text>> {
    fn chain(term: &Term) -> Option<Vec<Text>> {
        match &term.form {
            Form::Variable(_) => Some(Vec::new()),
            Form::Field(name) | Form::OptionalField(name) | Form::Has(name) => {
                Some([chain(term.parts.first()?)?, vec![name.clone()]].concat())
            }
            _ => None,
        }
    }
    chain(term).map_or_else(|| term.parts.iter().flat_map(chains).collect(), |names| vec![names])
}

fn mark_altered(old: &Schema, new: &Schema, was_open: bool, altered: &mut FxHashSet<usize>) -> bool {
    let was_open = was_open || is_open(old);
    let mut is_altered = !has_same_shape(old, new)
        || old.list_type != new.list_type
        || is_open(old) != is_open(new)
        || old.properties.keys().any(|name| !new.properties.contains_key(name));
    for (name, field) in new.properties.iter() {
        is_altered |= match old.properties.get(name) {
            Some(before) => mark_altered(before, field, false, altered) || !is_filled_alike(before, field),
            None => was_open || field.default.is_some(),
        };
    }
    if let Some((before, after)) = element(old).zip(element(new)) {
        is_altered |= mark_altered(before, after, was_open && old.items.is_some(), altered);
    }
    altered.extend(is_altered.then_some(address(new)));
    is_altered
}

/// The node of a list's items or of a map's values.
pub fn element(node: &Schema) -> Option<&Schema> {
    node.items.as_deref().or(node.values())
}

pub fn is_open(node: &Schema) -> bool {
    node.preserves_unknown_fields || matches!(node.additional, Additional::Flag(true))
}

/// The same type in CEL, and for a list or a map the same size.
pub fn has_same_shape(old: &Schema, new: &Schema) -> bool {
    let shape = |it: &Schema| (it.kind, it.is_int_or_string, it.is_embedded, it.values().is_some());
    shape(old) == shape(new)
        && (old.format == new.format || !is_parsed(old) && !is_parsed(new))
        && element(old).zip(element(new)).is_none_or(|(old, new)| is_filled_alike(old, new))
}

fn is_filled_alike(old: &Schema, new: &Schema) -> bool {
    old.default == new.default && old.is_nullable == new.is_nullable
}

pub fn is_parsed(node: &Schema) -> bool {
    matches!(node.format.as_str(), "byte" | "date" | "date-time" | "duration")
}

/// Whether its values are the same when they are read without the schema, as the content of an optional can be.
pub fn is_plain(node: &Schema) -> bool {
    let is_verbatim = |name: &Text| kratchet_cel::escape(name).is_some_and(|it| *it == **name);
    !(is_parsed(node) || node.is_nullable || node.is_resource || is_open(node) || node.kind == Some(Type::Number))
        && node.list_type == ListType::Atomic
        && node.properties.keys().all(is_verbatim)
        && node.children().all(is_plain)
}
