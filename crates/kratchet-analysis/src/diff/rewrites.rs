//! Rules that could take a change's place, and let stored values pass.

use kratchet_crd::{CelRule, Expression, Version};
use kratchet_syntax::{Segment, Text};

use super::change::{Change, Outlook};
use super::definition::Edition;
use super::prover::chains;
use crate::witness::schema_at;

pub(super) struct Proposal {
    pub path: Vec<Segment>,
    pub rule: String,
    pub has_optional_old_self: bool,
    pub message: String,
}

/// The strictest first.
pub(super) fn proposals(edition: &Edition<'_>, version: &Version, change: &Change<'_>) -> Option<Vec<Proposal>> {
    let (Outlook::Rule(rule, _) | Outlook::Standing(rule)) = change.outlook else {
        let (name, parent) = change.path.split_last()?;
        let (name, message) = (kratchet_cel::escape(name.name()?)?, format!("{} is required", name.name()?));
        let rule = format!("has(self.{name}) || (oldSelf.hasValue() && !has(oldSelf.value().{name}))");
        return Some(vec![Proposal { path: parent.to_vec(), rule, has_optional_old_self: true, message }]);
    };
    let node = schema_at(version.schema(), &change.path)?;
    let program = rule.program(Expression::Rule, node, edition.world.cluster.release).ok()?;
    let mut read = chains(&program.term());
    read.sort();
    read.dedup_by(|longer, shorter| longer.starts_with(shorter));
    let (is_transition, text) = (program.uses("oldSelf"), rule.rule.trim());
    let has_optional_old_self = !is_transition || rule.has_optional_old_self;
    let (guard, old) =
        if has_optional_old_self { ("oldSelf.hasValue() && ", "oldSelf.value()") } else { ("", "oldSelf") };
    let unchanged = |names: &Vec<Text>| {
        let steps =
            names.iter().map(|name| Some(format!(".?{}", kratchet_cel::escape(name)?))).collect::<Option<String>>()?;
        Some(format!("self{steps} == {old}{steps}"))
    };
    let is_unchanged = read.iter().map(unchanged).collect::<Option<Vec<_>>>().map(|tests| tests.join(" && "));
    let was_broken = (!is_transition).then(|| format!("!({})", replaced(text, "self", old)));
    let excused = |excuse| Proposal {
        path: change.path.clone(),
        rule: format!("({text}) || ({guard}{excuse})"),
        has_optional_old_self,
        message: rule.message.clone(),
    };
    let moved = moved(rule, &change.path, &read).filter(|_| !is_transition);
    Some(moved.into_iter().chain(is_unchanged.into_iter().chain(was_broken).map(excused)).collect())
}

/// For a rule that reads one field only.
fn moved(rule: &CelRule, path: &[Segment], read: &[Vec<Text>]) -> Option<Proposal> {
    let name = read.first()?.first().filter(|name| read.iter().all(|names| names.first() == Some(name)))?;
    let (field, text) = (format!("self.{}", kratchet_cel::escape(name)?), rule.rule.trim());
    let guarded = text.strip_prefix(&format!("has({field}) ? ")).and_then(|rest| rest.strip_suffix(" : true"));
    let text = guarded.or(text.strip_prefix(&format!("!has({field}) || "))).unwrap_or(text);
    let path = [path, &[Segment::Field(name.clone())]].concat();
    Some(Proposal {
        path,
        rule: replaced(text, &field, "self"),
        has_optional_old_self: false,
        message: rule.message.clone(),
    })
}

/// Replaces a name wherever it is neither in a string nor a part of a longer one.
fn replaced(source: &str, name: &str, by: &str) -> String {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let (mut result, mut rest, mut quote) = (String::new(), source, None);
    while let Some(letter) = rest.chars().next() {
        let may_start = quote.is_none() && !result.ends_with(|it| is_word(it) || it == '.');
        if let Some(after) = rest.strip_prefix(name).filter(|after| may_start && !after.starts_with(is_word)) {
            (result, rest) = (result + by, after);
            continue;
        }
        let count = if letter == '\\' { 2 } else { 1 };
        let (taken, after) = rest.split_at(rest.chars().take(count).map(char::len_utf8).sum());
        quote = if quote == Some(letter) { None } else { quote.or(Some(letter).filter(|it| matches!(it, '"' | '\''))) };
        (result, rest) = (result + taken, after);
    }
    result
}
