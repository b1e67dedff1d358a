//! A tree with its settings.

use std::path::PathBuf;

use crate::Faults;
use crate::outside::{Base, Tree};
use crate::settings::{Settings, SettingsFile};

/// What every command starts from.
pub struct Workspace<'a> {
    pub tree: &'a dyn Tree,
    pub settings: Settings,
    choice: SettingsFile,
}

impl<'a> Workspace<'a> {
    /// Fails if the settings are malformed, or ask for more than they are trusted with.
    pub fn open(tree: &'a dyn Tree, choice: SettingsFile) -> anyhow::Result<Self> {
        let (workspace, refusals) = Self::open_as_granted(tree, choice)?;
        if refusals.is_empty() { Ok(workspace) } else { Err(Faults(refusals).into()) }
    }

    /// Leaves out of the settings what they are not trusted with, and gives a message for each such key.
    pub fn open_as_granted(tree: &'a dyn Tree, choice: SettingsFile) -> anyhow::Result<(Self, Vec<String>)> {
        let Some(file) = choice.find(tree) else {
            return Ok((Self { tree, settings: Settings::default(), choice }, Vec::new()));
        };
        let mut settings = Settings::read(tree, &file)?;
        let refusals = tree.admit(&file, &mut settings);
        Ok((Self { tree, settings, choice }, refusals))
    }

    /// The same settings on another state of the files.
    pub(crate) fn on<'b>(&self, tree: &'b dyn Tree) -> Workspace<'b> {
        Workspace { tree, settings: self.settings.clone(), choice: self.choice.clone() }
    }

    /// The files that say how all objects are judged.
    pub(crate) fn settings_files(&self) -> impl Iterator<Item = PathBuf> {
        let named = [&self.settings.snapshot, &self.settings.admission_configuration].into_iter().flatten().cloned();
        self.choice.find(self.tree).into_iter().chain(named)
    }

    /// The same workspace at the base, with the settings that it had there. What is wrong with those is only a
    /// warning, so that the change which mends them can pass. Where there were none, today's stand in.
    pub(crate) fn at_base<'b>(&self, base: &'b dyn Base, warnings: &mut Vec<String>) -> Workspace<'b> {
        let mut warn = |message: String| warnings.push(format!("at {}: {message}", base.reference()));
        let read = |file: PathBuf| Settings::read(base, &file).map(|settings| (file, settings));
        let own = self.choice.find(base).filter(|file| base.is_file(file)).map(read);
        let own = own.and_then(|result| result.map_err(|error| warn(format!("{error:#}"))).ok());
        let todays = || Some((self.choice.find(self.tree)?, self.settings.clone()));
        let admitted = own.or_else(todays).map(|(file, mut settings)| {
            base.admit(&file, &mut settings).into_iter().for_each(&mut warn);
            settings
        });
        Workspace { tree: base, settings: admitted.unwrap_or_default(), choice: self.choice.clone() }
    }
}
