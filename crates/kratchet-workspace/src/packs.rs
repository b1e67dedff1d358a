//! Finds the packs that the caller or the settings name.

use std::path::Path;

use anyhow::Context;
use kratchet_core::{Gate, Rule, RuleRef};
use kratchet_engine::{Definitions, Identity, Pack, PackError};

use crate::{Faults, Workspace};

/// What the bare name of a built-in pack stands for.
#[derive(Clone, Copy, Default)]
pub enum Revision {
    /// Its best rules, with fixes that the operator has not shipped.
    #[default]
    Current,
    /// What a real cluster runs.
    Shipped,
}

/// Packs that have been found. A file can be loaded only once the CRDs are known.
#[derive(Default)]
pub struct PackSources {
    built_in: Vec<Pack>,
    /// The name and the text of each.
    files: Vec<(String, String)>,
}

impl Workspace<'_> {
    /// The packs with these names, or else those of the settings.
    pub fn pack_sources(&self, given: &[String], revision: Revision) -> anyhow::Result<PackSources> {
        let (names, folder) = match given {
            [] => (self.settings.packs.as_slice(), self.settings.folder.as_path()),
            names => (names, Path::new("")),
        };
        let mut sources = PackSources::default();
        for name in names {
            let path = folder.join(name);
            let looks_like_a_name = (name.contains('@') || !name.contains('.')) && !name.contains('/');
            let built_in = match revision {
                Revision::Current => Pack::named(name),
                Revision::Shipped => Pack::shipped(name),
            };
            match built_in {
                Ok(pack) => sources.built_in.push(pack),
                Err(error) if looks_like_a_name && !self.tree.is_file(&path) => return Err(error.into()),
                Err(_) => {
                    let name = path.display().to_string();
                    let text = self.tree.read(&path).with_context(|| format!("cannot read the pack {name}"))?;
                    sources.files.push((name, text));
                }
            }
        }
        Ok(sources)
    }
}

impl PackSources {
    pub(crate) fn files(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn gates(&self) -> impl Iterator<Item = &'static Gate> {
        self.built_in.iter().flat_map(Pack::gates).copied()
    }

    pub fn load(&self, definitions: &Definitions) -> anyhow::Result<Vec<Pack>> {
        let mut packs = self.built_in.clone();
        for (name, text) in &self.files {
            packs.push(Pack::from_text(name, text, definitions).map_err(|error| match error {
                PackError::File(faults) => anyhow::Error::from(Faults(faults)),
                other => other.into(),
            })?);
        }
        Pack::check_together(&packs)?;
        Ok(packs)
    }
}

/// The current revision of each built-in pack.
pub fn current() -> impl Iterator<Item = &'static Pack> {
    Pack::built_in().iter().filter(|pack| !pack.name().contains('@'))
}

/// Tells once of each built-in pack that would have judged an input, had it been named.
pub(crate) struct Hints<'a> {
    untold: Vec<&'static Pack>,
    in_use: &'a [Pack],
}

impl<'a> Hints<'a> {
    pub fn new(in_use: &'a [Pack]) -> Self {
        Self { untold: current().collect(), in_use }
    }

    pub fn meet(&mut self, Identity { group, kind, .. }: &Identity, notes: &mut Vec<String>) {
        let is_missed =
            |pack: &mut &Pack| pack.covers(group, kind) && !self.in_use.iter().any(|it| it.covers(group, kind));
        for pack in self.untold.extract_if(.., is_missed) {
            notes.push(format!("a cluster also sends {kind} to a webhook; --pack {} runs its rules", pack.name()));
        }
    }
}

/// Every rule that kratchet declares and those of these packs, by id.
pub fn all_rules(packs: &[Pack]) -> Vec<RuleRef> {
    let mut rules = packs.iter().flat_map(Pack::rules).cloned().collect::<Vec<_>>();
    rules.extend(Rule::all().into_iter().map(Into::into));
    rules.sort_by(|left, right| left.id.cmp(&right.id));
    rules
}
