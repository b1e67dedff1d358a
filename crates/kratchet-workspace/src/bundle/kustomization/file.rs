//! What a kustomization refers to, read without building it.

use std::path::{Path, PathBuf};

use kratchet_syntax::{Value, read};
use path_clean::PathClean;

use crate::outside::Files;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Lists whose entries are files or other kustomizations.
const INCLUDES: [&str; 3] = ["resources", "bases", "components"];
/// The same, for the settings of plugins, which may name further files.
const PLUGINS: [&str; 3] = ["generators", "transformers", "validators"];

#[derive(Clone)]
pub struct Kustomization {
    pub file: PathBuf,
    pub content: Value,
    /// The files of the kustomizations that it builds on.
    pub parts: Vec<PathBuf>,
    /// The files that it takes as they are.
    pub manifests: Vec<PathBuf>,
    /// All files that it reads, those too.
    pub used: Vec<PathBuf>,
    /// The files that only its comments name.
    pub commented_out: Vec<PathBuf>,
}

impl Kustomization {
    /// One that cannot be read refers to nothing, and building it tells why.
    pub fn read(files: &dyn Files, file: PathBuf) -> Self {
        Self::edited(files, file, |_| ())
    }

    /// As a tool changes it before the build. Where there is no file, `edit` starts from null.
    pub fn edited(files: &dyn Files, file: PathBuf, edit: impl FnOnce(&mut Value)) -> Self {
        let text = files.read(&file).unwrap_or_default();
        let mut content = read::parse(&text).unwrap_or(Value::null());
        edit(&mut content);
        let beside = |name: &str| file.with_file_name(name).clean();
        let existing =
            |names: Vec<&str>| -> Vec<_> { names.into_iter().map(beside).filter(|it| files.is_file(it)).collect() };

        let (includes, plugins) = (entries(&content, &INCLUDES), entries(&content, &PLUGINS));
        let parts = includes.iter().chain(&plugins).filter_map(|entry| Self::file_in(files, &beside(entry))).collect();
        let plugin_texts = existing(plugins).into_iter().filter_map(|file| files.read(&file).ok()).collect::<Vec<_>>();
        let plugin_documents = plugin_texts.iter().flat_map(|text| read::documents(text));
        let plugin_settings: Vec<_> = plugin_documents.filter_map(|it| Some(it.parse().ok()?.value)).collect();

        let mut names = Vec::new();
        plugin_settings.iter().chain([&content]).for_each(|settings| add_file_names(settings, &mut names));
        // Where it cannot be read, any file that it names may be a patch.
        let words = text.split(|it: char| it.is_whitespace() || "#[]{},=\"'".contains(it));
        let mut mentioned = existing(words.filter(|word| word.contains('.')).collect());
        let used = if content.as_map().is_some() { existing(names) } else { std::mem::take(&mut mentioned) };
        let manifests = existing(includes);
        Self { file, parts, manifests, used, commented_out: mentioned, content }
    }

    pub fn file_in(files: &dyn Files, folder: &Path) -> Option<PathBuf> {
        NAMES.iter().map(|name| folder.join(name).clean()).find(|file| files.is_file(file))
    }

    pub fn folder(&self) -> PathBuf {
        self.file.with_file_name(".").clean()
    }

    /// Flux's Kustomization is an object for the cluster, whatever its file is called.
    pub fn is_manifest(&self) -> bool {
        self.content.get("apiVersion").as_str().is_some_and(|it| !it.starts_with("kustomize.config.k8s.io/"))
    }

    pub fn is_component(&self) -> bool {
        field(&self.content, "kind").str() == "Component"
    }

    /// Whether it changes nothing in the files that it lists.
    pub fn changes_nothing(&self) -> bool {
        const HARMLESS: [&str; 7] =
            ["apiVersion", "kind", "metadata", "resources", "bases", "helmCharts", "helmGlobals"];
        let is_harmless = |key: &str| HARMLESS.iter().any(|name| name.eq_ignore_ascii_case(key));
        self.content.as_map().is_some()
            && self.content.entries().all(|(key, value)| is_harmless(key) || value.is_empty())
    }

    /// Whether all that it adds comes from its parts and manifests.
    pub fn is_local(&self) -> bool {
        self.chart_home().is_none()
            && entries(&self.content, &INCLUDES).len() == self.parts.len() + self.manifests.len()
    }

    /// Whether its build can fail for want of a server, a chart's dependency or a plugin.
    pub fn needs_more_than_files(&self) -> bool {
        self.chart_home().is_some()
            || !entries(&self.content, &PLUGINS).is_empty()
            || entries(&self.content, &INCLUDES).into_iter().any(is_address)
    }

    /// The folder in which its charts lie, if it has any.
    pub fn chart_home(&self) -> Option<PathBuf> {
        let home = field(field(&self.content, "helmGlobals"), "chartHome").as_str().unwrap_or("charts");
        (!field(&self.content, "helmCharts").is_empty()).then(|| self.folder().join(home).clean())
    }

    /// The folders of those charts, with and without their version.
    pub fn charts(&self) -> Vec<PathBuf> {
        field(&self.content, "helmCharts").items().iter().flat_map(|chart| self.folders_of(chart)).collect()
    }

    pub fn folders_of(&self, chart: &Value) -> [PathBuf; 2] {
        let home = self.chart_home().unwrap_or_default();
        let (name, version) = (field(chart, "name").str(), field(chart, "version").str());
        [home.join(name), home.join(format!("{name}-{version}")).join(name)]
    }
}

pub fn is_address(entry: &str) -> bool {
    entry.contains([':', '@']) || entry.starts_with("github.com/")
}

/// Kustomize ignores the case of keys.
pub fn field<'a>(value: &'a Value, name: &str) -> &'a Value {
    value.entries().find(|(key, _)| key.eq_ignore_ascii_case(name)).map_or(Value::absent(), |(_, child)| child)
}

fn entries<'a>(content: &'a Value, lists: &[&str]) -> Vec<&'a str> {
    lists.iter().flat_map(|list| field(content, list).items()).map(Value::str).collect()
}

/// Every string that could name a file. A generator writes `KEY=FILE`.
fn add_file_names<'a>(value: &'a Value, names: &mut Vec<&'a str>) {
    const LONGEST_PATH: usize = 1024;
    if let Some(text) = value.as_str().filter(|text| text.len() < LONGEST_PATH && !text.contains('\n')) {
        names.extend([text].into_iter().chain(text.split_once('=').map(|(_, file)| file)));
    }
    value.items().iter().for_each(|item| add_file_names(item, names));
    value.entries().for_each(|(_, child)| add_file_names(child, names));
}
