//! Finds the lifted declarations of a tree.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use kratchet_go::{Comment, Declaration, SourceFile, Tokens};
use rustc_hash::FxHashSet;
use walkdir::WalkDir;

use crate::input::read_text;
use kratchet_go::marker::{Address, marker};

pub struct CopiedFile {
    /// From the working folder.
    pub name: String,
    /// From the top of the tree, with forward slashes.
    pub relative: String,
    pub go: SourceFile,
}

/// A declaration with a `source` marker.
pub struct Lifted {
    pub file: Arc<CopiedFile>,
    pub name: String,
    pub line: usize,
    pub offset: usize,
    pub source: String,
    pub marker_line: usize,
    pub is_marked_changed: bool,
    pub tokens: Tokens,
    /// Or why it cannot be checked.
    pub address: Result<Address, String>,
}

pub fn find(tree: &Path, errors: &mut Vec<anyhow::Error>) -> Vec<Lifted> {
    let mut found = Vec::new();
    let entries = WalkDir::new(tree).sort_by_file_name().into_iter().filter_entry(|it| it.file_name() != ".git");
    for entry in entries {
        let read = entry.with_context(|| format!("cannot read {}", tree.display())).and_then(|entry| {
            let is_go = entry.path().extension().is_some_and(|it| it == "go") && entry.path().is_file();
            if is_go { read(tree, entry.path()) } else { Ok(None) }
        });
        match read {
            Ok(Some(file)) => found.extend(lifted_in(&Arc::new(file), errors)),
            Ok(None) => {}
            Err(error) => errors.push(error),
        }
    }
    found
}

fn read(tree: &Path, path: &Path) -> anyhow::Result<Option<CopiedFile>> {
    let name = path.to_string_lossy().into_owned();
    let text = read_text(path).with_context(|| format!("cannot read {name}"))?;
    if !text.contains("+lifted:") {
        return Ok(None);
    }
    let top = if tree == path { tree.parent().unwrap_or(tree) } else { tree };
    let relative = path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    Ok(Some(CopiedFile { name, relative, go: SourceFile::parse(&text)? }))
}

fn lifted_in(file: &Arc<CopiedFile>, errors: &mut Vec<anyhow::Error>) -> Vec<Lifted> {
    let declarations = file.go.declarations();
    let marked: Vec<_> = declarations.iter().filter_map(|it| Some((it, lifted(file, it)?))).collect();
    // A fault in a lifted declaration is reported with that declaration.
    let reported: FxHashSet<usize> = marked.iter().filter_map(|(it, _)| it.syntax_error()).collect();
    let faults = file.go.syntax_errors().filter(|line| !reported.contains(line));
    errors.extend(faults.map(|line| anyhow!("{}:{line}: this Go does not parse", file.name)));
    let placed: FxHashSet<usize> = declarations.iter().flat_map(|it| &it.comments).map(|it| it.line).collect();
    let is_stray = |it: &Comment<'_>| matches!(marker(it.text), Some(("source", _))) && !placed.contains(&it.line);
    errors.extend(file.go.comments().filter(is_stray).map(|stray| {
        anyhow!("{}:{}: this marker stands before no top-level declaration that parses", file.name, stray.line)
    }));
    marked.into_iter().map(|(_, lifted)| lifted).collect()
}

fn lifted(file: &Arc<CopiedFile>, declaration: &Declaration<'_>) -> Option<Lifted> {
    let last = |wanted| {
        let value = |it: &Comment<'_>| marker(it.text).filter(|(key, _)| *key == wanted).map(|(_, it)| it.to_owned());
        declaration.comments.iter().rev().find_map(|comment| Some((value(comment)?, comment.line)))
    };
    let (source, marker_line) = last("source")?;
    let address = match declaration.syntax_error() {
        Some(line) => Err(format!("the Go in line {line} does not parse")),
        None => Address::parse(&source).map_err(|error| format!("malformed marker {source:?}: {error}")),
    };
    Some(Lifted {
        file: Arc::clone(file),
        name: declaration.name.clone(),
        line: declaration.line,
        offset: declaration.offset,
        source,
        marker_line,
        is_marked_changed: last("changed").is_some_and(|(value, _)| !value.eq_ignore_ascii_case("false")),
        tokens: declaration.tokens(),
        address,
    })
}
