use serde_json::{Value as Json, json};

use super::{between, crd, expect, patched};

fn rule(text: &str) -> Json {
    json!({"x-kubernetes-validations": [{"rule": text}]})
}

#[test]
fn a_rules_literals_lead_to_its_witness() {
    let (number, text) = (json!({"type": "integer"}), json!({"type": "string", "maxLength": 20}));
    let list = json!({"type": "array", "maxItems": 4, "items": number});
    let limited = patched(&number, &rule("self < 100"));
    expect([
        (&number, rule("self != 8080"), "rule-added breaking 8080"),
        (&text, rule("!self.endsWith('.local')"), r#"rule-added breaking ".local""#),
        (&list, rule("self.all(a, self.exists_one(b, a == b))"), "rule-added breaking [1,1]"),
        (&limited, rule("self < 50"), "rule-changed breaking 50"),
        (&limited, rule("self < 200"), "rule-changed safe"),
        (&limited, rule("self  <   100"), ""),
        (&limited, json!({"x-kubernetes-validations": null}), "rule-removed safe"),
    ]);
}

#[test]
fn a_rule_with_old_self_refuses_an_update_or_all_of_them() {
    let (number, flag) = (json!({"type": "integer"}), json!({"type": "boolean"}));
    let object = json!({"type": "object", "properties": {"id": number}});
    let guarded = patched(&patched(&object, &rule("self.id == oldSelf.id")), &json!({"required": ["id"]}));
    expect([
        (&flag, rule("self == oldSelf"), "rule-added breaking true false"),
        (&number, rule("self > oldSelf"), "rule-refuses-unchanged breaking 1"),
        (&object, rule("self.id == oldSelf.id"), "rule-refuses-unchanged breaking {}"),
        (&guarded, json!({"required": null}), "required safe; rule-refuses-unchanged breaking {}"),
    ]);
}

#[test]
fn an_unchanged_rule_can_refuse_a_new_default() {
    let properties = json!({"low": {"type": "integer", "default": 0}, "high": {"type": "integer"}});
    let range = patched(
        &json!({"type": "object", "properties": properties}),
        &rule("!has(self.high) || self.low <= self.high"),
    );
    expect([(&range, json!({"properties": {"low": {"default": 5}}}), r#"default breaking {"high":1}"#)]);
}

#[test]
fn a_trap_hides_no_other_effect_of_a_changed_rule() {
    let number = |text| patched(&json!({"type": "integer"}), &rule(text));
    expect([
        (
            &number("self >= oldSelf"),
            rule("self >= oldSelf + 2"),
            "rule-changed breaking 1 1; rule-refuses-unchanged breaking 1",
        ),
        (&number("self == oldSelf"), json!({"x-kubernetes-validations": null}), "rule-removed notice"),
    ]);
}

#[test]
fn a_change_that_blocks_edits_comes_with_a_form_that_ratchets() {
    let number = json!({"type": "integer"});
    let object = json!({"type": "object", "properties": {"note": number, "a": number, "b": number}});
    let advice = |patch: Json| {
        let found = between(&crd(&object), &crd(&patched(&object, &patch)));
        let ratchet = found.last().unwrap().proof().unwrap().ratchet.clone().unwrap();
        format!("{} {}", ratchet.field, ratchet.marker.strip_prefix("// +kubebuilder:validation:XValidation:").unwrap())
    };
    assert_eq!(advice(rule("!has(self.a) || self.a < 5")), r#"spec.a rule="self < 5""#);
    assert_eq!(
        advice(rule("self.a < self.b")),
        r#"spec rule="(self.a < self.b) || (oldSelf.hasValue() && self.?a == oldSelf.value().?a && self.?b == oldSelf.value().?b)",optionalOldSelf=true"#
    );
    assert_eq!(
        advice(json!({"required": ["b"]})),
        r#"spec rule="has(self.b) || (oldSelf.hasValue() && !has(oldSelf.value().b))",optionalOldSelf=true,message="b is required""#
    );
    assert_eq!(advice(rule("self.a == oldSelf.a")), r#"spec rule="(self.a == oldSelf.a) || (self.?a == oldSelf.?a)""#);
}
