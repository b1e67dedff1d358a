//! Finds and reads input files.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow};
use rayon::prelude::*;
use walkdir::WalkDir;

/// The text of a file or of standard input.
pub struct Source {
    pub name: String,
    pub text: String,
    /// It was met in a folder and not named, so it need not be a manifest.
    pub is_found: bool,
}

enum Origin {
    StandardInput,
    Named(PathBuf),
    Found(PathBuf),
}

/// Reads files, folders and `-` in order. What cannot be read is an error that hides no other input.
pub fn read_all(paths: &[PathBuf]) -> (Vec<Source>, Vec<anyhow::Error>) {
    let origins: Vec<anyhow::Result<Origin>> = paths.iter().flat_map(|path| origins(path)).collect();
    let (mut sources, mut errors) = (Vec::with_capacity(origins.len()), Vec::new());
    for result in origins.into_par_iter().map(|origin| read(origin?)).collect::<Vec<_>>() {
        match result {
            Ok(source) => sources.push(source),
            Err(error) => errors.push(error),
        }
    }
    (sources, errors)
}

fn origins(path: &Path) -> Vec<anyhow::Result<Origin>> {
    if path == Path::new("-") {
        return vec![Ok(Origin::StandardInput)];
    }
    if !path.is_dir() {
        return vec![Ok(Origin::Named(path.to_owned()))];
    }
    // Siblings share their folder, so whole paths order them as their names would, and need no splitting.
    let walk = WalkDir::new(path)
        .follow_links(true)
        .sort_by(|left, right| left.path().as_os_str().cmp(right.path().as_os_str()));
    let entries = walk.into_iter().filter_entry(|entry| !entry.file_type().is_dir() || entry.file_name() != ".git");
    let found = entries.filter_map(|entry| match entry {
        Ok(entry) => (entry.file_type().is_file() && has_manifest_extension(entry.path()))
            .then(|| Ok(Origin::Found(entry.into_path()))),
        Err(error) if is_stray_link(&error) => None,
        Err(error) => Some(Err(anyhow!("cannot read {}: {error}", path.display()))),
    });
    found.collect()
}

/// A dangling link matters only if it is named like a manifest.
fn is_stray_link(error: &walkdir::Error) -> bool {
    error.io_error().is_some_and(|cause| cause.kind() == std::io::ErrorKind::NotFound)
        && error.path().is_some_and(|path| !has_manifest_extension(path))
}

fn has_manifest_extension(path: &Path) -> bool {
    path.extension()
        .is_some_and(|extension| ["yaml", "yml", "json"].iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

fn read(origin: Origin) -> anyhow::Result<Source> {
    let (name, bytes) = match &origin {
        Origin::StandardInput => {
            let mut bytes = Vec::new();
            ("-".to_owned(), std::io::stdin().read_to_end(&mut bytes).map(|_| bytes))
        }
        Origin::Named(path) | Origin::Found(path) => (path.to_string_lossy().into_owned(), std::fs::read(path)),
    };
    let bytes = bytes.with_context(|| format!("cannot read {name}"))?;
    // As in kubectl: a byte order mark picks UTF-8 or UTF-16, and a bad byte becomes U+FFFD.
    let text = encoding_rs::UTF_8.decode(&bytes).0.into_owned();
    Ok(Source { name, text, is_found: matches!(origin, Origin::Found(_)) })
}
