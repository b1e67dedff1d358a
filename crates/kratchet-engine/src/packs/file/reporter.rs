//! Reports findings, also those of a built-in check, as those of a pack's rule.

use kratchet_core::{Cursor, Finding, Outcome, Reason, Rule, RuleRef};
use kratchet_syntax::Path;

use super::checks::{CHECKS, Check};
use super::path::Sort;

pub(super) struct Reporter<'a> {
    pub rule: &'a RuleRef,
    /// It is added to a check's own.
    pub message: Option<&'a str>,
    pub reason: Option<Reason>,
}

/// Runs the check with this name, for a pack in Rust.
pub fn run_check(name: &str, rule: &'static Rule, place: Cursor<'_>) {
    match CHECKS.iter().find(|(known, _)| *known == name) {
        Some((_, check)) => Reporter { rule: &rule.into(), message: None, reason: None }.check(*check, place),
        None => place.doubt(format_args!("cannot be judged: there is no check {name}")),
    }
}

impl Reporter<'_> {
    pub fn check(&self, check: Check, place: Cursor<'_>) {
        if let Some(wanted) = check.refuses(Sort::of(place.value())) {
            let message = format_args!("must be {wanted}, but is {}", place.value().type_name());
            self.report(place, place.finding(Reason::Invalid, message));
        } else if let Some(outcome) = check.run(place) {
            self.adopt(place, outcome);
        }
    }

    pub fn report(&self, place: Cursor<'_>, finding: Finding) {
        let finding = Finding { reason: self.reason.unwrap_or(finding.reason), ..finding }.under(self.rule.clone());
        if self.rule.is_warning { place.run().warn(finding) } else { place.run().deny(finding) }
    }

    /// Takes over what a check has found below this place. Causes get this rule's id, and so its policy.
    fn adopt(&self, place: Cursor<'_>, outcome: Outcome) {
        let moved = |finding: Finding| {
            let path = Path([place.path().0, finding.path.0].concat());
            Finding { field: path.to_string(), path, position: finding.position.or(place.position()), ..finding }
        };
        outcome.warnings.into_iter().for_each(|warning| place.run().warn(moved(warning)));
        outcome.doubts.into_iter().for_each(|doubt| place.run().doubt(moved(doubt)));
        outcome.forgiven.into_iter().for_each(|fault| place.run().note_forgiven(moved(fault)));
        for mut cause in outcome.causes {
            cause.message.extend(self.message.iter().flat_map(|message| ["; ", message]));
            self.report(place, moved(cause));
        }
    }
}
