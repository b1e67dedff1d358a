//! The validator's errors as findings.

use jsonschema::error::{TypeKind, ValidationErrorKind as Kind};
use jsonschema::{ValidationError, Validator};
use kratchet_catalog::UNKNOWN_FIELD;
use kratchet_core::{Finding, Reason, did_you_mean};
use kratchet_syntax::{Path, Position, Segment, Value};
use serde_json::Value as Json;

kratchet_core::rules! {
    /// An object whose kind has no CRD fits the JSON Schema that `--schema-location` has for it.
    JSON_SCHEMA = "json-schema";
}

pub fn of(validator: &Validator, document: &Json, object: &Value) -> Vec<Finding> {
    let json = object.to_json();
    if validator.is_valid(&json) {
        return Vec::new();
    }
    validator.iter_errors(&json).flat_map(|error| findings(&error, document, object)).collect()
}

/// The path of the value that the schema objected to, unless the fault is one that is never forgiven.
pub fn checked_value(fault: &Finding) -> Option<&[Segment]> {
    match fault.reason {
        _ if fault.rule.id != JSON_SCHEMA.id => None,
        Reason::Required => fault.path.0.split_last().map(|(_, parent)| parent),
        _ => Some(&fault.path.0),
    }
}

/// What a `$ref` within the document leads to, or else the schema itself.
pub fn resolved<'a>(document: &'a Json, schema: &'a Json) -> &'a Json {
    schema["$ref"].as_str().and_then(|target| document.pointer(target.strip_prefix('#')?)).unwrap_or(schema)
}

fn findings(error: &ValidationError<'_>, document: &Json, object: &Value) -> Vec<Finding> {
    let (path, value, position) = follow(object, error.instance_path().as_str());
    let below = |name: &str| Path([path.0.as_slice(), &[Segment::member(name)]].concat());
    let (reason, demand) = match error.kind() {
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let owner = error.schema_path().as_str().rsplit_once('/').and_then(|(owner, _)| document.pointer(owner));
            let known = || owner.and_then(|it| it["properties"].as_object()).into_iter().flat_map(|it| it.keys());
            let unknown = |name: &String| {
                let message = format!("is not in the schema{}", did_you_mean(name, known().map(String::as_str)));
                Finding::new(
                    &UNKNOWN_FIELD,
                    Reason::Invalid,
                    below(name),
                    value.get(name).position.or(position),
                    message,
                )
            };
            return unexpected.iter().map(unknown).collect();
        }
        Kind::Required { property } => {
            let path = below(property.as_str().unwrap_or_default());
            return vec![Finding::new(&JSON_SCHEMA, Reason::Required, path, position, "is required")];
        }
        Kind::Type { kind } => {
            let names = match kind {
                TypeKind::Single(name) => name.to_string(),
                TypeKind::Multiple(names) => names.iter().map(|it| it.to_string()).collect::<Vec<_>>().join(" or "),
            };
            (Reason::TypeInvalid, format!("must be of type {names}, but is {}", value.type_name()))
        }
        Kind::Enum { options } => (Reason::NotSupported, format!("must be one of {options}")),
        Kind::Minimum { limit } => (Reason::Invalid, format!("must be at least {limit}")),
        Kind::Maximum { limit } => (Reason::Invalid, format!("must be at most {limit}")),
        Kind::ExclusiveMinimum { limit } => (Reason::Invalid, format!("must be above {limit}")),
        Kind::ExclusiveMaximum { limit } => (Reason::Invalid, format!("must be below {limit}")),
        Kind::MinLength { limit } => (Reason::Invalid, format!("must have a length of at least {limit}")),
        Kind::MaxLength { limit } => (Reason::TooLong, format!("must have a length of at most {limit}")),
        Kind::MinItems { limit } | Kind::MinProperties { limit } => {
            (Reason::Invalid, format!("has {} entries, and needs at least {limit}", value.len()))
        }
        Kind::MaxItems { limit } | Kind::MaxProperties { limit } => {
            (Reason::TooMany, format!("has {} entries, and may have at most {limit}", value.len()))
        }
        Kind::AnyOf { .. } | Kind::OneOfNotValid { .. } => (Reason::Invalid, "fits none of the schema's forms".into()),
        Kind::Custom { message, .. } => (Reason::Invalid, message.clone()),
        _ => (Reason::Invalid, format!("breaks the schema: {}", error.masked_with("it"))),
    };
    let is_shown = reason != Reason::TypeInvalid && value.as_map().is_none() && value.as_list().is_none();
    let message = if is_shown { format!("{demand} (got {})", value.brief()) } else { demand };
    vec![Finding::new(&JSON_SCHEMA, reason, path, position, message)]
}

/// A JSON Pointer's path, its value, and the nearest place in the document.
fn follow<'a>(object: &'a Value, pointer: &str) -> (Path, &'a Value, Position) {
    let (mut path, mut value, mut position) = (Path::default(), object, object.position);
    for token in pointer.split('/').skip(1) {
        let name = token.replace("~1", "/").replace("~0", "~");
        let item = token.parse().ok().and_then(|index: usize| Some((Segment::Index(index), value.items().get(index)?)));
        let (segment, child) = item.unwrap_or_else(|| (Segment::member(&name), value.get(&name)));
        path.0.push(segment);
        (value, position) = (child, child.position.or(position));
    }
    (path, value, position)
}
