//! A 1.34.3 server established the same CRDs as these tests expect.

use std::sync::Arc;

use kratchet_core::Releases;
use kratchet_engine::{Definitions, Offer, Pack, Tier, Way, World};
use kratchet_syntax::Value;

use crate::{judge, patched, world, yaml};

/// Its objects have one field, named like its plural.
fn crd(plural: &str, names: &str) -> Value {
    yaml(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {plural}.example.com}},
          spec: {{group: example.com, scope: Namespaced, names: {{plural: {plural}, {names}}}, versions: [{{name: v1,
            served: true, storage: true,
            schema: {{openAPIV3Schema: {{type: object, properties: {{{plural}: {{type: integer}}}}}}}}}}]}}}}"
    ))
}

fn world_of(crds: &[(Tier, &Value)]) -> World {
    let mut definitions = Definitions::default();
    for &(tier, crd) in crds {
        let whole = crd.clone();
        let load = Box::new(|| Ok((whole, Releases::NONE)));
        definitions.add(crd, Offer { tier, origin: "crds.yaml".into(), load }).unwrap();
    }
    world().with_definitions(Arc::new(definitions))
}

/// The ids of the causes, and then those of the warnings with their fields.
fn findings(world: &World, object: &Value) -> String {
    let outcome = judge(world, Way::AnyApply, None, object);
    let causes = outcome.causes.iter().chain(&outcome.doubts).map(|it| it.rule.id.to_string());
    causes
        .chain(outcome.warnings.iter().map(|it| format!("{} {}", it.rule.id, it.field)))
        .collect::<Vec<_>>()
        .join(", ")
}

fn object(kind: &str, field: &str) -> Value {
    yaml(&format!("{{apiVersion: example.com/v1, kind: {kind}, metadata: {{name: a}}, {field}: 1}}"))
}

#[test]
fn a_crd_with_a_taken_name_is_accepted_and_serves_nothing() {
    let first = crd("as", "kind: A, shortNames: [x]");
    let rows = [
        ("bs", "B", "shortNames: [x]", "shortNames"),
        ("bs", "B", "shortNames: [a]", "shortNames"),
        ("bs", "B", "singular: as", "singular"),
        ("bs", "B", "listKind: A", "listKind"),
        ("bs", "AList", "singular: b", "kind"),
        ("x", "B", "singular: b", "plural"),
    ];
    for (plural, kind, names, field) in rows {
        let second = crd(plural, &format!("kind: {kind}, {names}"));
        let world = world_of(&[(Tier::Input, &first), (Tier::Input, &second)]);
        assert_eq!(findings(&world, &second), format!("crd-name-taken spec.names.{field}"));
        assert_eq!(findings(&world, &object(kind, plural)), "crd-not-established");
        assert_eq!([findings(&world, &first), findings(&world, &object("A", "as"))], ["", ""]);
    }
}

#[test]
fn the_crd_that_the_cluster_has_keeps_its_kind() {
    let (first, second) = (crd("as", "kind: A"), crd("bs", "kind: A, singular: b, listKind: BList"));
    for tier in [Tier::Stored, Tier::Installed] {
        let world = world_of(&[(Tier::Input, &second), (tier, &first)]);
        assert_eq!([findings(&world, &object("A", "as")), findings(&world, &object("A", "bs"))], ["", "unknown-field"]);
        assert_eq!(findings(&world, &second), "crd-name-taken spec.names.kind");
    }
}

#[test]
fn an_established_crd_stays_so_unless_its_status_says_otherwise() {
    let (first, before) = (crd("as", "kind: A, shortNames: [x]"), crd("bs", "kind: B"));
    let after = crd("bs", "kind: B, shortNames: [x]");
    let world = world_of(&[(Tier::Stored, &first), (Tier::Stored, &before), (Tier::Input, &after)]);
    assert_eq!(findings(&world, &object("B", "bs")), "");

    let stuck = patched(&after, "{status: {conditions: [{type: Established, status: 'False', reason: NotAccepted}]}}");
    let world = world_of(&[(Tier::Stored, &stuck), (Tier::Stored, &first)]);
    assert_eq!(
        [findings(&world, &object("A", "as")), findings(&world, &object("B", "bs"))],
        ["", "crd-not-established"]
    );
}

#[test]
fn a_pack_with_a_misspelled_group_is_told() {
    let world = world_of(&[(Tier::Installed, &crd("as", "kind: A"))]);
    let with_pack = |group: &str| {
        let text = format!(
            "{{packFormat: 1, name: mine, kinds: [{{apiVersion: {group}/v1, kind: A, rules: [{{id: a, cel: 'true'}}]}}]}}"
        );
        world.clone().with_packs([Pack::from_text("pack.yaml", &text, &world.definitions).unwrap()])
    };
    let (right, wrong) = (with_pack("example.com"), with_pack("exmaple.com"));
    assert_eq!((right.pack_notices(), findings(&right, &object("A", "as"))), (Vec::new(), String::new()));
    assert_eq!(
        wrong.pack_notices(),
        [r#"the pack mine has rules for A of exmaple.com, which has no known CRD; did you mean "example.com"?"#]
    );
    assert_eq!(findings(&wrong, &object("A", "as")), "pack-near-group apiVersion");
}

#[test]
fn an_audit_gets_the_shipped_rules_unless_it_names_the_fix() {
    let shipped =
        ["karmada", "karmada@fixed", "cluster-api"].map(|name| Pack::shipped(name).unwrap().name().to_owned());
    assert_eq!(shipped, ["karmada@unfixed", "karmada", "cluster-api"]);
}
