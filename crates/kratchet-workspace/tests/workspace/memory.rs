//! A tree in memory. Its Helm knows `{{ .Values.NAME }}`, and it has no kustomize.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use kratchet_syntax::read;
use kratchet_workspace::check::{Entry as Checked, Options};
use kratchet_workspace::outside::{
    Base, ChartFile, Entry, FileKind, Files, HelmJob, KustomizeJob, RemoteChart, RenderError, Renderer, Values,
};
use kratchet_workspace::settings::{Settings, SettingsFile};
use kratchet_workspace::{Inputs, Notices, Workspace};
use path_clean::PathClean;

const TOP: &str = "/repository";

#[derive(Clone, Default)]
pub struct Memory {
    files: BTreeMap<PathBuf, String>,
}

/// What a check told.
#[derive(Default)]
pub struct Told {
    /// `NAME OPERATION VERDICT`, and the rules of its causes and warnings.
    pub objects: Vec<String>,
    pub skipped: Vec<String>,
    pub notices: Notices,
}

impl Memory {
    pub fn of(files: &[(&str, &str)]) -> Self {
        files.iter().fold(Self::default(), |tree, (name, text)| tree.with(name, text))
    }

    pub fn with(mut self, name: &str, text: &str) -> Self {
        self.files.insert(self.resolve(Path::new(name)), text.into());
        self
    }

    pub fn without(mut self, name: &str) -> Self {
        self.files.remove(&self.resolve(Path::new(name)));
        self
    }

    pub fn check(&self, paths: &[&str], base: Option<&Self>) -> Told {
        let inputs = Inputs { paths: paths.iter().map(PathBuf::from).collect(), ..Inputs::default() };
        self.check_with(Options { inputs, base: base.map(|base| base as _), ..Options::default() })
    }

    pub fn check_with(&self, options: Options<'_>) -> Told {
        let Told { mut objects, mut skipped, mut notices } = Told::default();
        let check = Workspace::open(self, SettingsFile::Nearest).unwrap().check(&options, &mut notices).unwrap();
        let ran = check.run(&mut notices, |batch| {
            for entry in batch.entries {
                match entry {
                    Checked::Skipped(it) => skipped.push(it.path.clean().display().to_string()),
                    Checked::Judged(it) => {
                        let outcome = &it.outcomes[0];
                        let findings = [&outcome.causes, &outcome.doubts, &outcome.stalls, &outcome.warnings];
                        let rules: String =
                            findings.into_iter().flatten().map(|it| format!(" {}", it.rule.id)).collect();
                        let (operation, verdict) = (it.operation.as_str(), outcome.verdict().as_str());
                        objects.push(format!("{} {operation} {verdict}{rules}", it.identity.name).trim().to_owned());
                    }
                }
            }
            Ok(())
        });
        ran.unwrap();
        Told { objects, skipped, notices }
    }

    fn below<'a>(&'a self, folder: &Path) -> impl Iterator<Item = (&'a Path, &'a String)> + use<'a> {
        let folder = self.resolve(folder);
        self.files.iter().filter_map(move |(path, text)| Some((path.strip_prefix(&folder).ok()?, text)))
    }
}

impl Files for Memory {
    fn kind(&self, path: &Path) -> io::Result<FileKind> {
        let (below, _) = self.below(path).next().ok_or(io::ErrorKind::NotFound)?;
        Ok(if below == "" { FileKind::File } else { FileKind::Folder })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let paths: BTreeSet<_> =
            self.below(folder).filter_map(|(it, _)| Some(folder.join(it.iter().next()?))).collect();
        Ok(paths.into_iter().map(|path| Entry { kind: self.kind(&path), path, is_link: false }).collect())
    }

    fn read(&self, path: &Path) -> io::Result<String> {
        self.files.get(&self.resolve(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn open(&self, path: &Path) -> io::Result<Box<dyn Read + Send>> {
        Ok(Box::new(io::Cursor::new(self.read(path)?)))
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        Path::new(TOP).join(path).clean()
    }

    fn top(&self, _: &Path) -> PathBuf {
        TOP.into()
    }

    fn remotes(&self, _: &Path) -> Vec<String> {
        vec!["git@git.example.com:shop/deploy.git".into()]
    }

    fn nearest_settings(&self) -> Option<PathBuf> {
        Some(PathBuf::from("kratchet.toml")).filter(|file| self.is_file(file))
    }

    fn admit(&self, _: &Path, settings: &mut Settings) -> Vec<String> {
        Vec::from_iter(settings.schema_cache.take().map(|_| "schema-cache needs --trust".into()))
    }

    fn download(&self, _: &str) -> anyhow::Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

impl Renderer for Memory {
    fn helm(&self, job: &HelmJob<'_>) -> Result<String, RenderError> {
        let sent = self.below(job.chart).filter(|(path, _)| path.starts_with("templates") || path.starts_with("crds"));
        let mut output: String =
            sent.map(|(path, text)| format!("---\n# Source: chart/{}\n{text}\n", path.display())).collect();
        for values in job.values.iter().rev().chain([&Values::File(job.chart.join("values.yaml"))]) {
            let text = match values {
                Values::File(file) => self.read(file).unwrap_or_default(),
                Values::Text(text) => text.clone(),
            };
            for (name, value) in read::parse(&text).unwrap().entries() {
                output = output.replace(&format!("{{{{ .Values.{name} }}}}"), &value.to_string());
            }
        }
        if output.contains("{{") { Err(RenderError::Failed("a value is missing".into())) } else { Ok(output) }
    }

    fn fetch_chart(&self, chart: &RemoteChart) -> Result<PathBuf, RenderError> {
        Err(RenderError::NeedsRemote(chart.repository.clone()))
    }

    fn chart_files(&self, chart: &Path) -> io::Result<Vec<ChartFile>> {
        let file =
            |(path, text): (&Path, &String)| ChartFile { name: path.display().to_string(), bytes: text.clone().into() };
        Ok(self.below(chart).map(file).collect())
    }

    fn post_render(&self, _: &str, _: &str) -> Result<String, RenderError> {
        Err(RenderError::NoProgram("kustomize or kubectl"))
    }

    fn kustomize(&self, _: &KustomizeJob<'_>) -> Result<String, RenderError> {
        Err(RenderError::NoProgram("kustomize or kubectl"))
    }
}

impl Base for Memory {
    fn reference(&self) -> &str {
        "main"
    }

    fn renames(&self) -> anyhow::Result<&[(PathBuf, PathBuf)]> {
        Ok(&[])
    }

    fn edited_files(&self) -> anyhow::Result<Vec<PathBuf>> {
        Ok(self.files.keys().cloned().collect())
    }

    fn is_ignored(&self, _: &Path) -> bool {
        false
    }
}

/// Its selector, which cannot change, is `app: LABEL`.
pub fn deployment(label: &str) -> String {
    format!(
        "apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {{matchLabels: {{app: {label} }} }}
  template:
    metadata: {{labels: {{app: {label} }} }}
    spec: {{containers: [{{name: web, image: nginx}}]}}
"
    )
}
