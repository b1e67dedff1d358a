use std::process::Command;

use serde_json::json;

use crate::sandbox::{Ran, Sandbox};

const TIDES: &str = "package tide

import \"math\"

const (
	Low  = 1
	High = 9
)

// Height is in metres.
func Height(hour float64) float64 {
	return math.Sin(hour)
}

func (g *Gauge) Reset() { g.level = 0 }

func (b *Buoy) Reset() { b.drift = 0 }

func Ebb() int { return Low }

func Flood() int { return High }
";

const HEIGHT: &str = "func Height(hour float64) float64 { return m.Sin(hour) }";

/// A clone `sea` with the branch `v1` and, checked out, `main`; and the folder `copy`.
struct Sea(Sandbox);

impl Sea {
    fn new() -> Self {
        let sea = Self(Sandbox::with(&[("sea/tide/tide.go", TIDES), ("copy/doc.go", "package copy\n")]));
        sea.git("init -q -b main");
        sea.commit("Add tides");
        sea.git("branch v1");
        sea.commit("Start on the next release");
        sea
    }

    fn git(&self, words: &str) {
        self.git_with(&words.split(' ').collect::<Vec<_>>());
    }

    fn git_with(&self, words: &[&str]) {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]);
        let ran = git.args(words).current_dir(self.0.path().join("sea")).env_remove("GIT_DIR").output().unwrap();
        assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
    }

    fn commit(&self, subject: &str) {
        self.git("add -A");
        self.git_with(&["commit", "-q", "--allow-empty", "-m", subject]);
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn edit(&self, name: &str, from: &str, to: &str, subject: &str) {
        let name = format!("sea/{name}");
        self.write(&name, &self.read(&name).replace(from, to));
        self.commit(subject);
    }

    /// Each is the end of an address, and what follows the marker.
    fn copy(&self, declarations: &[(&str, &str)]) {
        let marked =
            |(end, code): &(&str, &str)| format!("// +lifted:source=https://github.com/Blue/sea/blob/{end}\n{code}\n");
        let body: String = declarations.iter().map(marked).collect();
        self.write("copy/tide.go", &format!("package copy\nimport m \"math\"\n{body}"));
    }

    fn with_drift() -> Self {
        let sea = Self::new();
        sea.copy(&[("v1/tide/tide.go", HEIGHT)]);
        sea.edit("tide/tide.go", "Sin", "Cos", "Start the day at high tide");
        sea
    }

    fn run(&self, flags: &str) -> Ran {
        self.0.run(&format!("lifted copy --upstream blue/sea=sea {flags}"))
    }
}

fn findings(ran: &Ran) -> Vec<String> {
    ran.lines().iter().map(|line| format!("{} {}", line["name"], line["findings"]).replace('"', "")).collect()
}

