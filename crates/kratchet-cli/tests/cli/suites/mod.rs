//! `kratchet test`.

mod wording;

use std::fs;

use crate::sandbox::{PROJECT, Ran, Sandbox};

const SUITE: &str = "queues.testsuite.yaml";

fn example(name: &str) -> String {
    fs::read_to_string(format!("{PROJECT}/examples/{name}")).unwrap()
}

fn examples() -> Sandbox {
    let names = ["crd.yaml", SUITE, "policy.yaml", "policy.testsuite.yaml"];
    Sandbox::with(&names.map(|name| (name, example(&format!("tests/{name}")))))
}

/// The examples, with the first `from` in one file replaced.
fn edited(name: &str, from: &str, to: &str) -> Sandbox {
    let (sandbox, text) = (examples(), example(&format!("tests/{name}")));
    assert!(text.contains(from), "{from}");
    sandbox.write(name, text.replacen(from, to, 1));
    sandbox
}

fn queue(rest: &str) -> String {
    format!("{{apiVersion: example.com/v1, kind: Queue, {rest}}}")
}

/// A suite with one `onCreate` test, whose keys go on after its name.
fn suite(head: &str, test: &str) -> String {
    format!("name: S\n{head}\ntests:\n  onCreate:\n  - {{name: t, {test}}}\n")
}

fn run_suite(text: &str, flags: &str) -> Ran {
    let sandbox = examples();
    sandbox.write("s.yaml", text);
    sandbox.run(&format!("test s.yaml {flags}"))
}

#[track_caller]
fn assert_ran(ran: &Ran, status: i32, parts: &[&str]) {
    let output = format!("{}{}", ran.stdout, ran.stderr);
    assert!(ran.status == status && parts.iter().all(|part| output.contains(part)), "{}: {output}", ran.status);
}

#[test]
fn each_test_and_release_has_a_line() {
    let ran = examples().run("test . -o jsonl");
    assert_ran(&ran, 0, &["7 tests", "7 passed, 0 failed"]);
    let lines = ran.lines();
    let first = serde_json::json!({
        "file": "./policy.testsuite.yaml", "line": 9, "suite": "Few workers", "test": "holds in a trial",
        "kubernetesVersion": "1.30", "result": "passed", "message": "",
    });
    assert_eq!((&lines[0], lines.len()), (&first, 9));
}

#[test]
fn a_spoilt_expectation_fails_at_its_line() {
    let table: [(&str, &str, &[&str]); 10] = [
        ("workers: 1}", "workers: 2}", &[":13:1", "spec.workers: expected 2, got 1"]),
        ("main, workers: 1}", "main}", &["spec.workers: expected nothing, got 1"]),
        ("workers: 1}", "workers: '1'}", &["spec.workers: expected \"1\", got 1"]),
        (
            "Required value",
            "Forbidden",
            &[":19:1", "got:      Queue.example.com \"test-", "spec.broker: Required value"],
        ),
        ("spec: {}", "spec: {broker: a}", &["the create is allowed, but should be denied"]),
        (
            "{broker: main}",
            "{broker: main, workers: 65}",
            &[":9:1", "the create is denied", "less than or equal to 64"],
        ),
        ("expectedStatusError", "expectedError", &["the update is allowed"]),
        ("expectedError: broker is", "expectedStatusError: broker is", &["the update is denied"]),
        ("        status: {phase: Done}\n", "", &["no status is written"]),
        ("spec: {workers: 100}", "spec: {minWorkers: null}", &["spec.minWorkers: expected null, got 2"]),
    ];
    for (from, to, parts) in table {
        let ran = edited(SUITE, from, to).run(&format!("test {SUITE}"));
        assert_ran(&ran, 1, &[parts, &["4 passed, 1 failed"]].concat());
    }
}

#[test]
fn a_failure_names_its_releases() {
    let words = format!("test {SUITE} --kubernetes-version 1.29,1.30");
    assert_ran(&examples().run(&words), 0, &["5 passed"]);
    assert_ran(
        &examples().run(&format!("test {SUITE} --kubernetes-version 1.29")),
        0,
        &["4 passed, 0 failed; 1 skipped"],
    );
    let ran = edited(SUITE, "since: \"1.30\"", "").run(&words);
    assert_ran(&ran, 1, &["the update is denied", "= on Kubernetes 1.29\n"]);
}

