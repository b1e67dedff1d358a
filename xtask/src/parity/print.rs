//! Writes the figures, and a fault as a case in the form of docs/writing-rules.md.

use std::time::Instant;

use kratchet_core::Release;
use kratchet_syntax::read;
use serde_json::Value as Json;

use super::answer::{Answer, Difference};
use super::edit::merge_patch;
use super::stored::Origin;
use super::tally::{Fault, Tally};
use super::trial::{Trial, Write};

pub fn summary(tally: &Tally, release: Release, seed: u64, start: Instant) {
    println!("\n# Kubernetes {release}, seed {seed}, {} s", start.elapsed().as_secs());
    tally.suites.iter().for_each(|(suite, counts)| println!("# {suite:16}{counts}"));
    println!("# {:16}{}", "all", tally.total());
    tally.apart.iter().for_each(|(why, count)| println!("# set apart: {count} for {why}"));
}

pub fn headline(difference: &Difference, fault: &Fault) -> String {
    let what = match difference {
        Difference::NoVerdict(why) => format!("no verdict: {why}"),
        Difference::Missing(cause) => format!("only the server says {cause}"),
        Difference::Extra(cause) => format!("only kratchet says {cause}"),
    };
    let kinds: Vec<&str> = fault.kinds.iter().map(String::as_str).collect();
    let (cases, wrong) = (fault.cases, fault.wrong_verdicts);
    comment(&format!("{what} ({cases} cases, {wrong} wrong verdicts; {})", kinds.join(", ")))
}

pub fn case(fault: &Fault, release: Release) -> String {
    let Fault { case, trial: Trial { old, new, server, engine, .. }, .. } = fault;
    let mut lines = vec![said("server", server), said("kratchet", engine)];
    lines.extend(case.subject.definition().map(|definition| format!("{}\n---", document(definition))));
    // What an apply is compared with is the manifest before it, so that a removed field shows as null.
    let mut base = old.clone().unwrap_or_else(|| new.clone());
    let (mut before, mut after) = (base.clone(), new.clone());
    if case.write == Write::Apply {
        lines.push(comment(&format!(
            "A server-side apply, which a case file cannot state. Old object: {:?}.",
            case.origin
        )));
        if case.origin == Some(Origin::Applied) {
            before = case.subject.object.clone();
            before.as_object_mut().and_then(|fields| fields.remove("status"));
        }
    }
    for object in [&mut base, &mut before, &mut after] {
        object.get_mut("metadata").and_then(Json::as_object_mut).map(|metadata| metadata.remove("managedFields"));
    }
    lines.push(document(&base));
    lines.extend(["---".into(), "case: NAME".into()]);
    lines.extend((release.minor() != 34).then(|| format!("release: \"{release}\"")));
    lines.extend((case.write == Write::Status).then(|| "subresource: status".into()));
    lines.extend((case.origin == Some(Origin::Manifest)).then(|| "manifest: true".into()));
    lines.extend(old.iter().map(|_| format!("old: {{}}\nnew: {}", flow(&merge_patch(&before, &after)))));
    lines.push(format!("causes: {}\n---", flow(&server.causes.keys().cloned().collect())));
    lines.join("\n")
}

fn document(object: &Json) -> String {
    let fields =
        object.as_object().into_iter().flatten().map(|(name, value)| format!("{}: {}", word(name), flow(value)));
    fields.collect::<Vec<_>>().join("\n")
}

pub fn said(side: &str, answer: &Answer) -> String {
    comment(&format!("{side}: {} {}", answer.verdict.as_str(), answer.message))
}

pub fn comment(text: &str) -> String {
    const LONGEST: usize = 600;
    let start = &text[..text.floor_char_boundary(LONGEST)];
    format!("# {}{}", start.replace(char::is_control, " ").trim_end(), if start == text { "" } else { "…" })
}

/// YAML on one line.
pub fn flow(value: &Json) -> String {
    match value {
        Json::String(text) => word(text),
        Json::Array(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Json::Object(map) => {
            let entries: Vec<String> =
                map.iter().map(|(name, value)| format!("{}: {}", word(name), flow(value))).collect();
            format!("{{{}}}", entries.join(", "))
        }
        _ => value.to_string(),
    }
}

fn word(text: &str) -> String {
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "-./_".contains(c))
        && read::parse(text).is_ok_and(|value| value.as_str() == Some(text));
    if is_plain { text.into() } else { Json::from(text).to_string() }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn what_is_printed_reads_back_the_same() {
        let value = json!({"a/b": ["no", "y", "null", "1e3", "a: b", "", "a\nb", "web-2", 1.5, null], "0": {}});
        assert_eq!(read::parse(&format!("it: {}", flow(&value))).unwrap().get("it").to_json(), value);
    }
}
