//! What the user has granted. The command line is the user's; everything in the tree is a stranger's.

pub(crate) mod arguments;
mod network;
pub(crate) mod reach;
mod settings;

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard};

use arguments::{Argument, Tool};
use kratchet_workspace::settings::{FILE_NAME, Remote};
pub(crate) use network::{Endpoint, Network, shown};
use reach::Reach;

use crate::lock;

/// As many as Linux follows in one path.
pub(crate) const MOST_LINKS: usize = 40;

/// All of this is from the command line, and granted.
#[derive(Clone, Default)]
pub struct Trust {
    /// `--trust`
    pub trusts_settings: bool,
    /// `--allow-remote`
    pub remote: Remote,
    /// Every path that the command line names.
    pub paths: Vec<PathBuf>,
    pub schema_locations: Vec<String>,
    pub schema_cache: Option<PathBuf>,
    pub helm_arguments: Vec<String>,
    pub kustomize_arguments: Vec<String>,
    /// The folder for charts, bases and renders. Without one they last for this run.
    pub cache: Option<PathBuf>,
}

pub(crate) struct Grants {
    pub command_line: Trust,
    pub working_folder: PathBuf,
    /// Nothing is rendered and nothing is fetched, whatever else is granted.
    pub only_reads: bool,
    reach: RwLock<Reach>,
    added: Mutex<Added>,
}

/// What trusted settings add to.
#[derive(Default)]
struct Added {
    network: Network,
    schema_servers: Vec<Endpoint>,
    schema_cache: Option<PathBuf>,
    argument_lists: Vec<Vec<String>>,
}

impl Grants {
    pub fn new(trust: Trust) -> Self {
        Self::within(std::env::current_dir().unwrap_or_else(|_| "/nonexistent".into()), trust)
    }

    pub fn within(working_folder: PathBuf, trust: Trust) -> Self {
        let added =
            Added { network: (&trust.remote).into(), schema_cache: trust.schema_cache.clone(), ..Added::default() };
        let (reach, added) = (RwLock::default(), Mutex::new(added));
        let grants = Self { command_line: trust, working_folder, only_reads: false, reach, added };
        grants.widen().surround(&grants.working_folder);
        if let Some(folder) = grants.working_folder.ancestors().find(|folder| folder.join(FILE_NAME).is_file()) {
            grants.widen().surround(folder);
        }
        grants.command_line.paths.iter().for_each(|path| grants.grant_path(path));
        grants.command_line.schema_locations.iter().for_each(|location| grants.grant_schemas(location, Path::new("")));
        grants.grant_files_of(&grants.command_line.helm_arguments);
        grants
    }

    fn grant_files_of(&self, helm_arguments: &[String]) {
        let arguments = Tool::Helm.parse(helm_arguments);
        arguments.iter().flat_map(Argument::files).for_each(|(_, file)| self.grant_path(Path::new(file)));
    }

    pub fn reach(&self) -> RwLockReadGuard<'_, Reach> {
        self.reach.read().unwrap_or_else(PoisonError::into_inner)
    }

    fn widen(&self) -> RwLockWriteGuard<'_, Reach> {
        self.reach.write().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn grant_path(&self, path: &Path) {
        self.widen().name(&self.working_folder.join(path));
    }

    pub fn grant_source(&self, folder: &Path) {
        self.widen().add_source(folder);
    }

    fn grant_schemas(&self, location: &str, folder: &Path) {
        match settings::schema_folder(location) {
            Some(start) => self.grant_path(&folder.join(start)),
            None => lock(&self.added).schema_servers.extend(Endpoint::of(location)),
        }
    }

    pub fn network(&self) -> Network {
        lock(&self.added).network.clone()
    }

    pub fn is_schema_server(&self, server: &Endpoint) -> bool {
        lock(&self.added).schema_servers.contains(server)
    }

    pub fn schema_cache(&self) -> Option<PathBuf> {
        lock(&self.added).schema_cache.clone()
    }

    /// Whether trusted settings have just these arguments for a program.
    pub fn trusts_arguments(&self, arguments: &[String]) -> bool {
        lock(&self.added).argument_lists.iter().any(|list| list == arguments)
    }
}
