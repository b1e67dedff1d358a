//! Edits that have nothing to do with a change, found without the analysis that is under test.

use serde_json::{Value, json};

/// Merge patches that set one other field, for each object on the way to `field`, the outermost first.
pub fn edits(root: &Value, object: &Value, field: &str) -> Vec<Vec<Value>> {
    let way = field.split('.').filter(|name| !name.is_empty());
    let names: Vec<&str> = if field.starts_with("spec") { way.collect() } else { vec!["spec"] };
    let (mut node, mut value, mut levels) = (root, object, Vec::new());
    for (depth, name) in names.iter().enumerate() {
        (node, value) = (&node["properties"][name], &value[name]);
        let Some(properties) = node["properties"].as_object().filter(|_| value.is_object()) else { break };
        let next = names.get(depth + 1).map(|it| it.trim_end_matches("[*]"));
        let others = properties.iter().filter(|(other, _)| Some(other.as_str()) != next && value.get(other).is_none());
        let patch = |(other, node): (&String, _)| {
            names[..=depth].iter().rev().fold(json!({other: plain(node)}), |it, name| json!({*name: it}))
        };
        levels.push(others.map(patch).collect());
    }
    levels
}

fn plain(node: &Value) -> Value {
    match node["type"].as_str() {
        _ if node["enum"].is_array() => node["enum"][0].clone(),
        Some("boolean") => json!(true),
        Some("integer" | "number") => json!(1),
        Some("array") => json!([]),
        Some("object") => json!({}),
        _ => json!("a"),
    }
}
