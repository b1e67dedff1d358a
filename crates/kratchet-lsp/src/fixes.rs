//! The edits of `check --fix` as code actions.

use std::ops::Range;

use kratchet_workspace::check::editing::Remark;
use lsp_types::{CodeAction, CodeActionKind, CodeActionOrCommand, CodeActionParams, TextEdit, WorkspaceEdit};

use crate::findings;
use crate::session::View;

const FIX_ALL: CodeActionKind = CodeActionKind::new("source.fixAll.kratchet");
pub const KINDS: [CodeActionKind; 2] = [CodeActionKind::QUICKFIX, FIX_ALL];

/// Editors ask at each move of the cursor, so nothing is proven unless a finding there proposes a fix.
pub fn actions(view: &View<'_>, params: &CodeActionParams) -> Vec<CodeActionOrCommand> {
    if view.obstacle.is_some() {
        return Vec::new();
    }
    let (text, mut memo) = (view.buffer.text(), view.memo.borrow_mut());
    let is_asked_for = |kind: &CodeActionKind| {
        let covers =
            |wanted: &CodeActionKind| format!("{}.", kind.as_str()).starts_with(&format!("{}.", wanted.as_str()));
        params.context.only.as_ref().map(|wanted| wanted.iter().any(covers))
    };
    let action = |title: String, kind, edits| CodeAction {
        title,
        kind: Some(kind),
        edit: Some(WorkspaceEdit::new([(params.text_document.uri.clone(), edits)].into())),
        ..CodeAction::default()
    };
    let lines = lines_around(view, view.buffer.offsets(params.range));
    let is_here = |it: &Remark| it.is_fixable && it.range.start <= lines.end && lines.start <= it.range.end;
    let remarks = view.kept.remarks(view.file, text, &mut memo);

    let mut actions = Vec::new();
    if is_asked_for(&CodeActionKind::QUICKFIX) != Some(false) && remarks.iter().any(is_here) {
        for remark in view.kept.remarks_with_fixes(view.file, text, &mut memo).iter().filter(|it| is_here(it)) {
            let Some(fix) = &remark.fix else { continue };
            let edits = fix.edits.iter().map(|edit| view.buffer.edit(edit.bytes.clone(), edit.text.clone())).collect();
            actions.push(CodeAction {
                diagnostics: Some(vec![findings::diagnostic(view, remark)]),
                is_preferred: Some(true),
                ..action(format!("{}: {}", remark.path, fix.title), CodeActionKind::QUICKFIX, edits)
            });
        }
    }
    let has_several = remarks.iter().filter(|remark| remark.is_fixable).count() > 1;
    if is_asked_for(&FIX_ALL).unwrap_or(has_several && !actions.is_empty()) {
        let edits = line_edits(view, &view.kept.mended(view.file, text, &memo));
        actions.extend((!edits.is_empty()).then(|| action("Make all of kratchet's fixes".into(), FIX_ALL, edits)));
    }
    actions.into_iter().map(Into::into).collect()
}

/// A fix is offered wherever the cursor stands on its line.
fn lines_around(view: &View<'_>, range: Range<usize>) -> Range<usize> {
    let rest = &view.buffer.text()[range.end..];
    view.buffer.line_start(range.start)..range.end + rest.find(['\n', '\r']).unwrap_or(rest.len())
}

/// One for each line that differs, so that the editor keeps its marks and the ends of lines.
fn line_edits(view: &View<'_>, mended: &str) -> Vec<TextEdit> {
    let (mut edits, mut start) = (Vec::new(), 0);
    for (before, after) in view.buffer.text().split(['\n', '\r']).zip(mended.split(['\n', '\r'])) {
        edits.extend((before != after).then(|| view.buffer.edit(start..start + before.len(), after.into())));
        start += before.len() + 1;
    }
    edits
}
