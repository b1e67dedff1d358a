//! The CEL rules of a schema: their form, whether they compile, and what they may cost.

use std::cmp::Reverse;

use kratchet_cel::{Environment, Program};
use kratchet_core::{Cursor, Finding, Reason, Releases};
use kratchet_crd::{CelRule, Expression, ListType, Schema};
use kratchet_syntax::Value;
use rustc_hash::FxHashSet;

use super::cost::{advice, amount, most_runs};
use super::node::{Link, Node};
use super::{old_nodes, structural};

kratchet_core::rules! {
    /// An entry of `x-kubernetes-validations` has a rule, a message on one line, a known reason, and a `fieldPath`
    /// that is in the schema.
    ENTRY = "crd-rule-entry";
    /// A CEL rule of a CRD compiles to a boolean, and its `messageExpression` to a string. An expression that the
    /// stored CRD lacks may only use the libraries of the release before.
    COMPILES = "crd-rule-compiles";
    /// A CEL rule uses `oldSelf` only where old and new values can be matched: not inside a list without keys.
    OLD_SELF = "crd-rule-old-self";
    /// The estimated cost of a CEL rule, times how often it can run in one object, is at most 10,000,000.
    /// Ratchets from 1.29, if the version's whole schema is unchanged.
    COST = "crd-rule-cost".forgive(Unchanged);
    /// The estimated costs of all CEL rules of a schema add up to at most 100,000,000.
    TOTAL_COST = "crd-rule-total-cost";
}

pub(super) const COST_LIMIT: u64 = 10_000_000;
const TOTAL_COST_LIMIT: u64 = 100_000_000;
const COST_RATCHETS: Releases = Releases::since(29);
const STORED_MESSAGES_COUNT: Releases = Releases::since(31);

pub(super) fn entries(node: &Node) {
    let has_break = |text: &str| text.trim().contains(['\n', '\r']);
    let is_blank = |place: Cursor| place.is_set() && place.str().trim().is_empty();
    for entry in node.place.optional("x-kubernetes-validations").into_iter().flat_map(Cursor::items) {
        entry.rule(&ENTRY, |entry| {
            let (rule, message) = (entry.field("rule"), entry.field("message"));
            if rule.str().trim().is_empty() {
                rule.missing("is required");
            } else if is_blank(message) || has_break(message.str()) {
                message.invalid("must be one line of text");
            } else if has_break(rule.str()) && !message.is_set() {
                message.missing("is required, since the rule has several lines");
            }
            if is_blank(entry.field("messageExpression")) {
                entry.field("messageExpression").missing("must not be blank");
            }
            entry.field("reason").one_of_if_set(&CelRule::REASONS.map(Reason::as_str));
            let path = entry.field("fieldPath");
            match node.schema.resolve(path.str()) {
                _ if path.str().contains(['\n', '\r']) => path.invalid("must be one line"),
                Err(why) if is_blank(path) || structural::is_readable(node.place.value()) => {
                    path.invalid(format_args!("must be a path in the schema, but {why}"));
                }
                _ => {}
            }
        });
    }
}

/// The compiled rules of one schema.
pub(super) struct Rules<'a> {
    root: Cursor<'a>,
    stored: FxHashSet<(&'static str, &'a str)>,
    total: u64,
    /// What to report if the total is too high.
    costly: Vec<(u64, Finding)>,
}

impl<'a> Rules<'a> {
    pub fn new(root: Cursor<'a>) -> Self {
        let keys = ["rule", "messageExpression"];
        let keys = &keys[..1 + usize::from(STORED_MESSAGES_COUNT.contains(root.cluster().release))];
        let entries = old_nodes(root).flat_map(|node| node.get("x-kubernetes-validations").items());
        let texts = |entry: &'a Value| keys.iter().map(|key| (*key, entry.get(key).str()));
        Self { root, stored: entries.flat_map(texts).collect(), total: 0, costly: Vec::new() }
    }

    pub fn compile(&mut self, node: &Node) {
        if node.schema.rules.is_empty() {
            return;
        }
        let entries = node.place.field("x-kubernetes-validations");
        let Some(self_type) = self_type(node) else {
            let message = "needs a field with a type, in which all lists and maps have one for their contents";
            return entries.rule(&COMPILES, |it| it.fail(Reason::Internal, message));
        };
        for (rule, entry) in node.schema.rules.iter().zip(entries.items()) {
            let program = self.expression(node, rule, Expression::Rule, entry, &self_type);
            if program.is_some() && entry.has("messageExpression") {
                self.expression(node, rule, Expression::Message, entry, &self_type);
            }
            entry.rule(&OLD_SELF, |entry| old_self(node, entry, program.is_some_and(|it| it.uses("oldSelf"))));
        }
    }

