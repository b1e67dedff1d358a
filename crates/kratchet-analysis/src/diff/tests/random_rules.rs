//! Random pairs of rules: of those that the prover calls safe, no write may tell the two editions apart.

use fastrand::Rng;
use kratchet_core::{Cluster, Release, Verdict};
use kratchet_syntax::{Segment, Value};
use serde_json::{Value as Json, json};

use super::random::{pick, verdict, world};
use super::{crd, patched};
use crate::diff::search::Search;
use crate::witness::Generator;

const TEXTS: [&str; 4] = ["", "a", "ab", "B"];

fn one_of<const N: usize>(rng: &mut Rng, choices: [&str; N]) -> String {
    rng.choice(choices).unwrap().to_owned()
}

fn number(rng: &mut Rng) -> Json {
    let keywords = [
        json!({}),
        json!({"minimum": 1}),
        json!({"maximum": 2}),
        json!({"enum": [1, 3]}),
        json!({"default": 1}),
        json!({"default": 2}),
        json!({"nullable": true}),
    ];
    patched(&json!({"type": "integer"}), &pick(rng, keywords))
}

fn text(rng: &mut Rng) -> Json {
    let keywords = [
        json!({}),
        json!({"minLength": 1}),
        json!({"enum": ["a", "B"]}),
        json!({"pattern": "^[a-z]*$"}),
        json!({"default": "a"}),
    ];
    patched(&json!({"type": "string", "maxLength": 2}), &pick(rng, keywords))
}

fn fields(rng: &mut Rng) -> Json {
    let item = json!({"type": "object", "properties": {"a": number(rng), "s": text(rng)}});
    json!({
        "a": number(rng), "b": number(rng), "s": text(rng), "t": text(rng),
        "l": {"type": "array", "minItems": rng.u8(0..2), "maxItems": 3, "items": item},
        "m": {"type": "object", "maxProperties": 2, "additionalProperties": number(rng)},
    })
}

/// `owners` are the names that have the fields `a` and `s`.
fn condition(rng: &mut Rng, owners: &[&str], depth: usize) -> String {
    let (one, other) = (rng.choice(owners).unwrap(), rng.choice(owners).unwrap());
    let (count, order) = (rng.u8(0..4), one_of(rng, ["<", "<=", "==", "!=", ">", ">="]));
    let (word, field) = (one_of(rng, TEXTS), one_of(rng, ["a", "b", "s", "t", "l", "m"]));
    let part = |rng: &mut Rng| condition(rng, owners, depth - 1);
    match rng.usize(if depth == 0 { 0..15 } else { 8..27 }) {
        0 | 8 => format!("has(self.{field})"),
        1 | 9 => format!("{one}.a {order} {count}"),
        2 => format!("{one}.s == '{word}'"),
        3 => format!("{one}.a {order} {other}.a"),
        4 => format!("size({one}.s) {order} {count}"),
        5 => format!(
            "{one}.s.{}",
            one_of(rng, ["matches('^a')", "endsWith('b')", "contains('a')", "lowerAscii() == 'b'"])
        ),
        6 => format!("has({one}.{})", one_of(rng, ["a", "s"])),
        7 => format!("{one}.?a.orValue({count}) {order} self.b"),
        10 => format!("{one}.s in ['{word}', self.t]"),
        11 => format!("(has(self.a) ? self.a : 1) + size(self.l) {order} {count}"),
        12 => one_of(
            rng,
            [
                "'a' in self.m",
                "self.m.a > 1",
                "self.m.all(k, self.m[k] > 1)",
                "self.m.exists(k, v, v == 1)",
                "self.l[1].a == 1",
            ],
        ),
        13 | 14 if owners.contains(&"oldSelf") => {
            one_of(rng, ["self == oldSelf", "self.l == oldSelf.l", "self.?b == oldSelf.?b"])
        }
        13 | 14 => format!("size(self.{}) {order} {count}", one_of(rng, ["l", "m"])),
        15..=17 => format!("({} || {})", part(rng), part(rng)),
        18 | 19 => format!("({} && {})", part(rng), part(rng)),
        20 | 21 => format!("!({})", part(rng)),
        22 => format!("({} ? {} : {})", part(rng), part(rng), part(rng)),
        _ => {
            let name = format!("x{depth}");
            let body = condition(rng, &[owners, &[&name, &name]].concat(), depth - 1);
            match one_of(rng, ["all", "exists", "exists_one", "filter"]).as_str() {
                "filter" => format!("self.l.filter({name}, {body}).size() {order} {count}"),
                fold => format!("self.l.{fold}({name}, {body})"),
            }
        }
    }
}