#[test]
fn an_error_may_have_the_words_of_any_release_until_one_is_chosen() {
    let sandbox = edited(SUITE, "expectedError: broker is immutable", r#"expectedError: '"string": broker is'"#);
    assert_ran(&sandbox.run(&format!("test {SUITE}")), 0, &[]);
    assert_ran(&sandbox.run(&format!("test {SUITE} --kubernetes-version 1.34")), 0, &[]);
    let ran = sandbox.run(&format!("test {SUITE} --kubernetes-version 1.35"));
    assert_ran(&ran, 1, &["\"spare\": broker is immutable", "Kubernetes 1.25 to 1.34 would word it as expected"]);
}

#[test]
fn unknown_fields_are_dropped_and_a_failure_tells_of_them() {
    let initial = queue("spec: {broker: a, wokers: 99}");
    let stored = queue("spec: {broker: a, workers: 1}");
    assert_ran(&run_suite(&suite("crd: crd.yaml", &format!("initial: {initial}, expected: {stored}")), ""), 0, &[]);
    let ran = run_suite(&suite("crd: crd.yaml", &format!("initial: {initial}, expectedError: '64'")), "");
    assert_ran(&ran, 1, &["dropped: line 5: spec.wokers"]);
}

#[test]
fn a_crd_that_the_server_refuses_fails_its_tests() {
    let ran = edited("crd.yaml", "self == oldSelf", "self == oldSelve").run(&format!("test {SUITE}"));
    assert_ran(&ran, 1, &["the server refuses the CRD", "crd.yaml:28", "0 passed, 5 failed"]);
}

#[test]
fn what_cannot_be_judged_fails() {
    let ran = run_suite(&suite("", &format!("initial: {}, expectedError: CRD", queue("spec: {}"))), "");
    assert_ran(&ran, 1, &["the create cannot be judged"]);
}

#[test]
fn a_malformed_suite_is_an_error_at_its_line_and_the_rest_runs() {
    let table = [
        ("expectedError: broker", "expectedErorr: broker", ":30: a test has no key \"expectedErorr\"; did you mean", 6),
        ("spec: {}", "spec: {a: b: c}", ":18: in `initial`: ", 6),
        ("        kind: Queue\n", "", ":6: `initial` needs apiVersion and kind", 6),
        ("- name: needs a broker\n      initial", "- initial", ":14: this test needs `name`", 6),
        ("since: \"1.30\"", "since: 1.30", ":43: write a release in quotes", 6),
        ("op: remove", "op: delete", ":45: a patch needs the `op`", 6),
        ("workers/maximum", "workers/minimum", ":45: cannot remove /spec/versions/0/", 6),
        ("onUpdate", "onUpdates", ":20: `tests` has no key \"onUpdates\"", 2),
        ("tests:", "test:", ":1: a suite needs `tests`", 2),
        ("crd: crd.yaml", "crd: [crd.yaml", ":3: ", 2),
        ("crd: crd.yaml", "crd: gone.yaml", ":2: cannot read ./gone.yaml", 2),
        (
            "crd: crd.yaml",
            "crdName: queue.example.com",
            ":2: found no CRD named \"queue.example.com\"; did you mean",
            2,
        ),
        ("crd: crd.yaml", "crd: crd.yaml\nversion: v2", ":3: the CRD in ./crd.yaml has no version \"v2\"", 2),
        ("crd: crd.yaml", "", ":44: `initialCRDPatches` needs the suite's `crdName`", 2),
    ];
    for (from, to, error, others) in table {
        let ran = edited(SUITE, from, to).run("test .");
        assert_ran(&ran, 2, &[&format!("error: ./{SUITE}{error}"), &format!("{others} passed")]);
    }
}

#[test]
fn a_stray_key_at_the_top_is_a_warning() {
    let ran = edited(SUITE, "tests:", "featureGate: A\ntests:").run("test .");
    assert_ran(&ran, 0, &[&format!("warning: ./{SUITE}:3: a suite has no key \"featureGate\"")]);
}

#[test]
fn a_run_with_no_test_fails() {
    assert_ran(&examples().run("test crd.yaml"), 2, &["found no test in crd.yaml"]);
    assert_ran(&examples().run("test . --filter nothing"), 2, &["with nothing in its name"]);
    assert_ran(&examples().run("test . --filter limit --kubernetes-version 1.29"), 2, &["no test ran"]);
    assert_ran(&run_suite("crd: crd.yaml\ntests: {onCreate: []}", ""), 2, &["found no test"]);
    assert_ran(&examples().run("test . --filter immutable --filter Few"), 0, &["3 tests"]);
    assert_ran(&examples().run("test . crd.yaml policy.testsuite.yaml --exclude queues.*"), 0, &["2 tests"]);
}

#[test]
fn a_suite_is_read_however_it_was_saved() {
    let text = example(&format!("tests/{SUITE}")).replacen("workers: 1}", "workers: 2}", 1);
    let utf16 = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [format!("\u{feff}{}", text.trim_end().replace('\n', "\r\n")).into_bytes(), utf16] {
        let sandbox = examples();
        sandbox.write(SUITE, bytes);
        assert_ran(&sandbox.run(&format!("test {SUITE}")), 1, &[":13:1", "4 passed, 1 failed"]);
    }
}

/// OpenShift's layout, in which only the edition `Preview` allows 100 workers.
fn with_editions(gates: &str) -> Sandbox {
    let profile = "include.release.openshift.io/plain: 'true'";
    let annotations = |set: &str| format!("annotations: {{release.openshift.io/feature-set: {set}, {profile}}}");
    let crd = |set| example("tests/crd.yaml").replacen("metadata:", &format!("metadata:\n  {}", annotations(set)), 1);
    let list = |set, state| {
        let status = format!("status: {{featureGates: [{{{state}: [{{name: Many}}]}}]}}");
        format!("apiVersion: config.openshift.io/v1\nkind: FeatureGate\nmetadata: {{{}}}\n{status}", annotations(set))
    };
    let head = format!("crdName: queues.example.com\nfeatureGates: [{gates}]");
    Sandbox::with(&[
        ("v1/tests/queues/s.yaml", suite(&head, &format!("initial: {}", queue("spec: {broker: a, workers: 100}")))),
        ("v1/zz_generated.crd-manifests/default.yaml", crd("Default")),
        ("v1/zz_generated.crd-manifests/preview.yaml", crd("Preview").replace("64", "100")),
        ("payload-manifests/featuregates/default.yaml", list("Default", "disabled")),
        ("payload-manifests/featuregates/preview.yaml", list("Preview", "enabled")),
    ])
}

#[test]
fn feature_gates_choose_among_the_generated_crds() {
    assert_ran(&with_editions("Many").run("test v1/tests"), 0, &["1 passed"]);
    assert_ran(&with_editions("-Many").run("test v1/tests"), 1, &["the create is denied"]);
    assert_ran(
        &with_editions("").run("test v1/tests"),
        1,
        &["with the CRD in v1/zz_generated.crd-manifests/default.yaml"],
    );
    assert_ran(&with_editions("Few").run("test v1/tests"), 2, &["s.yaml:3: ", "has no feature gate \"Few\""]);
    assert_ran(&with_editions("").run("test v1/tests --crd v1/zz_generated.crd-manifests/preview.yaml"), 0, &[]);
}

#[test]
fn feature_gates_need_their_lists_only_for_a_choice() {
    let sandbox = with_editions("Many");
    fs::remove_dir_all(sandbox.path().join("payload-manifests")).unwrap();
    assert_ran(&sandbox.run("test v1/tests"), 2, &["s.yaml:3: found no FeatureGate"]);
    assert_ran(&sandbox.run("test v1/tests --crd v1/zz_generated.crd-manifests/preview.yaml"), 0, &["1 passed"]);
}

#[test]
fn the_nearest_crd_among_the_inputs_counts() {
    let test = suite("crdName: queues.example.com", &format!("initial: {}", queue("spec: {broker: a, workers: 100}")));
    let (tight, loose) = (example("tests/crd.yaml"), example("tests/crd.yaml").replace("64", "100"));
    let sandbox = Sandbox::with(&[("a/tests/s.yaml", test), ("a/crd.yaml", loose), ("b/crd.yaml", tight)]);
    assert_ran(&sandbox.run("test ."), 0, &["1 passed"]);
    assert_ran(&sandbox.run("test a/tests b/crd.yaml"), 1, &["1 failed"]);
}

#[test]
fn a_policy_is_tested_in_its_context() {
    let name = "policy.testsuite.yaml";
    let run = |sandbox: Sandbox| sandbox.run(&format!("test {name} crd.yaml"));
    assert_ran(&run(edited(name, "tier: trial", "tier: paid")), 1, &["is allowed, but should be denied"]);
    assert_ran(
        &run(edited(name, "[admins]", "[guests]")),
        1,
        &["ValidatingAdmissionPolicy 'few-workers' with binding"],
    );
    assert_ran(&run(edited(name, "name: lab,", "name: yard,")), 1, &["0 passed"]);
    assert_ran(&run(edited("policy.yaml", "<= 8", "<=")), 2, &["policy.yaml:9: Kubernetes 1.30 refuses this context"]);

    let warned = edited("policy.yaml", "[Deny]", "[Warn]");
    let text = example(&format!("tests/{name}")).replace("expectedError", "expectedWarning");
    warned.write(name, &text);
    assert_ran(&warned.run("test ."), 0, &["7 passed"]);
    warned.write(name, text.replace("only admins", "only cats"));
    assert_ran(&run(warned), 1, &["draws no such warning", "only admins may"]);
}

#[test]
fn a_pack_is_tested_by_its_rules() {
    let worker = "{apiVersion: example.com/v1, kind: Worker, spec: {concurrency: 65}}";
    let run = |expectation: &str, flags: &str| {
        let test = suite("crd: crd.yaml\npacks: [pack.yaml]", &format!("initial: {worker}, {expectation}"));
        let files =
            [("a/s.yaml", test), ("a/crd.yaml", example("pack/crd.yaml")), ("a/pack.yaml", example("pack/pack.yaml"))];
        Sandbox::with(&files).run(&format!("test a/s.yaml {flags}"))
    };
    assert_ran(&run("expectedError: 'spec.concurrency: must be at most 64'", ""), 0, &[]);
    assert_ran(&run("expectedRule: worker-queue", ""), 1, &["denied by another rule", "got:      worker-concurrency"]);
    let ran = run("expectedRule: worker-concurrency", "--untested-rules");
    assert_ran(&ran, 0, &["no test makes `worker-queue` fail"]);
    assert!(!ran.stdout.contains("worker-concurrency"), "{}", ran.stdout);
}

#[test]
fn rules_that_never_fail_are_listed() {
    let untested = |flags: &str| -> Vec<String> {
        let lines = examples().run(&format!("test . --untested-rules -o jsonl {flags}")).lines().into_iter();
        let brief = |it: serde_json::Value| format!("{}:{} {}", it["file"], it["line"], it["subject"]).replace('"', "");
        lines.filter(|line| line["result"] == "untested").map(brief).collect()
    };
    assert_eq!(untested(""), ["./crd.yaml:22 queues.example.com v1: spec"]);
    let few = untested("--filter default --filter admins");
    assert_eq!(few[1..], ["./crd.yaml:28 queues.example.com v1: spec.broker", "./policy.yaml:9 policy few-workers"]);
}

#[test]
fn every_format_tells_of_a_failure_and_shows_no_secret() {
    let crd = example("tests/crd.yaml").replace(
        "minWorkers: {type: integer}",
        "minWorkers: {type: integer}\n                password: {type: string, pattern: '^x'}",
    );
    let (refused, stored) =
        (queue("spec: {broker: a, password: hunter2}"), queue("spec: {broker: a, password: xhunter2}"));
    let sandbox = Sandbox::with(&[
        ("crd.yaml", crd),
        ("a.yaml", suite("crd: crd.yaml", &format!("initial: {refused}, expectedError: other"))),
        (
            "b.yaml",
            suite("crd: crd.yaml", &format!("initial: {stored}, expectedSubset: {{spec: {{password: hunter2}}}}")),
        ),
        ("c.yaml", suite("crd: crd.yaml", &format!("initial: {refused}, expectedError: 'value: \"hunter2\"'"))),
        (
            "objects/a.yaml",
            queue("metadata: {name: a}, spec: {broker: a, password: hunter2}").replacen('{', "---\n{", 1),
        ),
    ]);
    for format in ["human", "jsonl", "sarif", "junit", "github", "markdown"] {
        let ran = sandbox.run(&format!("test . -o {format}"));
        assert_ran(&ran, 1, &["spec.password in body should match", "got a hidden value", "1 passed, 2 failed"]);
        assert!(!ran.stdout.contains("hunter2"), "{}", ran.stdout);
    }
    let ran = sandbox.run("check objects --crd crd.yaml -o jsonl");
    assert!(ran.stdout.contains("spec.password in body should match") && !ran.stdout.contains("hunter2"));
}

#[test]
fn a_suite_reads_nothing_outside_its_repository() {
    let outside = examples();
    let crd = outside.path().join("crd.yaml");
    let ran = run_suite(&suite(&format!("crd: {}", crd.display()), &format!("initial: {}", queue("spec: {}"))), "");
    assert_ran(&ran, 2, &["s.yaml:2: ", "outside the repository"]);
}
