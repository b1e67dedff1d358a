//! A draft as a unified diff that shows no secret.

use std::ops::Range;
use std::path::Path;

use kratchet_core::Secrecy;
use kratchet_syntax::Value;
use kratchet_syntax::read::{self, Spans};
use path_clean::PathClean;

use super::Draft;

/// How many lines stand around a change: the first of these that shows no secret.
const CONTEXTS: [usize; 3] = [3, 1, 0];

pub struct Diff {
    /// Each with its line end.
    pub lines: Vec<String>,
    /// The changed lines that are left out, from 1.
    pub withheld: Vec<usize>,
}

impl Draft {
    pub fn diff(&self) -> Diff {
        // No edit adds or removes a line.
        let pairs: Vec<_> = self.before.split_inclusive('\n').zip(self.after.split_inclusive('\n')).collect();
        let is_secret = secret_lines(&self.after);
        let changed = (0..pairs.len()).filter(|line| pairs[*line].0 != pairs[*line].1);
        let (withheld, shown): (Vec<_>, Vec<_>) = changed.partition(|line| is_secret[*line]);
        let mut layouts = CONTEXTS.iter().map(|context| hunks(&shown, *context, pairs.len()));
        let hunks = layouts.find(|hunks| !hunks.iter().any(|hunk| is_secret[hunk.clone()].contains(&true)));

        let mut lines = Vec::from_iter(self.header().into_iter().filter(|_| !shown.is_empty()));
        for hunk in hunks.into_iter().flatten() {
            lines.push(format!("@@ -{0},{1} +{0},{1} @@\n", hunk.start + 1, hunk.len()));
            for run in pairs[hunk].chunk_by(|left, right| (left.0 == left.1) == (right.0 == right.1)) {
                let is_changed = run[0].0 != run[0].1;
                run.iter().for_each(|(before, _)| push_line(&mut lines, if is_changed { '-' } else { ' ' }, before));
                run.iter().filter(|_| is_changed).for_each(|(_, after)| push_line(&mut lines, '+', after));
            }
        }
        Diff { lines, withheld: withheld.into_iter().map(|line| line + 1).collect() }
    }

    fn header(&self) -> [String; 2] {
        let path = Path::new(&self.name).clean();
        [("---", "a"), ("+++", "b")].map(|(mark, side)| format!("{mark} {}\n", Path::new(side).join(&path).display()))
    }
}

fn hunks(changed: &[usize], context: usize, line_count: usize) -> Vec<Range<usize>> {
    let near = changed.chunk_by(|earlier, later| later - earlier <= 2 * context + 1);
    near.map(|lines| lines[0].saturating_sub(context)..line_count.min(lines[lines.len() - 1] + context + 1)).collect()
}

fn push_line(lines: &mut Vec<String>, mark: char, line: &str) {
    match line.ends_with('\n') {
        true => lines.push(format!("{mark}{line}")),
        false => lines.extend([format!("{mark}{line}\n"), "\\ No newline at end of file\n".into()]),
    }
}

/// For each line, whether it has a value that no snippet would show. What cannot be read may have one anywhere.
fn secret_lines(text: &str) -> Vec<bool> {
    let mut secrets = Vec::new();
    for document in read::documents(text) {
        let (start, mut own) = (document.text.as_ptr().addr() - text.as_ptr().addr(), Vec::new());
        match document.parse() {
            Ok(parsed) if parsed.value.is_null() => {}
            Ok(parsed) => {
                let secrecy = Secrecy::of_kind(parsed.value.get("kind").str(), true);
                find_secrets(&parsed.value, secrecy, &document.spans(), &mut own);
                // A comment among secrets often holds an earlier one.
                let comments = document.text.match_indices('#').filter(|_| secrecy != Secrecy::Open);
                own.extend(comments.map(|(offset, _)| offset..offset + 1));
            }
            Err(_) => own.push(0..document.text.len()),
        }
        secrets.extend(own.into_iter().map(|bytes| start + bytes.start..start + bytes.end));
    }
    let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let line_of = |offset| line_ends.partition_point(|end| *end < offset);
    let mut is_secret = vec![false; line_ends.len() + 1];
    for bytes in secrets.into_iter().filter(|bytes| !bytes.is_empty()) {
        is_secret[line_of(bytes.start)..=line_of(bytes.end - 1)].fill(true);
    }
    is_secret
}

fn find_secrets(value: &Value, secrecy: Secrecy, spans: &Spans<'_>, found: &mut Vec<Range<usize>>) {
    if !value.is_collection() && secrecy.hides(value) {
        found.extend(spans.of(value.position).map(|span| span.value));
    }
    value.items().iter().for_each(|item| find_secrets(item, secrecy, spans, found));
    value.entries().for_each(|(key, entry)| find_secrets(entry, secrecy.enter_value(key, value), spans, found));
}
