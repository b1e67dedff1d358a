//! A source of plain manifests.

use std::path::Path;

use globset::Glob;
use kratchet_syntax::Value;

use super::source::{Application, Yield};
use crate::bundle::delivery::{Remark, Repository, files_under, text};
use crate::input::{self, Role, Source};

const SKIP: &str = "+argocd:skip-file-rendering";

impl Application<'_> {
    pub fn add_directory(&self, source: &Value, folder: &Path, made: &mut Yield) -> Result<(), Remark> {
        let (Repository { tree, selection, .. }, options) = (self.repository, source.get("directory"));
        let matcher = |key| {
            let malformed = |_| Remark::Unknown(format!("was not expanded, since its directory.{key} is no pattern"));
            text(options, key).map(|it| Glob::new(it).map(|glob| glob.compile_matcher()).map_err(malformed)).transpose()
        };
        let (include, exclude) = (matcher("include")?, matcher("exclude")?);
        let (recurses, is_top) = (options.get("recurse").bool(), folder == self.repository.path(""));
        let files = files_under(tree, folder, |below| {
            made.unentered.extend((!recurses && !is_top).then(|| below.to_owned()));
            recurses
        });
        let mut jsonnet = None;
        for file in files.into_iter().filter(|file| !selection.exclude.matches(file, false)) {
            let below = file.strip_prefix(folder).unwrap_or(&file);
            let is_wanted =
                include.as_ref().is_none_or(|it| it.is_match(below)) && !exclude.iter().any(|it| it.is_match(below));
            if is_wanted && file.extension().is_some_and(|it| it == "jsonnet") {
                jsonnet.get_or_insert(file);
                continue;
            }
            // Of a file that cannot be read, the walk tells.
            let Some(text) = input::may_be_manifest(&file).then(|| tree.read(&file).ok()).flatten() else { continue };
            if !is_wanted || text.contains(SKIP) {
                made.left_out.push(file);
            } else {
                made.sources.push(Source::new(file.to_string_lossy().into(), text, Role::Found, self.bundle.clone()));
                made.read.push(file);
            }
        }
        jsonnet.map_or(Ok(()), |it| {
            Err(Remark::Unknown(format!("was not expanded in full, since {} is Jsonnet", it.display())))
        })
    }
}
