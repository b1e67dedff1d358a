use crate::sandbox::{PROJECT, Sandbox, config_map, deployment, run_in};

fn rulings(text: &str, flags: &str) -> Vec<String> {
    run_in(PROJECT, &format!("check - -o jsonl {flags}"), text).rulings()
}

#[test]
fn hooks_and_forced_objects_are_creates() {
    for (annotation, status) in [
        ("helm.sh/hook: pre-upgrade", 0),
        ("argocd.argoproj.io/hook: PreSync", 0),
        ("argocd.argoproj.io/sync-options: 'Force=true,Replace=true'", 0),
        ("kustomize.toolkit.fluxcd.io/force: Enabled", 0),
        ("argocd.argoproj.io/sync-options: Replace=true", 1),
    ] {
        let new = deployment(&format!("a\n  annotations: {{{annotation}}}"), "z");
        let sandbox = Sandbox::with(&[("old.yaml", deployment("a", "x")), ("new.yaml", new)]);
        assert_eq!(sandbox.run("check new.yaml --old old.yaml").status, status, "{annotation}");
        assert_eq!(sandbox.run("check new.yaml --old old.yaml --client-side").status, 1);
    }
}

#[test]
fn argos_replace_is_a_put() {
    let stored = config_map("a") + "  resourceVersion: '1'\nimmutable: true\n";
    let replacing = config_map("a") + "  annotations: {argocd.argoproj.io/sync-options: Replace=true}\n";
    let sandbox = Sandbox::with(&[("old.yaml", stored), ("put.yaml", replacing), ("apply.yaml", config_map("a"))]);
    assert_eq!(["put", "apply"].map(|new| sandbox.run(&format!("check {new}.yaml --old old.yaml")).status), [1, 0]);
}

#[test]
fn variables_are_expanded_on_request_and_unknown_otherwise() {
    let text = deployment("a", "x") + "  replicas: ${COUNT:=2}\n  minReadySeconds: ${WAIT}\n";
    assert_eq!(rulings(&text, "--var WAIT=3"), ["a:allowed"]);
    assert_eq!(rulings(&text, "--var WAIT=soon"), ["a:denied:field-type"]);
    assert_eq!(rulings(&text, "--expand-vars"), ["a:unknown:unresolved-variable"]);
    assert_eq!(rulings(&text, ""), ["a:unknown:unresolved-variable:unresolved-variable"]);
    assert_eq!(rulings(&text, "--replace"), ["a:denied:field-type:field-type"]);
    assert_eq!(rulings(&(text + "  stray: ${X}\n"), "--var WAIT=3"), ["a:denied:unknown-field"]);
}

#[test]
fn sops_causes_no_denial_and_hides_none() {
    let secret = |name: &str, rest: &str| {
        let rest = rest.replace('?', "'ENC[AES256_GCM,data:Tr7o,iv:1=,tag:k=,type:str]'");
        format!("apiVersion: v1\nkind: Secret\nmetadata: {{name: {name}}}\n{rest}\nsops: {{mac: x, version: 3.9.0}}\n")
    };
    let registry = "type: kubernetes.io/dockerconfigjson\ndata: {.dockerconfigjson: ?}";
    assert_eq!(rulings(&secret("a", registry), ""), ["a:allowed"]);
    assert_eq!(rulings(&secret("a", "immutable: ?"), ""), ["a:unknown:encrypted-value"]);
    assert!(rulings(&secret("A", registry), "")[0].starts_with("A:denied"));
}
