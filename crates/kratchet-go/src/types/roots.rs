//! Finds the Go type of a kind among the packages of some folders.

use std::io;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::resolve::{Loaded, Resolver};
use super::{StructId, Structs, Type, fields};
use crate::Sources;
use crate::module::Module;
use crate::package::Package;

#[derive(Debug, thiserror::Error)]
pub enum RootError {
    #[error("cannot read {}: {}", .0.display(), .1)]
    Unreadable(PathBuf, io::Error),
    #[error("{0}")]
    Incomplete(String),
    #[error("{} holds no Go files", .0.display())]
    NoGo(PathBuf),
    #[error("both {} and {} declare it; give only one of them", .0.display(), .1.display())]
    Ambiguous(PathBuf, PathBuf),
}

/// Reads the types that are asked for, and those that they are made of.
pub struct Reader<'s> {
    packages: Vec<(PathBuf, Rc<Loaded>)>,
    resolver: Resolver<'s>,
}

impl<'s> Reader<'s> {
    /// Leaves out the subfolders that `./...` does.
    pub fn of(sources: &'s dyn Sources, tops: &[PathBuf]) -> Result<Self, RootError> {
        let mut reader = Self { packages: Vec::new(), resolver: Resolver::new(sources) };
        for top in tops {
            let (known, is_file) = (reader.packages.len(), !sources.has_folder(top) && sources.text(top).is_ok());
            let mut pending = vec![if is_file { top.with_file_name(".") } else { top.clone() }];
            while let Some(folder) = pending.pop() {
                let mut entries = sources.entries(&folder).map_err(|it| RootError::Unreadable(folder.clone(), it))?;
                entries.retain(|(path, is_folder)| *is_folder && !is_file && is_searched(path));
                entries.sort();
                pending.extend(entries.into_iter().rev().map(|(path, _)| path));
                let loaded = reader.resolver.package_in(&folder, "");
                reader.packages.push((folder, loaded));
            }
            if reader.packages[known..].iter().all(|(_, it)| it.package.files.is_empty()) {
                return Err(reader.fault().unwrap_or_else(|| RootError::NoGo(top.clone())));
            }
        }
        Ok(reader)
    }

    fn fault(&self) -> Option<RootError> {
        self.packages.iter().find_map(|(_, it)| it.package.fault.clone()).map(RootError::Incomplete)
    }

    /// The type called `kind`, in the package that says it is of this group and version, or at least of no other.
    pub fn root(&mut self, group: &str, version: &str, kind: &str) -> Result<Option<Type>, RootError> {
        let sources = self.resolver.sources;
        let declaring = self.packages.iter().filter(|(_, it)| it.package.mentioning(kind).is_some());
        let mut ranked: Vec<_> = declaring
            .filter_map(|(folder, loaded)| {
                Some((fit(&loaded.package, &sources.canonical(folder), group, version)?, folder, loaded))
            })
            .collect();
        ranked.sort_by_key(|(fit, ..)| std::cmp::Reverse(*fit));
        let Some((best, folder, loaded)) = ranked.first() else { return self.fault().map_or(Ok(None), Err) };
        if let Some((_, other, _)) = ranked.iter().find(|(fit, _, it)| fit == best && !Rc::ptr_eq(it, loaded)) {
            return Err(RootError::Ambiguous((*folder).clone(), (*other).clone()));
        }
        Ok(Some(self.resolver.named(&Module::around(sources, folder), loaded, kind).kind))
    }

    pub fn finish(self) -> Structs {
        let declared = &self.resolver.structs;
        Structs((0..declared.len()).map(|index| fields::flatten(declared, StructId(index))).collect())
    }
}

fn is_searched(folder: &Path) -> bool {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    !(name.starts_with(['.', '_']) || name == "vendor" || name == "testdata")
}

/// Whether the package names the version, and the group; `None` if it names others.
fn fit(package: &Package, folder: &Path, group: &str, version: &str) -> Option<(bool, bool)> {
    let marker = |key: &'static str| {
        let comments = package.files.iter().flat_map(|file| file.text.lines()).filter_map(|it| it.strip_prefix("//"));
        comments.filter_map(|comment| comment.trim().strip_prefix(key)).map(|value| value.trim_matches('"')).next()
    };
    let is_version = |name: &&str| name.strip_prefix('v').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let names = [folder.file_name().and_then(|name| name.to_str()), Some(package.name.as_str())];
    let own_version = marker("+versionName=").or_else(|| names.into_iter().flatten().find(is_version));
    let agrees = |own: Option<&str>, wanted| own.map_or(Some(false), |own| (own == wanted).then_some(true));
    Some((agrees(own_version, version)?, agrees(marker("+groupName="), group)?))
}
