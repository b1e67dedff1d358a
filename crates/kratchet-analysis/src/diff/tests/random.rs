//! Random schemas with a random change: every witness holds, and no object breaks on a change that is called safe.

use std::sync::Arc;

use fastrand::Rng;
use kratchet_core::{Cluster, Release, Subresource, Verdict};
use kratchet_engine::{Definitions, Request, Way, World};
use kratchet_syntax::Value;
use serde_json::{Value as Json, json};

use super::{between, briefs, crd, patched};
use crate::diff::{Difference, Severity};
use crate::trial::Operation;

const NAMES: [&str; 3] = ["a", "b", "c"];
const TEXTS: [&str; 6] = ["", "a", "ab", "abc", "B", "10.0.0.1"];

pub fn pick<const N: usize>(rng: &mut Rng, choices: [Json; N]) -> Json {
    rng.choice(choices).unwrap()
}

fn schema(rng: &mut Rng, depth: usize) -> Json {
    let mut node = match rng.usize(if depth == 0 { 0..4 } else { 1..9 }) {
        0 => json!({"type": "number"}),
        1 => json!({"type": "integer"}),
        2 => json!({"type": "string"}),
        3 => json!({"x-kubernetes-int-or-string": true}),
        4 => json!({"type": "array", "maxItems": 3, "items": schema(rng, depth - 1)}),
        5 => json!({"type": "object", "additionalProperties": schema(rng, depth - 1)}),
        _ => json!({"type": "object", "properties": {"a": schema(rng, depth - 1), "b": schema(rng, 0)}}),
    };
    for _ in 0..rng.usize(0..3) {
        node = patched(&node, &keyword(rng, &node));
    }
    node
}

