//! Finds the folder of an imported package, as the `go` command would without a network.

use std::path::{Path, PathBuf};

use crate::Sources;

/// The main module, which decides the version of every other.
#[derive(Default)]
pub(crate) struct Module {
    /// Modules whose source is at hand: the main one, those of its workspace, and local replacements.
    local: Vec<(String, PathBuf)>,
    vendor: Vec<PathBuf>,
    cached: Vec<(String, PathBuf)>,
}

impl Module {
    /// By the nearest `go.mod` and `go.work` from `folder` upward.
    pub fn around(sources: &dyn Sources, folder: &Path) -> Self {
        let mut module = Self::default();
        let folder = sources.canonical(folder);
        let nearest = |name| folder.ancestors().find_map(|top| Some((top, sources.text(&top.join(name)).ok()?)));
        for (top, text) in ["go.mod", "go.work"].into_iter().filter_map(nearest) {
            module.vendor.push(top.join("vendor"));
            module.read(sources, top, &text);
        }
        module
    }

    fn read(&mut self, sources: &dyn Sources, top: &Path, text: &str) {
        let in_cache = |name, version| sources.module_cache().join(cache_name(name, version));
        let mut directives = directives(text);
        directives.sort_by_key(|words| words.first() == Some(&"replace"));
        for words in directives {
            match words[..] {
                ["module", name] => self.local.push((name.to_owned(), top.to_owned())),
                ["use", folder] => {
                    let text = sources.text(&top.join(folder).join("go.mod")).unwrap_or_default();
                    let name = self::directives(&text).into_iter().find(|words| words.first() == Some(&"module"));
                    self.local.extend(name.and_then(|words| Some((words.get(1)?.to_string(), top.join(folder)))));
                }
                ["require", name, version] => self.cached.push((name.to_owned(), in_cache(name, version))),
                ["replace", name, .., "=>", folder] => self.local.push((name.to_owned(), top.join(folder))),
                ["replace", name, .., "=>", other, version] => {
                    self.cached.push((name.to_owned(), in_cache(other, version)));
                }
                _ => {}
            }
        }
    }

    pub fn folder_of(&self, sources: &dyn Sources, import: &str) -> Option<PathBuf> {
        let inside = |modules: &[(String, PathBuf)]| {
            let holding = modules.iter().filter(|(name, _)| Path::new(import).starts_with(name));
            let (name, top) = holding.max_by_key(|(name, _)| name.len())?;
            Some(top.join(Path::new(import).strip_prefix(name).ok()?))
        };
        let vendored = self.vendor.iter().map(|vendor| vendor.join(import));
        inside(&self.local)
            .into_iter()
            .chain(vendored)
            .chain(inside(&self.cached))
            .find(|folder| sources.has_folder(folder))
    }
}

/// The words of each line, with the verb of its block put in front.
fn directives(text: &str) -> Vec<Vec<&str>> {
    let (mut block, mut found) = (None, Vec::new());
    for line in text.lines() {
        let code = line.split("//").next().unwrap_or_default();
        let words: Vec<&str> = code.split_whitespace().map(|word| word.trim_matches('"')).collect();
        match words[..] {
            [verb, "("] => block = Some(verb),
            [")"] => block = None,
            _ => found.push(block.into_iter().chain(words).collect()),
        }
    }
    found
}

fn cache_name(name: &str, version: &str) -> String {
    // The cache also lives on file systems that ignore case.
    let escaped = |it: char| it.is_ascii_uppercase().then_some('!').into_iter().chain([it.to_ascii_lowercase()]);
    format!("{name}@{version}").chars().flat_map(escaped).collect()
}