    fn expression(
        &mut self,
        node: &Node,
        rule: &CelRule,
        expression: Expression,
        entry: Cursor,
        self_type: &kratchet_cel::Schema,
    ) -> Option<Program> {
        let (place, release) = (entry.field(expression.key()), entry.cluster().release);
        let is_stored = self.stored.contains(&(expression.key(), place.str()));
        let environment = if is_stored { Environment::for_stored(release) } else { Environment::for_new(release) };
        match rule.compile(expression, environment, self_type) {
            Ok(program) => {
                self.cost(node, place, &program, counted_runs(node, expression, self_type));
                Some(program)
            }
            Err(error) => {
                let (line, column) = error.line_and_column(place.str());
                let message = format_args!("does not compile at {line}:{column}: {error}");
                place.rule(&COMPILES, |it| it.fail(Reason::Invalid, message));
                None
            }
        }
    }

    fn cost(&mut self, node: &Node, place: Cursor, program: &Program, runs: u64) {
        let cost = program.max_cost().saturating_mul(runs);
        self.total = self.total.saturating_add(cost);
        if cost < TOTAL_COST_LIMIT / 100 {
            return;
        }
        let advice = advice(node, &program.estimate(), runs);
        let message = format_args!("adds {} to a total cost that is too high; {advice}", amount(cost));
        self.costly.push((cost, place.finding(Reason::Forbidden, message).under(&TOTAL_COST)));
        if cost > COST_LIMIT {
            let is_forgiven = || COST_RATCHETS.contains(place.cluster().release) && self.root.is_unchanged();
            let message = format_args!("may cost {}, and the limit is {COST_LIMIT}; {advice}", amount(cost));
            place.rule_forgiven_if(&COST, is_forgiven, |it| it.forbidden(message));
        }
    }

    pub fn check_total(mut self) {
        const NAMED: usize = 4;
        if self.total > TOTAL_COST_LIMIT {
            self.costly.sort_by_key(|(cost, _)| Reverse(*cost));
            self.costly.into_iter().take(NAMED).for_each(|(_, finding)| self.root.run().deny(finding));
            let total = amount(self.total);
            let message = format_args!("has rules that may cost {total} in all, and the limit is {TOTAL_COST_LIMIT}");
            self.root.rule(&TOTAL_COST, |root| root.forbidden(message));
        }
    }
}

/// How many times the server counts an expression's cost.
pub(super) fn counted_runs(node: &Node, expression: Expression, self_type: &kratchet_cel::Schema) -> u64 {
    match expression {
        Expression::Rule => most_runs(node).unwrap_or_else(|| self_type.max_cardinality()),
        Expression::Message => 1,
    }
}

/// Below a node with rules, a type is taken from that node's. So it needs one, and it decides what metadata is.
pub(super) fn self_type(node: &Node) -> Option<kratchet_cel::Schema> {
    let is_under_rules = |it: &&Node| it.lineage().any(|above| !above.schema.rules.is_empty());
    if !node.lineage().take_while(is_under_rules).all(|it| it.schema.is_visible_to_cel()) {
        return None;
    }
    let is_standard = |it: &Node| {
        it.is_implicit() && it.parent.filter(is_under_rules).is_some_and(|parent| parent.schema.has_standard_metadata())
    };
    let release = node.place.cluster().release;
    Some(match node.link {
        Link::Property("metadata") if is_standard(node) => Schema::standard_metadata(Some(node.schema), release),
        Link::Property(name @ ("name" | "generateName")) if node.parent.is_some_and(is_standard) => {
            Schema::standard_name(name, Some(node.schema), release)
        }
        _ if is_standard(node) => kratchet_cel::Schema::string("", None, None),
        _ => node.schema.cel(release).clone(),
    })
}

fn old_self(node: &Node, entry: Cursor, is_used: bool) {
    let is_unmatched =
        |(it, list): &(&Node, &Node)| it.link == Link::Items && !matches!(list.schema.list_type, ListType::Map(_));
    if !is_used {
        if let Some(optional) = entry.optional("optionalOldSelf") {
            optional.fail(Reason::Invalid, "may only be set for a rule that compiles and uses oldSelf");
        }
    } else if let Some((_, list)) = node.lineage().zip(node.lineage().skip(1)).filter(is_unmatched).last() {
        let list = list.field_path();
        let message = format_args!("cannot use oldSelf inside {list}, unless that has `x-kubernetes-list-type: map`");
        entry.field("rule").fail(Reason::Invalid, message);
    }
}
