//! Follows all that a build would load: copies the files, and refuses what is not granted. A file that it overlooks
//! is missing from the cell, so the build fails rather than reads it.

use std::path::{Path, PathBuf};
use std::{fs, io};

use kratchet_syntax::{Value, read};
use kratchet_workspace::outside::{FileKind, Files, RenderError};
use path_clean::PathClean;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fields;
use crate::files::Storage;
use crate::render::{Rendered, Site, failed, no_scratch};

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
const DEEPEST_BASE: usize = 200;

/// The keys that name files, in a kustomization or in the settings of a built-in plugin.
const FILES: [&str; 6] = ["crds", "configurations", "path", "targetFilePath", "env", "envs"];
/// Those that may also hold the patch itself.
const PATCHES: [&str; 2] = ["patchesStrategicMerge", "paths"];
/// The keys whose items have such keys.
const PARTS: [&str; 6] =
    ["patches", "patchesJson6902", "replacements", "openapi", "configMapGenerator", "secretGenerator"];

#[derive(Default)]
pub struct Plan {
    /// Whether it will call Helm or git.
    pub calls_out: bool,
    pub pulls: bool,
    /// Granted files that it names by their whole path, and so reads in place.
    pub absolute: Vec<PathBuf>,
}

pub struct Survey<'a, S> {
    pub(super) site: &'a Site<'a, S>,
    build: &'a dyn Fn(&Path, &Plan) -> Rendered,
    /// By their resolved folders.
    stand_ins: FxHashMap<PathBuf, &'a str>,
    seen: FxHashSet<PathBuf>,
    depth: usize,
    pub(super) plan: Plan,
}

impl<'a, S: Storage> Survey<'a, S> {
    /// `folder` is resolved. `build` builds a folder of the cell.
    pub fn of(
        site: &'a Site<'a, S>,
        folder: &Path,
        texts: &'a [(PathBuf, String)],
        build: &'a dyn Fn(&Path, &Plan) -> Rendered,
    ) -> Rendered<Plan> {
        let mut stand_ins = FxHashMap::default();
        for (folder, text) in texts {
            let (real, _) = site.mirror.copy(folder).map_err(|error| site.unreadable(folder, &error))?;
            site.mirror.stand_in(&real, &NAMES, text).map_err(no_scratch)?;
            stand_ins.insert(real, text.as_str());
        }
        let others: Vec<_> = stand_ins.keys().cloned().collect();
        let mut survey = Self { site, build, stand_ins, seen: FxHashSet::default(), depth: 0, plan: Plan::default() };
        survey.folder(folder)?;
        // A link may lead Kustomize to one that no entry names.
        others.iter().try_for_each(|other| survey.folder(other))?;
        Ok(survey.plan)
    }

