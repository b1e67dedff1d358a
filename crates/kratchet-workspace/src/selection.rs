//! What is to be read of one tree: the caller's inputs together with that tree's settings.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashSet;

use crate::bundle::History;
use crate::gitops::Variables;
use crate::input;
use crate::outside::Base;
use crate::settings::{Chart, Patterns};
use crate::subtrees::Subtrees;
use crate::{Version, Workspace};

/// What the caller asks to have checked.
#[derive(Clone, Default)]
pub struct Inputs {
    /// Files and folders, or `-`.
    pub paths: Vec<PathBuf>,
    pub charts: Vec<Chart>,
    pub kustomizations: Vec<PathBuf>,
    /// Patterns as in a `.gitignore`.
    pub exclude: Vec<String>,
    /// For objects that name none.
    pub namespace: Option<String>,
    /// Values of Flux's variables. Even none turns their expansion on.
    pub variables: Option<Vec<(String, String)>>,
}

pub(crate) struct Selection {
    pub paths: Vec<PathBuf>,
    pub charts: Vec<SelectedChart>,
    /// Those that are named. They are built even where another builds on them.
    pub kustomizations: Vec<PathBuf>,
    pub kustomize_arguments: Vec<String>,
    pub exclude: Patterns,
    pub repository_urls: Vec<String>,
    /// Its paths hold a copy, so what Flux and Argo CD name outside them is not a part of it.
    pub is_copy: bool,
    pub namespace: String,
    pub variables: Option<Variables>,
    pub history: History,
    /// The caller has said how objects are written.
    pub is_write_chosen: bool,
    /// Those of Kubernetes, for their patch numbers. The first of a release counts.
    pub versions: Vec<Version>,
}

pub(crate) struct SelectedChart {
    pub chart: Chart,
    /// The caller names it, not the settings.
    pub is_given: bool,
    /// Why it may not have been rendered like this, if so.
    pub guess: Option<String>,
}

impl Inputs {
    fn first_path(&self) -> Option<&Path> {
        let charts = self.charts.iter().map(|it| &it.chart);
        self.paths.iter().chain(charts).chain(&self.kustomizations).next().map(PathBuf::as_path)
    }
}

impl Workspace<'_> {
    /// A path in the repository that is to be checked.
    pub fn first_input<'p>(&'p self, inputs: &'p Inputs) -> &'p Path {
        inputs.first_path().unwrap_or(&self.settings.folder)
    }
}

impl Selection {
    /// The caller's inputs take the place of those in the settings, but a folder brings those that lie in it.
    pub fn new(workspace: &Workspace<'_>, inputs: &Inputs, default_namespace: &str) -> anyhow::Result<Self> {
        let Workspace { tree, settings, .. } = workspace;
        let names_none = inputs.first_path().is_none();
        let is_wanted = |path: &Path| {
            names_none || inputs.paths.iter().any(|folder| tree.resolve(path).starts_with(tree.resolve(folder)))
        };
        let is_given = |path: &Path| inputs.charts.iter().any(|it| tree.resolve(&it.chart) == tree.resolve(path));
        let configured_charts = settings.helm.iter().filter(|it| is_wanted(&it.chart) && !is_given(&it.chart));
        let charts = inputs.charts.iter().map(|it| (it, true)).chain(configured_charts.map(|it| (it, false)));
        let configured_kustomizations = settings.kustomize.iter().filter(|it| is_wanted(it));
        let values = || settings.vars.clone().into_iter().flatten().chain(inputs.variables.clone().unwrap_or_default());
        Ok(Self {
            paths: if names_none { settings.paths.clone() } else { inputs.paths.clone() },
            charts: charts
                .map(|(chart, is_given)| SelectedChart { chart: chart.clone(), is_given, guess: None })
                .collect(),
            kustomizations: inputs.kustomizations.iter().chain(configured_kustomizations).cloned().collect(),
            kustomize_arguments: settings.kustomize_args.clone(),
            repository_urls: settings.repository_urls.clone(),
            is_copy: false,
            exclude: settings.exclusions(*tree, &inputs.exclude)?,
            namespace: inputs
                .namespace
                .as_deref()
                .or(settings.namespace.as_deref())
                .unwrap_or(default_namespace)
                .into(),
            variables: (inputs.variables.is_some() || settings.vars.is_some()).then(|| values().collect()),
            history: History::Unknown,
            is_write_chosen: false,
            versions: settings.kubernetes_version.names().filter_map(|name| name.parse().ok()).collect(),
        })
    }

