//! What users read. Verdicts and causes are in the case files of `kratchet-builtin`.
#![allow(clippy::unwrap_used)]

use kratchet_core::apply::{Ownership, client_side, server_side};
use kratchet_core::{Cluster, Finding, Model, Outcome, Subresource, Verdict, Write, pipeline};
use kratchet_crd::{Definition, DefinitionError};
use kratchet_syntax::{Value, read};

fn yaml(text: &str) -> Value {
    read::documents(text).next().unwrap().parse().unwrap().value
}

fn definition(spec_schema: &str) -> Definition {
    let schema = format!("{{openAPIV3Schema: {{type: object, properties: {{spec: {spec_schema}}}}}}}");
    let spec =
        format!("{{group: a.io, scope: Cluster, names: {{kind: A}}, versions: [{{name: v1, schema: {schema}}}]}}");
    Definition::new(yaml(&format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, spec: {spec}}}"
    )))
    .unwrap()
}

fn judge(crd: &Definition, release: &str, old: Option<&str>, new: &str) -> Outcome {
    let (model, cluster) = (&crd.versions()[0], Cluster::new(release.parse().unwrap()));
    let object = |spec: &str| yaml(&format!("{{apiVersion: a.io/v1, kind: A, metadata: {{name: a}}, spec: {spec}}}"));
    let old = old.map(|old| pipeline::load(model, object(old), &cluster));
    let write = Write { cluster: &cluster, old: old.as_ref(), subresource: Subresource::None };
    pipeline::judge(model, &mut object(new), write, pipeline::Arrival::default())
}

fn messages(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.message.as_str()).collect()
}

fn with_rule(rule: &str) -> Definition {
    let target = "{type: object, properties: {host: {type: string}, port: {type: integer}}}";
    let properties = format!("{{a: {{type: integer}}, target: {target}}}");
    definition(&format!("{{type: object, properties: {properties}, x-kubernetes-validations: [{rule}]}}"))
}

#[test]
fn a_transition_rule_names_the_change_that_it_objects_to() {
    let (old, new) = (Some("{a: 1, target: {host: h, port: 0}}"), "{a: 2, target: {host: h}}");
    for rule in ["self.target == oldSelf.target", "!has(oldSelf.target.port) || has(self.target.port)"] {
        let outcome = judge(&with_rule(&format!("{{rule: '{rule}', message: is fixed}}")), "1.34", old, new);
        let expected = format!("breaks the rule \"is fixed\" (`{rule}`): target.port was 0 and is now absent");
        assert_eq!(messages(&outcome.causes), [expected]);
    }
}

#[test]
fn a_message_expression_gives_way_to_the_message_when_it_fails() {
    let crd = with_rule("{rule: self.a < 1, message: too many, messageExpression: self.target.host}");
    let message = |new| judge(&crd, "1.34", None, new).causes.remove(0).message;
    assert_eq!(message("{a: 1, target: {host: full}}"), "breaks the rule \"full\" (`self.a < 1`)");
    assert_eq!(message("{a: 1}"), "breaks the rule \"too many\" (`self.a < 1`)");
}

#[test]
fn a_rule_that_a_release_cannot_compile_leaves_the_object_unknown_there() {
    let crd = with_rule("{rule: isIP(self.target.host)}");
    let verdict = |release| judge(&crd, release, None, "{target: {host: '::1'}}").verdict();
    assert_eq!(
        [verdict("1.29"), verdict("1.34"), verdict("1.29")],
        [Verdict::Unknown, Verdict::Allowed, Verdict::Unknown]
    );
}

#[test]
fn a_broken_pattern_leaves_the_object_unknown() {
    assert_eq!(judge(&definition("{type: string, pattern: '(?=a)'}"), "1.34", None, "a").verdict(), Verdict::Unknown);
}

#[test]
fn no_rule_runs_after_one_that_costs_too_much() {
    let rules = "[{rule: 'self.all(a, self.all(b, a == b))'}, {rule: 'false'}]";
    let crd = definition(&format!("{{type: array, items: {{type: integer}}, x-kubernetes-validations: {rules}}}"));
    let causes = judge(&crd, "1.34", None, &format!("{:?}", [1; 600])).causes;
    assert_eq!(causes.iter().map(|cause| &*cause.rule.id).collect::<Vec<_>>(), ["cel-budget"]);
}

