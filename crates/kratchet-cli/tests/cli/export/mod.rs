//! `kratchet export`: a policy gives the verdicts of its pack.

mod cases;
mod server;

use cases::Case;
use kratchet_syntax::read;
use serde_json::{Value, json};

use crate::sandbox::{Ran, Sandbox};

const CRD: &str = include_str!("crd.yaml");

fn export(pack: &str, flags: &str) -> Ran {
    Sandbox::with(&[("crd.yaml", CRD), ("pack.yaml", pack)]).run(&format!("export pack.yaml {flags}"))
}

fn objects(ran: &Ran) -> Vec<Value> {
    let values = read::documents(&ran.stdout).map(|document| document.parse().unwrap().value);
    values.filter(|value| !value.is_null()).map(|value| value.to_json()).collect()
}

/// The policy of a case, and its binding for the objects of that case.
fn policy_of(case: &Case, release: &str) -> Vec<Value> {
    let ran = export(&case.pack(), &format!("--crd crd.yaml --kubernetes-version {release}"));
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{}", case.pack());
    let mut objects = objects(&ran);
    objects[1]["spec"]["matchResources"] = json!({"objectSelector": {"matchLabels": {"case": case.name}}});
    objects
}

fn stream(objects: impl IntoIterator<Item = Value>) -> String {
    objects.into_iter().map(|object| format!("---\n{object}\n")).collect()
}

/// For each write of the case, whether `check` allows it with these flags.
fn verdicts(case: &Case, rules: &str, flags: &str) -> Vec<bool> {
    let writes = || case.writes().into_iter().enumerate().map(|(number, write)| (number.to_string(), write));
    let stored = |(name, (old, _)): (String, (Option<usize>, usize))| {
        let mut object = case.object(&name, old?);
        object["metadata"]["resourceVersion"] = "1".into();
        Some(object)
    };
    let (old, new) = (stream(writes().filter_map(stored)), stream(writes().map(|(name, it)| case.object(&name, it.1))));
    let sandbox = Sandbox::with(&[("crd.yaml", CRD), ("rules.yaml", rules), ("old.yaml", &old), ("new.yaml", &new)]);
    let subresource = if case.field == "status" { "--subresource status" } else { "" };
    let ran =
        sandbox.run(&format!("check new.yaml --old old.yaml --crd crd.yaml --replace {subresource} {flags} -o jsonl"));
    let verdicts: Vec<_> = ran.lines().iter().map(|line| line["verdict"].clone()).collect();
    assert!(
        verdicts.len() == case.writes().len() && !verdicts.contains(&json!("unknown")),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
    verdicts.iter().map(|verdict| verdict == "allowed").collect()
}

fn verdicts_of_pack(case: &Case) -> Vec<bool> {
    let verdicts = verdicts(case, &case.pack(), "--pack rules.yaml");
    assert!(verdicts.contains(&true) && verdicts.contains(&false), "{} tells nothing", case.pack());
    verdicts
}

#[test]
fn a_policy_gives_the_verdicts_of_its_pack() {
    for case in cases::all() {
        let policy = stream(policy_of(&case, "1.34"));
        let of_policy = verdicts(&case, &policy, "--snapshot rules.yaml --kubernetes-version 1.34");
        assert_eq!(of_policy, verdicts_of_pack(&case), "{}{policy}{:?}", case.pack(), case.writes());
    }
}

const MIXED: &str = "packFormat: 2
name: mixed
kinds:
  - apiVersion: example.com/v1
    kind: Pool
    defaults: [{path: spec.size, value: 1}]
    rules:
      - {id: size, path: spec.size, cel: self < 5, message: is too large}
      - {id: soon, path: spec.size, cel: self < 3, warning: true}
      - {id: address, path: 'status.ips[*]', cel: isIP(self)}
      - {id: checked, path: 'spec.ips[*]', check: ip, policy: OldViolates}
      - {id: checked, path: spec.size, cel: self > 0, policy: OldViolates}
      - {id: timeout, path: spec.timeout, cel: \"self > duration('1s')\"}
      - {id: indexed, path: 'spec.ips[*]', cel: self != '', policy: Unchanged}
  - apiVersion: example.com/v2
    kind: Pool
    rules: [{id: size, path: spec.size, cel: self < 7}]
";

#[test]
fn what_a_policy_cannot_have_is_named() {
    let ran = export(MIXED, "--crd crd.yaml --kubernetes-version 1.34,1.31");
    let reasons = [
        "the default for spec.size of Pool v1: a validating policy changes nothing",
        "the rule checked at spec.ips[*] of Pool v1: it is a built-in check",
        "the rule checked at spec.size of Pool v1: the old object is forgiven if it fails a built-in check",
        "the rule timeout at spec.timeout of Pool v1: it reads a field of the format `duration`",
        "the rule indexed at spec.ips[*] of Pool v1: in a policy of Kubernetes 1.31, it",
    ];
    assert_eq!((ran.status, ran.stderr.lines().count()), (1, reasons.len()), "{}", ran.stderr);
    for reason in reasons {
        assert!(ran.stderr.contains(reason) && ran.stdout.contains(&format!("# Left out: {reason}")), "{}", ran.stderr);
    }
    let bindings = objects(&ran).into_iter().filter(|it| it["kind"] == "ValidatingAdmissionPolicyBinding");
    let brief =
        |it: Value| format!("{} {}", it["spec"]["policyName"], it["spec"]["validationActions"][0]).replace('"', "");
    assert_eq!(
        bindings.map(brief).collect::<Vec<_>>(),
        ["mixed.pools.v1 Deny", "mixed.pools.v1.warnings Warn", "mixed.pools.v1.status Deny", "mixed.pools.v2 Deny"]
    );
}

#[test]
fn what_cannot_be_exported_at_all_is_an_error() {
    let built_in = Sandbox::with(&[("a", "")]).run("export karmada");
    for (ran, words) in [
        (export(MIXED, ""), "pass it with --crd"),
        (export(MIXED, "--crd crd.yaml --kubernetes-version 1.29"), "Kubernetes 1.29 has no ValidatingAdmissionPolicy"),
        (export("packFormat: 2", ""), "pack.yaml:1:1: `kinds` is required"),
        (built_in, "is built in"),
    ] {
        assert!(ran.status == 2 && ran.stdout.is_empty() && ran.stderr.contains(words), "{}", ran.stderr);
    }
}
