//! Judges an object by a JSON Schema, as near to the server's way as a schema allows.

use std::error::Error;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use jsonschema::{Retrieve, Uri, Validator};
use kratchet_catalog::gates;
use kratchet_core::{Finding, Outcome, Subresource};
use kratchet_engine::{Definitions, Request, World};
use kratchet_syntax::{Segment, Value};
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use rustc_hash::FxHashMap;
use serde_json::{Value as Json, json};

use super::location::Address;
use super::{dialect, faults};
use crate::outside::Files;

pub struct Schema {
    document: Json,
    validator: Validator,
}

impl Schema {
    pub fn new(mut document: Json, address: &Address, files: &dyn Files) -> anyhow::Result<Self> {
        ensure!(document.is_object(), "it is no JSON object");
        let is_manifest = document["apiVersion"].is_string() && document["kind"].is_string();
        ensure!(!is_manifest, "it is a manifest; pass a CRD with --crd");
        dialect::adapt(&mut document);
        // The engine checks metadata, which a CRD describes only in part and a converter may have closed.
        if let Some(properties) = document.get_mut("properties").and_then(Json::as_object_mut) {
            let declared = properties.get("metadata").map_or(&Json::Null, |metadata| &metadata["properties"]["name"]);
            let metadata = if declared.is_object() { json!({"properties": {"name": declared}}) } else { json!({}) };
            properties.insert("metadata".into(), metadata);
            ["apiVersion", "kind"].into_iter().for_each(|name| _ = properties.entry(name).or_insert(json!({})));
        }
        let base = match address {
            Address::File(path) => {
                let path = files.resolve(path).to_string_lossy().into_owned();
                format!("file://{}", utf8_percent_encode(&path, NON_ALPHANUMERIC).to_string().replace("%2F", "/"))
            }
            Address::Url(url) => url.clone(),
        };
        let neighbours = Neighbours { read: Arc::default(), origin: address.origin() };
        let built = loop {
            let options = dialect::options(&document).with_base_uri(base.clone());
            let built = options.with_retriever(neighbours.clone()).build(&document);
            if !neighbours.read_wanted(files)? {
                break built;
            }
        };
        let validator = built.map_err(|error| match error.instance_path().as_str() {
            "" => anyhow!("{}", error.masked()),
            place => anyhow!("at {place}: {}", error.masked()),
        })?;
        Ok(Self { document, validator })
    }

    pub fn judge(&self, world: &World, request: Request<'_>) -> Outcome {
        let new = self.as_validated(&request.new, request.subresource);
        let mut faults = faults::of(&self.validator, &self.document, &new);
        let old = request.old.filter(|_| !faults.is_empty() && world.cluster.is_on(&gates::CRDValidationRatcheting));
        let old = old.map(|old| self.as_validated(old, request.subresource));
        let mut outcome = stand_in(world, &request.new).judge(request);
        let is_forgiven = |fault: &mut Finding| old.as_ref().is_some_and(|old| is_unchanged(fault, old, &new));
        outcome.forgiven.extend(faults.extract_if(.., is_forgiven));
        outcome.causes.extend(faults);
        outcome.tidy();
        outcome
    }

    /// Nearly every kind that has a status has its subresource too, and then a write to the object drops it.
    fn as_validated(&self, object: &Value, subresource: Subresource) -> Value {
        let mut object = object.clone();
        let requires_status =
            self.document["required"].as_array().is_some_and(|names| names.contains(&"status".into()));
        if subresource == Subresource::None && !requires_status && self.document["properties"]["status"].is_object() {
            object.remove("status");
        }
        self.fill(&self.document, &mut object, 0);
        object
    }

    /// Drops nulls and sets defaults, which the server does before it validates.
    fn fill(&self, schema: &Json, value: &mut Value, depth: usize) {
        // A default may hold a reference to its own schema.
        const DEEPEST: usize = 200;
        if depth > DEEPEST || !schema.is_object() {
            return;
        }
        let schema = faults::resolved(&self.document, schema);
        for item in value.as_list_mut().into_iter().flatten() {
            self.fill(&schema["items"], item, depth + 1);
        }
        let Some(map) = value.as_map_mut() else { return };
        let of = |name: &str| schema["properties"].get(name).unwrap_or(&schema["additionalProperties"]);
        map.retain(|name, value| !value.is_null() || !of(name).is_object() || of(name)["nullable"] == true);
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            if map.get(name).is_none() && !property["default"].is_null() {
                map.insert(name, Value::from(&property["default"]));
            }
        }
        map.iter_mut().for_each(|(name, child)| self.fill(of(name), child, depth + 1));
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

/// A schema does not tell how the items of a list pair up, so a list counts as one value.
fn is_unchanged(fault: &Finding, old: &Value, new: &Value) -> bool {
    let Some(checked) = faults::checked_value(fault) else { return false };
    let names = || checked.iter().map_while(Segment::name);
    names().fold(old, |value, name| value.get(name)) == names().fold(new, |value, name| value.get(name))
}

/// Follows a `$ref` from a file to other files, and from a URL to others on its server.
#[derive(Clone)]
struct Neighbours {
    /// The validator cannot borrow the files, so what it asks for is noted, and read before the next try.
    read: Arc<Mutex<FxHashMap<Address, Option<Json>>>>,
    origin: Option<String>,
}

impl Retrieve for Neighbours {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Json, Box<dyn Error + Send + Sync>> {
        let address = match uri.scheme().as_str() {
            "file" => Address::File(PathBuf::from(&*percent_decode_str(uri.path().as_str()).decode_utf8_lossy())),
            _ => Address::Url(uri.as_str().to_owned()),
        };
        let is_near = address.origin() == self.origin && (self.origin.is_some() || matches!(address, Address::File(_)));
        if !is_near {
            return Err("a $ref may not leave the server or the files of its schema".into());
        }
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        read.entry(address).or_default().clone().ok_or_else(|| "not read yet".into())
    }
}

impl Neighbours {
    /// Tells whether there was something to read.
    fn read_wanted(&self, files: &dyn Files) -> anyhow::Result<bool> {
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let Some((address, slot)) = read.iter_mut().find(|(_, slot)| slot.is_none()) else { return Ok(false) };
        dialect::adapt(slot.insert(address.read(files)?.with_context(|| format!("there is no {address}"))?));
        Ok(true)
    }
}