fn subjects(ran: &Ran) -> Vec<String> {
    let commits = ran.lines()[0]["commits"].as_array().unwrap().clone();
    commits.iter().map(|commit| commit["subject"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn gives_each_finding() {
    let sea = Sea::new();
    sea.edit("tide/tide.go", "High = 9", "High = 10", "Raise");
    sea.edit("tide/tide.go", "b.drift = 0", "b.drift = 1", "Drift");
    sea.write("sea/tide/flood.go", "package tide\nfunc Flood() int {\n\treturn High // moved\n}\n");
    sea.edit("tide/tide.go", "func Ebb() int { return Low }\n\nfunc Flood() int { return High }", "", "Split");
    sea.copy(&[
        ("v1/tide/tide.go#L5-8", "const (\n\tLow = 1\n\tHigh = 9\n)"),
        ("v1/tide/tide.go#L10", &format!("// +lifted:changed=FALSE\n\n{HEIGHT}")),
        ("v1/tide/tide.go", "// +lifted:changed\nfunc (g *Gauge) Reset() { g.level = 0 }"),
        ("v1/tide/tide.go#L17", "// +lifted:changed = yes\nfunc (b *Buoy) Clear() { b.drift = 2 }"),
        ("v1/tide/tide.go#L19", "func Ebb() int { return -Low }"),
        ("v1/tide/tide.go#L1-L3", "func Flood() int { return High }"),
        ("v1/tide/tide.go", "func Neap() {}"),
        ("v1/tide/moon.go#L1", "func Moon() {}"),
        ("main/tide/flood.go", "func Flood() int { return High }"),
        ("main/tide/flood.go", "func Spring() {}"),
    ]);
    let ran = sea.run("-o jsonl");
    assert_eq!(
        findings(&ran),
        [
            "Low []",
            "High [upstream-changed]",
            "Height []",
            "Gauge.Reset [needless-changed]",
            "Buoy.Clear [upstream-changed]",
            "Ebb [undeclared-change,upstream-removed]",
            "Flood [stale-lines]",
            "Neap [source-not-found]",
            "Moon [source-not-found]",
            "Flood [unpinned]",
            "Spring [source-not-found,unpinned]",
        ]
    );
    assert_eq!((ran.status, &ran.lines()[4]["original"]), (1, &json!("Buoy.Reset")));
    assert_eq!(ran.lines()[5]["commits"][0]["subject"], "Split");
}

#[test]
fn lists_only_the_commits_that_changed_it_across_a_move() {
    let sea = Sea::with_drift();
    sea.edit("tide/tide.go", "return math", "// Roughly.\n\treturn math", "Comment");
    sea.edit("tide/tide.go", "Low  = 1", "Low  = 0", "Lower");
    sea.git("mv tide water");
    sea.commit("Rename");
    sea.edit("water/tide.go", "(hour)", "(hour / 2)", "Slow down");
    sea.git("mv water/tide.go level.go");
    sea.commit("Rename again");
    assert_eq!(subjects(&sea.run("-o jsonl")), ["Slow down", "Start the day at high tide"]);
    let shown = sea.run("").stdout;
    for part in
        ["copy/tide.go:4:6", "2 commits:", "+++ HEAD:level.go", "-    return math.Sin(hour)", "@@ -11,3 +11,4 @@"]
    {
        assert!(shown.contains(part), "{part} in {shown}");
    }
    assert!(subjects(&sea.run("-o jsonl --no-commits")).is_empty());
}

#[test]
fn fail_on_and_ref_decide_the_status() {
    let sea = Sea::with_drift();
    let flags = ["", "--fail-on stale-lines", "--ref main~1", "--ref blue/sea=v1", "--ref v1 --fail-on unpinned"];
    assert_eq!(flags.map(|flags| sea.run(flags).status), [1, 0, 0, 0, 1]);
    for format in ["sarif", "junit", "github"] {
        let ran = sea.run(&format!("-o {format}"));
        assert!(ran.stdout.contains("upstream-changed") && ran.stdout.contains("at high tide"), "{}", ran.stdout);
    }
}

#[test]
fn accepted_drift_returns_when_upstream_changes_again() {
    let sea = Sea::with_drift();
    assert_eq!(sea.run("--baseline b.json").status, 2);
    assert_eq!(sea.run("--baseline b.json --accept Height").status, 0);
    sea.write("b.json", &sea.read("b.json").replace("\"note\": \"\"", "\"note\": \"harmless\""));
    sea.edit("tide/tide.go", "return math", "// Roughly.\n\treturn math", "Comment");
    assert_eq!(sea.run("--baseline b.json -o jsonl").lines()[0]["accepted"], json!(["upstream-changed"]));
    for flags in ["", "--ref missing"] {
        sea.run(&format!("--baseline b.json --update-baseline {flags}"));
        assert!(sea.read("b.json").contains("harmless"), "{flags}");
    }
    sea.edit("tide/tide.go", "Cos", "Tan", "Again");
    let ran = sea.run("--baseline b.json");
    assert!(ran.status == 1 && ran.stderr.contains("Height in tide.go no longer applies"), "{}", ran.stderr);
}

/// Users have committed such files: this text must never change.
#[test]
fn reads_version_1_of_the_baseline() {
    let sea = Sea::with_drift();
    let stored = r#"{"version": 1, "accepted": [
        {"file": "tide.go", "name": "Height", "finding": "upstream-changed", "fingerprint": "cb5d4ae932543b6da79f5fe7"}]}"#;
    sea.write("b.json", stored);
    assert_eq!(sea.run("--baseline b.json").stdout, "1 lifted declaration: 1 accepted\n");
    sea.write("b.json", r#"{"version": 2}"#);
    assert!(sea.run("--baseline b.json").stderr.contains("it has version 2"));
}

/// As the first release wrote it: this text must never change.
#[test]
fn a_baseline_of_the_first_release_stays_whole_and_follows_its_file() {
    let sea = Sea::with_drift();
    let stored = r#"{
  "version": 1,
  "accepted": [
    {
      "file": "tide.go",
      "name": "Height",
      "finding": "upstream-changed",
      "fingerprint": "cb5d4ae932543b6da79f5fe7",
      "note": "affects tests only"
    }
  ]
}
"#;
    let as_json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
    sea.write("b.json", stored);
    assert_eq!(sea.run("--baseline b.json --update-baseline").status, 0);
    assert_eq!(as_json(&sea.read("b.json")), as_json(stored));

    sea.write("copy/moved.go", &sea.read("copy/tide.go"));
    assert_eq!(sea.run("--baseline b.json").status, 1);
    sea.write("copy/tide.go", "package copy\n");
    let ran = sea.run("--baseline b.json");
    assert_eq!((ran.status, ran.stderr.as_str()), (0, ""));
}

#[test]
fn reads_remote_branches_bare_clones_and_shallow_ones() {
    let sea = Sea::with_drift();
    sea.git("clone -q . ../remote");
    sea.git("clone -q --bare . ../bare");
    sea.git("clone -q --no-local --depth 1 --no-single-branch . ../shallow");
    let run = |clone| sea.0.run(&format!("lifted copy --upstream blue/sea={clone} -o jsonl"));
    for clone in ["remote", "bare"] {
        assert_eq!(subjects(&run(clone)), ["Start the day at high tide"]);
    }
    let ran = run("shallow");
    assert_eq!((findings(&ran), subjects(&ran).len()), (vec!["Height [upstream-changed]".to_owned()], 0));
    assert!(ran.stderr.contains("copy/tide.go:3: the clone is shallow"), "{}", ran.stderr);
    for no_clone in ["nowhere", "sea/tide"] {
        assert!(run(no_clone).stderr.contains(&format!("copy/tide.go:3: {no_clone} is not a git clone")));
    }
}

#[test]
fn bad_input_hides_nothing_else() {
    let sea = Sea::with_drift();
    sea.copy(&[
        ("v9/tide/tide.go", "func A() {}"),
        ("--output=x/tide/tide.go", "func B() {}"),
        ("v1/../secret.go", "func C() {}"),
        ("v1/tide/tide.go", "func Ebb() int { return ) }"),
        ("v1/tide/tide.go", HEIGHT),
        ("v1/tide/tide.go", ""),
    ]);
    let ran = sea.run("-o jsonl");
    assert_eq!((ran.status, findings(&ran).pop().unwrap().as_str()), (2, "Height [upstream-changed]"));
    let messages = [":3: sea has no branch", ":5: malformed", ":7: malformed", "does not parse", ":13: this marker"];
    for message in messages {
        assert!(ran.stderr.contains(message), "{message} in {}", ran.stderr);
    }
    assert!(sea.0.run("lifted copy").stderr.contains("add --upstream blue/sea=PATH"));
}

#[test]
fn upstream_that_does_not_parse_is_not_taken_for_removed() {
    let sea = Sea::with_drift();
    sea.edit("tide/tide.go", "func Height(hour", "func Height((hour", "Break");
    let ran = sea.run("-o jsonl");
    assert!(ran.status == 2 && ran.stderr.contains("does not parse: tide/tide.go:11 at HEAD"), "{}", ran.stderr);
}

#[test]
fn a_tree_without_markers_is_an_error() {
    let sea = Sea::new();
    sea.write("copy/a.go", "package copy\nconst a = `\n// +lifted:source=x\n`\n// +lifted:changed\nvar b int\n");
    let ran = sea.run("");
    assert!(ran.status == 2 && ran.stderr.contains("no Go file in copy has"), "{}", ran.stderr);
}

#[test]
fn a_copy_that_has_the_change_has_only_a_stale_pin() {
    let sea = Sea::with_drift();
    sea.copy(&[("v1/tide/tide.go", &HEIGHT.replace("Sin", "Cos"))]);
    let ran = sea.run("-o jsonl");
    assert_eq!((ran.status, findings(&ran)), (0, vec!["Height [stale-pin]".to_owned()]));
    sea.edit("tide/tide.go", "math.Cos", "big.Cos", "Take another package");
    sea.write("sea/tide/tide.go", &sea.read("sea/tide/tide.go").replace("\"math\"", "\"math/big\""));
    sea.commit("Import it");
    sea.git("tag v2 main~2");
    sea.copy(&[("v2/tide/tide.go", &HEIGHT.replace("Sin", "Cos"))]);
    assert_eq!(findings(&sea.run("-o jsonl")), ["Height [upstream-changed]"]);
}

#[test]
fn plain_comments_name_originals_too() {
    let sea = Sea::with_drift();
    let write = |name: &str, text: &str| {
        let text = text.replace("URL", "https://github.com/blue/sea/blob/v1/tide/tide.go");
        sea.write(&format!("copy/{name}.go"), &text);
    };
    write("a", "package copy\n\n// Level is adapted from\n// URL#L11-L13.\nfunc Level() {}\n\nfunc Flood() {}\n");
    write("b", "// This file was copied from URL\n\npackage copy\nfunc Own() {}\nfunc Ebb() int { return 0 }\n");
    write("c", "package copy\n// Sort goes based on the hour. See URL#L11\nfunc Sort() {}\n");
    write("d", "package copy\n// Copied from https://github.com/red/sea/blob/v1/a.go\nfunc Red() {}\n");
    write("tide", "package copy\n// See URL\nfunc Height() {}\n");
    let ran = sea.run("-o jsonl");
    let expected = ["Level [upstream-changed]", "Ebb [undeclared-change]", "Sort [source-not-found]", "Red []"];
    assert_eq!((ran.status, findings(&ran)), (1, expected.map(String::from).into()));
    assert!(ran.stderr.contains("copy/d.go:2: no clone of red/sea"), "{}", ran.stderr);
    write("a", "package copy\n");
    assert_eq!(sea.run("").status, 0);
    assert_eq!(sea.0.run("lifted copy").status, 2);
}

#[cfg(unix)]
#[test]
fn no_link_leads_out_of_the_repository() {
    let (sea, outside) = (Sea::with_drift(), Sandbox::with(&[("secret.go", "// +lifted:source=secret\nvar A int")]));
    for (link, target) in [("copy/link.go", "secret.go"), ("b.json", "written")] {
        std::os::unix::fs::symlink(outside.path().join(target), sea.0.path().join(link)).unwrap();
    }
    sea.0.git("init").git("add copy b.json");
    let ran = sea.run("-o jsonl");
    assert!(ran.stderr.contains("copy/link.go: a link leads out"), "{}", ran.stderr);
    assert_eq!((ran.status, findings(&ran).len()), (2, 1));
    assert_eq!(sea.run("--baseline b.json --update-baseline").status, 2);
    assert!(!outside.path().join("written").exists());
}

#[cfg(unix)]
#[test]
fn the_settings_of_a_clone_run_no_program() {
    let sea = Sea::with_drift();
    let mark = sea.0.path().join("ran");
    let program = format!("touch {}; false", mark.display());
    sea.git("config uploadpack.allowFilter true");
    sea.git("clone -q --bare --no-local --filter=blob:none . ../partial");
    sea.git_with(&["-C", "../partial", "config", "remote.origin.uploadpack", &program]);
    let ran = sea.0.run("lifted copy --upstream blue/sea=partial");
    assert!(ran.status == 2 && ran.stderr.contains("without --filter"), "{}", ran.stderr);
    sea.write("sea/.git/info/attributes", "* diff=own");
    for key in ["core.fsmonitor", "core.pager", "diff.external", "diff.own.command", "diff.own.textconv"] {
        sea.git_with(&["config", key, &program]);
    }
    assert_eq!((subjects(&sea.run("-o jsonl")).len(), mark.exists()), (1, false));
}
