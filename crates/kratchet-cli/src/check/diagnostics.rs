//! Turns the findings of a judged object into what people read.

use kratchet_core::{Finding, Outcome, Releases};
use kratchet_workspace::check::Judged;
use rustc_hash::FxHashMap;

use super::places::Places;
use crate::report::{DELETED, Diagnostic, Severity};

/// One of an outcome's lists.
pub struct Category {
    label: &'static str,
    severity: Severity,
    findings: fn(&Outcome) -> &[Finding],
}

pub const DENIED: Category = Category { label: "denied", severity: Severity::Error, findings: |it| &it.causes };
pub const STALLS: Category = Category { label: "stalls", severity: Severity::Error, findings: |it| &it.stalls };
pub const WARNING: Category = Category { label: "warning", severity: Severity::Warning, findings: |it| &it.warnings };
pub const FORGIVEN: Category = Category { label: "forgiven", severity: Severity::Note, findings: |it| &it.forgiven };
pub const NOTE: Category = Category { label: "note", severity: Severity::Note, findings: |_| &[] };
pub const UNKNOWN: Category = Category {
    label: "unknown",
    severity: Severity::Error,
    findings: |it| if it.causes.is_empty() { &it.doubts } else { &[] },
};

impl Category {
    /// Each finding once, with the releases that have it.
    pub fn merged<'j>(&self, judged: &'j Judged<'_>) -> Vec<(&'j Finding, Releases)> {
        let (mut merged, mut indexes) = (Vec::new(), FxHashMap::default());
        for (release, outcome) in judged.releases.iter().zip(&judged.outcomes) {
            for finding in (self.findings)(outcome) {
                let index = *indexes.entry((&finding.path, finding.position, &finding.message)).or_insert_with(|| {
                    merged.push((finding, Releases::NONE));
                    merged.len() - 1
                });
                merged[index].1 = merged[index].1.or(Releases::from_iter([release]));
            }
        }
        merged
    }

    pub fn diagnostic<'a>(
        &self,
        places: &Places<'_, 'a>,
        finding: &Finding,
        releases: Option<Releases>,
    ) -> Diagnostic<'a> {
        let judged = places.judged;
        let mut title = judged.to_string();
        if !finding.path.0.is_empty() {
            title += &format!(": {}", finding.path);
        }
        if let Some(releases) = releases {
            title += &format!(" (on {releases})");
        }
        let (written, edited) = (judged.written_at(places.start(finding)), judged.edited_at(places.start(finding)));
        let (file, line, column) = edited.unwrap_or(written);
        let template = ((file, line) != (written.0, written.1)).then(|| format!("through {}:{}", written.0, written.1));
        Diagnostic {
            severity: self.severity,
            label: self.label,
            rule: finding.rule.id.clone(),
            rule_help: finding.rule.documentation.clone(),
            title,
            message: finding.message.clone(),
            notes: Vec::from_iter(template),
            file,
            line,
            column,
            end: None,
            excerpt: places.excerpt(finding),
            mend: judged.mend(finding).cloned(),
        }
    }
}

pub fn of_deletion<'a>(judged: &Judged<'a>) -> Diagnostic<'a> {
    Diagnostic {
        severity: Severity::Note,
        label: DELETED,
        rule: judged.source.bundle.id.kind.into(),
        rule_help: "The base sent this object, and nothing sends it now.".into(),
        title: judged.to_string(),
        message: format!("is no longer sent by {}", judged.source.bundle.id),
        notes: Vec::new(),
        file: &judged.source.name,
        line: judged.line(),
        column: 1,
        end: None,
        excerpt: None,
        mend: None,
    }
}
