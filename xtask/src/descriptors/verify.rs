//! Checks the committed descriptors against a real server's discovery and OpenAPI documents.

use std::collections::BTreeSet;

use anyhow::{Result, ensure};
use kratchet_catalog::{KeyDefault, Node, Resource, Shape, Struct, Topology};
use kratchet_core::Release;
use kratchet_testbed::Client;
use serde_json::{Value as Json, json};

use super::model::special_shape;

/// Where a patch release differs from the source of its minor release: that source gives this list's key a default.
const PATCH_LEVEL: (u8, &str) = (30, "core.v1.PodStatus.podIPs");

struct Comparison {
    release: Release,
    /// Those of the API version at hand.
    schemas: Json,
    structs: BTreeSet<&'static str>,
    fields: usize,
    differences: BTreeSet<String>,
}

pub fn verify(client: &Client) -> Result<()> {
    let release = client.release()?;
    let mut comparison =
        Comparison { release, schemas: Json::Null, structs: BTreeSet::new(), fields: 0, differences: BTreeSet::new() };
    let mut served = BTreeSet::new();
    for api_version in built_in_versions(client)? {
        let path = format!("{}/{api_version}", if api_version == "v1" { "api" } else { "apis" });
        // The oldest servers publish the aggregator's own group only in version 2.
        comparison.schemas = match client.get(&format!("/openapi/v3/{path}"))? {
            answer if answer.status == 404 => client.get("/openapi/v2")?.success()?["definitions"].take(),
            answer => answer.success()?["components"]["schemas"].take(),
        };
        let discovery = client.get(&format!("/{path}"))?.success()?;
        let entries = items(&discovery["resources"]);
        let is_kind = |it: &&Json| !text(&it["name"]).contains('/') && items(&it["verbs"]).contains(&json!("create"));
        for entry in entries.iter().filter(is_kind) {
            served.insert(format!("{api_version} {}", text(&entry["kind"])));
            comparison.kind(&api_version, entry, entries);
        }
    }
    let ours = Resource::all().iter().filter(|resource| resource.served.contains(release));
    let ours: BTreeSet<String> = ours.map(|resource| format!("{} {}", resource.api_version, resource.kind)).collect();
    for kind in ours.symmetric_difference(&served) {
        comparison.same(kind, "served", ours.contains(kind), served.contains(kind));
    }
    let Comparison { structs, fields, differences, .. } = comparison;
    differences.iter().for_each(|difference| println!("{difference}"));
    println!(
        "{release}: {} kinds, {} structs, {fields} fields, {} differences",
        served.len(),
        structs.len(),
        differences.len()
    );
    ensure!(differences.is_empty(), "the descriptors of {release} differ from the server's OpenAPI");
    Ok(())
}

fn built_in_versions(client: &Client) -> Result<Vec<String>> {
    // The server registers its own versions itself, and marks those of CRDs otherwise.
    let path =
        "/apis/apiregistration.k8s.io/v1/apiservices?labelSelector=kube-aggregator.kubernetes.io/automanaged=onstart";
    let services = client.get(path)?.success()?;
    let name = |it: &Json| format!("{}/{}", text(&it["spec"]["group"]), text(&it["spec"]["version"]));
    let versions = items(&services["items"]).iter().map(|service| name(service).trim_start_matches('/').to_owned());
    Ok(versions.chain(["apiregistration.k8s.io/v1".into()]).collect())
}

impl Comparison {
    fn same(&mut self, place: &str, aspect: &str, ours: impl Into<Json>, theirs: impl Into<Json>) {
        let (ours, theirs) = (ours.into(), theirs.into());
        if ours != theirs {
            self.differences.insert(format!("{place}: {aspect} is {ours} here and {theirs} on the server"));
        }
    }

    fn kind(&mut self, api_version: &str, entry: &Json, entries: &[Json]) {
        let Some(resource) = Resource::find(api_version, text(&entry["kind"])) else { return };
        let place = &format!("{api_version} {}", resource.kind);
        let status = format!("{}/status", text(&entry["name"]));
        self.same(place, "plural", resource.plural, text(&entry["name"]));
        self.same(place, "namespaced", resource.is_namespaced, entry["namespaced"] == true);
        self.same(
            place,
            "status",
            resource.has_status_in(self.release),
            entries.iter().any(|other| other["name"] == *status),
        );
        self.same(place, "transient", resource.is_transient, items(&entry["verbs"]).len() == 1);
        let version = api_version.rsplit('/').next();
        let id = json!({"group": resource.group(), "version": version, "kind": resource.kind});
        let mut schemas = self.schemas.as_object().into_iter().flat_map(|schemas| schemas.values());
        let root = schemas.find(|schema| items(&schema["x-kubernetes-group-version-kind"]).contains(&id)).cloned();
        self.node(place, &resource.root, &root.unwrap_or_default());
    }

