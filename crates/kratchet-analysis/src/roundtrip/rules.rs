//! Which rules can see a field. This reads their text and errs towards yes: it spares work, and proves nothing.

use kratchet_crd::{CelRule, ListType, Schema};
use kratchet_syntax::Segment;

use crate::witness::schema_at;

/// Whether anything but `required` may object when the value at `path` goes missing.
pub fn watch(root: &Schema, path: &[Segment]) -> bool {
    let has_junctors = |it: &Schema| it.not.is_some() || it.all_of.len() + it.any_of.len() + it.one_of.len() > 0;
    along(root, path).any(|(length, node)| {
        let rest = &path[length..];
        has_junctors(node)
            || !rest.is_empty() && !node.choices.is_empty()
            || rest.len() == 1 && node.property_count.min.is_some()
            || rest.len() == 2 && node.list_type != ListType::Atomic
            || node.rules.iter().any(|rule| sees(rule, "self", rest) || sees(rule, "oldSelf", rest))
    })
}

/// Whether a rule may compare the value at `path`, or a part of it, with the old one.
pub fn compare_with_old(root: &Schema, path: &[Segment]) -> bool {
    fn has_transition(node: &Schema) -> bool {
        node.rules.iter().any(|rule| sees(rule, "oldSelf", &[])) || node.children().any(has_transition)
    }
    watchers(root, path).any(|(length, _, rule)| sees(rule, "oldSelf", &path[length..]))
        || schema_at(root, path).is_some_and(has_transition)
}

/// The rules at or above `path` that look at its value, each with its node and the length of that one's path.
pub fn watchers<'a>(root: &'a Schema, path: &[Segment]) -> impl Iterator<Item = (usize, &'a Schema, &'a CelRule)> {
    let rules = along(root, path).flat_map(|(length, node)| node.rules.iter().map(move |rule| (length, node, rule)));
    rules.filter(|(length, _, rule)| ["self", "oldSelf"].iter().any(|name| sees(rule, name, &path[*length..])))
}

fn along<'a>(root: &'a Schema, path: &[Segment]) -> impl Iterator<Item = (usize, &'a Schema)> {
    (0..=path.len()).filter_map(move |length| Some((length, schema_at(root, &path[..length])?)))
}

/// Whether the rule selects from `variable` the value at `path`, a part of it, or the whole of a parent.
fn sees(rule: &CelRule, variable: &str, path: &[Segment]) -> bool {
    rule.rule.match_indices(variable).any(|(start, _)| {
        let (names, rest) = selection(&rule.rule[start + variable.len()..]);
        let is_presence_test = rule.rule[..start].ends_with("has(") && rest.starts_with(')');
        let agrees = |(name, segment): (&&str, &Segment)| match segment {
            Segment::Field(field) => field == name || kratchet_cel::escape(field).is_some_and(|it| it == *name),
            Segment::Key(_) | Segment::Index(_) => true,
        };
        names.iter().zip(path).all(agrees) && !(is_presence_test && names.len() < path.len())
    })
}

/// The fields in a leading `.a.?b`, up to a call, and the text after them.
fn selection(mut text: &str) -> (Vec<&str>, &str) {
    let mut names = Vec::new();
    while let Some(after) = text.strip_prefix(".?").or_else(|| text.strip_prefix('.')) {
        let (name, rest) =
            after.split_at(after.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(after.len()));
        if name.is_empty() || rest.trim_start().starts_with('(') {
            break;
        }
        names.push(name);
        text = rest;
    }
    (names, text)
}
