//! `--pack`: finds the packs that flags and config name.

use std::path::Path;

use anyhow::{Context, anyhow};
use kratchet_core::{Gate, Rule};
use kratchet_engine::{Definitions, Identity, Pack, PackError};

use crate::config::Config;
use crate::{input, report};

#[derive(clap::Args)]
pub struct PackFlags {
    /// Webhook rules on top of a CRD: karmada, cluster-api, NAME@REVISION, or a pack's file
    #[arg(long, value_name = "NAME|FILE")]
    pack: Vec<String>,
}

/// Packs that have been found. A file can be loaded only once the CRDs are known.
#[derive(Default)]
pub struct PackSources {
    built_in: Vec<Pack>,
    /// The name and the text of each.
    files: Vec<(String, String)>,
}

impl PackFlags {
    pub fn sources(&self, config: &Config) -> anyhow::Result<PackSources> {
        let (names, folder) =
            if self.pack.is_empty() { (&config.packs, config.folder.as_path()) } else { (&self.pack, Path::new("")) };
        let mut sources = PackSources::default();
        for name in names {
            let path = folder.join(name);
            match Pack::named(name) {
                Ok(pack) => sources.built_in.push(pack),
                Err(error) if (name.contains('@') || !name.contains('.')) && !name.contains('/') && !path.is_file() => {
                    return Err(error.into());
                }
                Err(_) => {
                    let text =
                        input::read_text(&path).with_context(|| format!("cannot read the pack {}", path.display()))?;
                    sources.files.push((path.display().to_string(), text));
                }
            }
        }
        Ok(sources)
    }
}

impl PackSources {
    pub fn gates(&self) -> impl Iterator<Item = &'static Gate> {
        self.built_in.iter().flat_map(Pack::gates).copied()
    }

    pub fn load(&self, definitions: &Definitions) -> anyhow::Result<Vec<Pack>> {
        let mut packs = self.built_in.clone();
        for (name, text) in &self.files {
            packs.push(Pack::from_text(name, text, definitions).map_err(tell_all_but_last)?);
        }
        Pack::check_together(&packs)?;
        Ok(packs)
    }
}

/// Each fault of a file is an error on a line of its own.
fn tell_all_but_last(error: PackError) -> anyhow::Error {
    let PackError::File(mut faults) = error else { return error.into() };
    let last = faults.pop().unwrap_or_default();
    faults.into_iter().for_each(|fault| report::complain(&anyhow!(fault)));
    anyhow!(last)
}

/// Tells once of each built-in pack that would have judged an input, had it been named.
pub struct Hints {
    untold: Vec<&'static Pack>,
    in_use: Vec<Pack>,
}

impl Hints {
    pub fn new(in_use: &[Pack]) -> Self {
        let current = Pack::built_in().iter().filter(|pack| !pack.name().contains('@'));
        Self { untold: current.collect(), in_use: in_use.to_vec() }
    }

    pub fn meet(&mut self, Identity { group, kind, .. }: &Identity) {
        let is_missed =
            |pack: &mut &Pack| pack.covers(group, kind) && !self.in_use.iter().any(|it| it.covers(group, kind));
        for pack in self.untold.extract_if(.., is_missed) {
            report::remark(&format!("a cluster also sends {kind} to a webhook; --pack {} runs its rules", pack.name()));
        }
    }
}

/// Every rule that kratchet declares and those of these packs, by id.
pub fn all_rules(packs: &[Pack]) -> Vec<kratchet_core::RuleRef> {
    let mut rules = packs.iter().flat_map(Pack::rules).cloned().collect::<Vec<_>>();
    rules.extend(Rule::all().into_iter().map(Into::into));
    rules.sort_by(|left, right| left.id.cmp(&right.id));
    rules
}
