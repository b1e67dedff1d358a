//! Reads a JSON Schema of any draft into the engine's schema.

use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use kratchet_crd::{Bounds, JsonKeywords, LazyPattern, Schema};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::keywords::{self, boolean, given, node};
use super::location::Address;
use super::references::{Fetch, Library, Place};

/// What a schema describes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Subject {
    Resource,
    Value,
}

struct Reader<'a> {
    library: Library<'a>,
    /// The root, and what references lead to.
    targets: Vec<(Place, Subject)>,
    indices: FxHashMap<(Address, String, Subject), usize>,
    patterns: FxHashMap<String, Arc<LazyPattern>>,
}

/// The root, and then what its references lead to.
pub fn read(document: Json, address: &Address, fetch: Fetch<'_>) -> Result<Vec<Schema>> {
    let mut library = Library::new(fetch);
    let targets = vec![(library.add(address.clone(), document), Subject::Resource)];
    let mut reader = Reader { library, targets, indices: FxHashMap::default(), patterns: FxHashMap::default() };
    let mut schemas = Vec::new();
    while let Some((place, subject)) = reader.targets.get(schemas.len()).cloned() {
        let source = place.document.json.pointer(&place.pointer).unwrap_or_default();
        schemas.push(reader.schema(source, &place, subject)?);
    }
    Ok(schemas)
}

