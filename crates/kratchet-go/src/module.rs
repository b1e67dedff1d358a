//! Finds the folder of an imported package, as the `go` command would without a network.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};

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
    pub fn around(folder: &Path) -> Self {
        let mut module = Self::default();
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let nearest = |name| folder.ancestors().find_map(|top| Some((top, fs::read_to_string(top.join(name)).ok()?)));
        for (top, text) in ["go.mod", "go.work"].into_iter().filter_map(nearest) {
            module.vendor.push(top.join("vendor"));
            module.read(top, &text);
        }
        module
    }

    fn read(&mut self, top: &Path, text: &str) {
        let mut directives = directives(text);
        directives.sort_by_key(|words| words.first() == Some(&"replace"));
        for words in directives {
            match words[..] {
                ["module", name] => self.local.push((name.to_owned(), top.to_owned())),
                ["use", folder] => {
                    let text = fs::read_to_string(top.join(folder).join("go.mod")).unwrap_or_default();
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

    pub fn folder_of(&self, import: &str) -> Option<PathBuf> {
        let inside = |modules: &[(String, PathBuf)]| {
            let holding = modules.iter().filter(|(name, _)| Path::new(import).starts_with(name));
            let (name, top) = holding.max_by_key(|(name, _)| name.len())?;
            Some(top.join(Path::new(import).strip_prefix(name).ok()?))
        };
        let vendored = self.vendor.iter().map(|vendor| vendor.join(import));
        inside(&self.local).into_iter().chain(vendored).chain(inside(&self.cached)).find(|folder| folder.is_dir())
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

fn in_cache(name: &str, version: &str) -> PathBuf {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    let go_path = variable("GOPATH").and_then(|list| env::split_paths(&list).next());
    let go_path = go_path.unwrap_or_else(|| env::home_dir().unwrap_or_default().join("go"));
    let cache = variable("GOMODCACHE").map_or_else(|| go_path.join("pkg/mod"), PathBuf::from);
    // The cache also lives on file systems that ignore case.
    let escaped = |it: char| it.is_ascii_uppercase().then_some('!').into_iter().chain([it.to_ascii_lowercase()]);
    cache.join(format!("{name}@{version}").chars().flat_map(escaped).collect::<String>())
}
