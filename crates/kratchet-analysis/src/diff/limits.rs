//! Compares the keywords that limit a node's values: counts, ranges, choices and patterns.

use std::ops::RangeInclusive;

use kratchet_core::Reason;
use kratchet_crd::{Bound, Bounds, Schema, Type, rules};
use kratchet_pattern::{example, has_no_example};
use kratchet_syntax::Value;
use rustc_hash::FxHashSet;

use super::change::{Node, Outlook, Sign};
use super::schema::Walk;
use crate::witness::{
    Hints, candidates_with, lengths, pattern_of, samples, seems_to_fit, sized_list, sized_map, within,
};

const SIZE: Sign = Sign::of(const { &[&rules::SIZE] });
const NUMBER: Sign = Sign::of(const { &[&rules::NUMBER] });

/// Values at the edges of `old` and `new` that seem to fit the first and not the second.
pub(super) fn refused_by(old: &Schema, new: &Schema) -> Vec<Value> {
    let mut values = edges(old, new);
    values.retain(|value| !value.is_null() && !seems_to_fit(new, value));
    values
}

fn edges(old: &Schema, new: &Schema) -> Vec<Value> {
    let mut hints = Hints::default();
    let numbers = [new.minimum, new.maximum].into_iter().flatten().map(|bound| bound.limit).chain(new.multiple_of);
    numbers.for_each(|number| hints.add_literal(number.into()));
    let mut values = candidates_with(old, &hints, Value::absent());
    if !new.choices.is_empty() && old.choices.is_empty() {
        values.extend(samples(old, new.choices.len() + 1));
    }
    values
}

impl<'a> Walk<'a> {
    pub fn limits(&mut self, old: Node<'a>, new: Node<'a>) {
        self.choices(old, new);
        let (before, after) = (old.schema, new.schema);
        let text = |least, most: usize| within(before, least..=most.min(*lengths(before).end())).map(Value::from);
        self.counts(["minLength", "maxLength"], [old, new], [before.length, after.length], &text);
        let list = |count, _| Some(sized_list(before, count));
        self.counts(["minItems", "maxItems"], [old, new], [before.item_count, after.item_count], &list);
        let map = |count, _| Some(sized_map(before, count));
        self.counts(
            ["minProperties", "maxProperties"],
            [old, new],
            [before.property_count, after.property_count],
            &map,
        );
        self.range(old, new);
        self.pattern(old, new);
    }

