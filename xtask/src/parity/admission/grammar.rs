//! Draws objects from the templates in `xtask/admission`, whose README has the notation.

use std::fs;

use anyhow::{Context, Result};
use fastrand::Rng;
use kratchet_core::Release;
use kratchet_syntax::read;
use serde_json::{Map, Value as Json};

const DIRECTIVES: [&str; 3] = ["$since", "$with", "$let"];

/// The alternatives for each name.
pub struct Grammar(Map<String, Json>);

#[derive(Clone)]
pub struct Drawer<'a> {
    grammar: &'a Grammar,
    release: Release,
    pub rng: Rng,
    /// Templates that hide the grammar's, the innermost last.
    scope: Vec<(String, Json)>,
}

impl Grammar {
    pub fn new() -> Result<Self> {
        let mut names = Map::new();
        for file in ["context", "markers", "mutating", "objects", "validating"] {
            let path = crate::in_workspace(&format!("xtask/admission/{file}.yaml"));
            let parsed = read::parse(&fs::read_to_string(&path)?).with_context(|| path.display().to_string())?;
            names.extend(parsed.entries().map(|(name, alternatives)| (name.to_string(), alternatives.to_json())));
        }
        Ok(Self(names))
    }

    pub fn drawer(&self, release: Release, rng: Rng) -> Drawer<'_> {
        Drawer { grammar: self, release, rng, scope: Vec::new() }
    }
}

impl Drawer<'_> {
    /// A drawer with a generator of its own, for which `$name` is `value`.
    pub fn given(&mut self, name: &str, value: impl Into<Json>) -> Self {
        let rng = self.rng.fork();
        let mut inner = Self { rng, ..self.clone() };
        inner.scope.push((name.into(), value.into()));
        inner
    }

    /// Null stands for nothing.
    pub fn draw(&mut self, name: &str) -> Result<Json> {
        if let Some((_, template)) = self.scope.iter().rfind(|(its, _)| its == name) {
            return self.fill(&template.clone());
        }
        let grammar = self.grammar;
        self.one_of(grammar.0.get(name).with_context(|| format!("the grammar has no ${name}"))?)
    }

    /// The maps in a list of lists.
    pub fn objects(&mut self, name: &str) -> Result<Vec<Json>> {
        Ok(flattened(self.draw(name)?))
    }

    fn one_of(&mut self, alternatives: &Json) -> Result<Json> {
        let chosen = alternatives.as_array().and_then(|all| self.rng.choice(all));
        self.fill(chosen.with_context(|| format!("{alternatives} is no list of alternatives"))?)
    }

    fn fill(&mut self, template: &Json) -> Result<Json> {
        match template {
            Json::String(text) => self.fill_text(text),
            Json::Array(items) => {
                let items = items.iter().map(|item| self.fill(item));
                items.filter(|item| !matches!(item, Ok(Json::Null))).collect()
            }
            Json::Object(entries) => {
                let outer = self.scope.len();
                let filled = self.fill_map(entries);
                self.scope.truncate(outer);
                filled
            }
            _ => Ok(template.clone()),
        }
    }

    fn fill_text(&mut self, template: &str) -> Result<Json> {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_at(part.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(part.len()));
            match if name.is_empty() { "$".into() } else { self.draw(name)? } {
                Json::String(drawn) => text += &drawn,
                whole if template.len() == 1 + name.len() => return Ok(whole),
                other => text += &other.to_string(),
            }
            text += rest;
        }
        Ok(text.into())
    }

    fn fill_map(&mut self, entries: &Map<String, Json>) -> Result<Json> {
        if entries.get("$since").and_then(Json::as_u64).is_some_and(|minor| minor > self.release.minor().into()) {
            return Ok(Json::Null);
        }
        let bindings = |key: &str| entries.get(key).and_then(Json::as_object).cloned().unwrap_or_default();
        self.scope.extend(bindings("$with"));
        for (name, template) in bindings("$let") {
            let value = self.fill(&template)?;
            self.scope.push((name, value));
        }
        if let Some(alternatives) = entries.get("$") {
            return self.one_of(alternatives);
        }

        let fields: Vec<_> = entries.iter().filter(|(key, _)| !DIRECTIVES.contains(&key.as_str())).collect();
        let mut map = Map::new();
        for (key, template) in &fields {
            let (name, odds) = key.rsplit_once('~').unwrap_or((key, "1"));
            let odds: u8 = odds.parse().with_context(|| format!("the odds of {key}"))?;
            let value = if self.rng.u8(..odds) == 0 { self.fill(template)? } else { Json::Null };
            match value {
                _ if name.is_empty() && fields.len() == 1 => return Ok(value),
                Json::Null => {}
                _ if name.is_empty() => {
                    map.extend(flattened(value).iter().filter_map(Json::as_object).flat_map(Clone::clone));
                }
                _ => drop(map.insert(self.fill_text(name)?.as_str().unwrap_or(name).into(), value)),
            }
        }
        Ok(map.into())
    }
}

fn flattened(value: Json) -> Vec<Json> {
    match value {
        Json::Null => Vec::new(),
        Json::Array(items) => items.into_iter().flat_map(flattened).collect(),
        one => vec![one],
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn drawn(grammar: Json) -> Vec<Json> {
        let grammar = Grammar(grammar.as_object().unwrap().clone());
        let mut drawer = grammar.drawer("1.30".parse().unwrap(), Rng::with_seed(1));
        let mut all: Vec<Json> = (0..100).map(|_| drawer.draw("it").unwrap()).collect();
        all.sort_by_key(Json::to_string);
        all.dedup();
        all
    }

    #[test]
    fn a_hole_keeps_its_type_unless_it_is_in_a_text() {
        assert_eq!(drawn(json!({"it": [["$n", "a$n$"]], "n": [1]})), [json!([1, "a1$"])]);
    }

    #[test]
    fn let_draws_once_and_with_each_time() {
        let pairs = |binding: &str| drawn(json!({"it": [{binding: {"n": {"$": [1, 2]}}, "~1": "$n$n"}]}));
        assert_eq!(pairs("$let"), ["11", "22"]);
        assert_eq!(pairs("$with"), ["11", "12", "21", "22"]);
    }

    #[test]
    fn what_has_odds_or_is_too_new_is_left_out() {
        let grammar = json!({"it": [{"a~2": 1, "b": {"$since": 31}, "~1": [{"c": [null]}]}]});
        assert_eq!(drawn(grammar), [json!({"a": 1, "c": []}), json!({"c": []})]);
    }

    #[test]
    fn every_hole_of_the_files_can_be_filled() {
        let grammar = Grammar::new().unwrap();
        let mut drawer = grammar.drawer("1.34".parse().unwrap(), Rng::with_seed(1));
        let mut drawer = drawer.given("world", "w").given("namespace", "n").given("number", 1);
        for name in ["classes", "residents", "rules", "request", "markers"].repeat(300) {
            assert!(drawer.objects(name).unwrap().iter().all(|object| object["kind"].is_string()), "{name}");
        }
    }
}
