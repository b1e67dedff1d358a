//! Builds the tree from a CRD, decoded or as written.

use std::sync::{Arc, OnceLock};

use kratchet_core::openapi_formats;
use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use super::{Additional, Bound, Bounds, Holds, LazyPattern, ListType, Properties, Schema, Type};
use crate::CelRule;

impl Schema {
    /// Parses an `openAPIV3Schema`. Patterns and rules are compiled at their first use.
    pub fn of_resource(root: &Value) -> Self {
        Parser::default().node(root, true)
    }

    /// Parses a schema that stands below the root.
    pub fn of_value(node: &Value) -> Self {
        Parser::default().node(node, false)
    }
}

#[derive(Default)]
struct Parser<'a> {
    patterns: FxHashMap<&'a str, Arc<LazyPattern>>,
}

impl<'a> Parser<'a> {
    fn node(&mut self, source: &'a Value, is_root: bool) -> Schema {
        let bounds = |min, max| Bounds { min: source.get(min).as_int(), max: source.get(max).as_int() };
        let bound = |limit, exclusive| {
            Some(Bound { limit: source.get(limit).as_float()?, is_exclusive: source.get(exclusive).bool() })
        };
        let names = |key| source.get(key).items().iter().map(|name| Text::from(name.str())).collect();
        let is_embedded = source.get("x-kubernetes-embedded-resource").bool();
        let format = source.get("format").str();
        let mut schema = Schema {
            kind: Type::named(source.get("type").str()),
            is_int_or_string: source.get("x-kubernetes-int-or-string").bool(),
            is_nullable: source.get("nullable").bool(),
            format: format.into(),
            default: Some(source.get("default")).filter(|default| !default.is_null()).cloned().map(Value::detached),
            choices: source.get("enum").items().iter().cloned().map(Value::detached).collect(),
            minimum: bound("minimum", "exclusiveMinimum"),
            maximum: bound("maximum", "exclusiveMaximum"),
            multiple_of: source.get("multipleOf").as_float(),
            length: bounds("minLength", "maxLength"),
            pattern: Some(source.get("pattern").str()).filter(|it| !it.is_empty()).map(|it| self.pattern(it)),
            items: self.optional(source.get("items")),
            item_count: bounds("minItems", "maxItems"),
            list_type: match source.get("x-kubernetes-list-type").str() {
                "set" => ListType::Set,
                "map" => ListType::Map(names("x-kubernetes-list-map-keys")),
                _ => ListType::Atomic,
            },
            properties: self.properties(source.get("properties")),
            additional: match source.get("additionalProperties") {
                flag if flag.as_bool().is_some() => Additional::Flag(flag.bool()),
                values => self.optional(values).map_or(Additional::Unset, Additional::Values),
            },
            required: names("required"),
            property_count: bounds("minProperties", "maxProperties"),
            is_atomic_map: source.get("x-kubernetes-map-type").str() == "atomic",
            preserves_unknown_fields: source.get("x-kubernetes-preserve-unknown-fields").bool(),
            is_embedded,
            is_resource: is_root || is_embedded,
            all_of: self.list(source.get("allOf")),
            any_of: self.list(source.get("anyOf")),
            one_of: self.list(source.get("oneOf")),
            not: self.optional(source.get("not")),
            rules: source.get("x-kubernetes-validations").items().iter().map(CelRule::parse).collect(),
            json: None,
            string_format: if format.is_empty() { None } else { openapi_formats::named(format) },
            defaulted: Vec::new(),
            holds: Holds::default(),
            cel: Default::default(),
        };
        summarize(&mut schema);
        schema
    }

    fn optional(&mut self, source: &'a Value) -> Option<Box<Schema>> {
        source.as_map().map(|_| Box::new(self.node(source, false)))
    }

    fn list(&mut self, source: &'a Value) -> Vec<Schema> {
        source.items().iter().map(|item| self.node(item, false)).collect()
    }

    fn properties(&mut self, source: &'a Value) -> Properties {
        Properties::of(source.len(), source.entries().map(|(name, property)| (name, self.node(property, false))))
    }

    fn pattern(&mut self, source: &'a str) -> Arc<LazyPattern> {
        let lazy = || Arc::new(LazyPattern { source: source.into(), compiled: OnceLock::new() });
        Arc::clone(self.patterns.entry(source).or_insert_with(lazy))
    }
}

fn summarize(schema: &mut Schema) {
    // The server runs no rule on a field that CEL cannot see.
    if schema.has_standard_metadata()
        && let Some((_, metadata)) = schema.properties.iter_mut().find(|(name, _)| *name == "metadata")
    {
        let hidden = metadata.properties.iter_mut().filter(|(name, _)| !matches!(*name, "name" | "generateName"));
        hidden.for_each(|(_, field)| field.holds.rules = false);
    }
    let properties = schema.properties.values().enumerate();
    schema.defaulted = properties.filter(|(_, property)| property.default.is_some()).map(|(index, _)| index).collect();
    let mut holds = Holds {
        defaults: false,
        unique_lists: schema.list_type != ListType::Atomic,
        embedded: schema.is_embedded,
        rules: !schema.rules.is_empty(),
    };
    for child in schema.children() {
        holds.defaults |= child.holds.defaults || child.default.is_some();
        holds.unique_lists |= child.holds.unique_lists;
        holds.embedded |= child.holds.embedded;
        holds.rules |= child.holds.rules;
    }
    holds.rules &= schema.is_visible_to_cel();
    schema.holds = holds;
}
