//! Verdicts that hang on more than the object: what is made up for an old manifest, managers, and other CRDs.
#![cfg(test)]

mod crd_names;
mod fixes;
mod guesses;
mod owners;

use kratchet_core::apply::client_side;
use kratchet_core::{Cluster, Outcome, Subresource};
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::{Value, read};

const WAYS: [Way; 4] = [Way::AnyApply, Way::ClientSide, Way::ServerSide, Way::Replace];

fn yaml(text: &str) -> Value {
    read::parse(text).unwrap()
}

/// A JSON merge patch.
fn patched(object: &Value, patch: &str) -> Value {
    client_side::merge(None, object, Value::absent(), &yaml(patch))
}

fn world() -> World {
    World::new(Cluster::new("1.34".parse().unwrap()))
}

fn judge(world: &World, way: Way, old: Option<&Value>, new: &Value) -> Outcome {
    world.judge(Request { new: new.clone(), old, way, subresource: Subresource::None })
}

/// The verdict, and the fields of the warnings that say on what it hangs.
fn brief(outcome: &Outcome) -> String {
    let conditions = outcome.warnings.iter().filter(|warning| warning.rule.id.starts_with("depends-on-"));
    let mut fields: Vec<_> = conditions.map(|warning| format!(" {}?", warning.field)).collect();
    fields.sort();
    format!("{}{}", outcome.verdict().as_str(), fields.concat())
}
