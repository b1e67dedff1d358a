//! Judges an object by a JSON Schema, as near to the server's way as a schema allows.

use anyhow::ensure;
use kratchet_catalog::gates;
use kratchet_core::{Finding, Outcome, Reason, Subresource};
use kratchet_crd::ListType;
use kratchet_engine::{Definitions, Request, World};
use kratchet_syntax::{Path, Segment, Value};
use serde_json::{Value as Json, json};

use super::location::Address;
use super::references::Fetch;
use super::{defaults, faults, reader};

/// The root, and then what its references lead to.
pub struct Schema(Vec<kratchet_crd::Schema>);

impl Schema {
    pub fn new(document: Json, address: &Address, fetch: Fetch<'_>) -> anyhow::Result<Self> {
        ensure!(document.is_object(), "it is no JSON object");
        let is_manifest = document["apiVersion"].is_string() && document["kind"].is_string();
        ensure!(!is_manifest, "it is a manifest; pass a CRD with --crd");
        reader::read(document, address, fetch).map(Self)
    }

    pub fn judge(&self, world: &World, request: Request<'_>) -> Outcome {
        let mut found = self.check(world, &request);
        found.set_aside(&world.cluster.ignored_rules);
        let mut outcome = stand_in(world, &request.new).judge(request);
        outcome.append(found);
        outcome.tidy();
        outcome
    }

    fn check(&self, world: &World, request: &Request<'_>) -> Outcome {
        let Some(new) = self.as_validated(&request.new, request.subresource) else {
            let (message, position) =
                ("cannot be judged, since its schema's defaults have no end", request.new.position);
            return Outcome::unknown(Finding::new(
                &faults::JSON_SCHEMA,
                Reason::Internal,
                Path::default(),
                position,
                message,
            ));
        };
        let mut found = faults::of(&self.0, &new, &world.cluster);
        let old =
            request.old.filter(|_| !found.causes.is_empty() && world.cluster.is_on(&gates::CRDValidationRatcheting));
        if let Some(old) = old.and_then(|old| self.as_validated(old, request.subresource)) {
            found.forgiven.extend(found.causes.extract_if(.., |fault| self.is_unchanged(fault, &old, &new)));
        }
        found
    }

    /// Nearly every kind that has a status has its subresource too, and then a write to the object drops it.
    fn as_validated(&self, object: &Value, subresource: Subresource) -> Option<Value> {
        let (mut object, root) = (object.clone(), defaults::resolved(&self.0, self.0.first()?));
        let requires_status = root.required.iter().any(|name| name == "status");
        if subresource == Subresource::None && !requires_status && root.properties.contains_key("status") {
            object.remove("status");
        }
        defaults::fill(&self.0, &mut object).map(|()| object)
    }

    /// An item has an old partner only in a list with keys. Any other list counts as one value.
    fn is_unchanged(&self, fault: &Finding, mut old: &Value, mut new: &Value) -> bool {
        let Some(checked) = faults::checked_value(fault) else { return false };
        let mut schema = self.0.first();
        for segment in checked {
            let node = schema.map(|schema| defaults::resolved(&self.0, schema));
            (schema, old, new) = match (segment, segment.name()) {
                (_, Some(name)) => (node.and_then(|it| defaults::member(it, name)), old.get(name), new.get(name)),
                (Segment::Index(index), _) if let Some((list, item)) = node.zip(new.items().get(*index)) => {
                    let Some(partner) = partner(list, item, old) else { break };
                    (list.items.as_deref(), partner, item)
                }
                _ => break,
            };
        }
        old == new
    }
}

/// An engine whose CRD for the object takes any content, and so judges what all custom resources share.
fn stand_in(world: &World, object: &Value) -> World {
    let (group, version) = object.get("apiVersion").str().split_once('/').unwrap_or_default();
    let crd = json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"kind": object.get("kind").str()},
            "versions": [{"name": version, "served": true, "storage": true, "subresources": {"status": {}}}],
        },
    });
    let mut definitions = Definitions::default();
    // Without it the object stays unknown.
    let _ = definitions.install(&Value::from(&crd), "--schema-location");
    world.clone().with_definitions(definitions.into())
}

fn partner<'a>(list: &kratchet_crd::Schema, item: &Value, old: &'a Value) -> Option<&'a Value> {
    let ListType::Map(keys) = &list.list_type else { return None };
    old.items().iter().find(|candidate| keys.iter().all(|key| candidate.get(key) == item.get(key)))
}
