use serde_json::{Value as Json, json};

use super::{expect, patched};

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
        (&limited, rule("self < 200"), "rule-changed unproven"),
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
