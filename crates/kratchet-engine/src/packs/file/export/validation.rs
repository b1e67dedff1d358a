//! One rule as an entry of a policy's `validations`, with its ratcheting.

use std::collections::BTreeSet;

use kratchet_cel::{NeedsSchema, Program, quote};
use kratchet_core::{Policy, Reason};
use serde_json::{Value as Json, json};

use super::route::Route;
use crate::packs::file::WrittenKind;
use crate::packs::file::operations::Operations;
use crate::packs::file::rule::{Cel, OldSelf, PathRule, Test};
use crate::packs::file::scope::Expression;

pub(super) struct Validation {
    pub entry: Json,
    pub variables: BTreeSet<Variable>,
}

/// They sort as a policy needs them: each after those that it reads.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Variable {
    place: usize,
    pub name: String,
    pub expression: String,
}

/// Why a policy cannot have a rule.
#[derive(Debug, thiserror::Error)]
pub(super) enum Obstacle {
    #[error("it is a built-in check, and no CEL")]
    Check,
    #[error("the old object is forgiven if it fails a built-in check with the same id")]
    CheckOfSameId,
    #[error("it {0}")]
    Expression(#[from] NeedsSchema),
}

/// The object that a rule judges.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    New,
    /// On its own, as `OldViolates` asks.
    Old,
}

struct Writer<'a> {
    kind: &'a WrittenKind,
    variables: BTreeSet<Variable>,
}

impl Validation {
    pub fn of(rule: &PathRule, kind: &WrittenKind) -> Result<Self, Obstacle> {
        let mut writer = Writer { kind, variables: BTreeSet::new() };
        let message = rule.message.as_deref().unwrap_or_default();
        let entry = json!({
            "expression": writer.verdict(rule)?,
            "message": format!("{}: {message} [{}]", target(rule), rule.rule.id),
            "reason": if rule.reason == Some(Reason::Forbidden) { "Forbidden" } else { "Invalid" },
        });
        Ok(Self { entry, variables: writer.variables })
    }

    /// With the rule's `messageExpression`, if it has one that a policy can run.
    pub fn with_message(rule: &PathRule, kind: &WrittenKind) -> Option<Self> {
        let Test::Cel(cel) = &rule.test else { return None };
        let (message, Self { mut entry, variables }) = (cel.message.as_ref()?, Self::of(rule, kind).ok()?);
        let mut writer = Writer { kind, variables };
        let route = route(rule, cel, Side::New);
        let (passes, text) = (writer.passes(rule, cel, &route).ok()?, writer.rewrite(message, &route, Side::New).ok()?);
        let (lead, id) = (quote(&format!("{}: ", target(rule))), quote(&format!(" [{}]", rule.rule.id)));
        entry["messageExpression"] = route.first(format!("{passes} ? \"\" : {lead} + {text} + {id}")).into();
        Some(Self { entry, variables: writer.variables })
    }
}

