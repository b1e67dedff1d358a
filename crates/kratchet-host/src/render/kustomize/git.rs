//! What Kustomize may have git do: the steps of a shallow clone. The files come from the cache.

use std::fs;
use std::path::Path;

use super::unexpected;
use crate::cache::copy_folder;
use crate::files::Storage;
use crate::lock;
use crate::render::fetch::Checkout;
use crate::render::{Rendered, Site, no_scratch};

impl<S: Storage> Site<'_, S> {
    pub(super) fn git_for_kustomize(&self, folder: &Path, words: &[String]) -> Rendered<Vec<u8>> {
        let folder = self.in_cell(folder).ok_or_else(|| unexpected("git"))?;
        let mut checkout = lock(&self.checkout);
        match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            ["init"] => *checkout = Checkout::default(),
            ["remote", "add", "origin", url] => checkout.url = url.into(),
            // Where git reads a ref as a flag, `--upload-pack` would run a command.
            ["fetch", "--depth=1", _, name] if !name.starts_with('-') => checkout.reference = name.into(),
            ["checkout", "FETCH_HEAD"] => self.fill(&folder, &checkout)?,
            ["submodule", "update", "--init", "--recursive"] if !folder.join(".gitmodules").exists() => {}
            ["submodule", "update", "--init", "--recursive"] => {
                self.fill(&folder, &Checkout { has_submodules: true, ..checkout.clone() })?
            }
            _ => return Err(unexpected("git")),
        }
        Ok(Vec::new())
    }

    fn fill(&self, folder: &Path, checkout: &Checkout) -> Rendered<()> {
        let source = self.state.checkout(checkout)?;
        fs::remove_dir_all(folder).and_then(|()| copy_folder(&source, folder)).map_err(no_scratch)?;
        lock(&self.sources).insert(source);
        Ok(())
    }
}
