use crate::sandbox::{PROJECT, Sandbox, deployment, run_in};

fn ingress(name: &str, host: &str) -> String {
    format!(
        "---\napiVersion: networking.karmada.io/v1alpha1\nkind: MultiClusterIngress\nmetadata: {{name: {name}}}\n\
         spec: {{rules: [{{host: {host}}}]}}\n"
    )
}

fn example(name: &str) -> String {
    std::fs::read_to_string(format!("{PROJECT}/examples/pack/{name}")).unwrap()
}

#[test]
fn the_example_refuses_fresh_faults_and_forgives_stored_ones() {
    let words = "check worker.yaml --old stored.yaml --crd crd.yaml --pack pack.yaml -o jsonl";
    let ran = run_in(format!("{PROJECT}/examples/pack"), words, "");
    assert_eq!(ran.rulings(), ["mailer:denied:worker-peer-ip:worker-template"]);
    let places = |list: &str| -> Vec<String> {
        ran.lines()[0][list].as_array().unwrap().iter().map(|it| format!("{}:{}", it["field"], it["line"])).collect()
    };
    assert_eq!(
        places("causes"),
        ["\"spec.peers[0].ip\":9", "\"spec.template.spec.containers[0].resources.requests[memory]\":17"]
    );
    assert_eq!(places("forgiven"), ["\"spec.concurrency\":7", "\"spec.peers[1].ip\":10"]);
}

#[test]
fn hints_at_a_pack_once() {
    let sandbox = Sandbox::with(&[("in.yaml", ingress("a", "a.example") + &ingress("b", "b.example"))]);
    assert_eq!(sandbox.run("check in.yaml").stderr.matches("--pack karmada").count(), 1);
    assert!(!sandbox.run("check in.yaml --pack karmada@unfixed").stderr.contains("--pack"));
}

#[test]
fn a_pack_without_its_crd_runs_and_says_so() {
    let sandbox = Sandbox::with(&[("in.yaml", ingress("good", "a.example") + &ingress("bad", "A_"))]);
    let ran = sandbox.run("check in.yaml --pack karmada -o jsonl");
    assert_eq!(ran.rulings(), ["good:unknown:unchecked-schema", "bad:denied:karmada-ingress"]);
    assert_eq!(ran.lines()[1]["warnings"][0]["rule"], "unchecked-schema");
}

#[test]
fn the_config_names_packs_their_gates_and_their_rules() {
    let config = "packs = ['karmada', 'pack.yaml']\ncrds = ['crd.yaml']\nfeature-gates = {KarmadaStatusWebhook = true}\n\
                  [[override]]\npaths = ['.']\nignore-rules = ['worker-template', 'worker-peer-ip', 'karmada-ingress']\n";
    let sandbox = Sandbox::with(&[("kratchet.toml", config)]);
    ["pack.yaml", "crd.yaml"].iter().for_each(|name| sandbox.write(name, example(name)));
    sandbox.write("apps/worker.yaml", example("worker.yaml"));
    let below = |words| run_in(sandbox.path().join("apps"), words, "");
    assert_eq!(below("check worker.yaml -o jsonl").rulings(), ["mailer:denied:worker-concurrency"]);
    assert!(below("explain worker-peer-ip").stdout.contains("Policy: InOldList"));
    assert!(below("rules").stdout.contains("spec.concurrency must be at most 64"));
}

#[test]
fn wrong_names_get_advice() {
    let sandbox = Sandbox::with(&[("in.yaml", ingress("a", "a.example"))]);
    for (flags, advice) in [
        ("--pack carmada", "did you mean \"karmada\""),
        ("--pack cluster-api@1.9", "cluster-api@2022-02"),
        ("--pack rules/mine.yaml", "cannot read the pack rules/mine.yaml"),
        ("--pack karmada --pack karmada@unfixed", "name it once"),
        ("--feature-gates ClusterTopology=true", "add --pack cluster-api"),
    ] {
        let ran = sandbox.run(&format!("check in.yaml {flags}"));
        assert!(ran.status == 2 && ran.stderr.contains(advice), "{flags}: {}", ran.stderr);
    }
}

#[test]
fn scale_sends_only_the_count() {
    let with_count = |label, count| deployment("web", label) + &format!("  replicas: {count}\n");
    let files =
        [("old.yaml", with_count("a", 1)), ("more.yaml", with_count("b", 5)), ("less.yaml", with_count("a", -1))];
    let sandbox = Sandbox::with(&files);
    let status = |words: &str| sandbox.run(&format!("check {words} --subresource scale")).status;
    assert_eq!(["more.yaml --old old.yaml", "less.yaml --old old.yaml", "more.yaml"].map(status), [0, 1, 1]);
}
