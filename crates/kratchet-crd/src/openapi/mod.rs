//! The OpenAPI keywords of a schema, and their ratcheting.

pub(crate) mod fault;
mod json_schema;
mod said;
mod scalars;

use fault::Fault;
use json_schema::References;
pub use json_schema::{JsonKeywords, check_json_schema};
use kratchet_core::Cursor;
use kratchet_syntax::{Step, Text, View};

use crate::effort::Effort;
use crate::{Additional, Bounds, Schema, matching};

kratchet_core::rules! {
    /// A custom resource passes `allOf`, `anyOf`, `oneOf` and `not`. Ratchets from 1.30.
    pub ALTERNATIVES = "schema-alternatives".forgive(Unchanged);
}

/// What is being checked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Subject {
    Object,
    /// An update on a server that forgives faults in unchanged values.
    RatchetedObject,
    /// A default in a CRD, for which the server reads the schema a little differently.
    Default,
}

pub(crate) fn check(schema: &Schema, top: Cursor<'_>, subject: Subject) {
    let effort = Effort::default();
    Walk { top, subject, reports: true, effort: &effort, references: &References::default() }.node(schema, top);
    effort.doubt_if_spent(top);
}

#[derive(Clone, Copy)]
struct Walk<'a> {
    /// Where the walk began. The server puts a fault that has no path there.
    top: Cursor<'a>,
    subject: Subject,
    /// Off while alternatives are tried.
    reports: bool,
    /// Once it is spent no result can be trusted, so nothing more is reported.
    effort: &'a Effort,
    references: &'a References<'a>,
}

#[derive(Clone, Copy, Default)]
struct Score {
    /// Roughly how many checks ran. Of alternatives that all fail, the server reports the first with the most.
    checks: u32,
    has_fault: bool,
}

impl std::ops::AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.checks = self.checks.saturating_add(other.checks);
        self.has_fault = self.has_fault.max(other.has_fault);
    }
}

impl Score {
    const fn of(checks: u32) -> Self {
        Self { checks, has_fault: false }
    }
}

impl Schema {
    #[inline]
    fn has_alternatives(&self) -> bool {
        !(self.any_of.is_empty() && self.one_of.is_empty() && self.all_of.is_empty() && self.not.is_none())
    }

    #[inline]
    fn own_steps(&self) -> usize {
        1 + self.required.len() + self.choices.len() / 16
    }
}

impl<'a> Walk<'a> {
    /// A fault is forgiven if the value here is unchanged, or else one further up that has an old partner.
    fn node(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        if self.subject != Subject::RatchetedObject || !place.old_value().is_set() {
            return self.keywords(schema, place);
        }
        let mut score = Score::default();
        let is_unchanged = || matching::is_unchanged(schema, place.value(), place.old_value());
        place.rule_forgiven_if(&ALTERNATIVES, is_unchanged, |place| score = self.keywords(schema, place));
        score
    }

    #[cold]
    fn fault(self, place: Cursor<'a>, fault: Fault<'_>) -> Score {
        if self.reports && !self.references.is_lost() && self.effort.spend(fault.steps()) {
            fault.report(place, self.top);
        }
        Score { checks: 0, has_fault: true }
    }

    #[inline]
    fn keywords(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        match &schema.json {
            None => self.shared_keywords(schema, place),
            Some(json) => self.json_keywords(schema, json, place),
        }
    }

    fn shared_keywords(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        if !self.effort.spend(schema.own_steps()) {
            return Score::default();
        }
        // The server lists its errors in this order.
        let mut score = self.of_type(schema, place);
        if schema.has_alternatives() && !place.value().is_null() {
            // Nothing inside these is forgiven by itself.
            let subject = if self.subject == Subject::Default { Subject::Default } else { Subject::Object };
            score += Self { subject, ..self }.alternatives(schema, place);
        }
        let view = place.value().view();
        score += match view {
            View::Null | View::Bool(_) | View::Map(_) => Score::default(),
            View::Int(_) | View::Float(_) => self.number(schema, place),
            View::Str(text) => self.string(schema, place, text),
            View::List(_) => self.list(schema, place),
        };
        if !schema.choices.is_empty() && !schema.choices.iter().any(|it| scalars::is_choice(place.value(), it)) {
            score += self.fault(place, Fault::Choice(&schema.choices));
        }
        match view {
            View::Null => return score,
            View::Map(_) => score += self.object(schema, place),
            _ => {}
        }
        score += Score::of(4);
        score
    }

