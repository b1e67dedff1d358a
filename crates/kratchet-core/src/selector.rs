//! Labels and label selectors.

use crate::formats::{LABEL_VALUE, QUALIFIED_NAME};
use crate::{Cursor, Rule};
use kratchet_syntax::Value;

crate::rules! {
    /// Each value in a label selector's `matchExpressions` is a valid label value.
    pub SELECTOR_VALUES = "selector-values".since(26);
}

/// A map of labels. The server names the map and not the entry.
pub fn labels(labels: Cursor<'_>) {
    for (key, value) in labels.value().entries() {
        if !(QUALIFIED_NAME.accepts(key) && LABEL_VALUE.accepts(value.str())) {
            let entry = labels.key(key).unspelled();
            entry.check_text(key, &QUALIFIED_NAME);
            entry.check(&LABEL_VALUE);
        }
    }
}

/// A label selector, whose expression values are never forgiven.
pub fn label_selector(selector: Cursor<'_>) {
    label_selector_with(selector, &SELECTOR_VALUES);
}

/// A label selector, with the rule under which the values of its expressions are checked.
pub fn label_selector_with(selector: Cursor<'_>, values_rule: &'static Rule) {
    label_selector_checking(selector, |value| value.rule(values_rule, label_value));
}

/// A label selector as a whole, for a use that has one rule and one policy for all of it.
pub fn whole_label_selector(selector: Cursor<'_>) {
    label_selector_checking(selector, label_value);
}

fn label_value(value: Cursor<'_>) {
    value.check(&LABEL_VALUE);
}

fn label_selector_checking(selector: Cursor<'_>, check_value: impl Fn(Cursor<'_>)) {
    if !selector.is_set() {
        return;
    }
    labels(selector.field("matchLabels"));
    for expression in selector.field("matchExpressions").items() {
        let (operator, values) = (expression.field("operator"), expression.field("values"));
        operator.invalid_unless_one_of(&["In", "NotIn", "Exists", "DoesNotExist"]);
        match (operator.str(), values.is_empty()) {
            ("In" | "NotIn", true) => values.missing("needs at least one value with the operators In and NotIn"),
            ("Exists" | "DoesNotExist", false) => values.forbidden("must be empty with Exists and DoesNotExist"),
            _ => {}
        }
        expression.field("key").check(&QUALIFIED_NAME);
        values.items().for_each(&check_value);
    }
}

/// Whether a selector has no requirement at all.
pub fn is_empty(selector: &Value) -> bool {
    selector.get("matchLabels").is_empty() && selector.get("matchExpressions").is_empty()
}

/// Whether the labels satisfy the selector; `None` if the selector is malformed. A missing one matches nothing.
pub fn matches(selector: &Value, labels: &Value) -> Option<bool> {
    let mut is_match = selector.is_set();
    for (key, value) in selector.get("matchLabels").entries() {
        (QUALIFIED_NAME.accepts(key) && LABEL_VALUE.accepts(value.str())).then_some(())?;
        is_match &= labels.get(key) == value;
    }
    for expression in selector.get("matchExpressions").items() {
        let (key, values) = (expression.get("key").str(), expression.get("values").items());
        (QUALIFIED_NAME.accepts(key) && values.iter().all(|value| LABEL_VALUE.accepts(value.str()))).then_some(())?;
        is_match &= match (expression.get("operator").str(), values.is_empty()) {
            ("In", false) => values.contains(labels.get(key)),
            ("NotIn", false) => !values.contains(labels.get(key)),
            ("Exists", true) => labels.has(key),
            ("DoesNotExist", true) => !labels.has(key),
            _ => return None,
        };
    }
    Some(is_match)
}
