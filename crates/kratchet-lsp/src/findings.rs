//! The workspace's remarks as diagnostics.

use kratchet_workspace::check::editing::{Remark, Weight};
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Range};

use crate::expressions;
use crate::outline::Outline;
use crate::session::View;

/// An editor slows down under more.
const MOST_IN_A_FILE: usize = 1000;

pub fn of(view: &View<'_>) -> Vec<Diagnostic> {
    if let Some(obstacle) = view.obstacle {
        return Vec::from_iter(of_obstacle(view, obstacle));
    }
    let mut remarks = view.kept.remarks(view.file, view.buffer.text(), &mut view.memo.borrow_mut());
    let mut cut = None;
    if remarks.len() > MOST_IN_A_FILE {
        remarks.sort_by_key(|remark| remark.weight != Weight::Failure);
        let message = format!("this file has {} findings, and only {MOST_IN_A_FILE} are shown", remarks.len());
        cut = Some(notice(Range::default(), message));
        remarks.truncate(MOST_IN_A_FILE);
    }
    expressions::narrow(view, &mut remarks);
    remarks.iter().map(|remark| diagnostic(view, remark)).chain(cut).collect()
}

pub fn diagnostic(view: &View<'_>, remark: &Remark) -> Diagnostic {
    let severity = match remark.weight {
        Weight::Failure => DiagnosticSeverity::ERROR,
        Weight::Warning => DiagnosticSeverity::WARNING,
        Weight::Unknown => DiagnosticSeverity::INFORMATION,
        Weight::Forgiven => DiagnosticSeverity::HINT,
    };
    let code = Some(NumberOrString::String(remark.rule.id.to_string()));
    let plain = notice(view.buffer.range(remark.range.clone()), remark.message.clone());
    Diagnostic { severity: Some(severity), code, ..plain }
}

/// A manifest without findings would look as if it had passed.
fn of_obstacle(view: &View<'_>, obstacle: &str) -> Option<Diagnostic> {
    let text = view.buffer.text();
    let outline = Outline::around(text, text.find("apiVersion")?);
    let head = outline.head(None);
    let kind = head.kind.filter(|_| head.api_version.is_some())?;
    Some(notice(view.buffer.range(kind.key.clone()), format!("unknown: nothing is judged: {obstacle}")))
}

pub fn of_bug() -> Vec<Diagnostic> {
    vec![notice(Range::default(), "unknown: kratchet has met a bug in this text; the server's log has more".into())]
}

fn notice(range: Range, message: String) -> Diagnostic {
    let (severity, source) = (Some(DiagnosticSeverity::INFORMATION), Some("kratchet".into()));
    Diagnostic { range, severity, source, message, ..Diagnostic::default() }
}
