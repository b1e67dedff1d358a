use crate::yard::{Yard, assert_fails, build, template};

#[test]
#[ignore = "needs kubectl"]
fn kustomize_is_retold_with_place_and_cause_and_no_value() {
    let secret = |rest: &str| format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: a}}\n{rest}");
    let listing = "resources: [a.yaml]";
    let patched = |patch: &str| format!("{listing}\npatches: [{patch}]");
    for (text, file, cause) in [
        ("secretGenerator: [{name: a, literals: [a=hunter2, hunter2]}]", String::new(), "expected key=value"),
        ("secretGenerator: [{name: a, literals: [{a: hunter2}]}]", String::new(), "literals of type string"),
        ("secretGenerator: [{name: a, literals: [a=hunter2, a=hunter2]}]", String::new(), "repeats the key"),
        ("secretGenerator: [{name: a, files: [a=hunter2]}]", String::new(), "no such file"),
        ("secretGenerator: [{name: a, files: [absent.pem]}]", String::new(), "repo/absent.pem"),
        ("secretGenerator: [{name: a, a=hunter2}]", String::new(), "unknown field"),
        ("secretGenerator: [{name: a, behavior: merge, literals: [a=hunter2]}]", String::new(), "does not exist"),
        ("secretGenerator:\n- literals: [*hunter2]", String::new(), "kustomization.yaml:2"),
        ("resource: [a.yaml]", String::new(), "unknown field \"resource\""),
        ("resources: [absent]", String::new(), "from 'absent'"),
        (listing, secret("stringData:\n  a: b\nhunter2\nc: d"), "could not find expected ':'"),
        (listing, secret("stringData: {a: *hunter2}"), "unknown anchor"),
        (listing, "apiVersion: v1\nkind: Secret\nstringData: {a: hunter2}".into(), "missing metadata.name"),
        (listing, "apiVersion: v1\nstringData: {a: hunter2}".into(), "missing kind"),
        (listing, secret("stringData: {a: hunter2}\n---\nhunter2"), "a.yaml"),
        ("resources: [a.yaml, a.yaml]", secret("stringData: {a: hunter2}"), "registered id: Secret.v1.[noGrp]/a"),
        ("patches: [{path: a.yaml}]", secret("stringData: {a: hunter2}"), "Secret.v1.[noGrp]/a"),
        (&patched("{patch: 'a: hunter2'}"), secret(""), "unable to parse SM or JSON patch"),
        (&patched("{target: {name: a}, patch: '- {op: add, path: /b/c, value: hunter2}'}"), secret(""), "/b/c"),
    ] {
        let yard = Yard::with(&[("kustomization.yaml", text), ("a.yaml", &file)]);
        let built = build(&yard.host(), &yard.path("."), "");
        assert!(!format!("{built:?}").contains("kratchet-"), "{built:?}");
        assert_fails(built, cause);
    }
}

#[test]
#[ignore = "needs helm"]
fn helm_is_retold_with_place_and_cause_and_no_value() {
    let schema = |rule: &str| format!(r#"{{"properties": {{"password": {rule}}}}}"#);
    for (name, text, cause) in [
        (
            "templates/a.yaml",
            r#"{{ required "Set a.host, please!" .Values.host }}"#,
            "a.yaml:1:3): Set a.host, please!",
        ),
        ("templates/a.yaml", r#"{{ fail (printf "%s is too short" .Values.password) }}"#, "): … is too short"),
        ("templates/a.yaml", "{{ .Values.a.b }}", "at <.Values.a.b>: nil pointer evaluating interface {}.b"),
        ("templates/a.yaml", "{{ .Values.a.b }}", "shop/templates/a.yaml:1:10"),
        ("templates/a.yaml", "{{ range .Values.password }}{{ end }}", "range can't iterate over"),
        ("templates/a.yaml", r#"{{ semver "hunter2" }}"#, "error calling semver"),
        ("templates/a.yaml", r#"{{ tpl "{{ a }}hunter2" . }}"#, "function \"a\" not defined"),
        ("templates/a.yaml", r#"{{ include "shop.absent" . }}"#, "no template \"shop.absent\""),
        ("templates/a.yaml", "{{ if }}", "parse error at (shop/templates/a.yaml:1): missing value for if"),
        ("templates/a.yaml", "a: *{{ .Values.password }}", "YAML parse error on shop/templates/a.yaml"),
        ("templates/a.yaml", "a: b\n{{ .Values.password }}\nc: d", "could not find expected ':'"),
        ("values.yaml", "a: b\nhunter2\nc: d", "values.yaml"),
        ("values.schema.json", &schema(r#"{"pattern": "^a$"}"#), "at '/password': does not match pattern"),
        ("values.schema.json", &schema(r#"{"type": "integer"}"#), "got string, want integer"),
        ("values.schema.json", r#"{"required": ["host"]}"#, "missing property 'host'"),
        ("Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: db}]}", "directory: db"),
        ("Chart.yaml", "{apiVersion: v2, name: shop}", "chart.metadata.version is required"),
    ] {
        let yard = Yard::with(&[]);
        yard.chart("shop");
        yard.write("shop/values.yaml", "name: a\npassword: hunter2");
        yard.write(&format!("shop/{name}"), text);
        let rendered = template(&yard.host(), &yard.path("shop"), "");
        assert_fails(rendered, cause);
    }
}
