//! The parameters that an ApplicationSet's generators give.

use std::path::PathBuf;

use kratchet_syntax::{Value, read};
use rustc_hash::FxHashMap;

use super::merge;
use super::template::Syntax;
use crate::bundle::delivery::{MOST_BUNDLES, Repository, text};

/// An error names what cannot be expanded.
pub type Generated = Result<Vec<Value>, String>;

pub struct Generators<'a> {
    pub repository: Repository<'a>,
    pub syntax: Syntax,
    pub left_out: Vec<PathBuf>,
}

impl Generators<'_> {
    pub fn parameters(&mut self, generator: &Value) -> Generated {
        let (kind, settings) = generator.entries().find(|(key, _)| *key != "selector").ok_or("an empty generator")?;
        let mut all = match kind {
            "list" => list(settings)?,
            "git" => self.git(settings)?,
            "matrix" => self.matrix(settings)?,
            "merge" => self.merged(settings)?,
            _ => return Err(format!("a {kind} generator, which needs more than the repository")),
        };
        all.retain(|parameters| is_selected(generator.get("selector"), parameters));
        Ok(all)
    }

    /// The first generator gives the Applications, and each later one changes those that agree with it in the keys.
    fn merged(&mut self, settings: &Value) -> Generated {
        let (first, later) = settings.get("generators").items().split_first().ok_or("a merge of no generators")?;
        let keys_of = |parameters: &Value| -> Vec<_> {
            settings.get("mergeKeys").items().iter().map(|key| parameter(parameters, key.str())).collect()
        };
        let mut all = self.parameters(first)?;
        for generator in later {
            let changes: FxHashMap<_, _> =
                self.parameters(generator)?.into_iter().map(|it| (keys_of(&it), it)).collect();
            for parameters in &mut all {
                changes.get(&keys_of(parameters)).inspect(|change| merge(parameters, change));
            }
        }
        Ok(all)
    }

    /// The second generator may use the parameters of the first.
    fn matrix(&mut self, settings: &Value) -> Generated {
        let [first, second] = settings.get("generators").items() else {
            return Err("a matrix of other than two generators".into());
        };
        let mut all = Vec::new();
        for outer in self.parameters(first)? {
            // Its own `values` and `template` are filled in later.
            let mut second = second.clone();
            let late = second.get_mut("git").and_then(|git| git.remove("values"));
            let mut second = self.syntax.fill(&second, &outer)?;
            late.into_iter().for_each(|values| second.child("git").set("values", values));
            for mut inner in self.parameters(&second)? {
                merge(&mut inner, &outer);
                all.push(inner);
            }
            if all.len() > MOST_BUNDLES {
                return Err(format!("a matrix of more than {MOST_BUNDLES} Applications"));
            }
        }
        Ok(all)
    }
}

fn list(settings: &Value) -> Generated {
    let more =
        text(settings, "elementsYaml").map(read::parse).transpose().map_err(|_| "elementsYaml that is not YAML")?;
    Ok(settings.get("elements").items().iter().chain(more.iter().flat_map(Value::items)).cloned().collect())
}

fn parameter(parameters: &Value, key: &str) -> Option<String> {
    Syntax::Plain.render(&format!("{{{{{key}}}}}"), parameters).ok()
}

fn is_selected(selector: &Value, parameters: &Value) -> bool {
    let value = |key: &str| parameter(parameters, key);
    let holds = |expression: &Value| {
        let own = value(expression.get("key").str());
        let is_in = expression.get("values").items().iter().any(|it| Some(it.str()) == own.as_deref());
        match expression.get("operator").str() {
            "In" => is_in,
            "NotIn" => !is_in,
            operator => own.is_some() == (operator == "Exists"),
        }
    };
    selector.get("matchLabels").entries().all(|(key, wanted)| value(key).as_deref() == Some(wanted.str()))
        && selector.get("matchExpressions").items().iter().all(holds)
}
