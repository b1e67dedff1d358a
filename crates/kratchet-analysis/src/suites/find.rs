//! Tells the suites among the inputs from other files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_syntax::Value;
use kratchet_syntax::read::{self, Document, Parsed, SyntaxError};
use kratchet_workspace::input::{self, Role, Source, Walk};
use kratchet_workspace::outside::Files;
use kratchet_workspace::settings::Patterns;
use kratchet_workspace::{Notices, definitions};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::read::Reader;
use super::suite::Suite;

const TELLING_KEYS: [&str; 3] = ["crdName", "onCreate", "onUpdate"];

pub struct Found {
    pub suites: Vec<Suite>,
    /// The inputs that may hold a CRD.
    pub definitions: Vec<Arc<Source>>,
}

pub fn suites(files: &dyn Files, paths: &[PathBuf], exclude: &Patterns, notices: &mut Notices) -> Found {
    let mut sources = read_inputs(files, paths, exclude, notices);
    let mut suites = Vec::new();
    for (found, mut told) in sources.par_iter().map(|source| read_file(files, source)).collect::<Vec<_>>() {
        suites.extend(found);
        notices.errors.append(&mut told.errors);
        notices.warnings.append(&mut told.warnings);
    }
    sources.retain(|source| definitions::is_mentioned_in(&source.text));
    Found { suites, definitions: sources.into_iter().map(Arc::new).collect() }
}

fn read_inputs(files: &dyn Files, paths: &[PathBuf], exclude: &Patterns, notices: &mut Notices) -> Vec<Source> {
    let Walk { files: mut found, mut unreadable, .. } = Walk::of(files, paths, exclude);
    // A link to a folder above it leads to no suite that the walk would miss.
    let leads_up = |path: &Path| {
        let target = files.resolve(path);
        path.ancestors().skip(1).any(|above| files.resolve(above) == target)
    };
    unreadable.retain(|it| !leads_up(&it.path));
    let mut seen = FxHashSet::default();
    found.retain(|file| seen.insert(files.resolve(&file.path)));
    let sources = input::read_files(files, found, &mut unreadable);
    notices.errors.extend(unreadable.into_iter().map(Into::into));
    sources
}

fn read_file(files: &dyn Files, source: &Source) -> (Vec<Suite>, Notices) {
    let (mut suites, mut notices) = (Vec::new(), Notices::default());
    let is_named = matches!(source.role, Role::Named) && !definitions::is_mentioned_in(&source.text);
    let is_suite = is_named || source.path().file_stem().is_some_and(|it| it.to_string_lossy().ends_with("testsuite"));
    let mentions_key = |document: &Document<'_>| TELLING_KEYS.iter().any(|key| document.text.contains(key));
    for document in read::documents(&source.text).filter(|document| is_suite || mentions_key(document)) {
        match document.parse() {
            Ok(Parsed { value, dropped, .. }) if !value.is_null() && (is_suite || has_keys_of_suite(&value)) => {
                let mut reader = Reader::new(files, source, document, value.position, &mut notices);
                reader.tell_dropped(&dropped);
                suites.extend(reader.suite(&value));
            }
            Err(SyntaxError { message, position }) if is_suite || has_lines_of_suite(document.text) => {
                notices.errors.push(anyhow::anyhow!("{}: {message}", source.place(&document, position)));
            }
            _ => {}
        }
    }
    (suites, notices)
}

/// It also knows a suite in which one key is misspelled or misplaced.
fn has_keys_of_suite(value: &Value) -> bool {
    let holds_tests = |holder: &Value| {
        ["onCreate", "onUpdate"].iter().any(|key| holder.get(key).items().iter().any(|test| test.has("initial")))
    };
    let tests = value.get("tests");
    (tests.is_set() && TELLING_KEYS.iter().any(|key| value.has(key) || tests.has(key)))
        || holds_tests(value)
        || value.entries().any(|(_, child)| holds_tests(child))
}

fn has_lines_of_suite(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("crdName:") || line.starts_with("tests:"))
}
