//! What `check` is to read, now and at the base.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use anyhow::{anyhow, bail, ensure};
use rayon::prelude::*;

use super::Arguments;
use super::gitops::Variables;
use crate::base::Base;
use crate::config::{Config, Patterns};
use crate::input::{self, Source, Walk, absolute};
use crate::render::{Capabilities, Chart, Kustomize};

pub struct Selection {
    paths: Vec<PathBuf>,
    /// Each with its number, which stays the same at the base.
    charts: Vec<(usize, Chart)>,
    kustomize: Kustomize,
    exclude: Patterns,
    pub variables: Option<Variables>,
}

/// All but the charts, which are rendered once the CRDs are known.
pub struct Files {
    pub sources: Vec<Source>,
    pub excluded: usize,
    /// Charts that a walk met and that nothing asks to render.
    pub passed_charts: Vec<PathBuf>,
}

impl Selection {
    /// Inputs on the command line take the place of those in the config, but a folder brings those that lie in it.
    pub fn new(arguments: &Arguments, config: &Config) -> anyhow::Result<Self> {
        let Arguments { paths, helm, kustomize, values, release_name, .. } = arguments;
        let names_none = paths.is_empty() && helm.is_empty() && kustomize.is_empty();
        let is_wanted =
            |path: &Path| names_none || paths.iter().any(|folder| absolute(path).starts_with(absolute(folder)));
        let flagged = helm.iter().map(|chart| {
            let (values, release_name) = (values.clone(), release_name.clone());
            Chart { chart: chart.clone(), values, release_name, namespace: None, args: Vec::new() }
        });
        let is_flagged = |path: &Path| helm.iter().any(|chart| absolute(chart) == absolute(path));
        let configured = config.helm.iter().filter(|it| is_wanted(&it.chart) && !is_flagged(&it.chart)).cloned();
        let with_flags = |chart: Chart| Chart { args: [chart.args, arguments.helm_arg.clone()].concat(), ..chart };
        let selection = Self {
            paths: if names_none { config.paths.clone() } else { paths.clone() },
            charts: flagged.chain(configured).map(with_flags).enumerate().collect(),
            kustomize: Kustomize {
                folders: kustomize.iter().chain(config.kustomize.iter().filter(|it| is_wanted(it))).cloned().collect(),
                arguments: [config.kustomize_args.as_slice(), &arguments.kustomize_arg].concat(),
                allows_remote: arguments.allow_remote || config.allow_remote,
            },
            exclude: config.exclusions(&arguments.exclude)?,
            variables: (arguments.expand_vars || !arguments.var.is_empty() || config.vars.is_some())
                .then(|| config.vars.clone().into_iter().flatten().chain(arguments.var.clone()).collect()),
        };
        ensure!(
            selection.roots().next().is_some(),
            "nothing to check; give a path, --helm or --kustomize, or name them in kratchet.toml"
        );
        Ok(selection)
    }

    fn roots(&self) -> impl Iterator<Item = &PathBuf> {
        self.paths.iter().chain(self.charts.iter().map(|(_, it)| &it.chart)).chain(&self.kustomize.folders)
    }

    pub fn has_charts(&self) -> bool {
        !self.charts.is_empty()
    }

    pub fn files(&self, errors: &mut Vec<anyhow::Error>) -> Files {
        let mut walk = Walk::of(&self.paths, &self.exclude);
        let rendered: Vec<_> = self.charts.iter().map(|(_, it)| absolute(&it.chart)).collect();
        let is_rendered = |path: &PathBuf| rendered.iter().any(|chart| absolute(path).starts_with(chart));
        walk.files.retain(|file| !is_rendered(&file.path));
        walk.charts.retain(|chart| !is_rendered(chart));
        let built = self.kustomize.build(&mut walk);
        walk.files.retain(|file| !self.exclude.matches(&file.path, false));
        errors.append(&mut walk.errors);
        let mut sources = input::read_files(walk.files, errors);
        sources.extend(built);
        Files { sources: self.expanded(sources), excluded: walk.excluded, passed_charts: walk.charts }
    }

