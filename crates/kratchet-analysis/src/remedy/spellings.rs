//! Values that are made from a faulty one.

use kratchet_builtin::shared::ip::Network;
use kratchet_core::net;
use kratchet_crd::{Bound, Schema, Type};
use kratchet_syntax::{Value, View};

/// The length of a label's value, and of a DNS label.
const LABEL_LENGTH: usize = 63;

/// Other ways to write the same.
pub(super) fn equivalent(value: &Value, schema: Option<&Schema>) -> Vec<Value> {
    let mut found = Vec::new();
    let wanted = schema.and_then(|schema| schema.kind);
    match (value.view(), wanted) {
        (View::Int(_) | View::Float(_) | View::Bool(_), Some(Type::String)) => found.push(value.to_string().into()),
        (View::Str(text), Some(Type::Integer | Type::Number | Type::Boolean)) => {
            found.extend(kratchet_syntax::read::parse_json(text.trim()));
        }
        (View::List(items), Some(kind)) if kind != Type::Array && items.len() == 1 => found.extend(items.to_vec()),
        _ => {}
    }
    if wanted == Some(Type::Array) && !value.is_null() && value.as_list().is_none() {
        found.push(vec![value.clone()].into());
    }
    if let Some(text) = value.as_str() {
        let choices = schema.into_iter().flat_map(|schema| &schema.choices);
        found.extend(choices.filter(|choice| choice.str().eq_ignore_ascii_case(text.trim())).cloned());
        found.push(text.trim().into());
        found.extend(net::parse_ip(text).map(|address| address.to_canonical().to_string().into()));
        found.extend(net::parse_cidr(text).map(|(address, bits)| format!("{address}/{bits}").into()));
    }
    found.retain(|value| value.as_str() != Some(""));
    found
}

/// Values that differ as little as the usual bounds and formats allow.
pub(super) fn nearest(value: &Value, schema: Option<&Schema>) -> Vec<Value> {
    if let (Some(number), Some(schema)) = (value.as_float(), schema) {
        let inward = |bound: Bound, step: f64| bound.limit + if bound.is_exclusive { step } else { 0.0 };
        let least = schema.minimum.map(|bound| inward(bound, 1.0)).filter(|least| number < *least);
        let most = schema.maximum.map(|bound| inward(bound, -1.0)).filter(|most| number > *most);
        let (inside, step) =
            (least.or(most).unwrap_or(number), schema.multiple_of.filter(|step| *step > 0.0).unwrap_or(1.0));
        return [inside, (inside / step).floor() * step, (inside / step).ceil() * step].map(Value::from).into();
    }
    let Some(text) = value.as_str() else { return Vec::new() };
    // To drop a range may open a NetworkPolicy to all.
    let range = Network::parse(text).map(|network| network.to_string());
    let most = schema.and_then(|schema| usize::try_from(schema.length.max?).ok());
    let plain = |text: &str, kept: &[char]| {
        let replace = |it: char| if it.is_ascii_alphanumeric() || kept.contains(&it) { it } else { '-' };
        let replaced: String =
            text.trim_matches(is_symbol).chars().take(most.unwrap_or(LABEL_LENGTH)).map(replace).collect();
        replaced.trim_matches(is_symbol).to_owned()
    };
    let lower = text.to_lowercase();
    let cut = text.chars().take(most.unwrap_or(usize::MAX)).collect();
    let texts = [cut, plain(text, &['.', '_']), lower.clone(), plain(&lower, &['.']), plain(&lower, &[])];
    range.into_iter().chain(texts).filter(|text| !text.is_empty()).map(Value::from).collect()
}

fn is_symbol(character: char) -> bool {
    !character.is_ascii_alphanumeric()
}
