//! Writes `shapes/`: one file for each Go package, with the structs that the kinds reach.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Context, Result};
use kratchet_core::{Release, Releases};

use super::kinds::{Kinds, has_shape};
use super::model::{Field, History, Snapshot, Struct};
use super::ranges::option;

#[derive(Default)]
struct Merged {
    is_atomic: bool,
    releases: BTreeSet<Release>,
    /// For each field, its descriptions from the oldest to the newest.
    fields: BTreeMap<String, Vec<(String, Vec<Release>)>>,
}

pub fn render(history: &History, kinds: &Kinds) -> Result<BTreeMap<String, String>> {
    let mut merged: BTreeMap<&str, Merged> = BTreeMap::new();
    let unsettled = atomic_at_times(history);
    for (&release, snapshot) in history {
        for (name, shape) in reachable(release, snapshot, kinds)? {
            merged.entry(name).or_default().add(release, shape, snapshot, &unsettled);
        }
    }
    let mut files: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for (name, shape) in merged {
        let package = name.rsplit_once('.').map_or(name, |(package, _)| package);
        files.entry(package.into()).or_default().push(shape.render(name));
    }
    Ok(files.into_iter().map(|(package, structs)| (package, structs.join("\n"))).collect())
}

/// The structs that are atomic in only some releases. The fields that hold them say so, since fields have ranges.
fn atomic_at_times(history: &History) -> BTreeSet<&str> {
    let having = |is_atomic: bool| -> BTreeSet<&str> {
        let structs = history.values().flat_map(|snapshot| &snapshot.structs);
        structs.filter(|(_, shape)| shape.is_atomic == is_atomic).map(|(name, _)| name.as_str()).collect()
    };
    &having(true) & &having(false)
}

fn reachable<'a>(release: Release, snapshot: &'a Snapshot, kinds: &Kinds) -> Result<BTreeMap<&'a str, &'a Struct>> {
    let is_root = |name| kinds.get(name).is_some_and(|row| has_shape(name, row) && row.known.contains(release));
    let roots = snapshot.kinds.iter().filter(|(name, _)| is_root(*name));
    let mut pending: Vec<&str> = roots.map(|(_, kind)| kind.root.as_str()).collect();
    let mut found = BTreeMap::new();
    while let Some(name) = pending.pop() {
        let shape = snapshot.structs.get(name).with_context(|| format!("{release} has no struct {name}"))?;
        if found.insert(name, shape).is_none() {
            pending.extend(shape.fields.values().flat_map(Field::structs));
        }
    }
    Ok(found)
}

impl Merged {
    fn add(&mut self, release: Release, shape: &Struct, snapshot: &Snapshot, unsettled: &BTreeSet<&str>) {
        self.is_atomic = shape.is_atomic && (self.is_atomic || self.releases.is_empty());
        self.releases.insert(release);
        for (name, field) in &shape.fields {
            let holds_atomic = unsettled.contains(field.shape.as_str())
                && snapshot.structs.get(&field.shape).is_some_and(|it| it.is_atomic);
            let field = &Field { is_atomic_map: field.is_atomic_map || holds_atomic, ..field.clone() };
            let (description, variants) = (describe(field, snapshot), self.fields.entry(name.clone()).or_default());
            match variants.last_mut() {
                Some((last, releases)) if *last == description => releases.push(release),
                _ => variants.push((description, vec![release])),
            }
        }
    }

    fn render(&self, name: &str) -> String {
        let mut text = format!("struct {name}{}\n", if self.is_atomic { " atomic" } else { "" });
        for (name, variants) in &self.fields {
            for (description, releases) in variants {
                let releases = option("releases", self.widened(releases), Releases::ALL);
                text += &format!("  {name} {description}{releases}\n");
            }
        }
        text
    }

    /// A release without the struct follows the nearest one with it, so most fields need no range.
    fn widened(&self, releases: &[Release]) -> Releases {
        let nearest = |release: Release| self.releases.range(..=release).next_back().or(self.releases.first());
        Release::all().filter(|release| nearest(*release).is_some_and(|it| releases.contains(it))).collect()
    }
}

fn describe(field: &Field, snapshot: &Snapshot) -> String {
    let has_strategy = |name: &str| field.patch_strategies.iter().any(|strategy| strategy == name);
    let mut words = vec![format!("{}{}", if field.is_pointer { "*" } else { "" }, field.shape)];
    // Without a list type, server-side apply follows the strategy of the strategic merge patch.
    let keys = match field.list_type.as_deref() {
        Some("map") => Some(field.list_keys.as_slice()),
        Some("set") => Some([].as_slice()),
        None if has_strategy("merge") && field.shape.starts_with("[]") => Some(field.patch_key.as_slice()),
        _ => None,
    };
    words.extend(keys.map(|keys| topology(keys, field.structs().next().and_then(|item| snapshot.structs.get(item)))));
    let merge = field.patch_key.as_ref().map_or("patch-merge".into(), |key| format!("patch-merge={key}"));
    let options = [
        (field.is_atomic_map, "atomic"),
        (has_strategy("merge"), &merge),
        (has_strategy("retainKeys"), "patch-retain-keys"),
        (has_strategy("replace"), "patch-replace"),
        (field.is_always_written, "always"),
    ];
    words.extend(options.into_iter().filter(|(is_set, _)| *is_set).map(|(_, word)| word.to_owned()));
    words.join(" ")
}

fn topology(keys: &[String], item: Option<&Struct>) -> String {
    let with_default = |key: &String| match item.and_then(|item| item.fields.get(key)?.default.as_ref()) {
        Some(default) => format!("{key}:{default}"),
        None => key.clone(),
    };
    if keys.is_empty() {
        "set".into()
    } else {
        format!("keys={}", keys.iter().map(with_default).collect::<Vec<_>>().join(","))
    }
}
