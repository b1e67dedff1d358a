//! The folders whose objects Flux makes anew where an update is refused.

use std::path::{Path, PathBuf};

use kratchet_engine::Identity;
use kratchet_syntax::Value;
use memchr::memmem::Finder;
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::input::Piece;
use crate::outside::Files;

/// What `flux bootstrap` calls the repository that it is run on.
const BOOTSTRAP: &str = "flux-system";

/// The `spec.path` of each Flux Kustomization that reads this repository, and whether it has `spec.force`.
#[derive(Default)]
pub struct ForcedPaths {
    folders: FxHashMap<PathBuf, bool>,
    working_folder: PathBuf,
}

impl ForcedPaths {
    pub fn among(files: &dyn Files, pieces: &[Piece<'_>]) -> Self {
        let finder = Finder::new(".toolkit.fluxcd.io/");
        let objects = pieces.par_iter().filter(|piece| piece.mentions(&finder)).flat_map_iter(|piece| {
            let mut objects = Vec::new();
            piece.objects(|object| objects.push((piece.source.path(), Identity::of(&object, ""), object)));
            objects
        });
        let objects: Vec<_> = objects.collect();
        let kustomizations = || objects.iter().filter(|(_, it, _)| it.group == "kustomize.toolkit.fluxcd.io");
        let Some((file, ..)) = kustomizations().find(|(.., object)| object.get("spec").get("force").bool()) else {
            return Self::default();
        };
        let (top, remotes) = (files.top(file), files.remotes(file));
        let sources = objects.iter().filter(|(_, it, _)| it.group == "source.toolkit.fluxcd.io");
        let urls: FxHashMap<_, _> = sources
            .map(|(_, it, object)| ((it.kind.as_str(), it.name.as_str()), object.get("spec").get("url")))
            .collect();

        let mut folders = FxHashMap::default();
        for spec in kustomizations().map(|(.., object)| object.get("spec")) {
            let folder = top.join(spec.get("path").str().trim_start_matches('/')).clean();
            let source = (spec.get("sourceRef").get("kind").str(), spec.get("sourceRef").get("name").str());
            let is_this_repository = match urls.get(&source).map(|url| Value::str(url)) {
                _ if source.1 == BOOTSTRAP => true,
                Some(url) if !remotes.is_empty() => remotes.iter().any(|remote| is_same_repository(remote, url)),
                // Every repository has a top, but hardly another has this folder.
                _ => folder != top && files.is_folder(&folder),
            };
            if is_this_repository {
                *folders.entry(folder).or_default() |= spec.get("force").bool();
            }
        }
        Self { folders, working_folder: files.resolve(Path::new("")) }
    }

    /// The Kustomization with the nearest path is the one that sends a file.
    pub fn cover(&self, file: &Path) -> bool {
        let nearest =
            || self.working_folder.join(file).clean().ancestors().find_map(|it| self.folders.get(it).copied());
        !self.folders.is_empty() && nearest().unwrap_or(false)
    }
}

/// One repository has a URL for HTTPS and two for SSH.
pub fn is_same_repository(left: &str, right: &str) -> bool {
    host_and_path(left) == host_and_path(right)
}

fn host_and_path(url: &str) -> (String, String) {
    let url = url.trim().to_lowercase();
    let (authority, path) = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/').unwrap_or((rest, "")),
        None => url.split_once(':').unwrap_or(("", &url)),
    };
    let host = authority.rsplit('@').next().and_then(|it| it.split(':').next()).unwrap_or_default();
    (host.into(), path.trim_matches('/').trim_end_matches(".git").into())
}