    pub fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().chain(self.charts.iter().map(|it| &it.chart.chart)).chain(&self.kustomizations)
    }

    /// Other paths, such as those of `--old`, to be read in the same way.
    pub fn elsewhere(&self, paths: &[PathBuf]) -> Self {
        Self {
            paths: paths.to_vec(),
            charts: Vec::new(),
            kustomizations: Vec::new(),
            kustomize_arguments: self.kustomize_arguments.clone(),
            exclude: Patterns::default(),
            repository_urls: self.repository_urls.clone(),
            is_copy: true,
            namespace: self.namespace.clone(),
            variables: self.variables.clone(),
            history: History::Itself,
            is_write_chosen: false,
            versions: self.versions.clone(),
        }
    }

    /// Fits the base's selection to what the base had: follows what has moved since, and drops what is new.
    pub fn fit_to(&mut self, base: &dyn Base, today: &Self) -> anyhow::Result<()> {
        let moves = Moves::since(base)?;
        (self.history, self.versions) = (History::Itself, today.versions.clone());
        let earlier: FxHashSet<_> = self.paths.iter().collect();
        let is_new = |path: &&PathBuf| !earlier.contains(path);
        let added: Vec<_> = today.paths.iter().filter(is_new).cloned().collect();
        self.paths.extend(added);
        self.repository_urls.extend(today.repository_urls.iter().cloned());
        self.paths = moves.earlier_paths(&self.paths);
        let earlier_folder = |folder: &PathBuf| moves.earlier_folder(folder);
        self.kustomizations = self.kustomizations.iter().filter_map(earlier_folder).collect();
        self.charts.retain_mut(|selected| {
            let SelectedChart { chart, guess, .. } = selected;
            chart.values.retain_mut(|file| {
                let earlier = moves.earlier_file(file);
                *guess = guess.take().or_else(|| earlier.is_none().then(|| lacks_values(file, base)));
                earlier.map(|earlier| *file = earlier).is_some()
            });
            earlier_folder(&chart.chart).map(|earlier| chart.chart = earlier).is_some()
        });
        Ok(())
    }
}

fn lacks_values(file: &Path, base: &dyn Base) -> String {
    format!("{} had no {}, so the values of the last release are not known", base.reference(), file.display())
}

/// Where today's paths lay at the base.
pub struct Moves<'a> {
    base: &'a dyn Base,
    renames: &'a [(PathBuf, PathBuf)],
}

impl<'a> Moves<'a> {
    pub fn since(base: &'a dyn Base) -> anyhow::Result<Self> {
        Ok(Self { base, renames: base.renames()? })
    }

    /// Those that the base had, and the earlier paths of manifests that were moved under them from elsewhere.
    pub fn earlier_paths(&self, paths: &[PathBuf]) -> Vec<PathBuf> {
        let subtrees = Subtrees::of(self.base, paths);
        let is_under = |file: &Path| subtrees.contains_resolved(file);
        let moved_in = self.renames.iter().filter(|(from, to)| is_under(to) && !is_under(from));
        let moved_in = moved_in.filter(|(from, _)| input::may_be_manifest(from)).map(|(from, _)| self.shown(from));
        paths.iter().filter(|path| self.existed(path) && !self.base.is_ignored(path)).cloned().chain(moved_in).collect()
    }

    fn earlier_file(&self, file: &Path) -> Option<PathBuf> {
        let resolved = self.base.resolve(file);
        let moved = || self.renames.iter().find(|(_, to)| *to == resolved).map(|(from, _)| self.shown(from));
        self.existed(file).then(|| file.to_owned()).or_else(moved)
    }

    /// A chart or kustomization has moved with its own file.
    fn earlier_folder(&self, folder: &Path) -> Option<PathBuf> {
        let resolved = self.base.resolve(folder);
        let is_own = |file: &Path| file.ends_with("Chart.yaml") || input::is_kustomization(file);
        let moved = || self.renames.iter().find(|(_, to)| to.parent() == Some(&resolved) && is_own(to));
        self.existed(folder).then(|| folder.to_owned()).or_else(|| Some(self.shown(moved()?.0.parent()?)))
    }

    /// What cannot be told counts as there, so that reading it tells why.
    fn existed(&self, path: &Path) -> bool {
        !self.base.kind(path).is_err_and(|error| error.kind() == std::io::ErrorKind::NotFound)
    }

    fn shown(&self, resolved: &Path) -> PathBuf {
        resolved.strip_prefix(self.base.resolve(Path::new(""))).unwrap_or(resolved).to_owned()
    }
}
