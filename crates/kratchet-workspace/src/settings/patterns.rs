use std::path::{Path, PathBuf};

use anyhow::Context;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use path_clean::PathClean;

use crate::outside::Files;

/// Paths below a folder, written as in a `.gitignore`.
#[derive(Clone, Default)]
pub struct Patterns {
    /// `None` matches nothing.
    matcher: Option<Gitignore>,
    root: PathBuf,
    working_folder: PathBuf,
}

impl Patterns {
    pub fn new(files: &dyn Files, root: &Path, patterns: &[String]) -> anyhow::Result<Self> {
        if patterns.is_empty() {
            return Ok(Self::default());
        }
        let mut builder = GitignoreBuilder::new("");
        for pattern in patterns {
            let anchored = pattern.strip_prefix("./").map_or_else(|| pattern.clone(), |rest| format!("/{rest}"));
            let line = if matches!(anchored.as_str(), "." | "/") { "*" } else { &anchored };
            builder.add_line(None, line).with_context(|| format!("the path pattern {pattern:?} is malformed"))?;
        }
        let (root, working_folder) = (files.resolve(root), files.resolve(Path::new("")));
        Ok(Self { matcher: Some(builder.build()?), root, working_folder })
    }

    pub fn matches(&self, path: &Path, is_folder: bool) -> bool {
        self.matcher.as_ref().is_some_and(|matcher| {
            let path = self.working_folder.join(path).clean();
            let below = path.strip_prefix(&self.root).ok().filter(|below| !below.as_os_str().is_empty());
            below.is_some_and(|below| matcher.matched_path_or_any_parents(below, is_folder).is_ignore())
        })
    }
}
