//! What a CRD says of a field.

use kratchet_syntax::{Segment, Value};

use super::{Facts, Place, Type};

const BOUNDS: [(&str, &str); 12] = [
    ("minimum", "Minimum"),
    ("maximum", "Maximum"),
    ("multipleOf", "Multiple of"),
    ("minLength", "Least length"),
    ("maxLength", "Greatest length"),
    ("minItems", "Fewest items"),
    ("maxItems", "Most items"),
    ("minProperties", "Fewest entries"),
    ("maxProperties", "Most entries"),
    ("pattern", "Pattern"),
    ("x-kubernetes-list-type", "List type"),
    ("x-kubernetes-list-map-keys", "Unique by"),
];

pub fn type_name(schema: &Value) -> String {
    match (schema.get("type").str(), schema.get("format").str()) {
        _ if schema.get("x-kubernetes-int-or-string").bool() => "integer or string".into(),
        ("", _) => "any".into(),
        (name, "") => name.into(),
        (name, format) => format!("{name} ({format})"),
    }
}

pub fn facts(place: &Place<'_>, schema: &Value) -> Facts {
    let bound = |(keyword, label): (&str, &str)| {
        let value = schema.get(keyword).if_set()?;
        let is_exclusive = schema.get(&format!("exclusive{label}")).bool();
        let shown = value.as_str().map_or_else(|| value.to_string(), Into::into);
        Some(format!("{label}: {shown}{}", if is_exclusive { ", exclusive" } else { "" }))
    };
    let holder = place.above.last().zip(place.path.last().and_then(Segment::name));
    let mut facts = Facts {
        description: schema.get("description").str().into(),
        default: schema.get("default").if_set().cloned(),
        choices: schema.get("enum").items().to_vec(),
        demands: BOUNDS.into_iter().filter_map(bound).collect(),
        is_required: holder.is_some_and(|(holder, name)| holder.requires(name)),
        is_immutable: false,
    };
    for (depth, node) in place.above.iter().chain([&place.own]).enumerate() {
        if let Type::Custom(node, _) = node {
            add_rules(node, &place.path[depth..], &mut facts);
        }
    }
    facts
}

/// Those of a node's rules that are about the field which `below` leads to.
fn add_rules(node: &Value, below: &[Segment], facts: &mut Facts) {
    let names: Vec<_> = below.iter().map_while(Segment::name).collect();
    let selector = |length: usize| String::from_iter(names[..length].iter().map(|name| format!(".{name}")));
    for entry in node.get("x-kubernetes-validations").items() {
        let rule = entry.get("rule").str();
        let bare = String::from_iter(rule.split_whitespace());
        let freezes = |it: String| bare == format!("self{it}==oldSelf{it}") || bare == format!("oldSelf{it}==self{it}");
        let is_freezing = (0..=names.len()).map(selector).any(freezes);
        facts.is_immutable |= is_freezing;

        let own = format!("self{}", selector(names.len()));
        let ends_name = |rest: &str| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
        let names_it = names.len() == below.len() && bare.split(&own).skip(1).any(ends_name);
        if below.is_empty() || is_freezing || names_it {
            let message = entry.get("message").as_str().map(|message| format!(" ({message})")).unwrap_or_default();
            let label = if below.is_empty() { "Rule" } else { "Rule above it" };
            facts.demands.push(format!("{label}: {}{message}", rule.trim()));
        }
    }
}