    fn choices(&mut self, old: Node<'a>, new: Node<'a>) {
        let (before, after) = (&old.schema.choices, &new.schema.choices);
        let missing_from = |list: &'a [Value], other: &'a [Value]| -> Vec<&'a Value> {
            let other: FxHashSet<_> = other.iter().collect();
            list.iter().filter(|choice| !other.contains(choice)).collect()
        };
        let (gone, added) = (missing_from(before, after), missing_from(after, before));
        let sign = Sign::of(const { &[&rules::ENUM] });
        let outlook = match (before.is_empty(), after.is_empty()) {
            _ if gone.is_empty() && added.is_empty() => return,
            (true, _) => {
                return self.keyword("enum", old, new, Outlook::values(sign, refused_by(old.schema, new.schema)));
            }
            (_, true) => return self.keyword("enum", old, new, Outlook::Safe),
            _ if gone.is_empty() => Outlook::Safe,
            _ => Outlook::values(sign, gone.iter().copied().cloned()),
        };
        let (verb, choices) = if gone.is_empty() { ("gained", added) } else { ("lost", gone) };
        let listed = Value::from(choices.into_iter().cloned().collect::<Vec<_>>()).brief();
        self.note("enum", format!("enum {verb} {listed}"), new.source.get("enum"), outlook);
    }

    /// `make` gives a value with a count between its arguments, as near to the first as it can.
    fn counts(
        &mut self,
        [min, max]: [&'static str; 2],
        [old, new]: [Node<'a>; 2],
        [before, after]: [Bounds; 2],
        make: &dyn Fn(usize, usize) -> Option<Value>,
    ) {
        let count = |bound: Option<i64>, unbounded| bound.map_or(unbounded, |it| usize::try_from(it).unwrap_or(0));
        let (was_least, least) = (count(before.min, 0), count(after.min, 0));
        if least != was_least {
            let is_tighter = least > was_least && !(min == "minLength" && rules_out(old.schema, was_least..=least - 1));
            let values = || [was_least, least - 1].into_iter().filter_map(|count| make(count, least - 1)).collect();
            let outlook = tightened(old, new, is_tighter, SIZE.with(Reason::Invalid), values);
            self.keyword(min, old, new, outlook);
        }
        let (was_most, most) = (count(before.max, usize::MAX), count(after.max, usize::MAX));
        if most != was_most {
            let sign = SIZE.with(if max == "maxLength" { Reason::TooLong } else { Reason::TooMany });
            let values = || make(was_least.max(most + 1), was_most).into_iter().collect();
            let is_tighter = most < was_most && !(max == "maxLength" && rules_out(old.schema, most + 1..=was_most));
            self.keyword(max, old, new, tightened(old, new, is_tighter, sign, values));
        }
    }

    fn range(&mut self, old: Node<'a>, new: Node<'a>) {
        let (before, after) = (old.schema, new.schema);
        let is_whole = before.kind == Some(Type::Integer) || before.is_int_or_string;
        let ends = [
            (["minimum", "exclusiveMinimum"], before.minimum, after.minimum, 1.0),
            (["maximum", "exclusiveMaximum"], before.maximum, after.maximum, -1.0),
        ];
        for ([limit, exclusive], was, is, inwards) in ends.into_iter().filter(|(_, was, is, _)| was != is) {
            // Greater is tighter.
            let tightness = |bound: Option<Bound>| match bound {
                None => (f64::NEG_INFINITY, false),
                Some(Bound { limit, is_exclusive: true }) if is_whole && limit.fract() == 0.0 && limit.abs() < 1e15 => {
                    (limit * inwards + 1.0, false)
                }
                Some(Bound { limit, is_exclusive }) => (limit * inwards, is_exclusive),
            };
            let values = || {
                let Some(Bound { limit, .. }) = is else { return Vec::new() };
                let between = was.map(|was| Value::from(was.limit.midpoint(limit)));
                let mut values: Vec<_> = edges(before, after).into_iter().chain(between).collect();
                let gap = |value: &Value| (limit - value.as_float().unwrap_or(f64::NAN)) * inwards;
                values.retain(|value| gap(value) >= 0.0 && seems_to_fit(before, value) && !seems_to_fit(after, value));
                values.sort_by(|left, right| gap(left).total_cmp(&gap(right)));
                values
            };
            let keyword = if was.map(|it| it.limit) == is.map(|it| it.limit) { exclusive } else { limit };
            self.keyword(keyword, old, new, tightened(old, new, tightness(is) > tightness(was), NUMBER, values));
        }
        if before.multiple_of != after.multiple_of {
            let step = before.multiple_of.or(is_whole.then_some(1.0));
            let divides = |factor: f64| is_whole && factor.fract() == 0.0 && step.is_some_and(|it| it % factor == 0.0);
            let outlook = match after.multiple_of.filter(|factor| !divides(*factor)) {
                None => Outlook::Safe,
                Some(factor) => {
                    let is_off = |value: &Value| value.as_float().is_some_and(|it| (it / factor).fract() != 0.0);
                    Outlook::values(NUMBER, edges(before, after).into_iter().filter(is_off))
                }
            };
            self.keyword("multipleOf", old, new, outlook);
        }
    }

    fn pattern(&mut self, old: Node<'a>, new: Node<'a>) {
        if old.source.get("pattern").str() == new.source.get("pattern").str() {
            return;
        }
        if new.schema.pattern.is_none() || includes(new.schema, old.schema) {
            return self.keyword("pattern", old, new, Outlook::Safe);
        }
        // A wrong length would hide the pattern's cause.
        let (before, after) = (lengths(old.schema), lengths(new.schema));
        let (least, most) = (*before.start().max(after.start()), *before.end().min(after.end()));
        let texts =
            [least.max(1)..=most, least..=0].into_iter().filter(|length| !length.is_empty()).filter_map(|length| {
                example(pattern_of(old.schema).as_slice(), &[pattern_of(new.schema)?], length).map(Value::from)
            });
        let values = texts.filter(|text| seems_to_fit(old.schema, text)).chain(refused_by(old.schema, new.schema));
        self.keyword("pattern", old, new, Outlook::values(Sign::of(const { &[&rules::PATTERN] }), values));
    }
}

/// Whether the pattern of `wide` matches every string that `narrow` admits.
fn includes(wide: &Schema, narrow: &Schema) -> bool {
    let Some(pattern) = pattern_of(wide) else { return false };
    let most = narrow.length.max.map_or(usize::MAX, |most| usize::try_from(most).unwrap_or(0));
    match &narrow.choices[..] {
        [] => has_no_example(pattern_of(narrow).as_slice(), &[pattern], *lengths(narrow).start()..=most),
        choices => choices.iter().filter_map(Value::as_str).all(|choice| pattern.is_match(choice)),
    }
}

/// Whether the node's pattern matches no string of such a length.
fn rules_out(node: &Schema, length: RangeInclusive<usize>) -> bool {
    const LONGEST_TRIED: usize = 4096;
    *length.start() <= LONGEST_TRIED && pattern_of(node).is_some_and(|pattern| has_no_example(&[pattern], &[], length))
}

/// For a limit that has moved. Where the old node lists its values, these are all that matter.
fn tightened<'a>(
    old: Node<'a>,
    new: Node<'a>,
    is_tighter: bool,
    sign: Sign,
    values: impl FnOnce() -> Vec<Value>,
) -> Outlook<'a> {
    let choices = &old.schema.choices;
    let unfit: Vec<_> = choices.iter().filter(|choice| !seems_to_fit(new.schema, choice)).cloned().collect();
    match (is_tighter, choices.is_empty()) {
        (true, true) => Outlook::values(sign, values()),
        (true, false) if !unfit.is_empty() => Outlook::values(sign, unfit),
        _ => Outlook::Safe,
    }
}