impl Writer<'_> {
    fn verdict(&mut self, rule: &PathRule) -> Result<String, Obstacle> {
        let Test::Cel(cel) = &rule.test else { return Err(Obstacle::Check) };
        let route = route(rule, cel, Side::New);
        let other_operation = match rule.operations {
            Operations::Both => None,
            Operations::Create => Some("oldObject != null".to_owned()),
            Operations::Update => Some("oldObject == null".to_owned()),
        };
        let mut terms = Vec::from_iter(other_operation);
        terms.push(route.all(self.passes(rule, cel, &route)?));
        if policy_of(rule) == Policy::OldViolates {
            terms.extend(self.old_violates(rule)?);
        }
        Ok(terms.join(" || "))
    }

    /// Whether one value holds or is forgiven. In CEL a true term outweighs an error in another, so an error is
    /// forgiven like any failure.
    fn passes(&mut self, rule: &PathRule, cel: &Cel, route: &Route) -> Result<String, Obstacle> {
        let holds = self.rewrite(&cel.condition, route, Side::New)?;
        let reads_only_self = cel.old_self == OldSelf::Unused && !cel.condition.reads.object;
        let is_forgiven = match policy_of(rule) {
            Policy::Unchanged => format!("{} == {}", route.old.or_null(), route.new.value),
            Policy::InOldList => route.is_in_old_list(&rule.path.moves),
            // CEL cannot ask whether the old object ends in an error, but it does if it has the same value.
            Policy::OldViolates if reads_only_self => route.is_in_old_list(&rule.path.moves),
            _ => return Ok(holds),
        };
        Ok(format!("{holds} || {is_forgiven}"))
    }

    /// Whether the old object fails an entry with the rule's id. `None` if none of them runs on it.
    fn old_violates(&mut self, rule: &PathRule) -> Result<Option<String>, Obstacle> {
        let kind = self.kind;
        let is_alike =
            |it: &&PathRule| it.rule == rule.rule && kind.is_for_status_writes(it) == kind.is_for_status_writes(rule);
        let mut tests = Vec::new();
        for entry in kind.rules.iter().filter(is_alike) {
            let Test::Cel(cel) = &entry.test else { return Err(Obstacle::CheckOfSameId) };
            if cel.old_self != OldSelf::Required {
                let route = route(entry, cel, Side::Old);
                tests.push(format!("!({})", route.all(self.rewrite(&cel.condition, &route, Side::Old)?)));
            }
        }
        Ok((!tests.is_empty()).then(|| format!("oldObject != null && ({})", tests.join(" || "))))
    }

    /// Also notes the variables that it reads.
    fn rewrite(&mut self, expression: &Expression, route: &Route, side: Side) -> Result<String, Obstacle> {
        let variables = &self.kind.variables;
        let rewrite = |program: &Program| program.for_plain_json(&variables.programs, &|name| side.rename(name, route));
        for &place in &expression.reads.variables {
            let name = &variables.names[place];
            if let Some(program) = variables.programs.get(name) {
                self.variables.insert(Variable { place, name: side.variable(name), expression: rewrite(program)? });
            }
        }
        Ok(rewrite(&expression.program)?)
    }
}

impl Side {
    fn root(self) -> &'static str {
        if self == Self::New { "object" } else { "oldObject" }
    }

    /// No variable of a pack has two underscores in a row.
    fn variable(self, name: &str) -> String {
        if self == Self::New { name.into() } else { format!("{name}__old") }
    }

    fn rename(self, name: &str, route: &Route) -> String {
        match name {
            "self" => route.new.value.clone(),
            "object" => self.root().into(),
            _ if name.starts_with("variables.") => self.variable(name),
            _ => name.into(),
        }
    }
}

/// A warning is never forgiven.
fn policy_of(rule: &PathRule) -> Policy {
    if rule.rule.is_warning { Policy::Never } else { rule.rule.policy }
}

/// The way to each value of the rule, with `oldSelf` bound there.
fn route(rule: &PathRule, cel: &Cel, side: Side) -> Route {
    let needs_old = side == Side::New && (cel.old_self != OldSelf::Unused || policy_of(rule) == Policy::Unchanged);
    let mut route = Route::new(side.root(), &rule.path.moves, needs_old);
    let old = if side == Side::New { route.old.or_null() } else { "dyn(null)".into() };
    match cel.old_self {
        OldSelf::Unused => {}
        OldSelf::Required => {
            route.each(format!("[{old}]"), "oldSelf");
            route.skip_if("oldSelf == null".into());
        }
        OldSelf::Optional => {
            route.each(format!("[{old}].map(old, old == null ? optional.none() : optional.of(old))"), "oldSelf")
        }
    }
    route
}

fn target(rule: &PathRule) -> String {
    let below = if let Test::Cel(cel) = &rule.test { cel.field_path.text.trim_start_matches('.') } else { "" };
    match (rule.path.moves.is_empty(), below) {
        (_, "") => rule.place().into(),
        (true, _) => below.into(),
        (false, _) => format!("{}{}{below}", rule.place(), if below.starts_with('[') { "" } else { "." }),
    }
}
