//! Finds the lifted declarations of a tree.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, anyhow};
use kratchet_go::marker::{Address, marker};
use kratchet_go::{Comment, Declaration, SourceFile, Tokens};
use kratchet_workspace::outside::{Entry, FileKind, Files};
use rustc_hash::FxHashSet;

use super::credited;

pub struct CopiedFile {
    /// From the working folder.
    pub name: String,
    /// From the top of the tree, with forward slashes.
    pub relative: String,
    pub go: SourceFile,
}

/// A declaration that is said to be a copy.
pub struct Lifted {
    pub file: Arc<CopiedFile>,
    pub name: String,
    pub line: usize,
    pub offset: usize,
    pub source: String,
    pub claim: Claim,
    pub claim_line: usize,
    pub is_marked_changed: bool,
    pub(super) tokens: Tokens,
    /// Or why it cannot be checked.
    pub(super) address: Result<Address, String>,
}

/// What says so, from the surest down.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Marker,
    /// A sentence in the declaration's own comments.
    Comment,
    /// A comment that may mean other declarations too. It counts where upstream has one of this name.
    Namesake,
}

pub fn find(files: &dyn Files, tree: &Path, errors: &mut Vec<anyhow::Error>) -> Vec<Lifted> {
    let mut found = Vec::new();
    let mut pending = vec![Entry { path: tree.to_owned(), kind: files.kind(tree), is_link: false }];
    while let Some(Entry { path, kind, is_link }) = pending.pop() {
        let is_go = path.extension().is_some_and(|it| it == "go");
        let visited = match kind {
            Ok(FileKind::Folder) if !is_link => files.list(&path).map_err(Into::into).map(|mut entries| {
                entries.sort_by(|left, right| right.path.cmp(&left.path));
                pending.extend(entries);
            }),
            Ok(FileKind::File) if is_go => {
                read(files, tree, &path).map(|file| found.extend(file.iter().flat_map(|it| lifted_in(it, errors))))
            }
            Err(error) if is_go || path == tree => Err(error.into()),
            _ => Ok(()),
        };
        errors.extend(visited.with_context(|| format!("cannot read {}", path.display())).err());
    }
    found
}

fn read(files: &dyn Files, tree: &Path, path: &Path) -> anyhow::Result<Option<Arc<CopiedFile>>> {
    let text = files.read(path)?;
    let top = if tree == path { tree.parent().unwrap_or(tree) } else { tree };
    let relative = path.strip_prefix(top).unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
    if !text.contains(MARKER) && !credited::may_be_in(&relative, &text) {
        return Ok(None);
    }
    let name = path.to_string_lossy().into_owned();
    Ok(Some(Arc::new(CopiedFile { name, relative, go: SourceFile::parse(&text)? })))
}

const MARKER: &str = "+lifted:";

fn lifted_in(file: &Arc<CopiedFile>, errors: &mut Vec<anyhow::Error>) -> Vec<Lifted> {
    let declarations = file.go.declarations();
    let marked: Vec<_> = declarations.iter().filter_map(|it| Some((it, marked(file, it)?))).collect();
    let placed: FxHashSet<usize> = declarations.iter().flat_map(|it| &it.comments).map(|it| it.line).collect();
    let is_stray = |it: &Comment<'_>| matches!(marker(it.text), Some(("source", _))) && !placed.contains(&it.line);
    let strays: Vec<_> = file.go.comments().filter(is_stray).collect();
    // Whoever writes markers has said by them what is a copy.
    let credited = if marked.is_empty() { credited::in_file(file, &declarations) } else { Vec::new() };
    if file.go.text().contains(MARKER) || !credited.is_empty() {
        // A fault in a marked declaration is reported with that declaration.
        let reported: FxHashSet<usize> = marked.iter().filter_map(|(it, _)| it.syntax_error()).collect();
        let faults = file.go.syntax_errors().filter(|line| !reported.contains(line));
        errors.extend(faults.map(|line| anyhow!("{}:{line}: this Go does not parse", file.name)));
    }
    errors.extend(strays.iter().map(|stray| {
        anyhow!("{}:{}: this marker stands before no top-level declaration that parses", file.name, stray.line)
    }));
    marked.into_iter().map(|(_, lifted)| lifted).chain(credited).collect()
}

fn marked(file: &Arc<CopiedFile>, declaration: &Declaration<'_>) -> Option<Lifted> {
    let last = |wanted| {
        let value = |it: &Comment<'_>| marker(it.text).filter(|(key, _)| *key == wanted).map(|(_, it)| it.to_owned());
        declaration.comments.iter().rev().find_map(|comment| Some((value(comment)?, comment.line)))
    };
    let (source, line) = last("source")?;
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
        claim: Claim::Marker,
        claim_line: line,
        is_marked_changed: last("changed").is_some_and(|(value, _)| !value.eq_ignore_ascii_case("false")),
        tokens: declaration.tokens(),
        address,
    })
}
