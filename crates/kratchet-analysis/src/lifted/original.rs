//! Finds a declaration's original, at the pin and now.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use anyhow::bail;
use kratchet_go::{Declaration, SourceFile, Tokens};

use super::outside::Entry;
use super::upstreams::{Revision, Span};

/// A declaration as it stands upstream in one commit.
#[derive(Clone)]
pub struct Original {
    pub name: String,
    pub revision: String,
    pub path: String,
    pub lines: RangeInclusive<usize>,
    pub text: String,
    pub first_line: usize,
    pub tokens: Tokens,
}

/// The files in which the originals of one upstream file may stand. Each is read and parsed once, if at all.
pub struct Originals<'a> {
    span: &'a Span<'a>,
    pinned: Option<LazyFile>,
    /// In the order of the search.
    current: Vec<LazyFile>,
    /// The pinned file's path, and those that it had later.
    pub paths: Vec<String>,
}

struct LazyFile {
    entry: Entry,
    text: OnceCell<String>,
    parsed: OnceCell<SourceFile>,
}

impl<'a> Originals<'a> {
    pub fn of(span: &'a Span<'a>, path: &str) -> anyhow::Result<Self> {
        let Span { history, pin, current } = span;
        let lazy = |entry| LazyFile { entry, text: OnceCell::new(), parsed: OnceCell::new() };
        let pinned = history.folder_of(&pin.commit, path)?.into_iter().find(|entry| entry.path == path);
        let mut paths = vec![path.to_owned()];
        let mut entries = history.folder_of(&current.commit, path)?;
        if pinned.is_some() && !entries.iter().any(|entry| entry.path == path) {
            paths.extend(span.moves(path)?);
            if let [_, .., last] = &paths[..] {
                entries.splice(..0, history.folder_of(&current.commit, last)?);
            }
        }
        entries.retain(|entry| paths.contains(&entry.path) || entry.path.ends_with(".go"));
        let is_test = |path: &str| path.ends_with("_test.go");
        entries.sort_by_key(|entry| (!paths.contains(&entry.path), is_test(&entry.path) != is_test(path)));
        Ok(Self { span, pinned: pinned.map(lazy), current: entries.into_iter().map(lazy).collect(), paths })
    }

    pub fn has_pinned_file(&self) -> bool {
        self.pinned.is_some()
    }

    /// By name; failing that, by lines.
    pub fn pinned(&self, name: &str, lines: Option<&RangeInclusive<usize>>) -> anyhow::Result<Option<Original>> {
        let Some(file) = &self.pinned else { return Ok(None) };
        let declarations = file.parsed(self.span)?.declarations();
        let is_in_range = |it: &&Declaration<'_>| lines.is_some_and(|lines| overlap(lines, &it.lines));
        // `init` and `_` may occur more than once.
        let named = declarations.iter().filter(|it| it.name == name).min_by_key(|it| !is_in_range(it));
        if named.is_none() {
            file.vouch_for_absence(name, self.span, &self.span.pin)?;
        }
        named.or_else(|| declarations.iter().find(is_in_range)).map(|it| file.original(it, &self.span.pin)).transpose()
    }

    pub fn current(&self, pinned: &Original) -> anyhow::Result<Option<Original>> {
        for file in &self.current {
            if !file.text(self.span)?.contains(identifier(&pinned.name)) {
                continue;
            }
            let declarations = file.parsed(self.span)?.declarations();
            let named = declarations.iter().filter(|it| it.name == pinned.name);
            match named.min_by_key(|it| !it.tokens().same_as(&pinned.tokens)) {
                Some(found) => return file.original(found, self.span.current).map(Some),
                None => file.vouch_for_absence(&pinned.name, self.span, self.span.current)?,
            }
        }
        Ok(None)
    }
}

impl LazyFile {
    fn text(&self, span: &Span<'_>) -> anyhow::Result<&String> {
        get_or_try(&self.text, || span.history.blob(&self.entry.blob))
    }

    fn parsed(&self, span: &Span<'_>) -> anyhow::Result<&SourceFile> {
        get_or_try(&self.parsed, || Ok(SourceFile::parse(self.text(span)?)?))
    }

    /// A declaration that was not found may be one that does not parse.
    fn vouch_for_absence(&self, name: &str, span: &Span<'_>, revision: &Revision) -> anyhow::Result<()> {
        let file = self.parsed(span)?;
        match file.syntax_errors().next() {
            Some(line) if file.text().contains(identifier(name)) => self.does_not_parse(line, revision),
            _ => Ok(()),
        }
    }

    fn does_not_parse(&self, line: usize, revision: &Revision) -> anyhow::Result<()> {
        bail!("upstream's Go does not parse: {}:{line} at {}", self.entry.path, revision.name)
    }

    fn original(&self, declaration: &Declaration<'_>, revision: &Revision) -> anyhow::Result<Original> {
        declaration.syntax_error().map_or(Ok(()), |line| self.does_not_parse(line, revision))?;
        let (text, first_line) = declaration.source();
        Ok(Original {
            name: declaration.name.clone(),
            revision: revision.name.clone(),
            path: self.entry.path.clone(),
            lines: declaration.lines.clone(),
            text: text.to_owned(),
            first_line,
            tokens: declaration.tokens(),
        })
    }
}

fn get_or_try<T>(cell: &OnceCell<T>, make: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => make().map(|value| cell.get_or_init(|| value)),
    }
}

/// A name without a method's type.
pub fn identifier(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

pub fn overlap(left: &RangeInclusive<usize>, right: &RangeInclusive<usize>) -> bool {
    left.start() <= right.end() && right.start() <= left.end()
}
