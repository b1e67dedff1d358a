//! Compares the CEL rules of two nodes.

use kratchet_crd::CelRule;
use kratchet_syntax::Value;

use super::change::{Node, Outlook};
use super::schema::Walk;

pub(super) const NO_OP: &str = "rule-refuses-unchanged";

impl<'a> Walk<'a> {
    /// `has_changed` tells whether the node or anything below it differs.
    pub fn rules(&mut self, old: Node<'a>, new: Node<'a>, has_changed: bool) {
        let lacks = |node: Node<'_>, rule: &CelRule| !node.schema.rules.iter().any(|other| is_same(rule, other));
        let gone: Vec<_> = old.schema.rules.iter().filter(|rule| lacks(new, rule)).collect();
        let is_one_for_one = gone.len() == 1 && new.schema.rules.iter().filter(|rule| lacks(old, rule)).count() == 1;
        let mut unmatched = gone.clone();
        for (index, rule) in new.schema.rules.iter().enumerate() {
            if !lacks(old, rule) {
                if has_changed || self.has_all_rules {
                    self.standing(new, index);
                }
                continue;
            }
            let is_earlier = |other: &&CelRule| {
                let is_namesake = !rule.message.is_empty() && other.message == rule.message;
                (is_one_for_one || is_namesake) && (uses_old(rule) || !uses_old(other))
            };
            let (id, message) = match unmatched.iter().position(is_earlier).map(|index| unmatched.remove(index)) {
                Some(earlier) => ("rule-changed", format!("the rule {} became {}", quoted(earlier), quoted(rule))),
                None => ("rule-added", format!("the rule {} was added", quoted(rule))),
            };
            self.note(id, message, written(new, index), Outlook::Rule(rule, gone.clone()));
        }
        for rule in unmatched {
            let outlook = if uses_old(rule) { Outlook::Freed(rule) } else { Outlook::Safe };
            self.note("rule-removed", format!("the rule {} was removed", quoted(rule)), new.source, outlook);
        }
    }

    pub fn standing(&mut self, node: Node<'a>, index: usize) {
        if let Some(rule) = node.schema.rules.get(index).filter(|rule| uses_old(rule)) {
            self.note(NO_OP, refuses_unchanged(rule), written(node, index), Outlook::Standing(rule));
        }
    }
}

pub(super) fn uses_old(rule: &CelRule) -> bool {
    rule.rule.contains("oldSelf")
}

pub(super) fn refuses_unchanged(rule: &CelRule) -> String {
    format!("the rule {} refuses an update that changes nothing", quoted(rule))
}

fn written(node: Node<'_>, index: usize) -> &Value {
    node.source.get("x-kubernetes-validations").items().get(index).map_or(node.source, |entry| entry.get("rule"))
}

/// Messages do not count, and neither does space, unless it could be inside a string or end a comment.
pub(super) fn is_same(left: &CelRule, right: &CelRule) -> bool {
    fn layout_free(rule: &str) -> Option<Vec<&str>> {
        let is_whole = |word: &&str| ['\'', '"'].iter().all(|quote| word.matches(*quote).count() % 2 == 0);
        let words: Vec<_> = rule.split_whitespace().collect();
        let is_tricky = rule.contains("//") || rule.contains('\\') || (rule.contains('\'') && rule.contains('"'));
        (!is_tricky && words.iter().all(is_whole)).then_some(words)
    }
    left.has_optional_old_self == right.has_optional_old_self
        && (left.rule.trim() == right.rule.trim()
            || layout_free(&left.rule).is_some_and(|words| Some(words) == layout_free(&right.rule)))
}

fn quoted(rule: &CelRule) -> String {
    const LONGEST: usize = 200;
    let line = rule.rule.split_whitespace().collect::<Vec<_>>().join(" ");
    line.char_indices().nth(LONGEST).map_or_else(|| format!("`{line}`"), |(end, _)| format!("`{}…`", &line[..end]))
}
