//! What must hold of the engine's answers to any request, tried on the fuzzer's edits without a server.

use std::collections::BTreeSet;
use std::sync::Arc;

use fastrand::Rng;
use kratchet_analysis::remedy::Remedy;
use kratchet_analysis::trial::{Clients, Trial};
use kratchet_builtin::{EMPTY_MAP, POD_UPDATE};
use kratchet_core::{Cluster, Finding, Outcome, Release, Subresource, Verdict};
use kratchet_engine::{Definitions, Request, Way, World};
use kratchet_syntax::{Value, read};
use serde_json::{Value as Json, json};

use super::custom::{Designer, Grammar};
use super::edit::{Step, edited};
use super::guide::Site;
use super::mutate::{Aim, Mutator};
use super::subject::{self, Home, Subject};
use super::vocabulary::{Faults, Vocabulary};

/// Calls `test` with edited examples of every kind, on the oldest release, the newest and one between.
fn for_edited_objects(seed: u64, mut test: impl FnMut(&World, &Json, &mut Rng)) {
    let mut rng = Rng::with_seed(seed);
    for release in [Release::OLDEST, "1.34".parse().unwrap(), Release::NEWEST] {
        let (world, examples) = (World::new(Cluster::new(release)), subject::examples(release).unwrap());
        let mut vocabulary = Vocabulary::new(&Json::Null).unwrap();
        examples.iter().for_each(|it| vocabulary.learn(Site::root(it.guide(release)), &it.object));
        for example in examples.iter().filter(|it| !it.is_transient()).cycle().take(5 * examples.len()) {
            let mut mutator = Mutator { vocabulary: &vocabulary, rng: &mut rng, faults: Faults::OneIn(3) };
            let edits = mutator.edits(example.guide(release), &example.object, Aim::SameObject);
            test(&world, &edited(&example.object, &edits), &mut rng);
        }
    }
}

fn judge(world: &World, new: &Value, old: Option<&Value>, way: Way) -> Outcome {
    world.judge(Request { new: new.clone(), old, way, subresource: Subresource::None })
}

fn causes(outcome: &Outcome) -> BTreeSet<(&str, &str)> {
    outcome.causes.iter().map(|cause| (cause.reason.as_str(), cause.field.as_str())).collect()
}

/// Block YAML with the keys in any order.
fn shuffled_yaml(value: &Json, indent: usize, rng: &mut Rng) -> String {
    let mut lines: Vec<(String, &Json)> = match value {
        Json::Object(map) => {
            map.iter().map(|(key, value)| (format!("? {}\n{:indent$}:", Json::from(key.as_str()), ""), value)).collect()
        }
        Json::Array(items) => items.iter().map(|item| ("-".into(), item)).collect(),
        _ => Vec::new(),
    };
    if lines.is_empty() {
        // YAML has no raw DEL or C1 controls, and takes two other characters for line breaks.
        let escape = |it: char| {
            if it.is_ascii_graphic() || it > '\u{ffff}' { it.into() } else { format!("\\u{:04x}", it as u32) }
        };
        return format!(" {}", value.to_string().chars().map(escape).collect::<String>());
    }
    if value.is_object() {
        rng.shuffle(&mut lines);
    }
    lines
        .iter()
        .map(|(start, value)| format!("\n{:indent$}{start}{}", "", shuffled_yaml(value, indent + 2, rng)))
        .collect()
}

#[test]
fn json_and_yaml_in_any_key_order_agree() {
    let mut denials = 0;
    for_edited_objects(1, |world, object, rng| {
        let [json, yaml] = [object.to_string(), shuffled_yaml(object, 0, rng)].map(|text| read::parse(&text).unwrap());
        assert_eq!(json, yaml);
        let [json, yaml] = [json, yaml].map(|new| judge(world, &new, None, Way::AnyApply));
        assert_eq!((json.verdict(), causes(&json)), (yaml.verdict(), causes(&yaml)), "{object}");
        denials += usize::from(json.verdict() == Verdict::Denied);
    });
    assert!(denials > 100);
}