    pub fn charts(&self, clusters: &[Capabilities], namespace: &str, errors: &mut Vec<anyhow::Error>) -> Vec<Source> {
        let results: Vec<_> =
            self.charts.par_iter().map(|(number, it)| it.render(*number, clusters, namespace)).collect();
        self.expanded(
            results.into_iter().filter_map(|it| it.map_err(|error| errors.push(error)).ok()).flatten().collect(),
        )
    }

    /// Other paths, such as those of `--old`, read in the same way.
    pub fn elsewhere(&self, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> Vec<Source> {
        let kustomize = Kustomize { folders: Vec::new(), ..self.kustomize.clone() };
        let (exclude, variables) = (Patterns::default(), self.variables.clone());
        Self { paths: paths.to_vec(), charts: Vec::new(), kustomize, exclude, variables }.files(errors).sources
    }

    fn expanded(&self, mut sources: Vec<Source>) -> Vec<Source> {
        if let Some(variables) = &self.variables {
            sources.par_iter_mut().for_each(|source| variables.expand(&mut source.text));
        }
        sources
    }

    /// The same inputs at the merge base, under the names that they have in the work tree.
    pub fn at_base(
        &self,
        reference: &str,
        clusters: &[Capabilities],
        namespace: &str,
        errors: &mut Vec<anyhow::Error>,
    ) -> anyhow::Result<Vec<Source>> {
        ensure!(
            !self.paths.contains(&"-".into()),
            "--base cannot tell what standard input was before; use --helm, --kustomize or --old"
        );
        let base = Base::find(reference, self.roots().next().map_or(Path::new(""), |path| path))?;
        if let Some(outside) = self.roots().find(|path| base.locate(path).is_none()) {
            bail!("--base: {} is outside the git work tree of the other inputs", outside.display());
        }
        let moved = base
            .moved_in(&self.paths)?
            .into_iter()
            .filter(|path| input::may_be_manifest(path) && !input::is_kustomization(path));
        let paths: Vec<_> = self.paths.iter().cloned().chain(moved).collect();
        base.export(&paths, self.has_charts() || !self.kustomize.folders.is_empty())?;
        let earlier = |path: &PathBuf| base.locate(path).filter(|path| path.exists());
        let mut charts = Vec::new();
        for (number, chart) in &self.charts {
            let Some(path) = earlier(&chart.chart) else { continue };
            [&chart.chart].into_iter().chain(&chart.values).try_for_each(|path| base.add_ignored(path))?;
            let values = chart
                .values
                .iter()
                .filter_map(|file| if base.locate(file).is_some() { earlier(file) } else { Some(file.clone()) });
            charts.push((*number, Chart { chart: path, values: values.collect(), ..chart.clone() }));
        }
        let selection = Self {
            paths: paths.iter().filter_map(earlier).collect(),
            charts,
            kustomize: Kustomize {
                folders: self.kustomize.folders.iter().filter_map(earlier).collect(),
                ..self.kustomize.clone()
            },
            exclude: self.exclude.below(base.locate(&self.exclude.root).unwrap_or_default()),
            variables: self.variables.clone(),
        };
        let mut faults = Vec::new();
        let mut sources = selection.files(&mut faults).sources;
        // What the cluster holds was rendered before any upgrade.
        sources.extend(selection.charts(&clusters[..clusters.len().min(1)], namespace, &mut faults));
        sources.iter_mut().for_each(|source| source.name = base.relabel(&source.name));
        errors.extend(faults.iter().map(|fault| anyhow!("at {reference}: {}", fault_at_base(&base, fault))));
        Ok(sources)
    }
}

fn fault_at_base(base: &Base, fault: &anyhow::Error) -> String {
    let here = format!("{}{MAIN_SEPARATOR}", absolute(Path::new("")).display());
    let text = base.relabel(&format!("{fault:#}")).replace(&here, "");
    // Helm's own advice would only fetch what the chart depends on now.
    let lacks_dependency = text.contains("missing in charts/ directory");
    if lacks_dependency { text + "; --helm-arg=--dependency-update fetches those of the base" } else { text }
}
