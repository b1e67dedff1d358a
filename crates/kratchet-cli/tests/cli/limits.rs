use std::io::{BufRead, BufReader};
use std::process::Command;

use crate::sandbox::{PROJECT, Sandbox, command, config_map, run_in};

#[test]
fn input_past_a_limit_is_refused_by_name_and_hides_no_other() {
    let laughs: String =
        (1..30).map(|level| format!("a{level}: &a{level} [*a{0}, *a{0}, *a{0}]\n", level - 1)).collect();
    for (rest, limit) in [
        (format!("data: {}", "[".repeat(500)), "limit of 400 levels"),
        (format!("a0: &a0 [x]\n{laughs}"), "limit of 64 MiB"),
        (format!("# {}", "x".repeat(17 << 20)), "limit of 16 MiB"),
        (format!("data: {{a: {}}}", "x".repeat(3 << 20)), "limit for a request is 3 MiB"),
        ((0..1500).map(|number| format!("field{number}: 1\n")).collect(), "limit of 1000"),
    ] {
        let sandbox = Sandbox::with(&[("a.yaml", format!("{}{rest}\n---\n{}", config_map("a"), config_map("b")))]);
        let ran = sandbox.run("check a.yaml -o jsonl");
        assert!(ran.status == 1 && ran.stdout.contains(limit), "{limit}");
        assert_eq!(ran.rulings()[1], "b:allowed");
    }
}

#[test]
fn the_annotation_of_client_side_apply_is_measured_to_the_byte() {
    let key = "kubectl.kubernetes.io/last-applied-configuration";
    let copy = r#"{"apiVersion":"v1","data":{"a":"\u003c\n"},"kind":"ConfigMap","metadata":{"annotations":{},"name":"a","namespace":"b"}}"#;
    let room = 256 * 1024 - key.len() - copy.len() - "\n".len();
    let statuses = [room, room + 1].map(|length| {
        let metadata = format!("metadata: {{name: a, namespace: b, annotations: {{{key}: stale}}}}");
        let text = format!("apiVersion: v1\nkind: ConfigMap\n{metadata}\ndata: {{a: \"<\\n{}\"}}", "x".repeat(length));
        run_in(PROJECT, "check - --client-side", &text).status
    });
    assert_eq!(statuses, [0, 1]);
}

#[test]
fn a_tag_before_a_comma_is_a_fault_of_its_document() {
    let text = format!("{}data: {{a: '!b c', d: !e, f: g}}\n---\n{}", config_map("a"), config_map("b"));
    let ran = run_in(PROJECT, "check - -o jsonl", &text);
    let cause = &ran.lines()[0]["causes"][0];
    assert!(cause["message"].as_str().unwrap().contains("in quotes") && cause["column"] == 27, "{cause}");
    assert_eq!((ran.rulings()[1].as_str(), ran.stderr.contains("panicked")), ("b:allowed", false));
}

#[test]
fn a_file_past_the_limit_is_not_read() {
    let sandbox = Sandbox::with(&[("a.yaml", "")]);
    std::fs::File::create(sandbox.path().join("a.yaml")).unwrap().set_len(3 << 30).unwrap();
    assert_eq!(sandbox.run("check a.yaml").stderr, "error: cannot read a.yaml: it is larger than the limit of 2 GiB\n");
}

#[test]
fn a_snippet_shows_no_neighbour_in_a_list() {
    let text = "kind: List\napiVersion: v1\nitems:\n- apiVersion: v1\n  kind: Secret\n  metadata: {name: a}\n  \
                stringData: &data {key: hunter2}\n- stray: *data\n  apiVersion: v1\n  kind: ConfigMap\n";
    let ran = run_in(PROJECT, "check -", text);
    assert!(ran.stdout.contains("8 | - stray: *data") && !ran.stdout.contains("hunter2"), "{}", ran.stdout);
}

#[test]
#[cfg(unix)]
fn a_loop_of_links_is_an_error_that_hides_nothing() {
    let sandbox = Sandbox::with(&[("deploy/a.yaml", config_map("a"))]);
    std::os::unix::fs::symlink(".", sandbox.path().join("deploy/again")).unwrap();
    let ran = sandbox.run("check deploy -o jsonl");
    assert!(ran.status == 2 && ran.stderr.contains("loop") && ran.stderr.contains("deploy/again"), "{}", ran.stderr);
    assert_eq!(ran.rulings(), ["a:allowed"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_fails_the_run() {
    let full = std::fs::File::create("/dev/full").unwrap();
    let ran = command(PROJECT, "check examples/shop").stdout(full).output().unwrap();
    assert_eq!(ran.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&ran.stderr).starts_with("error: cannot write the report: No space left"));
}

#[test]
#[cfg(unix)]
fn ctrl_c_says_that_the_report_is_incomplete() {
    // A background job ignores Ctrl-C, and its children would too. A handler is not handed down.
    signal_hook::flag::register_conditional_shutdown(
        signal_hook::consts::SIGINT,
        130,
        std::sync::Arc::new(true.into()),
    )
    .unwrap();
    // Nothing reads the rest of the output, so the command is still running after its first line.
    let sandbox = Sandbox::with(&[("a.yaml", format!("{}---\n", config_map("a")).repeat(3000))]);
    let mut child = command(sandbox.path(), "check . -o jsonl").spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap());
    output.read_line(&mut String::new()).unwrap();
    assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success());
    let ran = child.wait_with_output().unwrap();
    assert_eq!(ran.status.code(), Some(130));
    assert!(String::from_utf8_lossy(&ran.stderr).contains("interrupted"));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    let text: String =
        (0..5000).map(|number| config_map(&format!("{}{}", ["a", "B"][number % 2], number % 4000)) + "---\n").collect();
    let sandbox = Sandbox::with(&[("a.yaml", text)]);
    let run = |threads| command(sandbox.path(), "check . -o jsonl").env("RAYON_NUM_THREADS", threads).output().unwrap();
    let alone = run("1");
    assert_eq!(alone.stdout.lines().count(), 5000);
    assert!(alone == run("7"));
}
