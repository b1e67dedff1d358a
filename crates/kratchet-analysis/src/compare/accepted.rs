//! Takes the differences that a baseline accepts out of a comparison.

use kratchet_core::{Cluster, Secrecy};
use kratchet_syntax::{Position, Segment, Value};
use kratchet_workspace::baseline::{self, Baseline, Choice, Command, Entry, Scope, Sighting};

use super::{Compared, Sides};
use crate::diff::{Difference, Severity};

const ALL_RULES: &str = "--all-rules";
const OBJECTS: &str = "--objects";

/// They lead to other nodes of a CRD, or only describe one.
const ASIDE: [&str; 8] =
    ["properties", "items", "additionalProperties", "description", "metadata", "spec", "versions", "schema"];

/// How a comparison is run and gated.
#[derive(Clone, Copy)]
pub struct Gate<'a> {
    pub clusters: &'a [Cluster],
    pub has_all_rules: bool,
    /// The least severity that fails the run.
    pub least: Severity,
}

impl Sides {
    /// Gives what is to be told of the baseline.
    pub fn accept(
        &self,
        compared: &mut [Compared<'_>],
        choice: Choice<'_>,
        gate: Gate<'_>,
    ) -> anyhow::Result<Vec<String>> {
        let flags = [(gate.has_all_rules, ALL_RULES), (!self.objects.is_empty(), OBJECTS)];
        let needs: Vec<String> = flags.into_iter().filter(|it| it.0).map(|it| it.1.into()).collect();
        let scope = Scope {
            releases: Some(gate.clusters.iter().map(|cluster| cluster.release).collect()),
            inputs: self.inputs.clone(),
            conditions: needs.clone(),
            ..Scope::default()
        };
        let mut baseline = Baseline::open(choice, Command::Diff, scope)?;
        for Compared { name, crd, old, differences, accepted } in compared.iter_mut() {
            let taken = differences.extract_if(.., |(difference, releases)| {
                let found =
                    entry(name, difference, &crd.value, old.as_ref().map(|it| &it.value)).needing(needs.clone());
                let is_wanted = difference.fails(gate.least);
                baseline
                    .accept(found, Sighting { releases: *releases, is_wanted, has_moved: &mut |_, _| false })
                    .is_some()
            });
            *accepted = taken.count();
        }
        let is_compared = |entry: &Entry| compared.iter().any(|it| entry.name.split(' ').next() == Some(&it.name));
        baseline.close(|entry| is_compared(entry) || baseline.covers(entry))
    }
}

/// The fingerprint covers what both editions say there, and how bad that is.
fn entry(name: &str, difference: &Difference, new: &Value, old: Option<&Value>) -> Entry {
    let mut path = Vec::new();
    let written = find(new, difference.position, &mut path).unwrap_or(Value::absent());
    let earlier = old.map_or(Value::absent(), |old| counterpart(old, new, &path));
    let [written, earlier] = [written, earlier].map(own_content);
    let version = difference.version.as_deref().unwrap_or_default();
    Entry {
        name: format!("{name} {version}").trim_end().into(),
        field: difference.field.clone(),
        finding: difference.change.into(),
        fingerprint: baseline::fingerprint([difference.severity().as_str(), &written, &earlier]),
        ..Entry::default()
    }
}

/// The outermost value at this position.
fn find<'a>(value: &'a Value, position: Position, path: &mut Vec<Segment>) -> Option<&'a Value> {
    if value.position == position {
        return Some(value);
    }
    let items = value.items().iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
    value.entries().map(|(key, child)| (Segment::member(key), child)).chain(items).find_map(|(step, child)| {
        path.push(step);
        find(child, position, path).or_else(|| path.pop().and(None))
    })
}

/// What the old edition has at a path in the new one. Only an item with a name, such as a version, has a counterpart.
fn counterpart<'a>(old: &'a Value, new: &Value, path: &[Segment]) -> &'a Value {
    match path.split_first() {
        None => old,
        Some((Segment::Field(key) | Segment::Key(key), rest)) => counterpart(old.get(key), new.get(key), rest),
        Some((Segment::Index(index), rest)) => {
            let item = new.items().get(*index).unwrap_or(Value::absent());
            let namesake = old.items().iter().find(|it| item.has("name") && it.get("name") == item.get("name"));
            namesake.map_or(Value::absent(), |namesake| counterpart(namesake, item, rest))
        }
    }
}

/// A CRD's schema is public, but a conversion webhook's address may have a login.
fn own_content(value: &Value) -> String {
    let mut own = value.clone();
    ASIDE.iter().for_each(|key| drop(own.remove(key)));
    baseline::open_parts(&own, Secrecy::Open)
}
