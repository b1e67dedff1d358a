use kratchet_core::{Cluster, Release};
use kratchet_crd::Schema;
use kratchet_syntax::{Segment, Value};
use serde_json::{Value as Json, json};

use super::{between, crd, patched};
use crate::diff::Severity;
use crate::diff::prover::Prover;

fn spec() -> Json {
    let (number, text) = (json!({"type": "integer"}), json!({"type": "string", "maxLength": 16}));
    let item = json!({"type": "object", "required": ["n"], "properties": {"n": number, "s": text}});
    json!({"type": "object", "required": ["a", "kind"], "properties": {
        "a": {"type": "integer", "minimum": 0, "maximum": 10},
        "b": number,
        "x": {"type": "number"},
        "kind": {"type": "string", "enum": ["One", "Two"]},
        "name": {"type": "string", "maxLength": 16, "pattern": "^[a-z]+$"},
        "wait": text,
        "list": {"type": "array", "maxItems": 4, "items": item},
        "tags": {"type": "object", "maxProperties": 4, "additionalProperties": text},
    }})
}

fn with_rules(node: &Json, rules: &[&str]) -> Json {
    let rules: Vec<_> = rules
        .iter()
        .map(|it| json!({"rule": it, "optionalOldSelf": it.contains("oldSelf.hasValue").then_some(true)}))
        .collect();
    patched(node, &json!({"x-kubernetes-validations": rules}))
}

fn worst(old: &Json, new: &Json) -> Severity {
    let found = between(&crd(old), &crd(new));
    assert!(found.iter().all(|it| it.change != "crd-refused"), "{found:?}");
    found.iter().map(|it| it.severity()).max().unwrap_or(Severity::Safe)
}

/// Each row has the old rules, a new rule that they imply, and one much like it that they do not.
#[test]
fn proves_a_rule_and_not_its_twin() {
    let unique = "!has(self.list) || self.list.all(p, self.list.exists_one(q, q.n == p.n))";
    let rows: &[(&[&str], &str, &str)] = &[
        (&[], "self.a <= 10", "self.a < 10"),
        (&[], "self.kind in ['Two', 'One']", "self.kind in ['One']"),
        (&[], "!has(self.fresh) || self.fresh < self.a", "self.fresh < self.a"),
        (&[], "self.?fresh.orValue(0) <= self.a", "self.?fresh.orValue(1) <= self.a"),
        (
            &[],
            "!has(self.name) || self.name.matches('^\\\\w+$')",
            "!has(self.name) || self.name.matches('^\\\\w\\\\w+$')",
        ),
        (&[], "!has(self.name) || !self.name.endsWith('-')", "!has(self.name) || !self.name.endsWith('z')"),
        (&[], "!has(self.list) || self.list.all(p, has(p.n))", "!has(self.list) || self.list.all(p, has(p.s))"),
        (
            &[],
            "!has(self.tags) || self.tags.all(k, size(self.tags[k]) <= 16)",
            "!has(self.tags) || self.tags.all(k, size(k) <= 16)",
        ),
        (&["self.b > 4"], "self.b >= 5", "self.b >= 6"),
        (&["self.x > 4.0"], "self.x >= 4.0", "self.x >= 5.0"),
        (&["self.a < self.b"], "self.b > 0", "self.b > 1"),
        (&["has(self.b) == has(self.x)"], "has(self.b) ? has(self.x) : true", "has(self.b) ? has(self.name) : true"),
        (&["has(self.b)", "self.b < 3"], "has(self.b) && self.b < 3", "has(self.b) && self.b < 2"),
        (
            &["duration(self.wait) <= duration('1h')"],
            "duration(self.wait) < duration('61m')",
            "duration(self.wait) < duration('60m')",
        ),
        (&["int(self.wait) > 2"], "int(self.wait) > 1 || self.a == 1", "int(self.wait) > 1 && self.a == 1"),
        (
            &["[has(self.b), has(self.x)].filter(it, it).size() == 1"],
            "has(self.b) != has(self.x)",
            "has(self.b) && !has(self.x)",
        ),
        (
            &[unique],
            "!has(self.list) || self.list.all(p, size(self.list.filter(q, p.n == q.n)) <= 1)",
            "!has(self.list) || size(self.list) <= 1",
        ),
        (&["self.list.exists_one(p, p.n == 1)"], "self.list.exists(p, p.n > 0)", "self.list.all(p, p.n > 0)"),
        (
            &["self == oldSelf"],
            "self.a == oldSelf.a && has(self.b) == has(oldSelf.b)",
            "self.a == oldSelf.a && has(self.b)",
        ),
        (&["self.a < 5"], "self.a < 5 || oldSelf.hasValue()", "self.a < 4 || oldSelf.hasValue()"),
    ];
    let wider = patched(&spec(), &json!({"properties": {"fresh": {"type": "integer"}}}));
    for (old, implied, twin) in rows {
        let severities = [implied, twin].map(|new| worst(&with_rules(&spec(), old), &with_rules(&wider, &[new])));
        assert!(severities[0] <= Severity::Notice && severities[1] == Severity::Breaking, "{implied}: {severities:?}");
    }
}

#[test]
fn a_rule_may_move_between_a_field_and_its_parent_or_become_a_keyword() {
    let on_field = |keywords: Json| patched(&spec(), &json!({"properties": {"b": keywords}}));
    let (below, above) =
        (on_field(with_rules(&json!({}), &["self <= 3"])), with_rules(&spec(), &["!has(self.b) || self.b <= 3"]));
    assert_eq!([worst(&below, &above), worst(&above, &below)], [Severity::Safe; 2]);
    assert_eq!(
        [3, 2].map(|most| worst(&above, &on_field(json!({"maximum": most})))),
        [Severity::Safe, Severity::Breaking]
    );
    let required = patched(&spec(), &json!({"required": ["a", "kind", "b"]}));
    assert_eq!(worst(&with_rules(&spec(), &["has(self.b)"]), &required), Severity::Safe);
}

#[test]
fn a_new_default_counts_for_the_rules_that_read_it() {
    let with_default = |node: &Json, value: i64| patched(node, &json!({"properties": {"b": {"default": value}}}));
    let bounded = with_rules(&spec(), &["!has(self.b) || self.b <= self.a"]);
    assert_eq!([0, 1].map(|it| worst(&bounded, &with_default(&bounded, it))), [Severity::Notice, Severity::Breaking]);
    let fixed = patched(&spec(), &json!({"properties": {"b": with_rules(&json!({}), &["self == oldSelf"])}}));
    assert_eq!(worst(&with_default(&fixed, 1), &with_default(&fixed, 2)), Severity::Breaking);
}

#[test]
fn a_true_rule_that_may_cost_too_much_is_not_proven() {
    let is_proven = |most: usize| {
        let list = json!({"type": "array", "maxItems": most, "items": {"type": "integer"}});
        let editions = [list.clone(), with_rules(&list, &["self.all(a, self.all(b, a < b || a >= b))"])];
        let [old, new] =
            editions.map(|it| Schema::of_resource(&Value::from(&json!({"type": "object", "properties": {"l": it}}))));
        Prover::new(&old, &new, &Cluster::new(Release::NEWEST))
            .proves(&[Segment::Field("l".into())], &new.properties["l"].rules[0])
    };
    assert_eq!([10, 700].map(is_proven), [true, false]);
}
