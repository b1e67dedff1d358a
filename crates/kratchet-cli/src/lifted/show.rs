//! A comparison as a line of JSON, or as diagnostics.

use kratchet_analysis::lifted::outside::Commit;
use kratchet_analysis::lifted::{Claim, Comparison, Finding, Lifted, Original, Outcome, identifier};
use kratchet_workspace::counted;
use serde::Serialize;
use similar::TextDiff;

use crate::report::{Diagnostic, Excerpt, Severity};

#[derive(Serialize)]
pub struct Line<'a> {
    file: &'a str,
    line: usize,
    name: &'a str,
    source: &'a str,
    findings: &'a [Finding],
    commits: &'a [Commit],
    accepted: &'a [Finding],
    changed: bool,
    original: Option<&'a str>,
    diff: Option<String>,
    error: Option<&'a str>,
}

impl<'a> Line<'a> {
    pub fn of(copy: &'a Lifted, outcome: &'a Outcome) -> Self {
        let compared = outcome.as_ref().ok();
        let drifted = compared.filter(|it| it.findings.contains(&Finding::UpstreamChanged));
        Self {
            file: &copy.file.name,
            line: copy.line,
            name: &copy.name,
            source: &copy.source,
            findings: compared.map_or(&[], |it| &it.findings),
            commits: compared.map_or(&[], |it| &it.commits),
            accepted: compared.map_or(&[], |it| &it.accepted),
            changed: copy.is_marked_changed,
            original: compared.and_then(|it| it.pinned.as_ref()).map(|it| it.name.as_str()),
            diff: drifted.and_then(|it| Some(difference(it.pinned.as_ref()?, it.current.as_ref()?))),
            error: outcome.as_ref().err().map(String::as_str),
        }
    }
}

pub fn diagnostic<'a>(copy: &'a Lifted, comparison: &Comparison, finding: Finding, fails: bool) -> Diagnostic<'a> {
    let (title, message) = wording(copy, comparison, finding);
    let text = copy.file.go.text();
    let start = text[..copy.offset].rfind('\n').map_or(0, |index| index + 1);
    let before = &text[start..copy.offset];
    let mark = before.len()..before.len() + identifier(&copy.name).len();
    let excerpt = Excerpt::of_code(text[start..].lines().next().unwrap_or_default(), copy.line, mark);
    Diagnostic {
        severity: if fails { Severity::Error } else { Severity::Warning },
        label: if fails { "error" } else { "warning" },
        rule: finding.name().into(),
        rule_help: finding.help().into(),
        title: format!("{} {title}", copy.name),
        message,
        notes: if finding.is_drift() { drift_notes(comparison) } else { Vec::new() },
        file: &copy.file.name,
        line: copy.line,
        column: before.chars().count() + 1,
        end: None,
        excerpt: Some(excerpt),
        mend: None,
    }
}

fn wording(copy: &Lifted, comparison: &Comparison, finding: Finding) -> (&'static str, String) {
    let (pinned, source) = (comparison.pinned.as_ref(), &copy.source);
    let original = pinned.map(|it| format!("{} of {} at {}", it.name, it.path, it.revision)).unwrap_or_default();
    let lines = pinned.map(|it| format!("#L{}-L{}", it.lines.start(), it.lines.end())).unwrap_or_default();
    match finding {
        Finding::UpstreamChanged => ("has changed upstream", format!("copied from {original}")),
        Finding::UpstreamRemoved => {
            ("is gone upstream", format!("copied from {original}, which has since been removed, renamed or moved"))
        }
        Finding::SourceNotFound if comparison.has_pinned_file => {
            ("has no original", format!("nothing has this name in {source}; if it was renamed, give its lines there"))
        }
        Finding::SourceNotFound => ("has no original", format!("there is no such file as {source}")),
        Finding::UndeclaredChange => {
            let way = if copy.claim == Claim::Marker { "add `// +lifted:changed`" } else { "say \"adapted from\"" };
            ("differs from its original", format!("compare with {original}; if that is meant, {way}"))
        }
        Finding::StalePin => ("has a stale pin", format!("it has every change since {original}; move the pin forward")),
        Finding::NeedlessChanged => ("equals its original", "remove `// +lifted:changed`".to_owned()),
        Finding::StaleLines => ("has stale line numbers", format!("{original} stands at {lines}")),
        Finding::Unpinned => (
            "is not pinned",
            "its address names the commit that it is compared with, so no change can show; name the one copied".into(),
        ),
    }
}

fn drift_notes(comparison: &Comparison) -> Vec<String> {
    let line = |it: &Commit| format!("\n{} {} {}", it.id.get(..10).unwrap_or(&it.id), it.date, it.subject);
    let history = match (&comparison.history_gap, comparison.commits.as_slice()) {
        (Some(gap), _) => format!("the commits cannot be listed: {gap}"),
        (None, []) => "no commit since the pin has changed it; the pinned branch may have a change of its own".into(),
        (None, commits) => {
            format!("{}:{}", counted(commits.len(), "commit"), commits.iter().map(line).collect::<String>())
        }
    };
    let versions = comparison.pinned.as_ref().zip(comparison.current.as_ref());
    let difference = versions.map(|(pinned, current)| difference(pinned, current).replace('\t', "    "));
    comparison.are_commits_wanted.then_some(history).into_iter().chain(difference).collect()
}

/// A unified diff, with the line numbers of the upstream files.
fn difference(pinned: &Original, current: &Original) -> String {
    let (old, new) = (format!("{}\n", pinned.text), format!("{}\n", current.text));
    let diff = TextDiff::from_lines(&old, &new);
    let mut text = format!("--- {}:{}\n+++ {}:{}\n", pinned.revision, pinned.path, current.revision, current.path);
    for hunk in diff.grouped_ops(3) {
        let (Some(first), Some(last)) = (hunk.first(), hunk.last()) else { continue };
        let range = |start, end: usize, first_line| format!("{},{}", start + first_line, end - start);
        let old = range(first.old_range().start, last.old_range().end, pinned.first_line);
        let new = range(first.new_range().start, last.new_range().end, current.first_line);
        text += &format!("@@ -{old} +{new} @@\n");
        text.extend(hunk.iter().flat_map(|it| diff.iter_changes(it)).map(|it| format!("{}{}", it.tag(), it.value())));
    }
    text
}
