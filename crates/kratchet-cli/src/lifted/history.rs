//! The upstream commits that changed a declaration.

use kratchet_go::{SourceFile, Tokens};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::original::{Original, identifier};
use super::upstreams::Span;

#[derive(Clone, Serialize)]
pub struct Commit {
    pub id: String,
    pub date: String,
    pub subject: String,
}

/// A commit, with the blobs of the watched files before and after it.
struct Change {
    commit: Commit,
    before: Vec<String>,
    after: Vec<String>,
}

/// The forms that one declaration has had.
struct Forms<'a> {
    name: &'a str,
    distinct: Vec<Tokens>,
    /// Each text that was seen, and its index in `distinct`. Finding one in a blob saves parsing that.
    texts: Vec<(String, usize)>,
    by_blob: FxHashMap<&'a str, usize>,
}

/// For each original, the commits since the pin that changed its tokens in `paths`, newest first.
pub fn commits(span: &Span<'_>, paths: &[String], originals: &[&Original]) -> anyhow::Result<Vec<Vec<Commit>>> {
    let changes = changes(span, paths)?;
    let mut all: Vec<Forms<'_>> = originals.iter().map(|it| Forms::starting_with(it)).collect();
    let mut blobs: Vec<&String> = changes.iter().flat_map(|it| it.before.iter().chain(&it.after)).collect();
    blobs.sort();
    blobs.dedup();
    for blob in blobs {
        let (text, mut parsed) = (span.repository.blob(blob)?, None);
        for forms in &mut all {
            forms.read(blob, &text, &mut parsed)?;
        }
    }
    let changed = |forms: &Forms<'_>| {
        let is_changed = |it: &&Change| forms.among(&it.before) != forms.among(&it.after);
        changes.iter().filter(is_changed).map(|it| it.commit.clone()).collect()
    };
    Ok(all.iter().map(changed).collect())
}

impl<'a> Forms<'a> {
    fn starting_with(original: &'a Original) -> Self {
        let (distinct, texts) = (vec![original.tokens.clone()], vec![(format!("\n{}\n", original.text), 0)]);
        Self { name: &original.name, distinct, texts, by_blob: FxHashMap::default() }
    }

    fn read(&mut self, blob: &'a str, text: &str, parsed: &mut Option<SourceFile>) -> anyhow::Result<()> {
        if let Some((_, form)) = self.texts.iter().find(|(known, _)| text.contains(known)) {
            self.by_blob.insert(blob, *form);
        } else if text.contains(identifier(self.name)) {
            let file = match parsed {
                Some(file) => file,
                None => parsed.insert(SourceFile::parse(text)?),
            };
            if let Some(found) = file.declarations().iter().find(|it| it.name == self.name) {
                let tokens = found.tokens();
                let form = self.distinct.iter().position(|it| it.same_as(&tokens)).unwrap_or_else(|| {
                    self.distinct.push(tokens);
                    self.distinct.len() - 1
                });
                self.texts.push((format!("\n{}\n", found.source().0), form));
                self.by_blob.insert(blob, form);
            }
        }
        Ok(())
    }

    fn among(&self, blobs: &[String]) -> Option<usize> {
        blobs.iter().find_map(|blob| self.by_blob.get(blob.as_str()).copied())
    }
}

fn changes(span: &Span<'_>, paths: &[String]) -> anyhow::Result<Vec<Change>> {
    // A pin is often a release branch, which has picked some of the later commits.
    let range = format!("{}...{}", span.pin.commit, span.current.commit);
    let selection = ["log", "--no-merges", "--right-only", "--cherry-pick", "--no-follow", "--no-show-signature"];
    let form = ["--raw", "--no-abbrev", "--no-renames", "--no-color", "--format=%x00%H %as %s", &range, "--"];
    let words: Vec<&str> = selection.into_iter().chain(form).chain(paths.iter().map(String::as_str)).collect();
    Ok(span.repository.ask(&words)?.split('\0').filter_map(change).collect())
}

fn change(record: &str) -> Option<Change> {
    let mut lines = record.lines();
    let mut heading = lines.next()?.splitn(3, ' ').map(str::to_owned);
    let commit = Commit { id: heading.next()?, date: heading.next()?, subject: heading.next().unwrap_or_default() };
    // `:MODE MODE BLOB BLOB STATUS`; a file that is not there has the mode 0.
    let files: Vec<Vec<&str>> = lines.filter_map(|line| Some(line.strip_prefix(':')?.split(' ').collect())).collect();
    let blobs = |side: usize| {
        let present = files.iter().filter(|fields| fields.get(side).is_some_and(|mode| mode.starts_with("100")));
        present.filter_map(|fields| Some((*fields.get(side + 2)?).to_owned())).collect()
    };
    Some(Change { commit, before: blobs(0), after: blobs(1) })
}
