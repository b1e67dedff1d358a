use crate::sandbox::{Sandbox, config_map, deployment, run_in};

fn verdicts(sandbox: &Sandbox, words: &str) -> Vec<String> {
    let lines = sandbox.run(&format!("check {words} --base main -o jsonl")).lines();
    lines.iter().map(|line| format!("{} {}", line["operation"], line["verdict"]).replace('"', "")).collect()
}

#[test]
fn old_objects_are_those_of_the_merge_base() {
    let sandbox = Sandbox::with(&[("deploy/web.yaml", deployment("web", "a"))]).on_a_branch();
    sandbox.git("switch main").write("deploy/web.yaml", deployment("web", "b"));
    sandbox.git("commit -am later").git("switch change");
    assert_eq!(verdicts(&sandbox, "deploy"), ["update allowed"]);
    sandbox.write("deploy/web.yaml", deployment("web", "b"));
    sandbox.write("deploy/zoo.yaml", config_map("new"));
    assert_eq!(verdicts(&sandbox, "deploy"), ["update denied", "create allowed"]);
    assert_eq!(run_in(sandbox.path().join("deploy"), "check . --base main", "").status, 1);
}

#[test]
fn moved_and_split_files_still_pair() {
    let both = format!("{}---\n{}", deployment("web", "a"), deployment("api", "a"));
    let sandbox = Sandbox::with(&[("deploy/all.yaml", both), ("old/job.yaml", deployment("job", "a"))]).on_a_branch();
    sandbox.git("rm deploy/all.yaml").git("mv old new");
    sandbox.write("deploy/api.yaml", deployment("api", "a"));
    sandbox.write("deploy/web/web.yaml", deployment("web", "b"));
    assert_eq!(verdicts(&sandbox, "deploy"), ["update allowed", "update denied"]);
    assert_eq!(verdicts(&sandbox, "new/job.yaml"), ["update allowed"]);
}

#[test]
fn a_copy_is_a_create_and_a_tie_is_told() {
    let files = [("prod/web.yaml", deployment("web", "prod")), ("test/web.yaml", deployment("web", "test"))];
    let sandbox = Sandbox::with(&files).on_a_branch();
    sandbox.git("mv prod/web.yaml prod/app.yaml").write("trial/web.yaml", deployment("web", "prod"));
    assert_eq!(verdicts(&sandbox, "."), ["update allowed", "update allowed", "create allowed"]);
    sandbox.write("trial/new.yaml", deployment("web", "other"));
    sandbox.write("test/web.yaml", deployment("web", "other"));
    let ran = sandbox.run("check trial/new.yaml --old prod --old test");
    assert!(ran.stdout.contains("ambiguous-old-object"), "{}", ran.stdout);
}

#[test]
fn a_file_that_was_broken_can_be_repaired() {
    let sandbox = Sandbox::with(&[("a.yaml", config_map("[a"))]).on_a_branch();
    sandbox.write("a.yaml", config_map("a"));
    let ran = sandbox.run("check . --base main");
    assert!(ran.status == 0 && ran.stderr.contains("a.yaml"), "{}", ran.stderr);
}

#[test]
fn what_git_lacks_is_an_error_with_advice() {
    let origin = Sandbox::with(&[("a.yaml", config_map("a"))]).on_a_branch();
    origin.git("commit --allow-empty -m second");
    origin.git(&format!("clone --depth 1 --no-single-branch file://{} copy", origin.path().display()));
    for (words, advice) in [
        (". --base origin/main", "git fetch --unshallow"),
        (". --base main", "did you mean origin/main"),
        (". --base=--help", "knows no commit"),
        ("- --base origin/main", "standard input"),
    ] {
        let ran = run_in(origin.path().join("copy"), &format!("check {words}"), "");
        assert!(ran.status == 2 && ran.stderr.contains(advice), "{words}: {}", ran.stderr);
    }
}
