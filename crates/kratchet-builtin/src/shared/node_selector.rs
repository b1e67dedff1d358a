//! Node selectors, as pods, persistent volumes and devices have them.

use kratchet_core::formats::{DNS_SUBDOMAIN, LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::{Cursor, Rule};

/// A `NodeSelector`, with the rule under which the values of its expressions must be label values.
pub fn node_selector(selector: Cursor, values_rule: &'static Rule) {
    let terms = selector.field("nodeSelectorTerms");
    if terms.is_empty() {
        terms.missing("needs at least one term");
    }
    terms.items().for_each(|it| term(it, values_rule));
}

/// A `NodeSelectorTerm`.
pub fn term(term: Cursor, values_rule: &'static Rule) {
    term_with_any_values(term);
    for value in term.field("matchExpressions").items().flat_map(|it| it.field("values").items()) {
        value.rule(values_rule, |it| _ = it.check(&LABEL_VALUE));
    }
}

/// A `NodeSelectorTerm` whose values need not be label values.
pub fn term_with_any_values(term: Cursor) {
    term.field("matchExpressions").items().for_each(label_requirement);
    term.field("matchFields").items().for_each(field_requirement);
}

fn label_requirement(requirement: Cursor) {
    let (operator, values) = (requirement.field("operator"), requirement.field("values"));
    operator.invalid_unless_one_of(&["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]);
    match (operator.str(), values.len()) {
        ("In" | "NotIn", 0) => values.missing("needs at least one value with the operators In and NotIn"),
        ("Exists" | "DoesNotExist", 1..) => values.forbidden("must be empty with Exists and DoesNotExist"),
        ("Gt" | "Lt", 0 | 2..) => values.missing("needs exactly one value with the operators Gt and Lt"),
        _ => {}
    }
    requirement.field("key").check(&QUALIFIED_NAME);
}

fn field_requirement(requirement: Cursor) {
    let values = requirement.field("values");
    if requirement.field("operator").invalid_unless_one_of(&["In", "NotIn"]) && values.len() != 1 {
        values.missing("needs exactly one value when it selects by a field");
    }
    if requirement.field("key").invalid_unless_one_of(&["metadata.name"]) {
        values.items().for_each(|name| _ = name.check(&DNS_SUBDOMAIN));
    }
}
