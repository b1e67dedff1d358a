//! Objects that their tool replaces, or deletes and creates anew.

use std::path::{Path, PathBuf};

use kratchet_syntax::Value;
use path_clean::PathClean;
use rayon::prelude::*;

use crate::config::Write;
use crate::input::{Item, Piece, absolute};

const FLUX_FORCE: &str = "kustomize.toolkit.fluxcd.io/force";

/// The write that an object's own annotations ask for.
pub fn requested_write(object: &Value) -> Option<Write> {
    let metadata = object.get("metadata");
    let annotation = |name| metadata.get("annotations").get(name).str();
    let has_option = |name| annotation("argocd.argoproj.io/sync-options").split(',').any(|it| it.trim() == name);
    let is_hook = !annotation("helm.sh/hook").is_empty() || !annotation("argocd.argoproj.io/hook").is_empty();
    let is_forced = [annotation(FLUX_FORCE), metadata.get("labels").get(FLUX_FORCE).str()]
        .iter()
        .any(|it| it.eq_ignore_ascii_case("enabled"));
    match has_option("Replace=true") {
        _ if is_hook || is_forced => Some(Write::Create),
        true if has_option("Force=true") => Some(Write::Create),
        true => Some(Write::Replace),
        false => None,
    }
}

/// The `spec.path` of each Flux Kustomization among the inputs that has `spec.force`.
pub struct ForcedPaths(Vec<PathBuf>);

impl ForcedPaths {
    pub fn among(pieces: &[Piece<'_>]) -> Self {
        const GROUP: &str = "kustomize.toolkit.fluxcd.io/";
        let finder = memchr::memmem::Finder::new(GROUP);
        let forced_in = |piece: &Piece<'_>| {
            let mut paths = Vec::new();
            piece.read(|item| match item {
                Item::Object { value, .. }
                    if value.get("apiVersion").str().starts_with(GROUP) && value.get("spec").get("force").bool() =>
                {
                    paths.push(Path::new(value.get("spec").get("path").str().trim_start_matches('/')).clean());
                }
                _ => {}
            });
            paths
        };
        let candidates = pieces.par_iter().filter(|piece| finder.find(piece.document.text.as_bytes()).is_some());
        Self(candidates.flat_map_iter(forced_in).collect())
    }

    /// A path starts at the top of its repository, wherever that lies.
    pub fn cover(&self, file: &str) -> bool {
        let covers = |path: &PathBuf| {
            path == Path::new(".") || absolute(Path::new(file)).ancestors().any(|it| it.ends_with(path))
        };
        self.0.iter().any(covers)
    }
}