impl Reader<'_> {
    fn schema(&mut self, source: &Json, place: &Place, subject: Subject) -> Result<Schema> {
        let here = || format!("at {}#{}", place.document.address, place.pointer);
        let is_recent = place.document.json["$schema"].as_str().is_some_and(|uri| uri.contains("/draft/20"));
        let source = match source {
            Json::Bool(takes_all) => return Ok(boolean(*takes_all)),
            // Before 2019 nothing beside a reference makes a demand.
            Json::Object(_) if source["$ref"].is_string() && !is_recent => {
                &json!({"$ref": source["$ref"], "default": source["default"], "nullable": source["nullable"] == true})
            }
            Json::Object(_) => source,
            _ => bail!("{}: it is no schema", here()),
        };
        let (mut schema, mut more) = keywords::read(source).with_context(here)?;
        schema.is_resource |= subject == Subject::Resource;
        schema.pattern = given(source, "pattern").map(|it| self.pattern(it)).transpose().with_context(here)?.flatten();
        more.reference =
            given(source, "$ref").map(|it| self.target(it, place, subject)).transpose().with_context(here)?;
        more.parts.extend(self.list(source, place, "allOf", subject)?);
        self.add_members(source, place, &mut schema, &mut more)?;
        self.add_items(source, place, &mut schema, &mut more)?;
        self.add_alternatives(source, place, &mut schema, &mut more)?;
        schema.json = Some(more.into());
        Ok(schema)
    }

    fn add_members(
        &mut self,
        source: &Json,
        place: &Place,
        schema: &mut Schema,
        more: &mut JsonKeywords,
    ) -> Result<()> {
        for (name, property, place) in entries(source, place, "properties")? {
            // The server has its own idea of metadata, which a CRD describes only in part and a converter may have closed.
            let property = match &property["properties"]["name"] {
                _ if !schema.is_resource || name != "metadata" => property,
                Json::Null => continue,
                declared => &json!({"properties": {"name": declared}}),
            };
            schema.properties.insert(name, self.schema(property, &place, Subject::Value)?);
        }
        for (pattern, property, place) in entries(source, place, "patternProperties")? {
            let pattern = if pattern.is_empty() { "^" } else { pattern };
            let pattern = self.pattern(&pattern.into()).with_context(|| format!("at #{}", place.pointer))?;
            more.pattern_properties.extend(pattern.zip(Some(self.schema(property, &place, Subject::Value)?)));
        }
        // Converters close every object that has properties, also one whose other fields the server keeps.
        if source["additionalProperties"] != false || source["x-kubernetes-preserve-unknown-fields"] != true {
            more.other_properties = self.optional(source, place, "additionalProperties")?;
        }
        more.property_names = self.optional(source, place, "propertyNames")?;
        for keyword in ["dependencies", "dependentRequired", "dependentSchemas"] {
            for (name, demand, place) in entries(source, place, keyword)? {
                let demand = if demand.is_array() { &json!({"required": demand}) } else { demand };
                let has_it = node(&json!({"type": "object", "required": [name]}));
                more.conditions.push([has_it, self.schema(demand, &place, Subject::Value)?, boolean(true)]);
            }
        }
        Ok(())
    }

    fn add_items(&mut self, source: &Json, place: &Place, schema: &mut Schema, more: &mut JsonKeywords) -> Result<()> {
        let (prefix, rest) =
            if source["items"].is_array() { ("items", "additionalItems") } else { ("prefixItems", "items") };
        more.prefix_items = self.list(source, place, prefix, Subject::Value)?;
        match self.optional(source, place, rest)? {
            items if more.prefix_items.is_empty() => schema.items = items.map(Box::new),
            items => more.other_items = items,
        }
        let count = Bounds { min: source["minContains"].as_i64(), max: source["maxContains"].as_i64() };
        more.contains = self.optional(source, place, "contains")?.zip(Some(count));
        Ok(())
    }

    fn add_alternatives(
        &mut self,
        source: &Json,
        place: &Place,
        schema: &mut Schema,
        more: &mut JsonKeywords,
    ) -> Result<()> {
        for (name, options) in [("anyOf", &mut schema.any_of), ("oneOf", &mut schema.one_of)] {
            if !(schema.is_int_or_string && keywords::is_int_or_string(&source[name])) {
                *options = self.list(source, place, name, Subject::Value)?;
            }
        }
        schema.not = self.optional(source, place, "not")?.map(Box::new);
        if let Some(test) = self.optional(source, place, "if")? {
            let mut branch =
                |name| Ok::<_, anyhow::Error>(self.optional(source, place, name)?.unwrap_or(boolean(true)));
            more.conditions.push([test, branch("then")?, branch("else")?]);
        }
        Ok(())
    }

    fn optional(&mut self, source: &Json, place: &Place, name: &str) -> Result<Option<Schema>> {
        given(source, name).map(|child| self.schema(child, &place.below(name), Subject::Value)).transpose()
    }

    fn list(&mut self, source: &Json, place: &Place, name: &str, subject: Subject) -> Result<Vec<Schema>> {
        let Some(list) = given(source, name) else { return Ok(Vec::new()) };
        let place = place.below(name);
        let items =
            list.as_array().with_context(|| format!("at #{}: it is no list", place.pointer))?.iter().enumerate();
        items.map(|(index, item)| self.schema(item, &place.below(&index.to_string()), subject)).collect()
    }

    fn target(&mut self, reference: &Json, from: &Place, subject: Subject) -> Result<usize> {
        let place = self.library.follow(from, reference.as_str().context("its $ref is malformed")?)?;
        let key = (place.document.address.clone(), place.pointer.clone(), subject);
        Ok(*self.indices.entry(key).or_insert_with(|| {
            self.targets.push((place, subject));
            self.targets.len() - 1
        }))
    }

    /// `None` for the empty one, which asks nothing.
    fn pattern(&mut self, source: &Json) -> Result<Option<Arc<LazyPattern>>> {
        let text = source.as_str().context("its pattern is malformed")?;
        let Some(pattern) = self.patterns.get(text).cloned().or_else(|| node(&json!({"pattern": text})).pattern) else {
            return Ok(None);
        };
        pattern.compiled().map_err(|error| anyhow!("the pattern {source} is malformed: {error}"))?;
        self.patterns.insert(text.into(), pattern.clone());
        Ok(Some(pattern))
    }
}

fn entries<'a>(source: &'a Json, place: &Place, name: &str) -> Result<Vec<(&'a str, &'a Json, Place)>> {
    let Some(map) = given(source, name) else { return Ok(Vec::new()) };
    let place = place.below(name);
    let map = map.as_object().with_context(|| format!("at #{}: it is no object", place.pointer))?;
    Ok(map.iter().map(|(name, child)| (name.as_str(), child, place.below(name))).collect())
}
