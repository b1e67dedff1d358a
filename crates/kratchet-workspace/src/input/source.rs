//! Texts that hold manifests, and how each came to be read.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kratchet_syntax::Position;
use kratchet_syntax::read::{self, Bookmark, Document};
use rayon::prelude::*;

use super::manifest::Signs;
use super::{Built, File, Rendering, Unreadable, Walk};
use crate::bundle::Bundle;
use crate::fix::Origin;
use crate::outside::Files;
use crate::settings::Patterns;

/// The text of a file, of standard input, or of what a program rendered.
pub struct Source {
    pub name: String,
    pub text: String,
    pub role: Role,
    /// What sends its objects.
    pub bundle: Arc<Bundle>,
    signs: OnceLock<Signs>,
    /// Set only once it is shared, when its text can no longer change.
    documents: OnceLock<Box<[Bookmark]>>,
    /// It is found at the first fault that has a fix.
    pub(crate) origin: OnceLock<Origin>,
}

#[derive(Clone)]
pub enum Role {
    /// The user named it, so all of it is meant as manifests.
    Named,
    /// It was met in a folder, so it need not be a manifest.
    Found,
    Rendered(Arc<Rendering>),
    /// A kustomization lists it and changes nothing. With what kustomize made of it, if that could be run.
    Listed(Option<Arc<Built>>),
    /// It is a part of a bundle that could not be built, for this reason.
    Unbuilt(Arc<str>),
    /// No bundle sends it, for this reason.
    Unsent(Arc<str>),
}

impl Role {
    /// Whether it is known what the cluster gets from it.
    pub fn is_sent(&self) -> bool {
        !matches!(self, Self::Unbuilt(_) | Self::Unsent(_))
    }

    pub(crate) fn is_sent_as_written(&self) -> bool {
        matches!(self, Self::Named | Self::Found | Self::Rendered(_))
    }
}

impl Source {
    pub fn new(name: String, text: String, role: Role, bundle: Arc<Bundle>) -> Self {
        Self { name, text, role, bundle, signs: OnceLock::new(), documents: OnceLock::new(), origin: OnceLock::new() }
    }

    /// A file that nothing but its folder sends.
    pub fn loose(name: String, text: String, role: Role) -> Self {
        let bundle = Arc::new(Bundle::folder_of(Path::new(&name)));
        Self::new(name, text, role, bundle)
    }

    pub fn path(&self) -> &Path {
        Path::new(&self.name)
    }

    pub fn rendering(&self) -> Option<&Rendering> {
        if let Role::Rendered(rendering) = &self.role { Some(rendering) } else { None }
    }

    /// The namespace of its objects that name none.
    pub fn namespace<'a>(&'a self, default: &'a str) -> &'a str {
        self.bundle.namespace.as_deref().unwrap_or(default)
    }

    /// `file:line`.
    pub fn place(&self, document: &Document<'_>, position: Position) -> String {
        format!("{}:{}", self.name, document.locate(position).0)
    }

    pub(super) fn documents(self: &Arc<Self>) -> impl ExactSizeIterator<Item = Document<'_>> {
        let cut = || read::documents(&self.text).map(|document| document.bookmark(&self.text)).collect();
        self.documents.get_or_init(cut).iter().map(|bookmark| bookmark.open(&self.text))
    }

    pub(super) fn signs(&self) -> &Signs {
        self.signs.get_or_init(|| Signs::of(self))
    }
}

/// Reads files, folders and `-` in order, and renders nothing. What cannot be read hides no other input.
pub fn read_all(files: &dyn Files, paths: &[PathBuf], errors: &mut Vec<anyhow::Error>) -> Vec<Arc<Source>> {
    let Walk { files: found, mut unreadable, .. } = Walk::of(files, paths, &Patterns::default());
    let sources = read_files(files, found, &mut unreadable);
    errors.extend(unreadable.into_iter().map(Into::into));
    sources.into_iter().map(Arc::new).collect()
}

/// Neighbours of one folder get one bundle between them.
pub fn read_files(files: &dyn Files, mut found: Vec<File>, unreadable: &mut Vec<Unreadable>) -> Vec<Source> {
    let texts: Vec<_> =
        found.par_iter_mut().map(|file| file.text.take().map_or_else(|| file.read(files), Ok)).collect();
    let (mut sources, mut latest) = (Vec::with_capacity(found.len()), None::<(PathBuf, Arc<Bundle>)>);
    for (File { path, role, .. }, text) in found.into_iter().zip(texts) {
        let text = match text {
            Ok(text) => text,
            Err(cause) => {
                unreadable.push(Unreadable { path, cause });
                continue;
            }
        };
        let folder = path.parent().unwrap_or(&path);
        let shared = latest.take().filter(|(earlier, _)| earlier.as_os_str() == folder.as_os_str());
        let (_, bundle) = latest.insert(shared.unwrap_or_else(|| (folder.into(), Bundle::folder_of(&path).into())));
        let name = path.into_os_string().into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned());
        sources.push(Source::new(name, text, role, bundle.clone()));
    }
    sources
}
