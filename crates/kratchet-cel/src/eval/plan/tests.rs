use kratchet_core::Release;
use kratchet_syntax::read;

use super::Plan;
use crate::environment::Environment;
use crate::eval::{self, Output};
use crate::types::{Field, ListType, Schema, Type};

const OBJECT: &str = "{name: héllo, size: 3, is_on: true, ports: [{name: a, number: 80}, {name: b, number: 443}]}";

const PLANNED: [&str; 12] = [
    "self.is_on",
    "!has(self.note) || self.note != ''",
    "has(self.name) == has(self.note)",
    "self.name in ['a', 'héllo']",
    "self.name != self.ports[1].name",
    "size(self.name) + self.ports.size() >= 7",
    "(has(self.note) ? 1 : self.size) + (self.is_on ? 1 : 0) <= 1",
    "self.size > 2 ? self.is_on : has(self.note)",
    "self.ports.all(a, self.ports.exists_one(b, a.number == b.number))",
    "self.ports.exists(port, port.number < self.size)",
    "self.ports.filter(port, port.name == 'a').size() == 1",
    "self.name.matches('^h.*$') && !self.name.startsWith(self.ports[0].name)",
];

fn schema() -> Schema {
    let text = |name| Field::new(name, Schema::string("", Some(9), None));
    let plain = |name, ty| Field::new(name, Schema::of(ty));
    let ports = Schema::list(Schema::object([text("name"), plain("number", Type::Int)]), Some(4), ListType::Atomic);
    let (size, is_on) = (plain("size", Type::Int), plain("is_on", Type::Bool));
    Schema::object([text("name"), text("note"), size, is_on, Field::new("ports", ports)])
}

/// Whether the rule's plan comes to an end. If so, it has the result and the cost that the tree has.
fn is_decided(release: Release, rule: &str, object: &str) -> bool {
    let program = Environment::for_new(release).variable("self", schema()).compile(rule).unwrap();
    let (environment, bindings) = (&program.environment, [("self", &read::parse(object).unwrap())]);
    let plan = Plan::of(environment, &program.root).unwrap_or_else(|| panic!("{rule} has no plan"));
    let Some((flag, cost)) = plan.run(environment, &bindings) else { return false };
    assert_eq!((Ok(Output::Bool(flag)), cost), eval::evaluate(environment, &program.root, &bindings), "{rule}");
    true
}

#[test]
fn a_plan_has_the_result_and_the_cost_of_its_tree_in_every_release() {
    for release in Release::all() {
        PLANNED.iter().for_each(|rule| assert!(is_decided(release, rule, OBJECT), "{rule} in {release}"));
    }
}

#[test]
fn a_plan_gives_up_where_something_is_amiss() {
    let amiss = [
        ("self.note == 'a' || true", OBJECT),
        ("self.ports[2].number > 0", OBJECT),
        ("self.size + 9223372036854775807 > 0", OBJECT),
        ("self.name.matches(self.note)", "{name: a, note: (}"),
        ("self.size > 0", "{size: a}"),
        ("has(self.size)", "{size: a}"),
        ("self.ports.all(port, port.number > 0)", "{ports: [null]}"),
    ];
    let release = Release::all().last().unwrap();
    amiss.iter().for_each(|(rule, object)| assert!(!is_decided(release, rule, object), "{rule}"));
}
