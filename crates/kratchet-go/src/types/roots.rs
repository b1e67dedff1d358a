//! Finds the Go type of a kind among the packages of some folders.

use std::path::PathBuf;
use std::rc::Rc;

use walkdir::{DirEntry, WalkDir};

use super::resolve::{Loaded, Resolver};
use super::{StructId, Structs, Type, fields};
use crate::module::Module;
use crate::package::Package;

#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error(transparent)]
    Unreadable(#[from] walkdir::Error),
    #[error("{} holds no Go files", .0.display())]
    NoGo(PathBuf),
    #[error("both {} and {} declare it; give only one of them", .0.display(), .1.display())]
    Ambiguous(PathBuf, PathBuf),
}

/// Reads the types that are asked for, and those that they are made of.
pub struct Reader {
    packages: Vec<(PathBuf, Rc<Loaded>)>,
    resolver: Resolver,
}

impl Reader {
    /// Leaves out the subfolders that `./...` does.
    pub fn of(tops: &[PathBuf]) -> Result<Self, RootError> {
        let mut reader = Self { packages: Vec::new(), resolver: Resolver::default() };
        let is_searched = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            entry.depth() == 0
                || entry.file_type().is_dir()
                    && !(name.starts_with(['.', '_']) || name == "vendor" || name == "testdata")
        };
        for top in tops {
            let mut has_go = false;
            for entry in WalkDir::new(top).sort_by_file_name().into_iter().filter_entry(is_searched) {
                let path = entry?.into_path();
                let folder = if path.is_file() { path.with_file_name(".") } else { path };
                let loaded = reader.resolver.package_in(&folder, "");
                has_go |= !loaded.package.files.is_empty();
                reader.packages.push((folder, loaded));
            }
            if !has_go {
                return Err(RootError::NoGo(top.clone()));
            }
        }
        Ok(reader)
    }

    /// The type called `kind`, in the package that says it is of this group and version, or at least of no other.
    pub fn root(&mut self, group: &str, version: &str, kind: &str) -> Result<Option<Type>, RootError> {
        let declaring = self.packages.iter().filter(|(_, it)| it.package.mentioning(kind).is_some());
        let mut ranked: Vec<_> = declaring
            .filter_map(|(folder, loaded)| Some((fit(&loaded.package, folder, group, version)?, folder, loaded)))
            .collect();
        ranked.sort_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
        let Some((best, folder, loaded)) = ranked.first() else { return Ok(None) };
        if let Some((_, other, _)) = ranked.iter().find(|(fit, _, it)| fit == best && !Rc::ptr_eq(it, loaded)) {
            return Err(RootError::Ambiguous((*folder).clone(), (*other).clone()));
        }
        Ok(Some(self.resolver.named(&Module::around(folder), loaded, kind).kind))
    }

    pub fn finish(self) -> Structs {
        let declared = &self.resolver.structs;
        Structs((0..declared.len()).map(|index| fields::flatten(declared, StructId(index))).collect())
    }
}

/// Whether the package names the version, and the group; `None` if it names others.
fn fit(package: &Package, folder: &std::path::Path, group: &str, version: &str) -> Option<(bool, bool)> {
    let marker = |key: &'static str| {
        let comments = package.files.iter().flat_map(|file| file.text.lines()).filter_map(|it| it.strip_prefix("//"));
        comments.filter_map(|comment| comment.trim().strip_prefix(key)).map(|value| value.trim_matches('"')).next()
    };
    let is_version = |name: &&str| name.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let folder = folder.canonicalize().ok()?;
    let names = [folder.file_name().and_then(|name| name.to_str()), Some(package.name.as_str())];
    let own_version = marker("+versionName=").or_else(|| names.into_iter().flatten().find(is_version));
    let agrees = |own: Option<&str>, wanted| own.map_or(Some(false), |own| (own == wanted).then_some(true));
    Some((agrees(own_version, version)?, agrees(marker("+groupName="), group)?))
}
