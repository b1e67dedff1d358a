//! A finding as an editor shows it.

use std::ops::Range;

use kratchet_core::{Finding, Fix, Outcome, Reason, Releases, RuleRef};
use kratchet_syntax::Position;
use kratchet_syntax::edit::Edit;
use kratchet_syntax::read::Spans;
use rustc_hash::FxHashMap;

use super::text::offset_in;
use crate::check::Judged;
use crate::gitops::Placeholders;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Weight {
    /// The object is denied, or its controller stalls.
    Failure,
    Warning,
    Unknown,
    Forgiven,
}

#[derive(Clone, Debug)]
pub struct Remark {
    /// In bytes.
    pub range: Range<usize>,
    pub weight: Weight,
    pub rule: RuleRef,
    pub reason: Reason,
    pub path: kratchet_syntax::Path,
    pub message: String,
    /// Its finding proposes a fix, which may still fail its proof.
    pub is_fixable: bool,
    /// Only [`Kept::remarks_with_fixes`](super::Kept::remarks_with_fixes) gives it.
    pub fix: Option<QuickFix>,
}

/// What `check --fix` would do about a finding.
#[derive(Clone, Debug)]
pub struct QuickFix {
    pub title: String,
    /// Only their bytes and texts count.
    pub edits: Vec<Edit>,
}

impl Remark {
    /// The same remark on a text that has moved.
    pub(super) fn moved(&self, from: usize, to: usize) -> Self {
        let mut moved = Self { range: self.range.start - from + to..self.range.end - from + to, ..self.clone() };
        moved.move_fix(from, to);
        moved
    }

    pub(super) fn move_fix(&mut self, from: usize, to: usize) {
        for Edit { bytes, .. } in self.fix.iter_mut().flat_map(|fix| &mut fix.edits) {
            *bytes = bytes.start - from + to..bytes.end - from + to;
        }
    }
}

/// What is known of the file that an object lies in.
#[derive(Clone, Copy)]
pub struct Caveats {
    pub is_part: bool,
    pub has_unrendered: bool,
    pub tolerates_unknown: bool,
}

/// Each finding once, however many releases have it. The ranges are in the text of the source.
pub fn remarks_on(judged: &Judged<'_>, caveats: Caveats) -> Vec<Remark> {
    let (mut merged, mut indexes) = (Vec::new(), FxHashMap::default());
    for (release, outcome) in judged.releases.iter().zip(&judged.outcomes) {
        for (weight, label, finding) in weighed(outcome, caveats) {
            let index = *indexes.entry((&finding.path, finding.position, &finding.message)).or_insert(merged.len());
            if index == merged.len() {
                merged.push((weight, label, finding, Releases::NONE));
            }
            merged[index].3 = merged[index].3.or(Releases::from_iter([release]));
        }
    }
    if merged.is_empty() {
        return Vec::new();
    }
    let (spans, start) = (judged.document.spans(), offset_in(&judged.source.text, judged.document.text));
    let remark = |(weight, label, finding, releases): (Weight, &str, &Finding, Releases)| {
        let range = range_of(finding.position.or(judged.position), &spans);
        let written = judged.document.text.get(range.clone()).unwrap_or_default();
        if caveats.mutes(finding, weight, written) {
            return None;
        }
        let caveat = caveats.about(finding, written).filter(|_| weight == Weight::Failure);
        let subject = if finding.path.0.is_empty() { judged.to_string() } else { finding.path.to_string() };
        let on = if releases == judged.releases { String::new() } else { format!(" (on {releases})") };
        Some(Remark {
            range: start + range.start..start + range.end,
            weight: if caveat.is_some() { Weight::Warning } else { weight },
            rule: finding.rule.clone(),
            reason: finding.reason,
            path: finding.path.clone(),
            is_fixable: finding.fix.is_some(),
            fix: judged.mend(finding).map(|mend| QuickFix {
                title: mend.title(),
                edits: mend.changes.iter().flat_map(|change| &change.edits).cloned().collect(),
            }),
            message: format!("{label}{subject}: {}{on}{}", finding.message, caveat.unwrap_or_default()),
        })
    };
    merged.into_iter().filter_map(remark).collect()
}

/// With the words that the message starts with.
fn weighed(outcome: &Outcome, caveats: Caveats) -> impl Iterator<Item = (Weight, &'static str, &Finding)> {
    let shows_doubts = outcome.causes.is_empty() && !caveats.tolerates_unknown;
    let lists = [
        (Weight::Failure, "", &outcome.causes[..]),
        (Weight::Failure, "stalls: ", &outcome.stalls),
        (Weight::Warning, "", &outcome.warnings),
        (Weight::Unknown, "unknown: ", if shows_doubts { &outcome.doubts } else { &[] }),
        (Weight::Forgiven, "forgiven: ", &outcome.forgiven),
    ];
    let all = lists.into_iter().flat_map(|(weight, label, list)| list.iter().map(move |it| (weight, label, it)));
    // Whoever writes a variable or a ciphertext knows that it stands for something else.
    all.filter(|(_, _, finding)| !Placeholders::is_excuse(finding))
}

impl Caveats {
    /// Whether a finding is about a value that the server will not get as it is written.
    fn mutes(self, finding: &Finding, weight: Weight, written: &str) -> bool {
        let value = written.rsplit(' ').next().unwrap_or_default().to_ascii_lowercase();
        let is_text_to_kustomize = finding.fix.as_deref() == Some(&Fix::Quote)
            && matches!(value.as_str(), "y" | "yes" | "on" | "n" | "no" | "off");
        let has_variable = written.contains("${") && !written.contains('\n');
        (self.is_part && is_text_to_kustomize) || (weight != Weight::Failure && has_variable)
    }

    /// Why a failure may not come about, if so.
    fn about(self, finding: &Finding, written: &str) -> Option<&'static str> {
        let misses_an_object =
            finding.plugin.is_some_and(|plugin| plugin == "NamespaceLifecycle" || finding.reason == Reason::NotFound);
        if self.is_part {
            Some("; but what uses this file may change that")
        } else if self.has_unrendered && misses_an_object {
            Some("; but a chart or a kustomization may send it")
        } else if written.contains("{{") && !written.contains('\n') && !finding.is_of(&kratchet_catalog::UNKNOWN_FIELD)
        {
            Some("; but this may be a template")
        } else {
            None
        }
    }
}

/// A scalar with its key. Of a list or a mapping only the key or the first line, so that the rest stays readable.
fn range_of(position: Position, spans: &Spans<'_>) -> Range<usize> {
    let text = spans.document().text;
    let first_line = |start: usize, end: usize| {
        let line = text.get(start..end).unwrap_or_default().split(['\n', '\r']).next().unwrap_or_default();
        start..start + line.trim_end().len()
    };
    match spans.of(position) {
        Some(span) if !span.is_collection() => {
            let Range { start, end } = span.range();
            start..start + text.get(start..end).unwrap_or_default().trim_end().len()
        }
        Some(span) => span.key.unwrap_or_else(|| first_line(span.value.start, span.value.end)),
        None => {
            // A fault at the very end is shown on the last character.
            let last = text.trim_end().char_indices().next_back().map_or(0, |(offset, _)| offset);
            first_line(spans.document().offset(position).min(last), text.len())
        }
    }
}
