use std::sync::Arc;

use kratchet_core::{Cluster, Release};
use kratchet_engine::Definitions;
use serde_json::{Value as Json, json};

use super::*;

fn world(spec: Json) -> World {
    let status = json!({"type": "object", "properties": {"phase": {"type": "string", "enum": ["Up"]}}});
    let root = json!({"type": "object", "required": ["spec"], "properties": {"spec": spec, "status": status}});
    let version = json!({
        "name": "v1", "served": true, "storage": true,
        "subresources": {"status": {}}, "schema": {"openAPIV3Schema": root},
    });
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1", "kind": "CustomResourceDefinition",
        "metadata": {"name": "things.example.com"},
        "spec": {
            "group": "example.com", "scope": "Namespaced",
            "names": {"kind": "Thing", "plural": "things"}, "versions": [version],
        },
    });
    let mut definitions = Definitions::default();
    definitions.install(&Value::from(&crd), "test").unwrap();
    World::new(Cluster::new(Release::NEWEST)).with_definitions(Arc::new(definitions))
}

fn generator(world: &World) -> Generator<'_> {
    let definition = world.definitions.definition("example.com", "Thing").unwrap();
    Generator::new(world, definition, &definition.versions()[0])
}

fn path(names: &str) -> Path {
    Path(names.split('.').map(|name| name.parse().map_or_else(|_| Segment::member(name), Segment::Index)).collect())
}

#[test]
fn a_minimal_object_meets_every_keyword() {
    let world = world(json!({
        "type": "object",
        "required": ["id", "at", "step", "share", "ports", "labels"],
        "oneOf": [{"required": ["left"]}, {"required": ["right"]}],
        "properties": {
            "id": {"type": "string", "pattern": "^[A-Z]{2}-[0-9]+$", "minLength": 6},
            "at": {"type": "string", "format": "date-time"},
            "step": {"type": "integer", "minimum": 10, "exclusiveMinimum": true, "multipleOf": 5},
            "share": {"type": "number", "minimum": 0, "maximum": 1, "exclusiveMinimum": true, "exclusiveMaximum": true},
            "ports": {
                "type": "array", "minItems": 2, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"],
                "items": {"type": "object", "required": ["name"], "properties": {"name": {"type": "string"}}},
            },
            "labels": {"type": "object", "minProperties": 1, "additionalProperties": {"type": "boolean"}},
            "left": {"type": "string"},
            "right": {"type": "string"},
        },
    }));
    let expected = json!({
        "id": "AA-111", "at": "2024-01-01T00:00:00Z", "step": 15, "share": 0.5,
        "ports": [{"name": "a"}, {"name": "b"}], "labels": {"key0": true}, "left": "a",
    });
    assert_eq!(generator(&world).minimal().unwrap().get("spec").to_json(), expected);
    let right = generator(&world).with(&path("spec.right"), Some(&"x".into())).unwrap();
    assert!(!right.get("spec").has("left"));
}

#[test]
fn rules_are_met_by_repair() {
    let world = world(json!({
        "type": "object",
        "required": ["type", "url"],
        "x-kubernetes-validations": [
            {"rule": "(self.type == 'Disk') == has(self.disk)"},
            {"rule": "(self.type == 'Cloud') == has(self.cloud)", "fieldPath": ".cloud"},
        ],
        "properties": {
            "type": {"type": "string", "enum": ["Disk", "Cloud"]},
            "url": {"type": "string", "x-kubernetes-validations": [{"rule": "isURL(self)"}]},
            "disk": {"type": "object"},
            "cloud": {
                "type": "object",
                "x-kubernetes-validations": [{"rule": "self.zone.matches('^eu-[0-9]$') && self.size > 40"}],
                "properties": {"zone": {"type": "string"}, "size": {"type": "integer"}, "tag": {"type": "string"}},
            },
        },
    }));
    let object = generator(&world).with(&path("spec.cloud.tag"), Some(&"".into())).unwrap();
    let cloud = json!({"zone": "eu-1", "size": 41, "tag": ""});
    assert_eq!(object.get("spec").to_json(), json!({"type": "Cloud", "url": "https://example.com", "cloud": cloud}));
}

#[test]
fn there_is_no_object_for_a_value_that_is_refused() {
    let world = world(json!({"type": "object", "properties": {"port": {"type": "integer", "minimum": 1}}}));
    assert_eq!(generator(&world).with(&path("spec.port"), Some(&0.into())), None);
    assert_eq!(generator(&world).with(&path("status.phase"), Some(&"Down".into())), None);
    assert!(generator(&world).with(&path("status.phase"), Some(&"Up".into())).is_some());
}

#[test]
fn candidates_hold_the_bounds_and_a_rules_literals() {
    let port =
        json!({"type": "integer", "minimum": 0, "maximum": 9000, "x-kubernetes-validations": [{"rule": "self != 22"}]});
    let found = candidates(&Schema::of_resource(&Value::from(&port)), Release::NEWEST);
    assert!([0, 21, 22, 23, 9000].iter().all(|number| found.contains(&Value::from(*number))));
    assert!(!found.contains(&Value::from(9001)));
}
