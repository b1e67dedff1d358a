//! Runs the case files in `cases/`. Their format is in `docs/writing-rules.md`.

use std::collections::BTreeSet;
use std::path::Path;

use kratchet_core::{Cluster, Finding, Model, Subresource, Write, pipeline};
use kratchet_crd::Definition;
use kratchet_syntax::{Map, Value, View, read};

use crate::BuiltIn;

/// A JSON merge patch, in which a map with numbers for keys edits the items of a list.
fn patched(base: &Value, patch: &Value) -> Value {
    let index = |key: &str| key.parse::<usize>().ok();
    match (base.view(), patch.view()) {
        _ if !patch.is_set() => base.clone(),
        (View::List(items), View::Map(edits)) if edits.iter().all(|(key, _)| index(key).is_some()) => {
            let mut items = items.to_vec();
            for (key, edit) in edits.iter() {
                match items.get_mut(index(key).unwrap()) {
                    Some(item) => *item = patched(item, edit),
                    None => items.push(edit.clone()),
                }
            }
            items.into()
        }
        (_, View::Map(edits)) => {
            let kept = base.entries().filter(|(key, _)| !patch.has(key)).map(|(key, value)| (key, value.clone()));
            let edits = edits.iter().filter(|(_, edit)| !edit.is_null());
            kept.chain(edits.map(|(key, edit)| (key, patched(base.get(key), edit)))).collect::<Map>().into()
        }
        _ => patch.clone(),
    }
}

fn model<'a>(object: &Value, crd: Option<&'a Definition>) -> &'a dyn Model {
    match BuiltIn::find(object.get("apiVersion").str(), object.get("kind").str()) {
        Some(built_in) => built_in,
        None => &crd.expect("a built-in kind, or a CRD before the base").versions()[0],
    }
}

/// What differs from the expectation, if anything does.
fn run_case(base: &Value, crd: Option<&Definition>, case: &Value) -> Option<String> {
    const KEYS: [&str; 11] = [
        "case",
        "release",
        "source",
        "gates",
        "subresource",
        "old",
        "new",
        "causes",
        "warnings",
        "forgiven",
        "manifest",
    ];
    case.entries().for_each(|(key, _)| assert!(KEYS.contains(&key), "unknown key {key}"));
    let mut cluster = Cluster::new(case.get("release").as_str().unwrap_or("1.34").parse().unwrap());
    let has_server = matches!(cluster.release.minor(), 25 | 29..=34);
    assert!(has_server || case.has("source"), "no server answers for {}, so name the `source`", cluster.release);
    cluster.gates = case.get("gates").entries().map(|(name, is_on)| (name.to_owned(), is_on.bool())).collect();
    let old = patched(base, case.get("old"));
    let new = patched(&old, case.get("new"));
    let keep = |model, old, cluster| match case.get("manifest").bool() {
        true => pipeline::create(model, old, cluster).0,
        false => pipeline::load(model, old, cluster),
    };
    let old = case.has("old").then(|| keep(model(&old, crd), old, &cluster));
    let subresource = if case.get("subresource").str() == "status" { Subresource::Status } else { Subresource::None };
    let write = Write { cluster: &cluster, old: old.as_ref(), subresource };
    let outcome = pipeline::judge(model(&new, crd), &mut new.clone(), write, pipeline::Arrival::default());

    let cause = |it: &Finding| format!("{} {}", it.reason.as_str().trim_start_matches("FieldValue"), it.field);
    let rule = |it: &Finding| it.rule.id.to_string();
    let found: [(&str, BTreeSet<String>); 3] = [
        ("causes", outcome.causes.iter().chain(&outcome.doubts).map(cause).collect()),
        ("warnings", outcome.warnings.iter().map(rule).collect()),
        ("forgiven", outcome.forgiven.iter().map(rule).collect()),
    ];
    found.into_iter().filter(|(key, _)| *key == "causes" || case.has(key)).find_map(|(key, found)| {
        let expected: BTreeSet<String> = case.get(key).items().iter().map(|it| it.str().trim().to_owned()).collect();
        let found: BTreeSet<String> = found.iter().map(|it| it.trim().to_owned()).collect();
        (found != expected).then(|| format!("{key}: expected {expected:?}, found {found:?}"))
    })
}

fn run_file(path: &Path, failures: &mut Vec<String>) -> usize {
    let (text, mut base, mut count) = (std::fs::read_to_string(path).unwrap(), Value::empty_map(), 0);
    let mut crd = None;
    for document in read::documents(&text) {
        let place = format!("{}:{}", path.display(), document.first_line);
        let value = document.parse().unwrap_or_else(|error| panic!("{place}: {error}")).value;
        if value.has("kind") {
            crd = Definition::new(std::mem::replace(&mut base, value)).ok().or(crd);
        } else if !value.is_null() {
            assert!(value.has("case") && value.has("causes"), "{place}: a case needs `case` and `causes`");
            failures.extend(
                run_case(&base, crd.as_ref(), &value).map(|why| format!("{place}: {}: {why}", value.get("case").str())),
            );
            count += 1;
        }
    }
    count
}

#[test]
fn every_case_gets_its_answer() {
    let (mut failures, mut count) = (Vec::new(), 0);
    for group in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/cases")).unwrap() {
        for file in std::fs::read_dir(group.unwrap().path()).unwrap() {
            count += run_file(&file.unwrap().path(), &mut failures);
        }
    }
    assert!(count > 0 && failures.is_empty(), "{} of {count} cases fail:\n{}", failures.len(), failures.join("\n"));
}
