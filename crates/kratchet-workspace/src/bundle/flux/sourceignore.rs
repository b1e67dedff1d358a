//! The files that a source leaves out of its artifact.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use rustc_hash::FxHashMap;

use crate::bundle::delivery::Repository;

/// Those of Flux's own patterns that can match YAML.
const DEFAULTS: &str = ".github/\n.circleci/\n.travis.yml\n.gitlab-ci.yml\nappveyor.yml\n.drone.yml\ncloudbuild.yaml\n\
    codeship-services.yml\ncodeship-steps.yml\n.goreleaser.yml\n.sops.yaml\n.flux.yaml";

/// Unlike in git, the last line that matches a file or a folder above it decides. So each has a matcher of its own.
pub struct SourceIgnore<'a> {
    repository: Repository<'a>,
    defaults: Vec<Gitignore>,
    by_folder: FxHashMap<PathBuf, Vec<Gitignore>>,
    of_source: Vec<Gitignore>,
}

impl<'a> SourceIgnore<'a> {
    pub fn new(repository: Repository<'a>, of_source: &str) -> Self {
        Self { repository, defaults: lines(DEFAULTS), by_folder: FxHashMap::default(), of_source: lines(of_source) }
    }

    pub fn has(&mut self, file: &Path) -> bool {
        let (repository, file) = (self.repository, PathBuf::from(self.repository.name_of(file)));
        if file.has_root() {
            return false;
        }
        let in_folder = |folder: &Path| {
            let read =
                || lines(&repository.tree.read(&repository.path(folder.join(".sourceignore"))).unwrap_or_default());
            decide(self.by_folder.entry(folder.to_owned()).or_insert_with(read), file.strip_prefix(folder).ok()?)
        };
        let by_files = file.ancestors().skip(1).find_map(in_folder);
        decide(&self.of_source, &file).or(by_files).or_else(|| decide(&self.defaults, &file)).unwrap_or(false)
    }
}

fn lines(text: &str) -> Vec<Gitignore> {
    let matcher = |line| GitignoreBuilder::new("").add_line(None, line).ok()?.build().ok();
    text.lines().filter_map(matcher).filter(|it| !it.is_empty()).collect()
}

fn decide(lines: &[Gitignore], file: &Path) -> Option<bool> {
    let mut matches = lines.iter().rev().map(|line| line.matched_path_or_any_parents(file, false));
    matches.find(|it| !it.is_none()).map(|it| it.is_ignore())
}
