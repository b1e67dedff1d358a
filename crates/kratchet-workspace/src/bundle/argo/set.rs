//! The Applications of an ApplicationSet.

use std::path::PathBuf;

use kratchet_syntax::{Value, read};

use super::generators::Generators;
use super::merge;
use super::template::Syntax;
use crate::bundle::delivery::{Declared, Remark, Repository, text};

#[derive(Default)]
pub struct Expansion {
    pub applications: Vec<Declared>,
    pub remarks: Vec<Remark>,
    /// The folders that a generator excludes.
    pub left_out: Vec<PathBuf>,
}

/// An Application stands for itself.
pub fn expand(declared: &Declared, repository: Repository<'_>) -> Expansion {
    if declared.kind() == "Application" {
        return Expansion { applications: vec![declared.clone()], ..Expansion::default() };
    }
    let (spec, mut expansion) = (declared.spec(), Expansion::default());
    let syntax = if spec.get("goTemplate").bool() { Syntax::Go } else { Syntax::Plain };
    let mut generators = Generators { repository, syntax, left_out: Vec::new() };
    for generator in spec.get("generators").items() {
        let mut template = spec.get("template").clone();
        generator.entries().for_each(|(_, settings)| merge(&mut template, &without_empty(settings.get("template"))));
        let application = |parameters: &Value| {
            let mut application = syntax.fill(&template, parameters)?;
            if let Some(patch) = text(spec, "templatePatch") {
                let patch =
                    read::parse(&syntax.render(patch, parameters)?).map_err(|_| "a templatePatch that is not YAML")?;
                merge(&mut application, &patch);
            }
            application.set("apiVersion", declared.value.get("apiVersion").str());
            application.set("kind", "Application");
            application.child("metadata").set("namespace", declared.namespace());
            Ok::<_, String>(declared.implying(application))
        };
        let results: Vec<_> = match generators.parameters(generator) {
            Ok(all) => all.iter().map(application).collect(),
            Err(obstacle) => vec![Err(obstacle)],
        };
        let obstacle = results.iter().find_map(|result| result.as_ref().err());
        expansion.remarks.extend(obstacle.map(|it| Remark::Unknown(format!("was not expanded, since it has {it}"))));
        expansion.applications.extend(results.into_iter().flatten());
    }
    Expansion { left_out: generators.left_out, ..expansion }
}

/// A generator's template has to have some fields, and leaves them empty to keep the set's.
fn without_empty(template: &Value) -> Value {
    let mut template = template.clone();
    if let Some(map) = template.as_map_mut() {
        map.retain(|_, value| {
            *value = without_empty(value);
            !value.is_null() && value.as_str() != Some("")
        });
    }
    template
}
