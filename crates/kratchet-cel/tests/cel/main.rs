//! Results, refusals and costs are those that real API servers gave for the same expressions.
//! Those of releases without a server build follow upstream's source.

#![cfg(test)]

mod checking;
mod costs;
mod layers;
mod limits;
mod plain;
mod results;
mod sessions;

use kratchet_cel::{Budget, CompileError, Environment, EvalError, Field, ListType, Output, Program, Schema, Type};
use kratchet_core::Release;
use kratchet_syntax::Value;
use serde_json::json;

fn schema() -> Schema {
    let text = |most| Schema::string("", Some(most), None);
    let formatted = |format| Schema::string(format, None, None);
    let list = |items, most| Schema::list(items, Some(most), ListType::Atomic);
    let set = |items, most| Schema::list(items, Some(most), ListType::Set);
    let keyed = |items, most, key: &str| Schema::list(items, Some(most), ListType::Map(vec![key.into()]));
    let int = || Schema::of(Type::Int);
    let rule = || {
        let (name, hosts) = (Field::new("name", text(11)).required(true), Field::new("hosts", list(text(5), 3)));
        Schema::object([name, hosts, Field::new("note", text(40))])
    };
    let fields = [
        ("title", text(30)),
        ("absent", text(9)),
        ("empty", text(9).nullable(true)),
        ("free", formatted("")),
        ("namespace", text(13)),
        ("max-size", int()),
        ("surge", Schema::int_or_string(Some(20))),
        ("timeout", formatted("duration")),
        ("since", formatted("date-time")),
        ("numbers", list(int(), 7)),
        ("words", list(text(12), 9)),
        ("zones", set(text(8), 6)),
        ("weights", set(Schema::of(Type::Double), 3)),
        ("rules", list(rule(), 5)),
        ("tables", list(keyed(rule(), 4, "name"), 2)),
        ("owners", keyed(Schema::object([Field::new("namespace", text(4)).required(true)]), 3, "namespace")),
        ("labels", Schema::map(text(14), Some(8))),
        ("anything", Schema::untyped()),
    ];
    Schema::object(fields.map(|(name, schema)| Field::new(name, schema)))
}

fn object() -> Value {
    let first = json!({"name": "a", "hosts": ["x", "a"], "note": "hello"});
    let second = json!({"name": "b", "hosts": [], "note": "a"});
    Value::from(&json!({
        "title": "héllo wörld", "empty": null, "free": "10.0.0.1", "namespace": "ns", "max-size": 3, "surge": "50%",
        "timeout": "1h30m", "since": "2024-02-29T12:00:01.5+02:00", "numbers": [3, 1, 2], "words": ["b", "a", "ccc"],
        "zones": ["a", "b"], "weights": [1, 2.5], "rules": [first, second],
        "tables": [[first, second], [second, first]],
        "owners": [{"namespace": "a"}, {"namespace": "b"}], "labels": {"app": "web"},
    }))
}

fn release(minor: u8) -> Release {
    Release::all().find(|release| release.minor() == minor).unwrap()
}

/// As a new rule of a CRD.
fn compile(minor: u8, source: &str) -> Result<Program, CompileError> {
    Environment::for_new(release(minor)).variable("self", schema()).compile(source)
}

fn program(minor: u8, source: &str) -> Program {
    compile(minor, source).unwrap_or_else(|error| panic!("{source} on 1.{minor}: {error}"))
}

fn run(minor: u8, source: &str) -> Result<Output, EvalError> {
    program(minor, source).evaluate(&[("self", &object())], &mut Budget::for_object())
}
