//! The keywords of JSON Schema that no CRD may have. They join the walk of those that both share.

use std::cell::Cell;
use std::sync::Arc;

use kratchet_catalog::UNKNOWN_FIELD;
use kratchet_core::{Cursor, Reason, did_you_mean};
use kratchet_syntax::{Step, Text, Value, View};
use rustc_hash::FxHashSet;

use super::{ALTERNATIVES, Score, Subject, Walk};
use crate::effort::Effort;
use crate::{Bounds, LazyPattern, Schema, Type};

/// References can lead in a circle without going down in the object.
const DEEPEST: usize = 400;

#[derive(Default)]
pub struct JsonKeywords {
    /// `$ref`, as an index among the targets of [`check_json_schema`].
    pub reference: Option<usize>,
    /// `allOf`, of which each part speaks for itself.
    pub parts: Vec<Schema>,
    /// `type`, unless it names one type beside `null`. With none it is the schema `false`.
    pub kinds: Option<Vec<Type>>,
    /// `if`, `then` and `else`.
    pub conditions: Vec<[Schema; 3]>,
    pub pattern_properties: Vec<(Arc<LazyPattern>, Schema)>,
    /// `additionalProperties`, for what neither a property nor a pattern covers.
    pub other_properties: Option<Schema>,
    pub property_names: Option<Schema>,
    pub prefix_items: Vec<Schema>,
    pub other_items: Option<Schema>,
    pub contains: Option<(Schema, Bounds)>,
    pub has_unique_items: bool,
    /// A keyword that cannot be honoured.
    pub unsupported: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct References<'a> {
    targets: &'a [Schema],
    depth: Cell<usize>,
    /// Once an alternative or a condition was in doubt, no further fault is certain.
    is_lost: Cell<bool>,
}

/// Checks an object against the first of the schemas, without ratcheting. The others are what references lead to.
pub fn check_json_schema(targets: &[Schema], top: Cursor<'_>) {
    let (effort, references) = (Effort::default(), References { targets, ..References::default() });
    let walk = Walk { top, subject: Subject::Object, reports: true, effort: &effort, references: &references };
    targets.first().map(|root| walk.keywords(root, top));
    effort.doubt_if_spent(top);
}

impl References<'_> {
    pub(super) fn is_lost(&self) -> bool {
        self.is_lost.get()
    }
}

impl<'a> Walk<'a> {
    /// Takes the place of [`Self::keywords`] for a node of a JSON Schema.
    #[inline(never)]
    pub(super) fn json_keywords(self, schema: &'a Schema, json: &'a JsonKeywords, place: Cursor<'a>) -> Score {
        let depth = self.references.depth.get();
        if depth == DEEPEST {
            return self.doubt(place, format_args!("its schema leads more than {DEEPEST} levels down"));
        }
        if !self.effort.spend(1 + json.pattern_properties.len() * place.len()) {
            return Score::default();
        }
        self.references.depth.set(depth + 1);
        let mut score = self.shared_keywords(schema, place);
        json.unsupported.map(|name| self.doubt(place, format_args!("kratchet cannot check its schema's {name}")));
        json.kinds.iter().for_each(|kinds| score += self.of_kinds(kinds, schema.is_nullable, place));
        score += match place.value().view() {
            View::Null if schema.is_nullable => Score::default(),
            // The server tries no alternative on a null, and so needs a type beside them.
            View::Null => self.alternatives(schema, place),
            View::Map(_) => self.members(schema, json, place),
            View::List(_) => self.items(json, place),
            _ => Score::default(),
        };
        if !(place.value().is_null() && schema.is_nullable) {
            let target = json.reference.and_then(|index| self.references.targets.get(index));
            let chosen = json.conditions.iter().map(|[test, yes, no]| if self.fits(test, place) { yes } else { no });
            target.into_iter().chain(&json.parts).chain(chosen).for_each(|part| score += self.keywords(part, place));
        }
        self.references.depth.set(depth);
        score
    }