    fn count(self, place: Cursor<'a>, bounds: Bounds, noun: &'static str) -> Score {
        let mut score = Score::default();
        if bounds != Bounds::default() {
            let count = place.len() as i64;
            if let Some(least) = bounds.min.filter(|least| count < *least) {
                score += self.fault(place, Fault::TooFew { least, noun });
            }
            if let Some(most) = bounds.max.filter(|most| count > *most) {
                score += self.fault(place, Fault::TooMany { most, noun });
            }
        }
        score
    }

    fn is_top(self, place: Cursor<'a>) -> bool {
        std::ptr::eq(place.value(), self.top.value())
    }

    fn list(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        let mut score = Score::of(2);
        if let Some(item_schema) = &schema.items {
            // The server writes `default.[0]`.
            let list = if self.is_top(place) { place.spelled_with(Step::Field("")) } else { place };
            matching::items(schema, list)
                .take_while(|_| self.effort.spend(0))
                .for_each(|item| score += self.node(item_schema, item));
        }
        score += self.count(place, schema.item_count, "items");
        score
    }

    fn object(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        let mut score = Score::of(1);
        score += self.count(place, schema.property_count, "entries");
        for (name, value) in place.value().entries().take_while(|_| self.effort.spend(1)) {
            match schema.child(name) {
                Some(child) if let Some(passed) = self.passed_at_a_glance(child, value) => score += passed,
                Some(child) => {
                    let is_paired = self.subject == Subject::RatchetedObject
                        && !(self.is_top(place) && matches!(name, "apiVersion" | "kind"));
                    let old = is_paired.then(|| place.old_value().get(name));
                    score += self.node(child, place.child(Step::Field(name), value, old));
                }
                None if matches!(schema.additional, Additional::Flag(false)) => {
                    score += self.fault(place.member(name).unspelled(), Fault::Undeclared);
                }
                None => {}
            }
        }
        for name in schema.required.iter().map(Text::as_str).filter(|name| !place.value().has(name)) {
            score += self.fault(place.member(name), Fault::Missing);
        }
        score
    }

    fn alternatives(self, schema: &'a Schema, place: Cursor<'a>) -> Score {
        let quiet = Self { reports: false, ..self };
        let mut score = Score::default();
        if !schema.any_of.is_empty() {
            let mut scores = schema.any_of.iter().map(|option| quiet.keywords(option, place));
            score += match scores.find(|it| !it.has_fault) {
                Some(passed) => passed,
                None => self.nearest(&schema.any_of, place, "anyOf"),
            };
        }
        if !schema.one_of.is_empty() {
            let mut passed =
                schema.one_of.iter().map(|option| quiet.keywords(option, place)).filter(|it| !it.has_fault);
            score += match (passed.next(), passed.count()) {
                (None, _) => self.nearest(&schema.one_of, place, "oneOf"),
                (Some(only), 0) => only,
                (Some(_), others) => self.fault(place, Fault::SeveralAlternatives(&schema.one_of, others + 1)),
            };
        }
        let (mut parts, mut fits_none) = (Score::default(), true);
        for part in schema.all_of.iter().map(|part| self.keywords(part, place)) {
            parts += part;
            fits_none &= part.has_fault;
        }
        score += parts;
        if parts.has_fault {
            score += self.fault(place, Fault::NotAllParts { fits_none });
        }
        if let Some(excluded) = schema.not.as_deref().filter(|not| !quiet.keywords(not, place).has_fault) {
            score += self.fault(place, Fault::Excluded(excluded));
        }
        score
    }

    /// Reports that no alternative fits, and the faults of the one that came nearest.
    #[cold]
    fn nearest(self, options: &'a [Schema], place: Cursor<'a>, keyword: &'static str) -> Score {
        let quiet = Self { reports: false, ..self };
        let mut score = self.fault(place, Fault::NoAlternative(options, keyword));
        let scored = options.iter().rev().map(|option| (option, quiet.keywords(option, place)));
        if let Some((option, best)) = scored.max_by_key(|(_, score)| score.checks) {
            score += if self.reports { self.keywords(option, place) } else { best };
        }
        score
    }
}