#[test]
fn an_allowed_object_is_allowed_as_an_update_of_itself() {
    // The server refuses these too: it reads an empty map back as missing, and adds to a new Pod's label selectors.
    let is_servers_quirk = |cause: &Finding, object: &Value| {
        let has_label_keys =
            || ["matchLabelKeys", "mismatchLabelKeys"].iter().any(|it| object.to_string().contains(it));
        cause.is_of(&EMPTY_MAP) || (cause.is_of(&POD_UPDATE) && has_label_keys())
    };
    let (mut allowed, mut faults) = (0, Vec::new());
    for_edited_objects(2, |world, object, _| {
        let object = Value::from(object);
        if judge(world, &object, None, Way::AnyApply).verdict() == Verdict::Allowed {
            allowed += 1;
            let causes = judge(world, &object, Some(&object), Way::AnyApply).causes;
            let describe = |it: &Finding| {
                format!("{} {}: {} {} in {object}", world.cluster.release, it.rule.id, it.field, it.message)
            };
            faults.extend(causes.iter().filter(|cause| !is_servers_quirk(cause, &object)).map(describe));
        }
    });
    assert!(allowed > 100 && faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn ratcheting_never_turns_allowed_into_denied() {
    let (release, mut rng) = ("1.32".parse().unwrap(), Rng::with_seed(3));
    let (vocabulary, grammar) = (Vocabulary::new(&Json::Null).unwrap(), Grammar::new().unwrap());
    let (mut allowed, mut rescued) = (0, 0);
    for _ in 0..300 {
        let mutator = Mutator { vocabulary: &vocabulary, rng: &mut rng, faults: Faults::Never };
        let crd = Designer { grammar: &grammar, mutator, release }.any_definition("example.com");
        let mut definitions = Definitions::default();
        definitions.install(&Value::from(&crd), "the test").unwrap();
        let (definitions, subject) =
            (Arc::new(definitions), Subject { object: Json::Null, home: Home::Custom(crd.into()) });
        let mut mutator = Mutator { vocabulary: &vocabulary, rng: &mut rng, faults: Faults::OneIn(20) };
        for _ in 0..5 {
            let spec =
                mutator.value(&Site::root(subject.guide(release)).child(Step::Member("spec".into())).unwrap(), 5);
            let metadata = json!({"name": "a", "resourceVersion": "1"});
            let old = json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": metadata, "spec": spec});
            let new = edited(&old, &mutator.edits(subject.guide(release), &old, Aim::SameObject));
            let [without, with] = [false, true].map(|is_on| {
                let cluster =
                    Cluster { gates: vec![("CRDValidationRatcheting".into(), is_on)], ..Cluster::new(release) };
                let world = World::new(cluster).with_definitions(definitions.clone());
                judge(&world, &(&new).into(), Some(&(&old).into()), Way::Replace).verdict() == Verdict::Allowed
            });
            assert!(with || !without, "{old} to {new}");
            allowed += usize::from(without);
            rescued += usize::from(with && !without);
        }
    }
    assert!(allowed > 20 && rescued > 20, "{allowed} allowed, {rescued} rescued");
}

#[test]
fn every_patch_is_accepted_and_frees_its_object() {
    let mut patched = 0;
    for_edited_objects(4, |world, object, _| {
        let Ok(held) = world.hold(&object.into()) else { return };
        let trial = Trial::of_held(&held);
        let remedy = (!trial.causes.is_empty()).then(|| Remedy::of(&held, &trial, &Clients::default()));
        let Some(patch) = remedy.and_then(|remedy| remedy.patch) else { return };
        let operations: json_patch::Patch = serde_json::from_value(patch.json().to_json()).unwrap();
        let (mut rest, mut stored) = (&operations[..], held.served().to_json());
        for step in &patch.steps {
            let before = world.hold(&(&stored).into()).unwrap();
            json_patch::patch(&mut stored, rest.split_off(..step.changes.len()).unwrap()).unwrap();
            let outcome = before.update((&stored).into(), Way::Replace, step.subresource);
            assert_eq!(outcome.verdict(), Verdict::Allowed, "{operations} on {object}");
        }
        assert_eq!(Trial::of(world, &(&stored).into()).blocked(), patch.still_blocked, "{operations} on {object}");
        patched += 1;
    });
    assert!(patched > 50, "{patched}");
}
