//! One entry of `kinds`, in one API version.

use std::sync::Arc;

use kratchet_core::Cursor;
use kratchet_syntax::Value;

use super::default::PathDefault;
use super::rule::PathRule;
use super::scope::KindVariables;
use super::source::PackFormat;
use crate::Hook;

pub(crate) struct WrittenKind {
    pub(super) format: PackFormat,
    pub(super) variables: KindVariables,
    pub(super) defaults: Vec<PathDefault>,
    pub(super) rules: Vec<PathRule>,
    /// Whether it has that subresource. Without the CRD that is not known.
    pub(super) has_status: Option<bool>,
}

impl WrittenKind {
    pub(super) fn into_hook(self, api_version: &str, kind: &str) -> Hook {
        let written = Arc::new(self);
        let (main, status, defaults) = (written.clone(), written.clone(), written.clone());
        let mut hook = Hook::new(api_version, kind, move |object| main.judge(object))
            .status(move |object| status.run_rules(object, true));
        if !written.defaults.is_empty() {
            hook = hook.defaults(move |object, old| defaults.fill(object, old));
        }
        Hook { written: Some(written), ..hook }
    }

    /// Whether it sees a built-in kind as the server would send it, with the empty fields that Go always writes.
    pub(crate) fn reads_serialized(&self) -> bool {
        self.format != PackFormat::First
    }

    pub(super) fn is_for_status_writes(&self, rule: &PathRule) -> bool {
        rule.is_about_status() && self.has_status == Some(true)
    }

    fn fill(&self, object: &mut Value, old: Option<&Value>) {
        self.defaults.iter().for_each(|default| default.fill(object, old, &self.variables.programs));
    }

    /// A rule runs on the writes that can change its path.
    fn judge(&self, object: Cursor<'_>) {
        if !object.run().is_probe() {
            self.defaults.iter().for_each(|default| default.report(object, &self.variables.programs));
        }
        self.run_rules(object, false);
        if !self.has_status.unwrap_or_else(|| object.member("status").is_unchanged()) {
            self.run_rules(object, true);
        }
    }

    fn run_rules(&self, object: Cursor<'_>, of_status: bool) {
        let rules = self.rules.iter().filter(|rule| rule.is_about_status() == of_status);
        rules.for_each(|rule| rule.run(object, &self.variables.programs));
    }
}
