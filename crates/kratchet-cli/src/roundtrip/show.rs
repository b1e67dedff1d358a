//! What `roundtrip` found, as lines of JSON or as diagnostics at the Go fields.

use std::io;
use std::path::Path;

use kratchet_analysis::go_clients::fails;
use kratchet_analysis::go_types::Root;
use kratchet_analysis::roundtrip::{Effect, Fix, Loss, Witness};
use kratchet_go::types::{Place, Structs, Type};
use kratchet_workspace::outside::Files;
use serde_json::json;

use crate::report::{Diagnostic, Excerpt, Format, Report, Severity};

pub fn report(
    report: &mut Report,
    format: Format,
    files: &dyn Files,
    structs: &Structs,
    root: &Root<'_>,
    losses: &[Loss],
) -> io::Result<()> {
    let name = format!("{} {}", root.definition.kind(), root.version.name());
    let own_place = if let Type::Struct(id) = root.kind { structs[id].place.as_ref() } else { None };
    let located =
        |place: Option<&Place>| place.or(own_place).map_or((String::new(), 1), |it| (shown(files, &it.file), it.line));
    if losses.is_empty() {
        report.subject(&located(None).0, &name, &[])?;
    }
    for loss in losses {
        let (file, line) = located(loss.place.as_ref());
        if format == Format::Jsonl {
            report.line(&json_line(root, loss, &file, line))?;
        } else {
            let (title, text) = (format!("{name}: {}", loss.field), files.read(Path::new(&file)).unwrap_or_default());
            report.subject(&file, &title, &[diagnostic(loss, title.clone(), &file, line, &text)])?;
        }
    }
    Ok(())
}

/// Imports are found by absolute paths, but annotations need them from the working folder.
fn shown(files: &dyn Files, file: &Path) -> String {
    let whole = files.resolve(file);
    whole.strip_prefix(files.resolve(Path::new("."))).unwrap_or(file).to_string_lossy().into_owned()
}

fn parts(loss: &Loss) -> (&'static str, &str, Option<&Witness>) {
    match &loss.effect {
        Effect::Deadlock { witness, .. } => ("deadlock", &witness.change, Some(witness)),
        Effect::Drift(witness) => ("drift", &witness.change, Some(witness)),
        Effect::Unchecked { why, .. } => ("unchecked", why, None),
    }
}

fn json_line(root: &Root<'_>, loss: &Loss, file: &str, line: usize) -> serde_json::Value {
    let (effect, message, witness) = parts(loss);
    let (causes, fixes) = if let Effect::Deadlock { causes, fixes, .. } = &loss.effect {
        (&causes[..], &fixes[..])
    } else {
        Default::default()
    };
    let fix = |it: &Fix| json!({"kind": it.kind, "change": it.change, "cost": it.cost, "freesStored": it.frees_stored});
    let cause = |it: &kratchet_core::Finding| json!({"rule": it.rule.id, "reason": it.reason.as_str(), "field": it.field, "message": it.message});
    json!({
        "crd": root.definition.name(),
        "version": root.version.name(),
        "field": loss.field,
        "file": file,
        "line": line,
        "effect": effect,
        "fails": fails(loss),
        "message": message,
        "witness": witness.map(|it| {
            json!({"stored": it.stored, "sent": it.sent, "subresource": it.is_status_write.then_some("status")})
        }),
        "causes": causes.iter().map(cause).collect::<Vec<_>>(),
        "fixes": fixes.iter().map(fix).collect::<Vec<_>>(),
    })
}

fn diagnostic<'a>(loss: &Loss, title: String, file: &'a str, line: usize, text: &'a str) -> Diagnostic<'a> {
    let (rule, message, witness) = parts(loss);
    let (severity, label) = match &loss.effect {
        _ if fails(loss) => (Severity::Error, "error"),
        Effect::Drift(_) => (Severity::Note, "note"),
        _ => (Severity::Warning, "warning"),
    };
    let mut notes = Vec::new();
    let rule_help = match &loss.effect {
        Effect::Deadlock { witness, causes, fixes } => {
            let way = if witness.is_status_write { " to /status" } else { "" };
            notes.extend(causes.iter().map(|it| format!("the write{way} is refused: {} {}", it.field, it.message)));
            notes.extend(fixes.iter().map(|it| {
                let rest = if it.frees_stored { "" } else { "; objects that are stuck stay so" };
                format!("fix: {}\ncost: {}{rest}", it.change, it.cost)
            }));
            "The server accepts what a Go client writes back after reading an object."
        }
        Effect::Drift(_) => "A Go client writes a value back as it read it.",
        Effect::Unchecked { is_compared_with_old, .. } => {
            let advice = "a rule compares it with oldSelf; once you know that it is written back unchanged, --skip it";
            notes.extend(is_compared_with_old.then(|| advice.to_owned()));
            "It is known how a Go client writes each field."
        }
    };
    notes.extend(witness.map(|it| format!("stored: {}", it.stored)));
    let excerpt = text
        .lines()
        .nth(line.saturating_sub(1))
        .map(|text| Excerpt::of_code(text, line, text.len() - text.trim_start().len()..text.len()));
    let column = 1 + excerpt.as_ref().map_or(0, |it| it.mark.start);
    Diagnostic {
        severity,
        label,
        rule: rule.into(),
        rule_help: rule_help.into(),
        title,
        message: message.to_owned(),
        notes,
        file,
        line,
        column,
        end: None,
        excerpt,
        mend: None,
    }
}
