//! Where new values come from: the pools, the example objects, and the words of the server's OpenAPI.

use std::collections::HashMap;

use anyhow::Result;
use fastrand::Rng;
use kratchet_syntax::read;
use serde_json::Value as Json;

use super::guide::{Form, Site};

/// One in how many values is meant to be faulty. `Never` still gives values that the rest of the object rules out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Faults {
    Never,
    OneIn(u8),
}

impl Faults {
    pub fn strike(self, rng: &mut Rng) -> bool {
        matches!(self, Self::OneIn(odds) if rng.u8(..odds) == 0)
    }
}

struct Pool {
    fields: Vec<String>,
    good: Vec<String>,
    bad: Vec<String>,
}

#[derive(Default)]
pub struct Vocabulary {
    pools: Vec<Pool>,
    /// `xtask/keywords.yaml`.
    keywords: Json,
    /// By struct and field.
    words: HashMap<(String, String), Vec<String>>,
    samples: HashMap<(String, String, bool), Vec<Json>>,
}

impl Vocabulary {
    pub fn new(openapi: &Json) -> Result<Self> {
        let pools = read::parse(include_str!("../../pools.yaml"))?;
        let texts = |list: &kratchet_syntax::Value| list.items().iter().map(|item| repeated(item.str())).collect();
        let pool = |it: &kratchet_syntax::Value| Pool {
            fields: texts(it.get("fields")),
            good: texts(it.get("good")),
            bad: texts(it.get("bad")),
        };
        let mut vocabulary = Self { pools: pools.items().iter().map(pool).collect(), ..Self::default() };
        vocabulary.keywords = read::parse(include_str!("../../keywords.yaml"))?.to_json();
        for (name, definition) in openapi["definitions"].as_object().into_iter().flatten() {
            for (field, schema) in definition["properties"].as_object().into_iter().flatten() {
                let key = (name.rsplit('.').next().unwrap_or_default().to_owned(), field.clone());
                vocabulary.words.entry(key).or_default().extend(words(schema));
            }
        }
        Ok(vocabulary)
    }

    /// Keeps every part of an example, for other objects that have the same field.
    pub fn learn(&mut self, root: Site<'_>, example: &Json) {
        root.walk(example, &mut |site, value| {
            let samples = self.samples.entry(sample_key(site)).or_default();
            if !samples.contains(value) {
                samples.push(value.clone());
            }
        });
    }

    pub fn sample(&self, site: &Site<'_>, rng: &mut Rng) -> Option<Json> {
        let samples = self.samples.get(&sample_key(site)).filter(|_| !site.owner.is_empty())?;
        rng.choice(samples).cloned()
    }

    /// One of the values that the API's documentation names for the field.
    pub fn word(&self, site: &Site<'_>, rng: &mut Rng) -> Option<String> {
        rng.choice(self.words.get(&(site.owner.into(), site.field.into()))?).cloned()
    }

    /// A text from the pools that serve `name`, or now and then from the general one.
    pub fn text(&self, name: &str, is_faulty: bool, rng: &mut Rng) -> String {
        let name = name.to_lowercase();
        let serving = self.pools.iter().filter(|pool| pool.fields.iter().any(|field| name.ends_with(field)));
        let special = rng.choice(serving.collect::<Vec<_>>()).filter(|_| !is_faulty || rng.u8(..3) > 0);
        let pool = special.or(self.pools.first()).map(|pool| if is_faulty { &pool.bad } else { &pool.good });
        pool.and_then(|texts| rng.choice(texts)).cloned().unwrap_or_default()
    }

    /// The formats or the patterns that there are strings for.
    pub fn values_of(&self, keyword: &str) -> Vec<Json> {
        self.keywords[keyword].as_object().into_iter().flatten().map(|(value, _)| value.as_str().into()).collect()
    }

    /// A value that a schema's own keywords suggest: within them, or else at their edge.
    pub fn suggested(&self, schema: &Json, is_faulty: bool, rng: &mut Rng) -> Option<Json> {
        if let Some(values) = schema["enum"].as_array().filter(|_| !is_faulty) {
            return rng.choice(values).cloned();
        }
        let listed = |keyword: &str| {
            self.keywords[keyword][schema[keyword].as_str()?][if is_faulty { "bad" } else { "good" }].as_array()
        };
        if let Some(texts) = listed("format").or_else(|| listed("pattern")) {
            return rng.choice(texts).cloned();
        }
        let (keyword, inwards) = rng.choice([("minimum", 1), ("maximum", -1), ("minLength", 1), ("maxLength", -1)])?;
        let edge = schema[keyword].as_f64()? as i64 + inwards * if is_faulty { -rng.i64(0..2) } else { 1 };
        match keyword.ends_with("Length") {
            true if is_faulty => Some(rng.choice(["x", "é"])?.repeat(edge.try_into().ok()?).into()),
            true => None,
            false => Some(edge.into()),
        }
    }

    /// A key for the map at `site`.
    pub fn key(&self, site: &Site<'_>, is_faulty: bool, rng: &mut Rng) -> String {
        let entry = site.child(super::edit::Step::Member(String::new()));
        let is_of_resources = entry.is_some_and(|entry| entry.guide.form() == Form::Text(Some("quantity")));
        let pool = match site.field {
            _ if is_of_resources => "resources",
            "annotations" | "allocatedResourceStatuses" => site.field,
            "properties" | "data" | "binaryData" | "stringData" if rng.bool() => "",
            _ => "keys",
        };
        self.text(pool, is_faulty, rng)
    }
}

fn sample_key(site: &Site<'_>) -> (String, String, bool) {
    (site.owner.into(), site.field.into(), site.is_field())
}

/// Expands `x{64}`.
fn repeated(text: &str) -> String {
    let expanded = text.split_once('{').and_then(|(start, rest)| {
        let ((count, end), unit) = (rest.split_once('}')?, start.chars().next_back()?);
        Some(format!("{start}{}{end}", unit.to_string().repeat(count.parse::<usize>().ok()?.checked_sub(1)?)))
    });
    expanded.unwrap_or_else(|| text.into())
}

/// A field's enum, or else the quoted words of its description.
fn words(schema: &Json) -> Vec<String> {
    if let Some(values) = schema["enum"].as_array().or(schema["items"]["enum"].as_array()) {
        return values.iter().filter_map(Json::as_str).map(String::from).collect();
    }
    let quoted = schema["description"].as_str().unwrap_or_default().split(['"', '`']).skip(1).step_by(2);
    quoted.filter(|word| !word.is_empty() && !word.contains(char::is_whitespace)).map(String::from).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_repeat_only_with_a_count() {
        assert_eq!([repeated("a/é{3}.b"), repeated("[{}]")], ["a/ééé.b", "[{}]"]);
    }
}
