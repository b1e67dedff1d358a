use super::{faulty, sound, workload};
use crate::sandbox::Sandbox;

/// Users have committed such files: `version-2.json` must never change.
#[test]
fn reads_version_2() {
    let containers = "{name: a, imagePullPolicy: Sometimes, odd: 1, ports: [{containerPort: 0}, {containerPort: 0}],
        livenessProbe: {exec: {command: [a]}, tcpSocket: {port: 80}}}";
    let sandbox =
        Sandbox::with(&[("a.yaml", workload("web", containers).as_str()), ("b.json", include_str!("version-2.json"))]);
    assert_eq!(sandbox.accept("check a.yaml --kubernetes-version 1.34"), include_str!("version-2.json"));
}

#[test]
fn branches_merge_and_a_conflict_is_mended() {
    let names = ["a", "c", "e", "g", "i"];
    let sandbox = Sandbox::with(&[("README", "")]);
    names.iter().for_each(|name| sandbox.write(&format!("{name}.yaml"), faulty(name)));
    sandbox.accept("check .");
    let sandbox = sandbox.on_a_branch();
    let commit = |branch: &str, name: &str, text: String| {
        sandbox.git(&format!("switch {branch}")).write(&format!("{name}.yaml"), text);
        let baseline = sandbox.accept("check .");
        sandbox.git("add .").git("commit -m next");
        baseline
    };
    commit("change", "b", faulty("b"));
    commit("main", "e", sound("e"));
    sandbox.git("merge --no-edit change");
    assert_eq!(sandbox.against_baseline("check ."), (0, 0));

    // Both add a last line, which lacks the comma.
    sandbox.write(".git/info/attributes", "b.json merge=union\n");
    commit("change", "x", faulty("x"));
    commit("main", "z", faulty("z"));
    sandbox.git("merge --no-edit change");
    assert_eq!(sandbox.against_baseline("check ."), (0, 0));
    let whole = sandbox.accept("check .");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&whole).unwrap()["accepted"].as_array().unwrap().len(), 7);

    let line = whole.lines().nth(3).unwrap();
    let noted = line.replace("\"note\": \"\"", "\"note\": \"mine\"");
    sandbox.write("b.json", whole.replace(line, &format!("<<<<<<< HEAD\n{line}\n=======\n{noted}\n>>>>>>> change")));
    assert!(sandbox.with_baseline("check .").stderr.contains("line 4 marks a conflict"));
    assert_eq!(sandbox.accept("check ."), whole.replace(line, &noted));
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_stays() {
    let sandbox = Sandbox::with(&[("a.yaml", faulty("a"))]);
    assert!(sandbox.with_baseline("check a.yaml").stderr.contains("--update-baseline writes it"));
    let whole = sandbox.accept("check a.yaml");
    for (text, words) in [
        (whole.replace("\"version\": 2", "\"version\": 3"), "it has version 3"),
        (whole.replace("\"finding\"", "\"rule\""), "missing field `finding`"),
        (whole[..whole.len() - 6].into(), "EOF"),
        (faulty("a"), "line 1"),
    ] {
        sandbox.write("b.json", &text);
        let ran = sandbox.with_baseline("check a.yaml --update-baseline");
        assert!(
            ran.status == 2 && ran.stderr.contains("baseline b.json") && ran.stderr.contains(words),
            "{}",
            ran.stderr
        );
        assert_eq!(sandbox.baseline(), text);
    }
    let utf_16: Vec<u8> = format!("\u{feff}{whole}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reformatted = format!("{:#}", serde_json::from_str::<serde_json::Value>(&whole).unwrap());
    for saved in [utf_16, whole.replace('\n', "\r\n").into(), reformatted.into()] {
        sandbox.write("b.json", saved);
        assert_eq!(sandbox.against_baseline("check a.yaml"), (0, 0));
    }
}
