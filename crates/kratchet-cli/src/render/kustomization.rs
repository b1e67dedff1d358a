//! What a kustomization refers to, read without building it.

use std::path::{Path, PathBuf};

use kratchet_syntax::{Value, read};
use path_clean::PathClean;

use crate::input;

const NAMES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];
/// Lists whose entries may be other kustomizations.
const INCLUDES: [&str; 6] = ["resources", "bases", "components", "generators", "transformers", "validators"];

pub struct Kustomization {
    pub file: PathBuf,
    text: String,
    content: Value,
}

impl Kustomization {
    /// One that cannot be read refers to nothing, and building it tells why.
    pub fn read(file: PathBuf) -> Self {
        let text = input::read_text(&file).unwrap_or_default();
        Self { content: read::parse(&text).unwrap_or(Value::null()), file, text }
    }

    pub fn file_in(folder: &Path) -> Option<PathBuf> {
        NAMES.iter().map(|name| folder.join(name).clean()).find(|file| file.is_file())
    }

    pub fn folder(&self) -> PathBuf {
        self.file.with_file_name(".").clean()
    }

    /// Flux's Kustomization is an object for the cluster, whatever its file is called.
    pub fn is_manifest(&self) -> bool {
        self.content.get("apiVersion").as_str().is_some_and(|it| !it.starts_with("kustomize.config.k8s.io/"))
    }

    pub fn is_component(&self) -> bool {
        self.content.get("kind").str() == "Component"
    }

    /// Whether its output is just the files that it lists.
    pub fn only_lists(&self) -> bool {
        let is_harmless = |key| matches!(key, "apiVersion" | "kind" | "metadata" | "resources" | "bases");
        self.content.as_map().is_some()
            && self.content.entries().all(|(key, value)| is_harmless(key) || value.is_empty())
    }

    pub fn uses_helm(&self) -> bool {
        !self.content.get("helmCharts").is_empty()
    }

    pub fn includes(&self) -> impl Iterator<Item = &str> {
        INCLUDES.iter().flat_map(|key| self.content.get(key).items()).map(Value::str)
    }

    /// The files of the kustomizations that it builds on.
    pub fn parts(&self) -> Vec<PathBuf> {
        self.includes().filter_map(|entry| Self::file_in(&self.folder().join(entry))).collect()
    }

    /// The files that it takes as they are.
    pub fn manifests(&self) -> Vec<PathBuf> {
        self.includes().map(|name| self.folder().join(name).clean()).filter(|path| path.is_file()).collect()
    }

    /// The files that it names, in a comment too: a patch that is commented out is still no manifest.
    pub fn files(&self) -> Vec<PathBuf> {
        let words = self.text.split(|it: char| it.is_whitespace() || "#[]{},=\"'".contains(it));
        let names = words.filter(|word| word.contains('.')).chain(self.includes()).chain(self.strings_under("path"));
        names.map(|name| self.folder().join(name).clean()).filter(|path| path.is_file()).collect()
    }

    /// Something that building it would download.
    pub fn remote(&self) -> Option<&str> {
        let is_remote = |entry: &&str| {
            let has_host = entry
                .split_once(['/', ':'])
                .is_some_and(|(host, _)| host.contains(['.', '@']) && !host.starts_with('.'));
            (entry.contains("://") || has_host) && !entry.contains('\n') && !self.folder().join(entry).exists()
        };
        let lists =
            ["crds", "configurations", "patchesStrategicMerge"].iter().flat_map(|key| self.content.get(key).items());
        let loaded =
            ["path", "files", "envs", "env", "valuesFile", "repo"].iter().flat_map(|key| self.strings_under(key));
        let mut urls = loaded.chain(lists.map(Value::str)).filter(|it| it.contains("://") && !it.contains('\n'));
        self.includes().find(is_remote).or_else(|| urls.next())
    }

    /// The strings in the field `key` of its settings, such as the `path` of each patch.
    fn strings_under<'a>(&'a self, key: &'a str) -> impl Iterator<Item = &'a str> {
        let one_or_many = |value: &'a Value| value.as_list().unwrap_or(std::slice::from_ref(value));
        let settings = self.content.entries().flat_map(move |(_, value)| one_or_many(value));
        settings.flat_map(move |setting| one_or_many(setting.get(key))).filter_map(Value::as_str)
    }
}
