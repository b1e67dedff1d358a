//! What a user is told about a rule that is false.

use kratchet_cel::{EvalError, Program, escape};
use kratchet_core::server_text::{BrokenRule, Ending, Said};
use kratchet_core::{Cursor, Reason};
use kratchet_syntax::{Difference, Path, Segment, Step, Value};

use super::CelRule;
use crate::{Schema, Type, follow, named};

#[cold]
pub(super) fn report(rule: &CelRule, program: &Program, schema: &Schema, place: Cursor<'_>, message: &str) {
    let said = || said(rule, schema, place, message, Ending::False);
    let message = format!("breaks {}", quoted(rule, message));
    let fail = |target: Cursor<'_>| {
        if program.uses("oldSelf") && !place.old_value().is_null() {
            target.fail_difference(rule.reason, message, difference(rule, program, place.old_value(), place.value()));
        } else {
            target.fail_with_value(rule.reason, message);
        }
    };
    place.saying(said, |place| with_target(rule, schema, place, fail));
}

/// For a rule that has no result.
#[cold]
pub(super) fn report_error(rule: &CelRule, schema: &Schema, place: Cursor<'_>, error: &EvalError) {
    let ending = match error {
        EvalError::NoKey(key) => Ending::NoKey(key.clone()),
        EvalError::NoItem { index, .. } => Ending::NoItem(*index),
        EvalError::RelativeUrl(text) => Ending::RelativeUrl(text.clone()),
        EvalError::NoOverload(_) => Ending::NoOverload,
        EvalError::CallLimit => Ending::CallLimit,
        EvalError::OutOfBudget => Ending::OutOfBudget,
        other => Ending::Error(other.to_string()),
    };
    let own = rule.message.trim();
    let message = format_args!("breaks {}, which ends in an error: {error}", quoted(rule, own));
    place.saying(|| said(rule, schema, place, own, ending), |place| place.fail(Reason::Invalid, message));
}

fn said(rule: &CelRule, schema: &Schema, place: Cursor<'_>, message: &str, ending: Ending) -> Said {
    Said::Rule(BrokenRule {
        expression: rule.rule.clone(),
        message: message.into(),
        kind: schema.kind.map_or("", Type::name),
        scalar: Some(place.value()).filter(|value| !value.is_collection()).cloned(),
        ending,
    })
}

/// The CRD's message, and then the rule on one line and cut short.
pub(super) fn quoted(rule: &CelRule, message: &str) -> String {
    const LONGEST: usize = 240;
    let mut line = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some((end, _)) = line.char_indices().nth(LONGEST) {
        line.replace_range(end.., "…");
    }
    if message.is_empty() { format!("the rule `{line}`") } else { format!("the rule \"{message}\" (`{line}`)") }
}

/// Reports at the rule's `fieldPath`, or else at its own place.
pub(super) fn with_target(rule: &CelRule, schema: &Schema, place: Cursor<'_>, report: impl FnOnce(Cursor<'_>)) {
    let path = schema.resolve(&rule.field_path).map(|(path, _)| path).unwrap_or_default();
    // The server writes `labels.[key]`.
    let start = if let [Segment::Key(_), ..] = path.0[..] { place.spelled_with(Step::Field("")) } else { place };
    report(named(follow(start, &path.0)));
}

/// The first change in a field that the rule compares with its old self, or else in one that it names.
fn difference<'a>(rule: &CelRule, program: &Program, old: &'a Value, new: &'a Value) -> Option<Difference<'a>> {
    let under = |old_names: &[String], new_names: &[String]| {
        let follow = |top: &'a Value, names: &[String]| names.iter().fold(top, |value, name| value.get(name));
        let below = Difference::between(follow(old, old_names), follow(new, new_names))?;
        let segments = new_names.iter().map(|name| Segment::member(name)).chain(below.path.0.iter().cloned());
        Some(Difference { path: Path(segments.collect()), ..below })
    };
    let compared = program.comparisons("self", "oldSelf").iter().find_map(|it| under(&it.old, &it.new));
    compared.or_else(|| {
        if new.as_map().is_none() {
            return Difference::between(old, new);
        }
        let words: Vec<&str> = rule.rule.split(|it: char| !it.is_ascii_alphanumeric() && it != '_').collect();
        let is_named = |name: &str| escape(name).is_some_and(|escaped| words.contains(&&*escaped));
        named_change(old, new, &is_named).and_then(|names| under(&names, &names))
    })
}

/// The path to a change that leads only through fields that the rule names, as far down as it names any.
fn named_change(old: &Value, new: &Value, is_named: &impl Fn(&str) -> bool) -> Option<Vec<String>> {
    let names = |old: &Value, new: &Value| -> Vec<String> {
        let all = new.entries().chain(old.entries().filter(|(name, _)| !new.has(name)));
        all.map(|(name, _)| name).filter(|name| is_named(name)).map(Into::into).collect()
    };
    names(old, new).into_iter().find_map(|name| {
        let (old, new) = (old.get(&name), new.get(&name));
        let is_last = !old.is_set() || !new.is_set() || names(old, new).is_empty();
        let rest = if is_last { (old != new).then(Vec::new) } else { named_change(old, new, is_named) }?;
        Some([vec![name], rest].concat())
    })
}