    fn folder(&mut self, folder: &Path) -> Rendered<()> {
        if !self.seen.insert(folder.to_owned()) {
            return Ok(());
        } else if self.depth == DEEPEST_BASE {
            return Err(failed(format!("its bases nest deeper than the limit of {DEEPEST_BASE}")));
        }
        self.depth += 1;
        if let Some(text) = self.stand_ins.get(folder).copied() {
            let documents = parse(text).map_err(|line| self.not_yaml(&folder.join(NAMES[0]), line))?;
            // Through a link it could also be read as the settings of a plugin.
            documents
                .iter()
                .try_for_each(|it| self.kustomization(folder, it).and_then(|()| self.plugin(folder, it)))?;
        } else {
            for name in NAMES {
                if let Some((file, FileKind::File)) = self.copy(folder, name)? {
                    self.documents(&file)?.iter().take(1).try_for_each(|it| self.kustomization(folder, it))?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn kustomization(&mut self, folder: &Path, content: &Value) -> Rendered<()> {
        for entry in strings(content, &["resources", "bases", "components"]) {
            self.include(folder, entry)?;
        }
        for entry in strings(content, &["generators", "transformers", "validators"]) {
            let inline = parse(entry).ok().filter(|documents| documents.iter().any(Value::is_collection));
            let plugins = match inline {
                Some(documents) => documents,
                None if entry.contains('\n') => return Err(failed("the settings of an inline plugin are not YAML")),
                None => self.plugins_in(folder, entry)?,
            };
            plugins.iter().try_for_each(|plugin| self.plugin(folder, plugin))?;
        }
        self.files_of(folder, content)?;
        self.charts_of(folder, content)
    }

    /// A file, another kustomization, or a repository.
    fn include(&mut self, folder: &Path, entry: &str) -> Rendered<Option<(PathBuf, FileKind)>> {
        if is_repository(entry) && (entry.contains("://") || !self.site.state.is_file(&folder.join(entry))) {
            self.plan.calls_out = true;
            return self.site.check_base(without_git_mark(entry)).map(|()| None);
        }
        let found = self.copy(folder, entry)?;
        if let Some((real, FileKind::Folder)) = &found {
            self.folder(real)?;
        }
        Ok(found)
    }

    fn plugins_in(&mut self, folder: &Path, entry: &str) -> Rendered<Vec<Value>> {
        match self.include(folder, entry)? {
            Some((real, FileKind::Folder)) => self.built(&real),
            Some((file, _)) => self.documents(&file),
            None => Ok(Vec::new()),
        }
    }

    /// A kustomization can patch the settings of plugins, so only building it tells what they name.
    fn built(&self, folder: &Path) -> Rendered<Vec<Value>> {
        let wrapper = tempfile::tempdir_in(self.site.cell.path()).map_err(no_scratch)?;
        let content = serde_json::json!({
            "resources": [format!("../tree{}", folder.display())],
            "commonAnnotations": {"config.kubernetes.io/local-config": "false"},
        });
        fs::write(wrapper.path().join(NAMES[0]), content.to_string()).map_err(no_scratch)?;
        parse(&(self.build)(wrapper.path(), &self.plan)?).map_err(|_| failed("the settings of a plugin are not YAML"))
    }

    fn plugin(&mut self, folder: &Path, settings: &Value) -> Rendered<()> {
        let items = fields(settings, "items").chain(settings.items());
        items.into_iter().try_for_each(|item| self.plugin(folder, item))?;
        // The other plugins run only where the user asks for them.
        if !settings.get("apiVersion").str().ends_with("builtin") {
            return Ok(());
        }
        if settings.get("kind").str() == "HelmChartInflationGenerator" {
            self.chart(folder, settings, strings(settings, &["chartHome"]).last())?;
        }
        self.files_of(folder, settings)
    }

    fn files_of(&mut self, folder: &Path, settings: &Value) -> Rendered<()> {
        for part in PARTS.iter().flat_map(|key| fields(settings, key)).chain([settings]) {
            let sources = strings(part, &["files"]).map(|it| it.split_once('=').map_or(it, |(_key, file)| file));
            let patches = strings(part, &PATCHES).filter(|entry| !is_object(entry));
            for entry in strings(part, &FILES).chain(patches).chain(sources) {
                self.file(folder, entry)?;
            }
        }
        Ok(())
    }

    pub(super) fn file(&mut self, folder: &Path, entry: &str) -> Rendered<()> {
        let is_url = ["http:", "https:"].iter().any(|scheme| starts_with(entry, scheme)) && !entry.contains('\n');
        if is_url { self.site.check_address(entry).map(drop) } else { self.copy(folder, entry).map(drop) }
    }

    /// `None` if there is nothing, of which Kustomize will tell.
    pub(super) fn copy(&mut self, folder: &Path, entry: &str) -> Rendered<Option<(PathBuf, FileKind)>> {
        use io::ErrorKind::{InvalidFilename, InvalidInput, NotADirectory, NotFound};
        let path = folder.join(entry).clean();
        match self.site.mirror.copy(&path) {
            Ok((real, kind)) => {
                self.plan.absolute.extend((entry.starts_with('/') && kind == FileKind::File).then(|| real.clone()));
                Ok(Some((real, kind)))
            }
            Err(error) if matches!(error.kind(), NotFound | NotADirectory | InvalidFilename | InvalidInput) => Ok(None),
            // Such a name is rather a text in the wrong place.
            Err(error) if entry.contains(['\n', '=', ' ']) => Err(self.site.unreadable(&folder.join("…"), &error)),
            Err(error) => Err(self.site.unreadable(&path, &error)),
        }
    }

    /// What kratchet cannot read is not left to Kustomize, which might.
    fn documents(&self, file: &Path) -> Rendered<Vec<Value>> {
        let text = self.site.state.read(file).map_err(|error| self.site.unreadable(file, &error))?;
        parse(&text)
            .or_else(|line| parse(&as_for_kubectl(&text)).or(Err(line)))
            .map_err(|line| self.not_yaml(file, line))
    }

    fn not_yaml(&self, file: &Path, line: usize) -> RenderError {
        failed(self.site.relabel(&format!("{}:{line}: it is not valid YAML", file.display())))
    }
}

/// The documents that are not empty, or the line of the first fault.
fn parse(text: &str) -> Result<Vec<Value>, usize> {
    let parse = |it: read::Document<'_>| it.parse().map(|it| it.value).map_err(|fault| it.locate(fault.position).0);
    read::documents(text).map(parse).filter(|value| !value.as_ref().is_ok_and(Value::is_null)).collect()
}

/// Kustomize takes a version directive, and text on the line of `---`.
fn as_for_kubectl(text: &str) -> String {
    let text = if text.starts_with("%YAML ") { text.split_once('\n').map_or("", |(_, rest)| rest) } else { text };
    format!("\n{text}").replace("\n--- ", "\n---\n")
}

fn is_object(text: &str) -> bool {
    let is_whole = |it: &Value| !it.get("kind").str().is_empty() && !it.get("metadata").get("name").str().is_empty();
    parse(text).is_ok_and(|documents| !documents.is_empty() && documents.iter().all(is_whole))
}

pub fn strings<'a>(object: &'a Value, keys: &'a [&str]) -> impl Iterator<Item = &'a str> {
    keys.iter().flat_map(|key| fields(object, key)).filter_map(Value::as_str).filter(|text| !text.is_empty())
}

/// Kustomize tries these as a URL before it looks for a folder of that name.
fn is_repository(entry: &str) -> bool {
    let entry = without_git_mark(entry);
    let is_user = |user: &str| !user.is_empty() && user.chars().all(|it| it.is_ascii_alphanumeric() || it == '-');
    let has_user = entry.split_once('@').is_some_and(|(user, rest)| is_user(user) && rest.contains('/'));
    has_user || entry.contains("://") || starts_with(entry, "github.com/") || starts_with(entry, "github.com:")
}

fn without_git_mark(entry: &str) -> &str {
    if starts_with(entry, "git::") { &entry["git::".len()..] } else { entry }
}

fn starts_with(text: &str, start: &str) -> bool {
    text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
}
