//! The upstream commits that changed a declaration.

use kratchet_go::{SourceFile, Tokens};
use rustc_hash::FxHashMap;

use super::original::{Original, identifier};
use super::outside::{Change, Commit};
use super::upstreams::Span;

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
    let changes = span.history.changes(&span.pin.commit, &span.current.commit, paths)?;
    let mut all: Vec<Forms<'_>> = originals.iter().map(|it| Forms::starting_with(it)).collect();
    let mut blobs: Vec<&String> = changes.iter().flat_map(|it| it.before.iter().chain(&it.after)).collect();
    blobs.sort();
    blobs.dedup();
    for blob in blobs {
        let (text, mut parsed) = (span.history.blob(blob)?, None);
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