/// Mostly a near relative of the old rule.
fn successor(rng: &mut Rng, old: &str, owners: &[&str]) -> String {
    let swaps = [
        (" < ", " <= "),
        (" <= ", " < "),
        (" > ", " >= "),
        (" == ", " >= "),
        ("&&", "||"),
        ("||", "&&"),
        ("1", "2"),
        ("2", "1"),
        (".all(", ".exists("),
        ("exists_one", "exists"),
        (".exists(", ".exists_one("),
        ("!(", "("),
    ];
    let other = condition(rng, owners, 1);
    match (rng.usize(0..8), rng.choice(swaps.into_iter().filter(|(from, _)| old.contains(from)).collect::<Vec<_>>())) {
        (0..=3, Some((from, to))) => old.replacen(from, to, 1),
        (4, _) => format!("{other} || {old}"),
        (5, _) => format!("{other} ? {old} : true"),
        (6, _) => format!("{old} && {other}"),
        _ => other,
    }
}

fn value(rng: &mut Rng, node: &Json) -> Json {
    match node["type"].as_str() {
        _ if rng.usize(0..20) == 0 => Json::Null,
        Some("integer") => rng.i8(0..4).into(),
        Some("string") => rng.choice(TEXTS).into(),
        Some("array") => (0..rng.usize(0..4)).map(|_| value(rng, &node["items"])).collect(),
        _ => {
            let entries = json!({"a": node["additionalProperties"], "b": node["additionalProperties"]});
            let members = node.get("properties").unwrap_or(&entries).as_object().unwrap();
            let kept: Vec<_> = members.iter().filter(|_| rng.usize(0..4) > 0).collect();
            kept.into_iter().map(|(name, it)| (name.clone(), value(rng, it))).collect()
        }
    }
}

fn editions(rng: &mut Rng) -> [Json; 2] {
    let owners: &[&str] = if rng.usize(0..4) == 0 { &["self", "oldSelf"] } else { &["self"] };
    let (required, depth) = (pick(rng, [json!([]), json!(["a"]), json!(["l", "s"])]), rng.usize(0..3));
    let rule = condition(rng, owners, depth);
    let old = json!({"type": "object", "required": required, "properties": fields(rng), "x-kubernetes-validations": [{"rule": rule}]});
    let new = patched(&old, &json!({"x-kubernetes-validations": [{"rule": successor(rng, &rule, owners)}]}));
    // These refuse nothing by themselves, and change what the rule sees.
    let defaults = [
        json!({}),
        json!({}),
        json!({"b": {"default": 1}}),
        json!({"t": {"default": "a"}}),
        json!({"b": {"default": null}}),
    ];
    [old, patched(&new, &json!({"properties": pick(rng, defaults)}))]
}

/// `DIFF_CASES` asks for a longer run.
#[test]
fn no_rule_that_is_proven_has_a_witness() {
    let cases = std::env::var("DIFF_CASES").map_or(300, |count| count.parse().unwrap());
    let (path, server) = ([Segment::Field("spec".into())], kratchet_engine::World::new(Cluster::new(Release::NEWEST)));
    let (mut proven, mut refuted, mut faults) = (0, 0, String::new());
    for seed in 0..cases {
        let rng = &mut Rng::with_seed(seed);
        let specs = editions(rng);
        let crds = specs.each_ref().map(crd);
        if crds.iter().any(|crd| verdict(&server, None, &crd.into()) != Verdict::Allowed) {
            continue;
        }
        let worlds = crds.each_ref().map(world);
        let [old, new] = worlds.each_ref().map(|world| {
            let definition = world.definitions.definition("example.com", "Thing").unwrap();
            Generator::new(world, definition, &definition.versions()[0])
        });
        let (search, rule) = (Search::new(&old, &new, Vec::new(), false), &new.schema().properties["spec"].rules[0]);
        let is_proven = search.prover.proves(&path, rule);
        let object =
            |spec| json!({"apiVersion": "example.com/v1", "kind": "Thing", "metadata": {"name": "a"}, "spec": spec});
        let sent = (0..120)
            .map(|_| Value::from(&object(value(rng, &specs[0]))))
            .filter(|it| old.accepts(it))
            .collect::<Vec<_>>();
        let stored: Vec<_> = sent.iter().map(|it| old.loaded(it)).collect();
        let updates = stored.iter().zip(&sent).chain(stored.iter().zip(sent.iter().skip(1)));
        let mut all = sent.iter().map(|it| (None, it)).chain(updates.map(|(before, it)| (Some(before), it)));
        let refused = all.find(|(before, it)| {
            worlds.each_ref().map(|world| verdict(world, *before, it)) == [Verdict::Allowed, Verdict::Denied]
        });
        if !is_proven {
            refuted += u64::from(refused.is_some());
            continue;
        }
        proven += 1;
        // A search that finds nothing is slow.
        let searched =
            || (seed % 16 == 0).then(|| search.by_rule(&path, rule, &[]))?.map(|proof| proof.witness.to_string());
        let witness =
            refused.map(|(before, it)| format!("{it} over {:?}", before.map(Value::to_string))).or_else(searched);
        faults.extend(witness.map(|it| format!("seed {seed}: {} to {} refuses {it}\n", specs[0], specs[1])));
    }
    assert!(faults.is_empty(), "{faults}");
    println!("no witness for {proven} proven rules; the same writes refute {refuted} of the others");
    assert!(proven > cases / 5 && refuted > cases / 10);
}
