//! `--pack`: finds the packs that flags and config name.

use std::path::Path;

use anyhow::Context;
use kratchet::engine::{Definitions, Pack};
use kratchet_core::{Gate, Rule};

use crate::config::Config;
use crate::input;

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
                Err(error) if !name.contains(['/', '.']) && !path.is_file() => return Err(error.into()),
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
            packs.push(Pack::from_text(name, text, definitions)?);
        }
        Pack::check_together(&packs)?;
        Ok(packs)
    }
}

/// Every rule that kratchet declares and those of these packs, by id.
pub fn all_rules(packs: &[Pack]) -> Vec<&'static Rule> {
    let mut rules = Rule::all();
    rules.extend(packs.iter().flat_map(Pack::rules));
    rules.sort_by_key(|rule| rule.id);
    rules
}
