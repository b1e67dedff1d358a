//! Draws CEL rules from the grammar in `xtask/expressions.yaml`.

use anyhow::Result;
use fastrand::Rng;
use kratchet_syntax::read;
use serde_json::{Value as Json, json};

use crate::parity::vocabulary::Faults;

pub struct Grammar(Json);

/// An expression that is in scope, and its type in the grammar.
type Variable = (String, String);

struct Writer<'a> {
    grammar: &'a Json,
    rng: &'a mut Rng,
    faults: Faults,
    variables: Vec<Variable>,
}

impl Grammar {
    pub fn new() -> Result<Self> {
        Ok(Self(read::parse(include_str!("../../../expressions.yaml"))?.to_json()))
    }

    /// An item of `x-kubernetes-validations` for `schema`. A fault is an operand of the wrong type.
    pub fn rule(&self, schema: &Json, depth: u8, faults: Faults, rng: &mut Rng) -> Json {
        let is_transition = rng.u8(..4) == 0;
        let is_old_optional = is_transition && rng.u8(..3) == 0;
        let old = if is_old_optional { "oldSelf.value()" } else { "oldSelf" };
        let mut variables = variables("self", schema, 2);
        variables.extend(if is_transition { self::variables(old, schema, 1) } else { Vec::new() });
        let mut writer = Writer { grammar: &self.0, rng, faults, variables };
        let mut text = match writer.rng.u8(..4) {
            0 if is_transition => format!("self == {old}"),
            1 if is_transition => format!("self != {old} || {}", writer.of_type("bool", depth)),
            _ => writer.form("bool", depth),
        };
        for (path, _) in writer.variables.iter().rev().filter(|(path, _)| path.contains('.') && !path.ends_with(')')) {
            if text.contains(path) && !path.contains('?') && writer.rng.u8(..8) > 0 {
                text = format!("!has({path}) || {text}");
            }
        }
        let mut rule = json!({"rule": text});
        if is_old_optional && text.contains("oldSelf") {
            let guard = if writer.rng.bool() { "!oldSelf.hasValue() ||" } else { "oldSelf.hasValue() &&" };
            rule = json!({"rule": format!("{guard} ({text})"), "optionalOldSelf": true});
        }
        // With a reason of its own, a rule that is false can be told from one that fails to evaluate.
        if writer.rng.u8(..4) > 0 {
            rule["reason"] =
                json!(writer.rng.choice(["FieldValueForbidden", "FieldValueRequired", "FieldValueDuplicate"]));
        }
        if writer.rng.u8(..10) == 0 {
            rule["messageExpression"] = writer.of_type("string", 1).into();
        }
        let names = schema["properties"].as_object().map(|fields| fields.keys().collect::<Vec<_>>());
        if let Some(name) = writer.rng.choice(names.unwrap_or_default()).filter(|_| writer.rng.u8(..8) == 0) {
            rule["fieldPath"] = if writer.rng.bool() { format!(".{name}") } else { format!("['{name}']") }.into();
        }
        rule
    }
}

impl Writer<'_> {
    fn of_type(&mut self, wanted: &str, depth: u8) -> String {
        let is_mistyped = self.faults.strike(self.rng);
        let wanted =
            self.rng.choice(["int", "string", "double", "ints", "dyn"]).filter(|_| is_mistyped).unwrap_or(wanted);
        if depth > 0 && self.grammar[wanted]["forms"].is_array() && self.rng.u8(..5) < 3 {
            return self.form(wanted, depth - 1);
        }
        let fitting =
            self.variables.iter().filter(|(_, its)| its == wanted || (wanted == "string" && its.ends_with("text")));
        match self.rng.choice(fitting.collect::<Vec<_>>()) {
            Some((name, _)) if self.rng.u8(..4) > 0 => name.clone(),
            _ => self.draw(wanted, "leaves"),
        }
    }

    fn draw(&mut self, wanted: &str, list: &str) -> String {
        let drawn = self.grammar[wanted][list].as_array().and_then(|items| self.rng.choice(items));
        drawn.and_then(Json::as_str).unwrap_or_default().into()
    }

    fn form(&mut self, wanted: &str, depth: u8) -> String {
        let form = self.draw(wanted, "forms");
        let mut parts = form.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (hole, rest) = part.split_at(part.find(|c: char| !c.is_ascii_lowercase()).unwrap_or(part.len()));
            let (bindings, rest) = rest.strip_prefix('{').and_then(|rest| rest.split_once('}')).unwrap_or(("", rest));
            let outer = self.variables.len();
            let bindings = bindings.split(',').filter_map(|binding| binding.split_once(':'));
            self.variables.extend(bindings.map(|(name, its)| (name.into(), its.into())));
            text += &self.of_type(hole, depth);
            text += rest;
            self.variables.truncate(outer);
        }
        text
    }
}

/// The value at `path` and its fields, as far as the grammar has their types.
fn variables(path: &str, schema: &Json, depth: u8) -> Vec<Variable> {
    let own = type_of(path, schema).map(|its| (path.to_owned(), its));
    let mut found: Vec<Variable> = own.into_iter().collect();
    for (name, field) in schema["properties"].as_object().into_iter().flatten().filter(|_| depth > 0) {
        let name = if name == "namespace" { "__namespace__".into() } else { name.replace('-', "__dash__") };
        found.extend(variables(&format!("{path}.{name}"), field, depth - 1));
        found.extend((field["type"] == "integer").then(|| (format!("{path}.?{name}"), "optional".into())));
    }
    found
}

fn type_of(path: &str, schema: &Json) -> Option<String> {
    let word = |value: &Json| value.as_str().unwrap_or_default().to_owned();
    let name = path.rsplit('.').next().unwrap_or_default();
    let (items, values) = (&schema["items"], &schema["additionalProperties"]);
    let its = match (word(&schema["type"]).as_str(), word(&schema["format"]).as_str()) {
        ("string", "byte") => "bytes",
        ("string", "duration") => "duration",
        ("string", "date" | "date-time") => "timestamp",
        ("string", _) if ["ip", "cidr", "url", "quantity", "version"].contains(&name) => {
            return Some(format!("{name}text"));
        }
        ("string", _) => "string",
        ("boolean", _) => "bool",
        ("integer", _) => "int",
        ("number", _) => "double",
        ("array", _) if items["type"] == "integer" => "ints",
        ("array", _) if type_of("", items).is_some_and(|its| its == "string") => "strings",
        ("array", _) if items["properties"]["name"]["type"] == "string" => "objects",
        ("object", _) if values["type"] == "integer" => "map",
        ("", _) if schema["x-kubernetes-int-or-string"] == true => "dyn",
        _ => return None,
    };
    Some(its.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_hole_of_the_grammar_has_a_type_with_leaves() {
        let Grammar(grammar) = Grammar::new().unwrap();
        let forms = grammar.as_object().unwrap().values().filter_map(|it| it["forms"].as_array()).flatten();
        for part in forms.flat_map(|form| form.as_str().unwrap().split('$').skip(1)) {
            let hole = part.split(|c: char| !c.is_ascii_lowercase()).next().unwrap();
            assert!(grammar[hole]["leaves"].as_array().is_some_and(|it| it.iter().all(Json::is_string)), "{part}");
        }
    }
}