    /// The name and the schema that `schema` refers to, or else `schema` itself.
    fn resolved<'a>(&'a self, schema: &'a Json) -> (&'a str, &'a Json) {
        let reference = schema["$ref"].as_str().or(schema["allOf"][0]["$ref"].as_str());
        let name = reference.and_then(|reference| reference.rsplit('/').next());
        name.map_or(("", schema), |name| (name, &self.schemas[name]))
    }

    fn node(&mut self, place: &str, node: &Node, schema: &Json) {
        let (name, target) = self.resolved(schema);
        let (theirs, target) = (their_shape(name, target), target.clone());
        self.same(place, "the shape", our_shape(node.shape), theirs);
        let patch = node.patch.copied().unwrap_or_default();
        let strategies: Vec<&str> = text(&schema["x-kubernetes-patch-strategy"]).split(',').collect();
        self.same(place, "merging in a patch", patch.merges_items, strategies.contains(&"merge"));
        // The descriptors repeat this strategy of a list on its items.
        if !place.ends_with("[]") {
            self.same(place, "retaining keys", patch.retains_keys, strategies.contains(&"retainKeys"));
        }
        if patch.merges_items {
            self.same(place, "the patch key", patch.key, schema["x-kubernetes-patch-merge-key"].as_str());
        }
        match node.shape {
            Shape::List(item) => {
                let (mut ours, mut theirs) = (our_topology(node.topology), self.their_topology(schema));
                // Version 2 of OpenAPI is published without defaults.
                if text(&schema["items"]["$ref"]).starts_with("#/definitions")
                    || (self.release.minor(), place) == PATCH_LEVEL
                {
                    [&mut ours, &mut theirs]
                        .into_iter()
                        .filter_map(Json::as_object_mut)
                        .flatten()
                        .for_each(|(_, default)| *default = Json::Null);
                }
                self.same(place, "the list type", ours, theirs);
                self.node(&format!("{place}[]"), item, &schema["items"]);
            }
            Shape::Map(values) => {
                self.same(place, "atomic", node.topology == Topology::Atomic, is_atomic(schema));
                self.node(&format!("{place}[]"), values, &schema["additionalProperties"]);
            }
            Shape::Struct(shape) => {
                let ours = shape.is_atomic || node.topology == Topology::Atomic;
                self.same(place, "atomic", ours, is_atomic(schema) || is_atomic(&target));
                self.fields(shape, &target);
            }
            _ => {}
        }
    }

    fn fields(&mut self, shape: &'static Struct, schema: &Json) {
        if !self.structs.insert(shape.name) {
            return;
        }
        let ours = shape.fields.iter().filter(|field| field.releases.contains(self.release)).map(|field| field.name);
        let theirs = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
        for name in ours.chain(theirs).collect::<BTreeSet<_>>() {
            let place = format!("{}.{name}", shape.name);
            self.fields += 1;
            match (shape.field(name, self.release), schema["properties"].get(name)) {
                (Some(field), Some(schema)) => self.node(&place, &field.node, schema),
                (ours, theirs) => self.same(&place, "present", ours.is_some(), theirs.is_some()),
            }
        }
    }

    /// Without a list type, server-side apply follows the strategy of the strategic merge patch.
    fn their_topology(&self, schema: &Json) -> Json {
        let merges = text(&schema["x-kubernetes-patch-strategy"]).contains("merge");
        let keys = match (schema["x-kubernetes-list-type"].as_str(), schema.get("x-kubernetes-patch-merge-key")) {
            (Some("map"), _) => items(&schema["x-kubernetes-list-map-keys"]),
            (None, Some(key)) if merges => std::slice::from_ref(key),
            (None, None) if merges => return "set".into(),
            (topology, _) => return topology.unwrap_or("atomic").into(),
        };
        let (_, item) = self.resolved(&schema["items"]);
        keys.iter().map(|key| (text(key), item["properties"][text(key)]["default"].clone())).collect()
    }
}

fn our_topology(topology: Topology) -> Json {
    let default = |default: KeyDefault| match default {
        KeyDefault::None => Json::Null,
        KeyDefault::Text(text) => text.into(),
        KeyDefault::Number(number) => number.into(),
    };
    match topology {
        Topology::Usual | Topology::Atomic => "atomic".into(),
        Topology::Set => "set".into(),
        Topology::Keyed(keys) => keys.iter().map(|(name, its)| (*name, default(*its))).collect(),
    }
}

fn our_shape(shape: Shape) -> &'static str {
    match shape {
        Shape::String => "string",
        Shape::Bool => "boolean",
        Shape::Int32 => "int32",
        Shape::Int64 => "int64",
        Shape::Float => "double",
        Shape::Bytes => "byte",
        Shape::Quantity => "quantity",
        Shape::IntOrString => "int-or-string",
        Shape::Time => "time",
        Shape::MicroTime => "micro-time",
        Shape::Raw => "raw",
        Shape::Struct(_) => "object",
        Shape::List(_) => "array",
        Shape::Map(_) => "map",
        Shape::Either(..) => "either",
    }
}

fn their_shape(name: &str, schema: &Json) -> String {
    match special_shape(name.rsplit('.').next().unwrap_or_default()) {
        Some(special) if special.contains('|') => "either".into(),
        Some(special) => special,
        None if schema.get("additionalProperties").is_some() => "map".into(),
        None => schema["format"].as_str().unwrap_or(text(&schema["type"])).into(),
    }
}

fn is_atomic(schema: &Json) -> bool {
    schema["x-kubernetes-map-type"] == "atomic"
}

fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}