/// A merge patch that suits the node's type.
fn keyword(rng: &mut Rng, node: &Json) -> Json {
    let (count, flag, name) = (rng.u8(0..4), rng.bool(), NAMES[rng.usize(0..2)]);
    let rule = |text: String| json!({"x-kubernetes-validations": [{"rule": text}]});
    match node["type"].as_str() {
        _ if rng.usize(0..8) == 0 => pick(rng, [json!({"nullable": flag}), rule("self == oldSelf".into())]),
        Some("integer" | "number") => pick(
            rng,
            [
                json!({"minimum": count, "exclusiveMinimum": flag}),
                json!({"maximum": count, "exclusiveMaximum": flag}),
                json!({"multipleOf": count + 1}),
                json!({"enum": [1, count + 2]}),
                json!({"default": count}),
                json!({"type": if flag { "integer" } else { "number" }}),
                rule(format!("self > {count}")),
                rule("self >= oldSelf".into()),
            ],
        ),
        Some("array") => pick(
            rng,
            [
                json!({"minItems": count}),
                json!({"maxItems": count}),
                json!({"x-kubernetes-list-type": "set"}),
                json!({"x-kubernetes-preserve-unknown-fields": true}),
                rule(format!("size(self) != {count}")),
            ],
        ),
        Some("object") => {
            let field = schema(rng, 0);
            pick(
                rng,
                [
                    json!({"required": [name]}),
                    json!({"minProperties": count}),
                    json!({"maxProperties": count}),
                    json!({"properties": {"c": field}}),
                    json!({"properties": {"b": null}}),
                    json!({"x-kubernetes-preserve-unknown-fields": true}),
                    json!({"additionalProperties": flag}),
                    json!({"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
                    json!({"not": {"required": [name]}}),
                    rule("has(self.a) == has(self.b)".into()),
                ],
            )
        }
        _ => pick(
            rng,
            [
                json!({"minLength": count}),
                json!({"maxLength": count}),
                json!({"pattern": if flag { "^[a-z]+$" } else { "^a?b?$" }}),
                json!({"enum": TEXTS[usize::from(count)..]}),
                json!({"format": "ipv4"}),
                json!({"default": "a"}),
                json!({"type": null, "x-kubernetes-int-or-string": true}),
            ],
        ),
    }
}

fn changed(rng: &mut Rng, node: &Json) -> Json {
    let places = ["/items", "/additionalProperties", "/properties/a", "/properties/b"];
    let below: Vec<_> = places.into_iter().filter(|it| node.pointer(it).is_some_and(Json::is_object)).collect();
    let Some(place) = rng.choice(below).filter(|_| rng.usize(0..3) > 0) else {
        return patched(node, &keyword(rng, node));
    };
    let mut result = node.clone();
    *result.pointer_mut(place).unwrap() = changed(rng, node.pointer(place).unwrap());
    result
}

/// Mostly of the node's type, and blind to its other keywords.
fn value(rng: &mut Rng, node: &Json) -> Json {
    match node["type"].as_str() {
        _ if rng.usize(0..10) == 0 => pick(rng, [Json::Null, json!({"c": 1}), json!(0.5)]),
        Some("array") => (0..rng.usize(0..4)).map(|_| value(rng, &node["items"])).collect(),
        Some("object") => {
            let child = |name| node["properties"].get(name).unwrap_or(&node["additionalProperties"]);
            let member =
                |name| (rng.usize(0..5) < if name == "c" { 1 } else { 3 }).then(|| (name, value(rng, child(name))));
            NAMES.into_iter().filter_map(member).collect()
        }
        Some("integer" | "number") => rng.i8(-1..6).into(),
        None if rng.bool() => rng.i8(-1..6).into(),
        _ => rng.choice(TEXTS).into(),
    }
}

pub fn world(crd: &Json) -> World {
    let mut definitions = Definitions::default();
    definitions.install(&Value::from(crd), "test").unwrap();
    World::new(Cluster::new(Release::NEWEST)).with_definitions(Arc::new(definitions))
}

pub fn verdict(world: &World, old: Option<&Value>, new: &Value) -> Verdict {
    world.judge(Request { new: new.clone(), old, way: Way::Replace, subresource: Subresource::None }).verdict()
}

fn holds(difference: &Difference, [old, new]: &[World; 2]) -> bool {
    let Some(proof) = difference.proof() else { return true };
    let (witness, stored) = (&proof.witness, proof.stored.as_ref());
    if difference.change == "rule-refuses-unchanged" {
        let is_storable = [old, new].iter().any(|world| verdict(world, None, witness) == Verdict::Allowed);
        return is_storable && proof.blocked.contains(Operation::Metadata);
    }
    stored.is_none_or(|stored| verdict(old, None, stored) == Verdict::Allowed)
        && verdict(old, stored, witness) == Verdict::Allowed
        && verdict(new, stored, witness) == Verdict::Denied
}

/// `DIFF_CASES` asks for a longer run.
#[test]
fn witnesses_hold_and_safe_changes_refuse_nothing() {
    let cases = std::env::var("DIFF_CASES").map_or(400, |count| count.parse().unwrap());
    let (mut witnesses, mut safe_writes, mut faults) = (0, 0, String::new());
    let server = World::new(Cluster::new(Release::NEWEST));
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let first = schema(rng, 2);
        let mut specs = [changed(rng, &first), first];
        rng.shuffle(&mut specs);
        let crds = specs.each_ref().map(crd);
        if specs[0] == specs[1] || crds.iter().any(|crd| verdict(&server, None, &crd.into()) != Verdict::Allowed) {
            continue;
        }
        let (found, worlds) = (between(&crds[0], &crds[1]), crds.each_ref().map(world));
        let case = format!("{} to {}: {}", specs[0], specs[1], briefs(&found));
        witnesses += found.iter().filter_map(Difference::proof).count();
        faults.extend((!found.iter().all(|it| holds(it, &worlds))).then(|| format!("{case}\n")));
        if found.iter().any(|it| it.severity() > Severity::Notice) {
            continue;
        }
        let object =
            |spec| json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
        let objects = (0..60).map(|_| Value::from(&object(value(rng, &specs[0]))));
        let objects: Vec<_> = objects.filter(|it| verdict(&worlds[0], None, it) == Verdict::Allowed).collect();
        let creates = objects.iter().map(|new| (None, new));
        let mut writes = creates.chain(objects.windows(2).map(|pair| (Some(&pair[0]), &pair[1])));
        let broken = writes.find(|(old, new)| {
            safe_writes += 1;
            worlds.each_ref().map(|world| verdict(world, *old, new)) == [Verdict::Allowed, Verdict::Denied]
        });
        faults.extend(
            broken.map(|(old, new)| format!("{case}, but refuses {new} over {:?}\n", old.map(Value::to_string))),
        );
    }
    assert!(faults.is_empty(), "{faults}");
    println!("{witnesses} witnesses hold, and {safe_writes} writes survive safe changes");
    assert!(witnesses > 30 && safe_writes > 1_000);
}
