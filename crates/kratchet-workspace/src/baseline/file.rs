//! A baseline as text: JSON with an entry on each line. Every later release has to read versions 1 and 2 as here.

use std::io::{self, Write};

use anyhow::{Context, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Command, Entry};

const NEWEST: u64 = 2;

#[derive(Deserialize)]
struct Heading {
    version: u64,
}

#[derive(Deserialize)]
struct Stored {
    accepted: Vec<Entry>,
}

/// Sorted, and each once. Only a file that is about to be written again may have the markers of a conflict.
pub fn parse(text: &str, is_rewritten: bool) -> anyhow::Result<Vec<Entry>> {
    let mut entries = match serde_json::from_str(text) {
        Ok(Heading { version }) => {
            check(version)?;
            let malformed = || format!("it has version {version}, but not the form of that version");
            serde_json::from_str::<Stored>(text).with_context(malformed)?.accepted
        }
        Err(_) if is_rewritten && text.trim().is_empty() => Vec::new(),
        Err(error) => merged_lines(text, is_rewritten)?.ok_or(error)?,
    };
    entries.sort();
    entries.dedup_by(|later, earlier| {
        let is_repeat = later.is_like(earlier) && later.instance == earlier.instance;
        if is_repeat && !earlier.note.contains(&later.note) {
            earlier.note = [earlier.note.as_str(), &later.note].join("; ").trim_start_matches("; ").into();
        }
        is_repeat
    });
    Ok(entries)
}

fn check(version: u64) -> anyhow::Result<()> {
    ensure!(
        (1..=NEWEST).contains(&version),
        "it has version {version}, and this kratchet reads versions 1 to {NEWEST}"
    );
    Ok(())
}

/// Merging by lines leaves a comma too many or too few. `None` if more is wrong than that.
fn merged_lines(text: &str, takes_conflicts: bool) -> anyhow::Result<Option<Vec<Entry>>> {
    let (mut entries, mut has_version) = (Vec::new(), false);
    for (line, number) in text.lines().map(|line| line.trim().trim_end_matches(',')).zip(1..) {
        if ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|marker| line.starts_with(marker)) {
            if !takes_conflicts {
                bail!(
                    "line {number} marks a conflict; delete the markers to keep both sides, or run --update-baseline"
                );
            }
        } else if let Some(version) = line.strip_prefix("\"version\": ").and_then(|it| it.parse().ok()) {
            check(version)?;
            has_version = true;
        } else if !["", "{", "\"accepted\": [", "]", "}"].contains(&line) {
            let Ok(entry) = serde_json::from_str(line) else { return Ok(None) };
            entries.push(entry);
        }
    }
    Ok(Some(entries).filter(|_| has_version && text.trim_end().ends_with("\n}")))
}

/// With the first version that can hold these entries.
pub fn write<'a>(entries: impl Iterator<Item = &'a Entry>) -> anyhow::Result<String> {
    let mut entries: Vec<_> = entries.cloned().collect();
    // A new entry has no number yet, and takes the last.
    entries.sort_by_cached_key(|it| Entry { instance: 0, run: Default::default(), note: String::new(), ..it.clone() });
    for equals in entries.chunk_by_mut(Entry::is_like) {
        equals.iter_mut().zip(1..).for_each(|(entry, number)| entry.instance = if number > 1 { number } else { 0 });
    }
    let version = if entries.iter().all(|entry| entry.command == Command::Lifted) { 1 } else { NEWEST };
    let mut text = format!("{{\n  \"version\": {version},\n  \"accepted\": [").into_bytes();
    for (index, entry) in entries.iter().enumerate() {
        text.extend(if index == 0 { "\n    " } else { ",\n    " }.bytes());
        entry.serialize(&mut serde_json::Serializer::with_formatter(&mut text, Spaced))?;
    }
    Ok(String::from_utf8(text)? + "\n  ]\n}\n")
}

/// One line, with a space after each comma and colon.
struct Spaced;

impl serde_json::ser::Formatter for Spaced {
    fn begin_array_value<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        out.write_all(if is_first { b"" } else { b", " })
    }

    fn begin_object_key<W: Write + ?Sized>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_array_value(out, is_first)
    }

    fn begin_object_value<W: Write + ?Sized>(&mut self, out: &mut W) -> io::Result<()> {
        out.write_all(b": ")
    }
}
