//! The keywords that hold no schema. They keep Kubernetes' meanings, since most of these schemas were made from CRDs.

use anyhow::{Context, Result, bail};
use kratchet_core::openapi_formats;
use kratchet_crd::{JsonKeywords, Schema, Type};
use kratchet_syntax::Value;
use serde_json::{Value as Json, json};

type Test = fn(&Json) -> bool;

/// Those that a CRD spells in the same way, by the test of their value.
const SHARED: [(&[&str], Test); 5] = [
    (&["minimum", "maximum", "multipleOf"], Json::is_number),
    (&["nullable", "x-kubernetes-int-or-string", "x-kubernetes-embedded-resource"], Json::is_boolean),
    (&["format"], Json::is_string),
    (&["required"], |names| names.as_array().is_some_and(|names| names.iter().all(Json::is_string))),
    (&["default", "x-kubernetes-list-type", "x-kubernetes-list-map-keys"], |_| true),
];

const COUNTS: [&str; 6] = ["minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"];

/// They depend on which other schemas applied, or on the way to this one.
const UNSUPPORTED: [&str; 4] = ["unevaluatedProperties", "unevaluatedItems", "$dynamicRef", "$recursiveRef"];

/// As in a CRD, a keyword that is null is missing.
pub fn given<'a>(source: &'a Json, keyword: &str) -> Option<&'a Json> {
    source.get(keyword).filter(|value| !value.is_null())
}

/// A node of the engine, from a CRD's keywords.
pub fn node(keywords: &Json) -> Schema {
    Schema::of_value(&Value::from(keywords))
}

/// `true` or `false`.
pub fn boolean(takes_all: bool) -> Schema {
    let mut schema = node(&Json::Null);
    schema.json = (!takes_all).then(|| JsonKeywords { kinds: Some(Vec::new()), ..JsonKeywords::default() }.into());
    schema
}

pub fn read(source: &Json) -> Result<(Schema, JsonKeywords)> {
    let mut plain = json!({});
    for (names, is_sound) in SHARED {
        for (name, value) in names.iter().filter_map(|name| Some((name, given(source, name)?))) {
            plain[name] = is_sound(value).then(|| value.clone()).with_context(|| format!("its {name} is malformed"))?;
        }
    }
    for (name, value) in COUNTS.iter().filter_map(|name| Some((name, given(source, name)?))) {
        let count = value.as_f64().filter(|count| *count >= 0.0 && count.fract() == 0.0);
        plain[name] = (count.with_context(|| format!("its {name} is malformed"))? as i64).into();
    }
    let unsupported = UNSUPPORTED.into_iter().find(|name| given(source, name).is_some_and(|value| *value != true));
    let mut more = JsonKeywords { has_unique_items: source["uniqueItems"] == true, unsupported, ..Default::default() };
    add_type(source, &mut plain, &mut more)?;
    add_choices(source, &mut plain, &mut more)?;
    add_exclusive_bounds(source, &mut plain, &mut more)?;
    // To the server a format implies a type, while here it is only about strings.
    let has_string_format = plain["format"].as_str().and_then(openapi_formats::named).is_some();
    if has_string_format && plain["type"] != "string" {
        let formatted = node(&json!({"type": "string", "format": plain["format"].take()}));
        more.conditions.push([node(&json!({"type": "string"})), formatted, boolean(true)]);
    }
    Ok((node(&plain), more))
}

/// As converters write `x-kubernetes-int-or-string`.
pub fn is_int_or_string(alternatives: &Json) -> bool {
    let has =
        |kind: &str| alternatives.as_array().is_some_and(|it| it.len() == 2 && it.contains(&json!({"type": kind})));
    has("string") && has("integer")
}

fn add_type(source: &Json, plain: &mut Json, more: &mut JsonKeywords) -> Result<()> {
    let is_either = ["oneOf", "anyOf"].iter().any(|name| is_int_or_string(&source[name]));
    if source["format"] == "int-or-string" || (is_either && source["type"].is_null()) {
        plain["x-kubernetes-int-or-string"] = true.into();
    }
    let Some(written) = given(source, "type") else { return Ok(()) };
    let mut kinds = Vec::new();
    for name in written.as_array().map_or(std::slice::from_ref(written), Vec::as_slice) {
        match name.as_str().and_then(Type::named) {
            Some(kind) => kinds.push(kind),
            None if name == "null" => plain["nullable"] = true.into(),
            None => bail!("its type is malformed"),
        }
    }
    match kinds[..] {
        [kind] => plain["type"] = kind.name().into(),
        _ => more.kinds = Some(kinds),
    }
    Ok(())
}

fn add_choices(source: &Json, plain: &mut Json, more: &mut JsonKeywords) -> Result<()> {
    let listed = given(source, "enum").map(|list| list.as_array().context("its enum is malformed")).transpose()?;
    for choices in listed.map(Vec::as_slice).into_iter().chain(source.get("const").map(std::slice::from_ref)) {
        if choices.contains(&Json::Null) && source["type"].is_null() {
            plain["nullable"] = true.into();
        }
        // To the engine null is never a choice, so they stand in a part, which a nullable null skips.
        more.parts.push(if choices == [Json::Null] { boolean(false) } else { node(&json!({"enum": choices})) });
    }
    Ok(())
}

/// Up to draft 4 they are flags, and later bounds of their own.
fn add_exclusive_bounds(source: &Json, plain: &mut Json, more: &mut JsonKeywords) -> Result<()> {
    for (name, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        match &source[name] {
            Json::Null => {}
            Json::Bool(flag) => plain[name] = (*flag).into(),
            Json::Number(limit) => more.parts.push(node(&json!({bound: limit, name: true}))),
            _ => bail!("its {name} is malformed"),
        }
    }
    Ok(())
}
