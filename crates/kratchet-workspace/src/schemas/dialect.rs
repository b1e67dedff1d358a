//! Schemas that were made from CRDs keep Kubernetes' meanings: Go's patterns, OpenAPI's formats, `nullable`.

use jsonschema::{Draft, Keyword, ValidationError, ValidationOptions};
use kratchet_core::{Format, openapi_formats};
use kratchet_pattern::Pattern;
use serde_json::Value as Json;

const PATTERN: &str = "x-kratchet-pattern";
const FORMAT: &str = "x-kratchet-format";

/// Keywords whose value is a schema or a list of schemas.
const NESTING: [&str; 12] = [
    "items",
    "prefixItems",
    "additionalItems",
    "additionalProperties",
    "propertyNames",
    "allOf",
    "anyOf",
    "oneOf",
    "not",
    "if",
    "then",
    "else",
];
/// Keywords whose value has a schema under each name.
const NAMING: [&str; 4] = ["properties", "patternProperties", "definitions", "$defs"];

/// Options for a document that [`adapt`] has been through.
pub fn options(document: &Json) -> ValidationOptions<'static> {
    jsonschema::options()
        .with_draft(Draft::Draft7.detect(document))
        .with_keyword(PATTERN, |_, source, _| match Pattern::new(source.as_str().unwrap_or_default()) {
            Ok(pattern) => Ok(Box::new(OnText::Pattern(pattern))),
            Err(error) => Err(ValidationError::schema(format!("the pattern {source} is malformed: {error}"))),
        })
        .with_keyword(FORMAT, |_, name, _| Ok(Box::new(OnText::Format(name.as_str().and_then(openapi_formats::named)))))
}

/// Makes draft 7 of what is written in draft 4 or names no draft, so that both spellings of an exclusive bound work.
pub fn adapt(schema: &mut Json) {
    if let Json::Array(schemas) = schema {
        return schemas.iter_mut().for_each(adapt);
    }
    let Json::Object(keywords) = schema else { return };
    keywords.retain(|keyword, value| match keyword.as_str() {
        "$schema" => value.as_str().is_some_and(|uri| uri.contains("json-schema.org/draft/20")),
        // To Kubernetes an empty list asks nothing.
        "enum" => value.as_array().is_none_or(|list| !list.is_empty()),
        _ => true,
    });
    for (theirs, ours) in [("pattern", PATTERN), ("format", FORMAT)] {
        if let Some(value) = keywords.remove(theirs) {
            keywords.insert(ours.into(), value);
        }
    }
    for (flag, bound) in [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")] {
        if keywords.get(flag).is_some_and(Json::is_boolean) && keywords.remove(flag) == Some(Json::Bool(true)) {
            let limit = keywords.remove(bound);
            keywords.extend(limit.map(|limit| (flag.to_owned(), limit)));
        }
    }
    if keywords.get("nullable") == Some(&Json::Bool(true))
        && let Some(name @ Json::String(_)) = keywords.get_mut("type")
    {
        *name = Json::from(vec![name.take(), "null".into()]);
    }
    for (keyword, value) in keywords {
        match value {
            Json::Object(schemas) if NAMING.contains(&keyword.as_str()) => schemas.values_mut().for_each(adapt),
            _ if NESTING.contains(&keyword.as_str()) => adapt(value),
            _ => {}
        }
    }
}

enum OnText {
    Pattern(Pattern),
    /// The server ignores a format that it does not know.
    Format(Option<&'static Format>),
}

impl<'i> Keyword<'i> for OnText {
    fn is_valid(&self, value: &'i Json) -> bool {
        value.as_str().is_none_or(|text| match self {
            Self::Pattern(pattern) => pattern.is_match(text),
            Self::Format(format) => format.is_none_or(|format| format.accepts(text)),
        })
    }

    fn validate(&self, value: &'i Json) -> Result<(), ValidationError<'i>> {
        let demand = match self {
            _ if self.is_valid(value) => return Ok(()),
            Self::Pattern(pattern) => format!("must match {}", pattern.as_str()),
            Self::Format(format) => format!("must be {}", format.map_or("", |format| format.description)),
        };
        Err(ValidationError::custom(demand))
    }
}
