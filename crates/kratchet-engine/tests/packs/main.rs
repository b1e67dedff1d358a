//! The packs, on the requests in `cases/` and on packs' files.
#![cfg(test)]

mod cases;
mod files;
mod second_format;
mod webhook;

use kratchet_core::apply::client_side;
use kratchet_core::{Cluster, Finding, Release};
use kratchet_engine::{Pack, World};
use kratchet_syntax::{Value, read};

fn yaml(text: &str) -> Value {
    read::parse(text).unwrap()
}

/// A JSON merge patch.
fn patched(object: &Value, patch: &Value) -> Value {
    patch.if_set().map_or_else(|| object.clone(), |patch| client_side::merge(None, object, Value::absent(), patch))
}

fn world(pack: Pack, gates: &[&str]) -> World {
    let gates = gates.iter().map(|gate| (gate.to_string(), true)).collect();
    World::new(Cluster { gates, ..Cluster::new(Release::NEWEST) }).with_packs([pack])
}

/// The set of reasons and fields.
fn brief(findings: &[Finding]) -> Vec<String> {
    let mut lines: Vec<_> = findings.iter().map(|it| format!("{:?} {}", it.reason, it.field)).collect();
    lines.sort();
    lines.dedup();
    lines
}
