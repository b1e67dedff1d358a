//! Packs, each with states of an object. Every state is created, and written over every state.

use serde_json::{Value, json};

pub struct Case {
    pub name: String,
    /// The keys of the pack's kind.
    keys: String,
    /// The field that the states are values of. One that is `status` is written to that subresource.
    pub field: &'static str,
    pub states: Vec<Value>,
}

const IPS: &str = "[{}, {ips: ['::1']}, {ips: [bad, '::1']}, {ips: ['::1', bad]}, {ips: [bad, worse]}]";
const ZONES: &str = "[{zones: [{name: a, size: 1}]}, {zones: [{name: a, size: 9}, {name: b, size: 1}]},
    {zones: [{name: b, size: 1}, {name: a, size: 9}]}, {zones: [{name: a}, {name: b, size: 9}]}]";
const NESTED: &str = "[{zones: [{name: a}]}, {zones: [{name: a, ips: [bad]}, {name: b}]},
    {zones: [{name: b, ips: ['::1', bad]}]}, {zones: [{name: b}, {name: a, ips: [bad]}]}]";
const LIMITS: &str = "[{limits: {a: 1}}, {limits: {a: 9}}, {limits: {a: 9, b: 1}}, {limits: {b: 9}}]";
const PARTS: &str =
    "[{part: {a: 1}}, {part: {a: [9, 1]}}, {part: {a: [1, 9, null]}}, {part: {a: {b: 9}}}, {part: {a: {c: 9}}}]";
const SIZES: &str = "[{}, {size: 1}, {size: 8}, {size: 9}]";

/// Each is tried with every policy.
const RATCHETED: [(&str, &str); 7] = [
    ("path: spec.size, cel: self < 5", SIZES),
    ("path: 'spec.ips[*]', cel: isIP(self)", IPS),
    ("path: 'status.ips[*]', cel: isIP(self)", IPS),
    ("path: 'spec.zones[*].size', cel: self < 5", ZONES),
    ("path: 'spec.zones[*].ips[*]', cel: isIP(self)", NESTED),
    ("path: 'spec.limits[*]', cel: self < 5", LIMITS),
    ("path: 'spec.part.a[*]', cel: self < 5", PARTS),
];

const OTHERS: [(&str, &str); 13] = [
    ("rules: [{id: a, path: spec.size, cel: self < 5, operations: CREATE}]", SIZES),
    ("rules: [{id: a, path: spec.size, cel: self < 5, operations: UPDATE, policy: OldViolates}]", SIZES),
    ("rules: [{id: a, path: spec.size, cel: 'self <= oldSelf.orValue(5)', optionalOldSelf: true}]", SIZES),
    ("rules: [{id: a, path: spec, cel: self.size < 5, policy: Unchanged}]", SIZES),
    ("rules: [{id: a, path: spec, cel: self.size < 5, policy: OldViolates}]", "[{}, {size: 1}]"),
    ("rules: [{id: a, cel: 'oldObject == null || self.spec.?size == oldObject.spec.?size'}]", SIZES),
    ("rules: [{id: a, path: 'spec.zones[*].size', cel: self >= oldSelf, reason: Forbidden}]", ZONES),
    ("rules: [{id: a, path: spec.tags, cel: self == oldSelf}]", "[{tags: [a, b]}, {tags: [b, a]}, {tags: [a]}]"),
    (
        "rules: [{id: a, path: spec.size, cel: self < 5, policy: OldViolates},
            {id: a, path: 'spec.limits[*]', cel: self < 5, policy: OldViolates}]",
        "[{size: 1}, {size: 9}, {limits: {a: 9}}]",
    ),
    (
        "variables: [{name: zones, cel: object.spec.zones}, {name: count, cel: size(variables.zones)}],
        rules: [{id: a, path: 'spec.zones[*]', cel: 'self.?size.orValue(0) <= variables.count', policy: OldViolates,
            fieldPath: size, messageExpression: \"'is too large in ' + self.name\"}]",
        ZONES,
    ),
    (
        "rules: [{id: a, path: spec, cel: '!has(self.__namespace__) || self.max__dash__size < 5'}]",
        "[{namespace: null, max-size: 9}, {namespace: a, max-size: 9}, {namespace: a, max-size: 1}]",
    ),
    ("rules: [{id: a, path: spec.ratio, cel: self * 2.0 < 3.0}]", "[{ratio: 1}, {ratio: 2}, {ratio: 0.5}]"),
    ("rules: [{id: a, path: spec.day, cel: self.getDayOfWeek() != 0}]", "[{day: '2024-03-03'}, {day: '2024-03-04'}]"),
];

pub fn all() -> Vec<Case> {
    let with_each_policy = |(rule, states)| {
        let policies = ["Never", "Unchanged", "InOldList", "OldViolates"];
        policies.map(|policy| (format!("rules: [{{id: a, {rule}, policy: {policy}}}]"), states))
    };
    let rows =
        RATCHETED.into_iter().flat_map(with_each_policy).chain(OTHERS.map(|(keys, states)| (keys.into(), states)));
    let case = |(number, (keys, states)): (usize, (String, &str))| Case {
        name: format!("case{number}"),
        field: if keys.contains("status.") { "status" } else { "spec" },
        keys,
        states: kratchet_syntax::read::parse(states).unwrap().items().iter().map(|it| it.to_json()).collect(),
    };
    rows.enumerate().map(case).collect()
}

impl Case {
    pub fn pack(&self) -> String {
        let kind = format!("{{apiVersion: example.com/v1, kind: Pool, {}}}", self.keys);
        format!("packFormat: 2\nname: {}\nkinds: [{kind}]\n", self.name)
    }

    /// The old state, if it is no create, and the new one.
    pub fn writes(&self) -> Vec<(Option<usize>, usize)> {
        let states = || 0..self.states.len();
        let olds = states().map(Some).chain((self.field != "status").then_some(None));
        olds.flat_map(|old| states().map(move |new| (old, new))).collect()
    }

    /// Its label picks the case's policy.
    pub fn object(&self, name: &str, state: usize) -> Value {
        let metadata = json!({"name": format!("{}-{name}", self.name), "labels": {"case": self.name}});
        json!({"apiVersion": "example.com/v1", "kind": "Pool", "metadata": metadata, self.field: self.states[state]})
    }
}
