//! Fields that are lost on the way between versions. Without a webhook, a conversion only prunes.

use kratchet_core::pipeline;
use kratchet_crd::Version;
use kratchet_syntax::{Segment, Value};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::change::Node;
use super::definition::{Edition, of_version};
use super::pattern::{self, ITEM};
use super::{Assessment, Difference};
use crate::witness::{Generator, put, schema_at};

/// A field that one version has and another drops.
struct Gap<'a> {
    path: Vec<Segment>,
    holder: &'a Version,
    lacker: &'a Version,
    /// In the holder's schema.
    written: &'a Value,
}

/// Those that `known` has too are no change.
pub(super) fn between_versions(known: Option<&Edition<'_>>, new: &Edition<'_>) -> Vec<Difference> {
    let known: FxHashSet<_> = known.into_iter().flat_map(gaps).map(|gap| gap.identity()).collect();
    let report = |Gap { path, holder, lacker, written }: Gap<'_>| {
        let (served, message) = match lacker.is_storage() {
            true => (holder, format!("the storage version {} lacks the field", lacker.name())),
            false => (lacker, format!("{} lacks this field of the storage version", lacker.name())),
        };
        let message = format!("{message}, and there is no conversion webhook");
        let difference = of_version(served, "field-lost", message, written, shown(new, holder, lacker, &path)?);
        Some(Difference { field: pattern::display(&path), ..difference })
    };
    gaps(new).into_par_iter().filter(|gap| !known.contains(&gap.identity())).filter_map(report).collect()
}

/// The first field of the stored objects that the new storage version drops.
pub(super) fn in_storage(old: &Edition<'_>, before: &Version, after: &Version) -> Option<Assessment> {
    missing(before, after).iter().find_map(|gap| shown(old, writer(old, gap)?, after, &gap.path))
}

impl Gap<'_> {
    fn identity(&self) -> (String, String, bool, Vec<Segment>) {
        (self.holder.name().into(), self.lacker.name().into(), self.lacker.is_storage(), self.path.clone())
    }
}

fn gaps<'a>(edition: &Edition<'a>) -> Vec<Gap<'a>> {
    let storage = edition.storage().filter(|_| !edition.definition.converts_by_webhook());
    let pairs = edition.served().filter(|it| !it.is_storage()).filter_map(|served| Some((served, storage?)));
    let all = pairs.flat_map(|(served, storage)| missing(served, storage).into_iter().chain(missing(storage, served)));
    all.filter_map(|gap| Some(Gap { holder: writer(edition, &gap)?, ..gap })).collect()
}

/// A served version through which the field gets into an object.
fn writer<'a>(edition: &Edition<'a>, gap: &Gap<'a>) -> Option<&'a Version> {
    let has_it = |version: &&Version| schema_at(version.schema(), &gap.path).is_some();
    Some(gap.holder).filter(|it| it.is_served()).or_else(|| edition.served().find(has_it))
}

fn missing<'a>(holder: &'a Version, lacker: &'a Version) -> Vec<Gap<'a>> {
    let mut found = Vec::new();
    walk(Node::root(holder), Node::root(lacker), &mut Vec::new(), &mut |path, written| {
        found.push(Gap { path: path.to_vec(), holder, lacker, written });
    });
    found
}

fn walk<'a>(has: Node<'a>, other: Node<'a>, path: &mut Vec<Segment>, note: &mut dyn FnMut(&[Segment], &'a Value)) {
    let names =
        has.schema.properties.keys().filter(|name| !(has.schema.is_implicit(name) && other.schema.is_implicit(name)));
    let fields =
        names.map(|name| (Segment::Field(name.clone()), has.property(name), other.property(name).or(other.values())));
    let unknown = (has.is_open() && has.schema.items.is_none() && other.values().is_none()).then_some(has);
    let rest = [
        (Segment::Key("undeclared".into()), has.values().or(unknown), other.values()),
        (ITEM, has.items(), other.items()),
    ];
    for (step, own, others) in fields.chain(rest) {
        let is_member = step != ITEM;
        path.push(step);
        match (own, others) {
            (Some(own), Some(others)) => walk(own, others, path, note),
            (Some(own), None) if is_member && !other.is_open() => note(path, own.source),
            _ => {}
        }
        path.pop();
    }
}

/// `None` if the engine finds that the value survives.
fn shown(edition: &Edition<'_>, holder: &Version, lacker: &Version, path: &[Segment]) -> Option<Assessment> {
    let generator = edition.generator(holder);
    let has_value = |object: &Value| object.follow(path).is_set();
    let witness = generator.reaching(path).or_else(|| {
        let mut object = generator.start_for(path);
        put(holder.schema(), &mut object, path, Some("a".into()));
        generator.settle(object, &has_value)
    });
    let Some(witness) = witness else {
        return Some(Assessment::Unproven("its value would be lost, but no object was found that has it"));
    };
    let witness = writable(edition, &generator, lacker, path, &witness).unwrap_or(witness);
    let converted = pipeline::load(lacker, witness.clone(), &edition.world.cluster);
    let way = match lacker.is_storage() {
        true => format!("a write through {}", holder.name()),
        false => format!("a read and a write through {}", lacker.name()),
    };
    let effect = format!("after {way}, {} is gone from the stored object", pattern::display(path));
    (!has_value(&converted)).then(|| Assessment::Loss { witness: Box::new(witness), effect })
}

/// An object with the value that `plain` has, and with all that `lacker` asks of a write.
fn writable(
    edition: &Edition<'_>,
    holder: &Generator<'_>,
    lacker: &Version,
    path: &[Segment],
    plain: &Value,
) -> Option<Value> {
    let other = (!lacker.is_storage()).then(|| edition.generator(lacker))?;
    let start = other.reaching(path.split_last()?.1)?;
    let is_kept = |object: &Value| {
        let mut read = other.loaded(object);
        read.copy_field("apiVersion", &start);
        object.follow(path).is_set() && other.accepts(&read)
    };
    let mut object = start.clone();
    object.copy_field("apiVersion", plain);
    put(holder.schema(), &mut object, path, Some(plain.follow(path).clone()));
    holder.settle(object, &is_kept)
}
