//! Draws the schemas of CRDs.

use serde_json::{Value as Json, json};

use super::expression::Grammar;
use crate::parity::guide::{Guide, Site};
use crate::parity::mutate::Mutator;
use crate::parity::vocabulary::Faults;

const NAMES: [&str; 10] = ["a", "b", "mode", "size", "port", "items", "x-y", "namespace", "ip", "metadata"];

pub struct Designer<'a> {
    pub grammar: &'a Grammar,
    /// Draws the defaults. Its faults go into the rules.
    pub mutator: Mutator<'a>,
    pub release: kratchet_core::Release,
}

impl Designer<'_> {
    /// A CRD of the kind Widget, with every kind of node and keyword.
    pub fn any_definition(&mut self, group: &str) -> Json {
        let mut root = json!({"type": "object", "properties": {"spec": self.object(3), "status": self.object(1)}});
        if self.chance(8) {
            root["properties"]["metadata"] =
                json!({"type": "object", "properties": {"name": {"type": "string", "maxLength": 20}}});
        }
        self.maybe(6, &mut root, "required", [json!(["spec"])]);
        self.maybe(12, &mut root, "x-kubernetes-preserve-unknown-fields", [json!(true)]);
        self.add_rules(6, &mut root);
        let mut subresources = if self.chance(4) { json!({}) } else { json!({"status": {}}) };
        if self.chance(8) {
            subresources["scale"] = json!({"specReplicasPath": ".spec.size", "statusReplicasPath": ".status.size", "labelSelectorPath": ".status.mode"});
        }
        definition(group, root, subresources)
    }

    /// A CRD for testing CEL: each field of its spec holds a value of every type, and has one rule.
    pub fn rule_definition(&mut self, group: &str, rules: usize) -> Json {
        let text = json!({"type": "string", "maxLength": 64});
        let list = |items: &Json, topology: &str| json!({"type": "array", "maxItems": 8, "items": items, "x-kubernetes-list-type": topology});
        let mut keyed = list(
            &json!({"type": "object", "required": ["name"], "properties": {"name": text, "size": {"type": "integer"}}}),
            "map",
        );
        keyed["x-kubernetes-list-map-keys"] = json!(["name"]);
        let operands = json!({"type": "object", "properties": {
            "a": text, "b": text, "ip": text, "cidr": text, "url": text, "quantity": text, "version": text,
            "size": {"type": "integer"}, "x-y": {"type": "integer", "nullable": true}, "ratio": {"type": "number"},
            "on": {"type": "boolean"}, "port": {"x-kubernetes-int-or-string": true},
            "data": {"type": "string", "format": "byte", "maxLength": 64}, "wait": {"type": "string", "format": "duration"},
            "at": {"type": "string", "format": "date-time"}, "day": {"type": "string", "format": "date"},
            "numbers": list(&json!({"type": "integer"}), "atomic"), "ids": list(&json!({"type": "integer"}), "set"),
            "tags": list(&text, "set"), "words": list(&text, "atomic"), "parts": keyed,
            "counts": {"type": "object", "maxProperties": 8, "additionalProperties": {"type": "integer"}},
        }});
        let field = |number| {
            let depth = self.mutator.rng.u8(1..4);
            let rule = self.grammar.rule(&operands, depth, self.mutator.faults, self.mutator.rng);
            let mut field = operands.clone();
            if let Some(operands) = field["properties"].as_object_mut() {
                let text = rule.to_string().replace("__dash__", "-").replace(".?", ".").replace("['", ".");
                operands.retain(|name, _| text.contains(&format!(".{name}")) || name == "size");
            }
            field["x-kubernetes-validations"] = json!([rule]);
            (format!("r{number}"), field)
        };
        let fields: Json = (0..rules).map(field).collect();
        definition(
            group,
            json!({"type": "object", "properties": {"spec": {"type": "object", "properties": fields}}}),
            json!({}),
        )
    }

    fn node(&mut self, depth: u8) -> Json {
        let mut node = match self.mutator.rng.u8(..if depth == 0 { 10 } else { 20 }) {
            0..9 => self.scalar(),
            9 => self.untyped(),
            10..13 => return self.object(depth - 1),
            13..15 => self.map(depth - 1),
            _ => self.list(depth - 1),
        };
        self.finish(&mut node);
        node
    }

    fn finish(&mut self, node: &mut Json) {
        self.maybe(7, node, "nullable", [json!(true)]);
        if self.chance(6) {
            node["default"] = self.sample(node);
        }
        if self.chance(14) {
            node["enum"] = (0..3).map(|_| self.sample(node)).chain(node.get("default").cloned()).collect();
        }
        self.add_rules(4, node);
    }

    fn sample(&mut self, node: &Json) -> Json {
        let mut mutator = Mutator { vocabulary: self.mutator.vocabulary, rng: self.mutator.rng, faults: Faults::Never };
        mutator.value(&Site::root(Guide::Schema(node, self.release)), 2)
    }

    fn add_rules(&mut self, odds: u8, node: &mut Json) {
        if self.chance(odds) {
            let count = self.mutator.rng.u8(1..3);
            let rules = (0..count).map(|_| self.grammar.rule(node, 1, self.mutator.faults, self.mutator.rng));
            node["x-kubernetes-validations"] = rules.collect();
        }
    }

    fn scalar(&mut self) -> Json {
        let name = self.mutator.rng.choice(["string", "string", "string", "integer", "integer", "number", "boolean"]);
        let mut node = json!({"type": name});
        self.constrain(name.unwrap_or_default(), &mut node);
        if self.chance(6) {
            let mut branch = || {
                let mut branch = json!({});
                self.constrain(name.unwrap_or_default(), &mut branch);
                branch
            };
            let branches = [branch(), branch()];
            self.combine(&mut node, branches);
        }
        node
    }

    fn constrain(&mut self, type_name: &str, node: &mut Json) {
        match type_name {
            "string" => {
                self.maybe(2, node, "maxLength", [5, 40, 64, 64].map(Json::from));
                self.maybe(5, node, "minLength", [0, 1, 3].map(Json::from));
                let keyword = if self.mutator.rng.bool() { "format" } else { "pattern" };
                self.maybe(2, node, keyword, self.mutator.vocabulary.values_of(keyword));
            }
            "integer" | "number" => {
                self.maybe(3, node, "minimum", [json!(0), json!(1), json!(-1), json!(0.5)]);
                self.maybe(3, node, "maximum", [json!(5), json!(80), json!(65_535), json!(2.25)]);
                self.maybe(8, node, "exclusiveMinimum", [json!(true)]);
                self.maybe(8, node, "exclusiveMaximum", [json!(true)]);
                self.maybe(8, node, "multipleOf", [json!(1), json!(2), json!(0.5), json!(0.1)]);
                let formats = if type_name == "integer" { ["int32", "int64"] } else { ["float", "double"] };
                self.maybe(3, node, "format", formats.map(Json::from));
            }
            _ => {}
        }
    }

    fn combine(&mut self, node: &mut Json, [first, second]: [Json; 2]) {
        match self.mutator.rng.choice(["allOf", "anyOf", "oneOf", "not"]).unwrap_or_default() {
            "not" => node["not"] = first,
            junctor => node[junctor] = json!([first, second]),
        }
    }

    fn untyped(&mut self) -> Json {
        let nodes = [
            json!({"x-kubernetes-int-or-string": true}),
            json!({"x-kubernetes-int-or-string": true, "anyOf": [{"type": "integer"}, {"type": "string"}], "pattern": "^[a-z]+$"}),
            json!({"x-kubernetes-preserve-unknown-fields": true}),
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true}),
            json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "x-kubernetes-embedded-resource": true}),
            json!({"type": "object", "x-kubernetes-embedded-resource": true, "properties": {"spec": {"type": "string"}}}),
            json!({"type": "object", "additionalProperties": true}),
            json!({"type": "object"}),
        ];
        self.mutator.rng.choice(nodes).unwrap_or_default()
    }

    fn object(&mut self, depth: u8) -> Json {
        let count = self.mutator.rng.usize(2..4 + usize::from(depth));
        let names = self.mutator.rng.choose_multiple(NAMES, count);
        let properties: Json = names.iter().map(|name| (*name, self.node(depth))).collect();
        let mut node = json!({"type": "object", "properties": properties});
        self.maybe(3, &mut node, "required", [json!(names[..1]), json!(names[..2])]);
        self.maybe(12, &mut node, "minProperties", [json!(1)]);
        self.maybe(12, &mut node, "maxProperties", [json!(2), json!(4)]);
        self.maybe(8, &mut node, "x-kubernetes-map-type", [json!("atomic"), json!("granular")]);
        self.maybe(10, &mut node, "x-kubernetes-preserve-unknown-fields", [json!(true)]);
        if self.chance(8) {
            let mut inner = json!({});
            self.constrain(node["properties"][names[1]]["type"].as_str().unwrap_or_default(), &mut inner);
            let second =
                if self.chance(2) { json!({"required": [names[1]]}) } else { json!({"properties": {names[1]: inner}}) };
            self.combine(&mut node, [json!({"required": [names[0]]}), second]);
        }
        self.finish(&mut node);
        node
    }

    fn map(&mut self, depth: u8) -> Json {
        let mut node = json!({"type": "object", "additionalProperties": self.node(depth)});
        self.maybe(2, &mut node, "maxProperties", [json!(2), json!(8)]);
        self.maybe(8, &mut node, "minProperties", [json!(1)]);
        self.maybe(6, &mut node, "x-kubernetes-map-type", [json!("atomic"), json!("granular")]);
        node
    }

    fn list(&mut self, depth: u8) -> Json {
        let mut node = match self.mutator.rng.u8(..7) {
            0 | 1 => json!({"items": self.node(depth)}),
            2 => json!({"items": self.node(depth), "x-kubernetes-list-type": "atomic"}),
            3 => json!({"items": self.scalar(), "x-kubernetes-list-type": "set"}),
            _ => self.keyed_list(depth),
        };
        node["type"] = "array".into();
        self.maybe(2, &mut node, "maxItems", [2, 8, 8].map(Json::from));
        self.maybe(6, &mut node, "minItems", [json!(1)]);
        node
    }

    fn keyed_list(&mut self, depth: u8) -> Json {
        let properties = json!({"name": {"type": "string", "maxLength": 64}, "a": self.node(depth), "b": self.node(0)});
        let mut item = json!({"type": "object", "required": ["name"], "properties": properties});
        let mut keys = vec!["name"];
        if self.chance(3) {
            item["properties"]["port"] = json!({"type": "integer", "default": 80});
            keys.push("port");
        }
        self.add_rules(3, &mut item);
        json!({"items": item, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys})
    }

    fn chance(&mut self, odds: u8) -> bool {
        self.mutator.rng.u8(..odds) == 0
    }

    /// Sets a keyword one time in `odds`.
    fn maybe(&mut self, odds: u8, node: &mut Json, keyword: &str, values: impl Into<Vec<Json>>) {
        if self.chance(odds) {
            node[keyword] = self.mutator.rng.choice(values.into()).unwrap_or_default();
        }
    }
}

fn definition(group: &str, schema: Json, subresources: Json) -> Json {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("widgets.{group}")},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": "widgets", "kind": "Widget"},
            "versions": [{"name": "v1", "served": true, "storage": true, "subresources": subresources, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
