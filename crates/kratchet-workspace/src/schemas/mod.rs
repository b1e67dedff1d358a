//! `--schema-location`: JSON Schemas for the kinds that have no CRD.

mod defaults;
mod faults;
mod keywords;
mod location;
mod reader;
mod references;
mod schema;

use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use anyhow::Context;
use kratchet_core::{Finding, Outcome, Reason, Release};
use kratchet_engine::{Request, World};
use kratchet_syntax::{Path, Segment, Value};
use location::{Address, Location, Wanted};
use rustc_hash::FxHashMap;
use schema::Schema;

use crate::Workspace;
use crate::outside::Files;

kratchet_core::rules! {
    /// An object whose kind has no CRD was checked against a JSON Schema, which has no CEL rules and no list types.
    pub SCHEMA_ONLY = "schema-only".warning();
    /// A schema of `--schema-location` has to be readable before it can judge an object.
    UNREADABLE = "unreadable-schema";
}

/// Each schema is read when an object first needs it.
pub struct Schemas<'a> {
    locations: Vec<Location>,
    files: &'a dyn Files,
    loaded: Mutex<FxHashMap<Address, Arc<OnceLock<Loaded>>>>,
}

type Loaded = Result<Option<Arc<Schema>>, String>;

impl<'a> Schemas<'a> {
    pub fn new(workspace: &Workspace<'a>, given: &[String]) -> anyhow::Result<Self> {
        let Workspace { tree, settings, .. } = workspace;
        let (templates, folder) = match given {
            [] => (settings.schema_locations.as_slice(), settings.folder.clone()),
            templates => (templates, PathBuf::new()),
        };
        let parse = |text: &String| Location::parse(*tree, text, &folder).context("a schema location is malformed");
        // kubeconform's `default` stands for the built-in kinds, which need no schema here.
        let locations = templates.iter().filter(|text| *text != "default").map(parse).collect::<Result<_, _>>()?;
        Ok(Self { locations, files: *tree, loaded: Mutex::default() })
    }

    /// The engine's outcome or, if that lacks a CRD, the schema's. Also tells whether it is the schema's.
    pub fn judge(&self, world: &World, request: Request<'_>) -> (Outcome, bool) {
        if self.locations.is_empty() || !world.lacks_definition(&request.new) {
            return (world.judge(request), false);
        }
        match self.find(&request.new, world.cluster.release) {
            Ok(Some(schema)) => (schema.judge(world, request), true),
            Ok(None) => {
                let mut outcome = world.judge(request);
                outcome.doubts.iter_mut().for_each(|doubt| doubt.message += " (no schema location has it either)");
                (outcome, false)
            }
            Err(why) => {
                let (kind, path) = (request.new.get("kind"), Path(vec![Segment::member("kind")]));
                let message = format!("{} cannot be judged: {why}", kind.str());
                (Outcome::unknown(Finding::new(&UNREADABLE, Reason::Internal, path, kind.position, message)), false)
            }
        }
    }

    fn find(&self, object: &Value, release: Release) -> Loaded {
        let Some(wanted) = Wanted::of(object, release) else { return Ok(None) };
        let mut addresses = self.locations.iter().flat_map(|location| location.addresses(&wanted));
        addresses.find_map(|address| self.load(address).transpose()).transpose()
    }

    fn load(&self, address: Address) -> Loaded {
        let slot =
            self.loaded.lock().unwrap_or_else(PoisonError::into_inner).entry(address.clone()).or_default().clone();
        let read = || {
            let document = address.read(self.files)?;
            // The references of a linked file start where it really lies.
            let base =
                if let Address::File(path) = &address { &Address::File(self.files.resolve(path)) } else { &address };
            let compile = |document| Schema::new(document, base, &|other| other.read(self.files)).map(Arc::new);
            document.map(compile).transpose().with_context(|| format!("{address} is no usable JSON Schema"))
        };
        slot.get_or_init(|| read().map_err(|error| format!("{error:#}"))).clone()
    }

    /// What could not be read, each once.
    pub fn errors(&self) -> Vec<anyhow::Error> {
        let loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        let failures = loaded.values().filter_map(|slot| slot.get()?.as_ref().err().cloned());
        failures.collect::<std::collections::BTreeSet<_>>().into_iter().map(anyhow::Error::msg).collect()
    }
}
