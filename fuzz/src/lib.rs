//! Each target takes any text, and must neither panic nor hang.

pub mod yaml;

use std::sync::Arc;

use kratchet_cel::{Budget, Environment, Field, Schema, Type};
use kratchet_core::{Cluster, Quantity, Release, Subresource, net, openapi_formats, time, url};
use kratchet_engine::{Definitions, Identity, Request, Way, World};
use kratchet_go::marker::{Address, marker};
use kratchet_pattern::Pattern;
use kratchet_syntax::{Position, Value, read};

pub struct Target {
    pub name: &'static str,
    pub run: fn(&str),
}

pub static TARGETS: [Target; 7] = [
    Target { name: "yaml", run: |text| assert_eq!(yaml::disagreement(text), None) },
    Target { name: "scalars", run: scalars },
    Target { name: "quantities", run: quantities },
    Target { name: "patterns", run: patterns },
    Target { name: "cel", run: cel },
    Target { name: "markers", run: markers },
    Target { name: "pipeline", run: pipeline },
];

/// The reader. What it parses survives being written as JSON, which is how old objects are kept.
fn scalars(text: &str) {
    for document in read::documents(text) {
        let items = document.cut_list().map(|listing| listing.items).unwrap_or_default();
        for document in items.into_iter().chain([document]) {
            document.outline("versions");
            match document.parse() {
                Ok(parsed) => assert_eq!(read::parse_json(&parsed.value.to_string()).ok(), Some(parsed.value)),
                Err(error) => _ = document.split_at(error.position).1.locate(Position::at(text.len())),
            }
        }
    }
}

/// Quantities, and the other small formats.
fn quantities(text: &str) {
    if let Some(quantity) = Quantity::parse(text) {
        assert_eq!(Quantity::parse(&quantity.to_string()), Some(quantity));
        let _ = (quantity.units(), quantity.rounded_to_millis().millis());
    }
    let _ = (time::parse_rfc3339(text), net::parse_cidr(text), url::Url::parse(text), url::Url::parse_request(text));
    let (name, value) = text.split_once(' ').unwrap_or_default();
    openapi_formats::named(name).map(|format| format.accepts(value));
}

/// A pattern on the first line, and a text to search after it.
fn patterns(text: &str) {
    let (source, haystack) = text.split_once('\n').unwrap_or((text, "aé"));
    if let Ok(pattern) = Pattern::new(source) {
        assert_eq!(pattern.is_match(haystack), pattern.find_all(haystack).next().is_some());
    }
}

/// Some choice that the fuzzer can steer through the length of the text.
fn pick<T: Copy>(text: &str, choices: &[T]) -> T {
    choices[text.len() % choices.len()]
}

fn release(text: &str) -> Release {
    pick(text, &Release::all().collect::<Vec<_>>())
}

fn cel(text: &str) {
    let fields = [("i", Type::Int), ("s", Type::String), ("d", Type::Double), ("any", Type::Dyn)];
    let schema = Schema::object(fields.map(|(name, kind)| Field::new(name, Schema::of(kind))));
    let environment = Environment::for_stored(release(text)).variable("self", schema.clone());
    if let Ok(program) = environment.optional_variable("oldSelf", schema).compile(text) {
        let object = read::parse("{i: -7, s: aé, d: 0.5, any: [{a: 1}, x, null]}").unwrap_or(Value::null());
        let _ = (program.estimate(), program.literals(), program.comparisons("self", "oldSelf"));
        let _ = program.evaluate(&[("self", &object)], &mut Budget::for_object());
    }
}

/// No part of a marker becomes an option for git, or a path outside the clone.
fn markers(text: &str) {
    if let Some(Address { origin, .. }) = marker(text).and_then(|(_, value)| Address::parse(value).ok()) {
        assert!(!origin.reference.starts_with('-') && !origin.reference.contains(char::is_control));
        assert!(!origin.path.starts_with('/') && origin.path.split('/').all(|part| part != ".."));
    }
}

/// A stream of objects. Its CRDs are installed, and each object is a create and an update of the one before.
fn pipeline(text: &str) {
    let objects: Vec<Value> = read::documents(text).filter_map(|it| it.parse().ok()).map(|it| it.value).collect();
    let mut definitions = Definitions::default();
    for crd in objects.iter().filter(|object| Identity::of(object, "").is_definition()) {
        let _ = definitions.install(crd, "the input");
    }
    let world = World::new(Cluster::new(release(text))).with_definitions(Arc::new(definitions));
    let way = pick(text, &[Way::AnyApply, Way::ClientSide, Way::ServerSide, Way::Replace]);
    let subresource = pick(text, &[Subresource::None, Subresource::None, Subresource::Status]);
    for (index, new) in objects.iter().enumerate() {
        let old = objects[..index].last().filter(|old| old.get("kind") == new.get("kind")).unwrap_or(new);
        world.judge(Request { new: new.clone(), old: None, way, subresource: Subresource::None });
        world.judge(Request { new: new.clone(), old: Some(old), way, subresource });
    }
}

#[cfg(test)]
mod tests {
    /// `seeds/TARGET.yaml` lists texts to start from, and each that once broke the target.
    #[test]
    fn no_seed_breaks_its_target() {
        for target in &super::TARGETS {
            let path = format!("{}/seeds/{}.yaml", env!("CARGO_MANIFEST_DIR"), target.name);
            let seeds = kratchet_syntax::read::parse(&std::fs::read_to_string(path).unwrap()).unwrap();
            assert!(!seeds.items().is_empty());
            seeds.items().iter().for_each(|seed| (target.run)(seed.str()));
        }
    }
}
