//! The CEL in a CRD or a policy: what it may cost, and where in it a fault lies.

use std::ops::Range;

use kratchet_builtin::shared::expression::{Cost, Estimated};
use kratchet_core::Reason;
use kratchet_engine::Identity;
use kratchet_syntax::read::{self, Document};
use kratchet_workspace::check::editing::Remark;
use lsp_types::{InlayHint, InlayHintLabel, InlayHintTooltip};

use crate::session::View;

const KEYS: [&str; 4] = ["rule", "expression", "messageExpression", "valueExpression"];

/// Its ranges are in the buffer.
struct Expression {
    /// From its key on.
    entry: Range<usize>,
    value: Range<usize>,
    estimated: Estimated,
}

/// Those of the documents that touch a part of the buffer.
fn within(view: &View<'_>, part: Range<usize>) -> Vec<Expression> {
    let whole = view.buffer.text();
    let start_of = |document: &Document<'_>| document.text.as_ptr().addr() - whole.as_ptr().addr();
    let touches = |it: &Document<'_>| start_of(it) <= part.end && part.start <= start_of(it) + it.text.len();
    let may_have_any =
        |it: &Document<'_>| ["x-kubernetes-validations", "AdmissionPolicy"].map(|word| it.text.contains(word));
    let mut found = Vec::new();
    for document in read::documents(whole).filter(|it| touches(it) && may_have_any(it).contains(&true)) {
        let Ok(read::Parsed { value: object, .. }) = document.parse() else { continue };
        let costs = match Identity::of(&object, "") {
            identity if identity.is_definition() => kratchet_builtin::rule_costs(&object, &view.world.cluster),
            identity if identity.group == "admissionregistration.k8s.io" => view.world.policy_costs(&object),
            _ => continue,
        };
        let (spans, start) = (document.spans(), start_of(&document));
        let in_buffer = |range: Range<usize>| start + range.start..start + range.end;
        found.extend(costs.into_iter().filter_map(|estimated| {
            let span = spans.of(estimated.position)?;
            Some(Expression { entry: in_buffer(span.range()), value: in_buffer(span.value), estimated })
        }));
    }
    found
}

pub fn cost_at(view: &View<'_>, offset: usize) -> Option<String> {
    let holds = |it: &Expression| (it.entry.start..=it.entry.end).contains(&offset);
    within(view, offset..offset).into_iter().find(holds)?.estimated.cost.ok().map(explained)
}

/// Each stands at the end of its expression's first line.
pub fn hints(view: &View<'_>, range: lsp_types::Range) -> Vec<InlayHint> {
    let wanted = view.buffer.offsets(range);
    let hint = |Expression { value, estimated, .. }| {
        let first_line = view.buffer.text().get(value.clone())?.lines().next()?;
        let (cost, end) = (estimated.cost.ok()?, value.start + first_line.len());
        let total = match cost {
            Cost::Estimated { each, runs, .. } => each.saturating_mul(runs),
            Cost::Metered { each, .. } => each,
        };
        (wanted.start..=wanted.end).contains(&end).then(|| InlayHint {
            position: view.buffer.position(end),
            label: InlayHintLabel::String(format!("cost {}", amount(total))),
            tooltip: Some(InlayHintTooltip::String(explained(cost))),
            padding_left: Some(true),
            padding_right: None,
            kind: None,
            text_edits: None,
            data: None,
        })
    };
    within(view, wanted.clone()).into_iter().filter_map(hint).collect()
}

fn explained(cost: Cost) -> String {
    match cost {
        Cost::Estimated { each, runs: 1, limit } => format!("Cost: at most {}. The limit is {limit}.", amount(each)),
        Cost::Estimated { each, runs, limit } => {
            let (total, each) = (amount(each.saturating_mul(runs)), amount(each));
            format!("Cost: at most {total}, for {runs} runs at {each} each. The limit is {limit}.")
        }
        Cost::Metered { each, limit } => format!("Cost: at most {}. The server stops a run at {limit}.", amount(each)),
    }
}

/// Sums stop at the largest number, and a later step may have scaled that down a little.
fn amount(cost: u64) -> String {
    if cost > u64::MAX / 1000 { "unbounded".into() } else { cost.to_string() }
}

/// Moves each remark on an expression that does not compile to the word at which it fails.
pub fn narrow(view: &View<'_>, remarks: &mut [Remark]) {
    let is_on_expression = |remark: &&mut Remark| {
        remark.reason == Reason::Invalid
            && remark.path.0.last().and_then(|it| it.name()).is_some_and(|it| KEYS.contains(&it))
    };
    let mut remarks: Vec<_> = remarks.iter_mut().filter(is_on_expression).collect();
    let starts = || remarks.iter().map(|remark| remark.range.start);
    let Some((first, last)) = starts().min().zip(starts().max()) else { return };
    for Expression { entry, value, estimated } in within(view, first..last) {
        let (Err(error), Some(written)) = (estimated.cost, view.buffer.text().get(value.clone())) else { continue };
        let Some(word) = word_at(written, &estimated.source, error.offset) else { continue };
        for remark in remarks.iter_mut().filter(|remark| remark.range.start == entry.start) {
            remark.range = value.start + word.start..value.start + word.end;
        }
    }
}

/// The place in a YAML scalar of the word at an offset of its value. The scalar has the value's visible characters in
/// order, among quotes, escapes and indentation.
fn word_at(written: &str, source: &str, offset: usize) -> Option<Range<usize>> {
    let is_visible = |(_, letter): &(usize, char)| !letter.is_whitespace();
    let opening = match written.as_bytes().first()? {
        b'|' | b'>' => written.find('\n')?,
        b'"' | b'\'' => 1,
        _ => 0,
    };
    let (mut letters, mut found) = (written.char_indices().filter(|(at, _)| *at >= opening), None);
    for (at, letter) in source.char_indices().filter(is_visible) {
        found = Some(letters.find(|(_, other)| *other == letter)?);
        if at >= offset {
            break;
        }
    }
    let (start, first) = found?;
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let rest = &written[start + first.len_utf8()..];
    let length =
        if is_in_word(first) || first == '.' { rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()) } else { 0 };
    Some(start..start + first.len_utf8() + length)
}
