//! Reads input files.

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;
use path_clean::PathClean;
use rayon::prelude::*;

use super::{File, Walk, is_kustomization};
use crate::config::Patterns;
use crate::render::Rendering;

const LARGEST_FILE: usize = 2 << 30;

/// The text of a file, of standard input, or of what a program rendered.
pub struct Source {
    pub name: String,
    pub text: String,
    pub role: Role,
}

#[derive(Clone)]
pub enum Role {
    Named,
    /// It was met in a folder, so it need not be a manifest.
    Found,
    Rendered(Arc<Rendering>),
    /// It is a part of a kustomization that was not built, for this reason.
    Unbuilt(Arc<str>),
}

impl Source {
    pub fn rendering(&self) -> Option<&Rendering> {
        if let Role::Rendered(rendering) = &self.role { Some(rendering) } else { None }
    }

    /// The namespace of its objects that name none.
    pub fn namespace<'a>(&'a self, default: &'a str) -> &'a str {
        self.rendering().and_then(|rendering| rendering.namespace.as_deref()).unwrap_or(default)
    }

    pub(super) fn may_be_no_manifest(&self) -> bool {
        match self.role {
            Role::Named | Role::Rendered(_) => false,
            Role::Found => true,
            // The kustomization stands for whatever it would have generated.
            Role::Unbuilt(_) => !is_kustomization(Path::new(&self.name)),
        }
    }
}

/// Reads files, folders and `-` in order, and renders nothing. What cannot be read is an error that hides no other input.
pub fn read_all(paths: &[PathBuf]) -> (Vec<Source>, Vec<anyhow::Error>) {
    let Walk { files, mut errors, .. } = Walk::of(paths, &Patterns::default());
    (read_files(files, &mut errors), errors)
}

pub fn read_files(files: Vec<File>, errors: &mut Vec<anyhow::Error>) -> Vec<Source> {
    let read = |File { path, role }| {
        let name = path.to_string_lossy().into_owned();
        let text = if name == "-" { decode(io::stdin(), 0) } else { read_text(&path) };
        anyhow::Ok(Source { text: text.with_context(|| format!("cannot read {name}"))?, name, role })
    };
    let results: Vec<_> = files.into_par_iter().map(read).collect();
    results.into_iter().filter_map(|result| result.map_err(|error| errors.push(error)).ok()).collect()
}

pub fn read_text(path: &Path) -> io::Result<String> {
    let file = std::fs::File::open(path)?;
    decode(&file, file.metadata()?.len() as usize)
}

fn decode(bytes: impl Read, size: usize) -> io::Result<String> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} GiB", LARGEST_FILE >> 30));
    let mut text = String::new();
    text.try_reserve_exact(Some(size).filter(|size| *size <= LARGEST_FILE).ok_or_else(too_large)?)?;
    let length = decoded(bytes).take(LARGEST_FILE as u64).read_to_string(&mut text)?;
    if length < LARGEST_FILE { Ok(text) } else { Err(too_large()) }
}

/// As in kubectl: a byte order mark picks UTF-8 or UTF-16, and a bad byte becomes U+FFFD.
pub fn decoded(bytes: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().encoding(Some(encoding_rs::UTF_8)).bom_override(true).build(bytes)
}

/// One spelling of a path, so that paths can be compared. Links are resolved as far as the path exists.
pub fn absolute(path: &Path) -> PathBuf {
    let path = std::env::current_dir().unwrap_or_default().join(path);
    let resolved = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
    path.ancestors().find_map(resolved).unwrap_or_else(|| path.clone()).clean()
}