    fn of_kinds(self, kinds: &[Type], is_nullable: bool, place: Cursor<'a>) -> Score {
        let fits = match place.value().view() {
            View::Null => is_nullable,
            View::Bool(_) => kinds.contains(&Type::Boolean),
            View::Float(number) if number.fract() != 0.0 => kinds.contains(&Type::Number),
            View::Int(_) | View::Float(_) => kinds.contains(&Type::Integer) || kinds.contains(&Type::Number),
            View::Str(_) => kinds.contains(&Type::String),
            View::List(_) => kinds.contains(&Type::Array),
            View::Map(_) => kinds.contains(&Type::Object),
        };
        self.unless(fits, place, |place| {
            let names: Vec<_> = kinds.iter().map(|kind| kind.name()).chain(is_nullable.then_some("null")).collect();
            if names.is_empty() {
                return place.forbidden("must not be set");
            }
            let (names, found) = (names.join(" or "), place.value().type_name());
            place.fail(Reason::TypeInvalid, format_args!("must be of type {names}, but is {found}"));
        })
    }

    fn members(self, schema: &'a Schema, json: &'a JsonKeywords, place: Cursor<'a>) -> Score {
        let mut score = Score::default();
        for (name, value) in place.value().entries().take_while(|_| self.effort.spend(1)) {
            let member = || place.child(Step::Field(name), value, None);
            let mut is_covered = schema.properties.contains_key(name) || schema.is_implicit(name);
            for (pattern, part) in &json.pattern_properties {
                if pattern.compiled().is_ok_and(|pattern| pattern.is_match(name)) {
                    is_covered = true;
                    score += self.keywords(part, member());
                }
            }
            match json.other_properties.as_ref().filter(|_| !is_covered) {
                Some(other) if other.takes_nothing() => {
                    score += self.unless(false, member(), |it| unknown(schema, name, it))
                }
                Some(other) => score += self.keywords(other, member()),
                None => {}
            }
            if let Some(names) = &json.property_names {
                let text = Value::from(name);
                let fits = self.fits(names, member().with_value(&text));
                score += self.unless(fits, member(), |it| it.forbidden("has a name that `propertyNames` rules out"));
            }
        }
        score
    }

    fn items(self, json: &'a JsonKeywords, place: Cursor<'a>) -> Score {
        let mut score = Score::default();
        let schemas = json.prefix_items.iter().chain(json.other_items.iter().cycle());
        schemas.zip(place.items()).for_each(|(schema, item)| score += self.keywords(schema, item));
        if let Some((wanted, Bounds { min, max })) = &json.contains {
            let count = place.items().filter(|item| self.fits(wanted, *item)).count() as i64;
            let (least, most) = (min.unwrap_or(1), max.unwrap_or(i64::MAX));
            score += self.unless((least..=most).contains(&count), place, |it| {
                let (relation, limit) = if count < least { ("least", least) } else { ("most", most) };
                let message =
                    format_args!("has {count} items that fit `contains`, but must have at {relation} {limit}");
                it.fail(Reason::Invalid, message);
            });
        }
        if json.has_unique_items && self.effort.spend(place.value().rough_size() / 16) {
            let mut seen = FxHashSet::default();
            let is_unique = place.value().items().iter().all(|item| seen.insert(item));
            score += self.unless(is_unique, place, |it| it.fail(Reason::Duplicate, "must not repeat an item"));
        }
        score
    }

    fn fits(self, schema: &'a Schema, place: Cursor<'a>) -> bool {
        !Self { reports: false, ..self }.keywords(schema, place).has_fault
    }

    fn unless(self, is_sound: bool, place: Cursor<'a>, report: impl FnOnce(Cursor<'a>)) -> Score {
        if !is_sound && self.reports && !self.references.is_lost() && self.effort.spend(Effort::FINDING) {
            place.rule(&ALTERNATIVES, report);
        }
        Score { checks: u32::from(is_sound), has_fault: !is_sound }
    }

    fn doubt(self, place: Cursor<'a>, why: std::fmt::Arguments<'_>) -> Score {
        self.references.is_lost.update(|is_lost| is_lost || !self.reports);
        if self.effort.spend(Effort::FINDING) {
            place.rule(&ALTERNATIVES, |place| place.doubt(format_args!("cannot be judged, since {why}")));
        }
        Score::default()
    }
}

impl Schema {
    /// Whether it is the JSON Schema `false`.
    pub fn takes_nothing(&self) -> bool {
        !self.is_nullable && self.json.as_ref().is_some_and(|json| json.kinds.as_ref().is_some_and(Vec::is_empty))
    }
}

fn unknown(owner: &Schema, name: &str, member: Cursor<'_>) {
    let hint = did_you_mean(name, owner.properties.keys().map(Text::as_str));
    member.rule(&UNKNOWN_FIELD, |it| it.fail(Reason::Invalid, format_args!("is not in the schema{hint}")));
}