#[test]
fn schema_faults_say_what_would_be_right() {
    let one_of = "{type: object, properties: {a: {type: integer}, b: {type: integer}}, oneOf: [{required: [a]}, {required: [b]}]}";
    let table = [
        ("{type: string}", "no", "must be a string, but reads as false; put it in quotes"),
        ("{type: string}", "{a: 1}", "must be a string, but is an object"),
        (
            "{type: number, minimum: 1.5}",
            "0",
            "must be at least 1.5, which the server reads as 1 for a whole value (got 0)",
        ),
        (
            "{type: object, properties: {size: {type: integer}}}",
            "{sise: 1}",
            "is not in the CRD's schema; did you mean \"size\"?",
        ),
        (
            one_of,
            "{a: 1, b: 1}",
            "has a value at spec that fits 2 alternatives of oneOf, but must fit only one: with a, or with b",
        ),
    ];
    for (schema, spec, message) in table {
        assert_eq!(messages(&judge(&definition(schema), "1.34", None, spec).causes), [message]);
    }
}

#[test]
fn only_server_side_apply_merges_lists() {
    let crd = definition("{type: array, items: {type: string}, x-kubernetes-list-type: set}");
    let layout = crd.versions()[0].layout();
    let object = |items: &str| yaml(&format!("{{metadata: {{finalizers: {items}}}, spec: {items}}}"));
    let (stored, previous, manifest) = (object("[mine, theirs]"), object("[mine]"), object("[mine, new]"));
    assert_eq!(client_side::merge(Some(layout), &stored, &previous, &manifest), manifest);
    let merged = server_side::merge(layout, &stored, &Ownership::of_manifest(&previous), &manifest);
    assert_eq!([merged.get("spec").len(), merged.get("metadata").get("finalizers").len()], [3, 3]);
}

#[test]
fn a_removed_version_of_the_crd_api_is_no_definition() {
    let error = Definition::new(yaml("{apiVersion: apiextensions.k8s.io/v1beta1, kind: CustomResourceDefinition}"));
    assert!(matches!(error, Err(DefinitionError::OtherVersion(_))));
}

#[test]
fn work_that_grows_with_schema_times_object_is_bounded() {
    let list = |item: &str, count| format!("[{}]", vec![item; count].join(","));
    let rulings = |items: &str, object: &str| {
        let outcome = judge(&definition(&format!("{{type: array, items: {items}}}")), "1.34", None, object);
        (outcome.verdict(), outcome.doubts.iter().chain(&outcome.causes).next().map(|it| it.rule.id.to_string()))
    };
    let required = format!("{{type: object, properties: {{a: {{type: integer}}}}, required: {}}}", list("a", 20_000));
    assert_eq!(rulings(&required, &list("{a: 1}", 200)), (Verdict::Allowed, None));
    assert_eq!(rulings(&required, &list("{a: 1}", 300)), (Verdict::Unknown, Some("schema-too-much-work".into())));
    let default = format!("{{type: object, properties: {{a: {{type: string, default: {}}}}}}}", "x".repeat(100_000));
    assert_eq!(rulings(&default, &list("{}", 100_000)), (Verdict::Denied, Some("defaulted-size".into())));
}

#[test]
fn a_cause_counts_after_more_forgiven_ones_than_are_kept() {
    let list = "{type: array, items: {type: integer, minimum: 1}}";
    let crd = definition(&format!("{{type: object, properties: {{a: {list}, b: {list}}}}}"));
    let with = |b: &str| format!("{{a: [{}], b: [{b}]}}", "0,".repeat(30_000));
    let [kept, broken] = ["1", "0"].map(|b| judge(&crd, "1.34", Some(&with("1")), &with(b)));
    assert_eq!((kept.verdict(), kept.forgiven.len()), (Verdict::Allowed, 10_000));
    assert_eq!(broken.causes.iter().map(|cause| cause.field.as_str()).collect::<Vec<_>>(), ["spec.b[0]"]);
}
