//! Runs the `kratchet` commands that README.md and docs/ show.
//!
//! A command in a `console` block runs in the project's folder, and must print what the block shows; a line of `…`
//! stands for any lines. One in an `sh` or `yaml` block runs in a git repository made of `examples/gitops`, or in the
//! project's folder if it names `examples/`. It may fail only for a file that it names and that is not there.
//! One that reads standard input, has a placeholder such as `DIR` or would leave the machine is only parsed.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use crate::sandbox::{PROJECT, Ran, Sandbox, own_cache, path_with_kratchet};

const NAMES: [&str; 3] = ["kratchet ", "kubectl kratchet ", "cargo run -- "];

struct Shown {
    place: String,
    /// What follows the program's name.
    rest: String,
    /// Only a `console` block has it.
    output: Option<Vec<String>>,
}

#[test]
fn commands_work_as_shown() {
    try_all(false);
}

#[test]
#[ignore = "needs helm and kubectl"]
fn commands_that_render_work_as_shown() {
    try_all(true);
}

fn try_all(has_programs: bool) {
    let docs = fs::read_dir(format!("{PROJECT}/docs"))
        .unwrap()
        .map(|it| format!("docs/{}", it.unwrap().file_name().display()));
    let pages = docs.chain(["README.md".into()]).filter(|page| page.ends_with(".md"));
    let commands: Vec<_> = pages.flat_map(|page| commands_in(&page)).collect();
    assert!(commands.iter().any(|it| it.output.is_some()) && commands.iter().any(|it| it.output.is_none()));
    let repository = example_repository();
    let fault = |shown: &Shown| {
        let fault = match &shown.output {
            Some(output) => compare(&shown.rest, output),
            None => attempt(&shown.rest, repository.path()),
        };
        let lacks_program = |fault: &String| !has_programs && fault.contains("on the PATH");
        fault.filter(|it| !lacks_program(it)).map(|it| format!("{}: kratchet {}\n{it}\n", shown.place, shown.rest))
    };
    let faults: String = commands.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
}

fn commands_in(page: &str) -> Vec<Shown> {
    let text = fs::read_to_string(format!("{PROJECT}/{page}")).unwrap();
    let (mut lines, mut language, mut commands) = (text.lines().zip(1..).peekable(), None, Vec::new());
    while let Some((line, number)) = lines.next() {
        if let Some(name) = line.trim().strip_prefix("```") {
            language = language.is_none().then_some(name);
        }
        let Some(language @ ("console" | "sh" | "yaml")) = language else { continue };
        let mut line = line.to_owned();
        while line.ends_with('\\') {
            line.pop();
            line += lines.next().unwrap().0;
        }
        let start = match language {
            "console" => line.strip_prefix("$ "),
            _ => Some(line.trim_start_matches([' ', '-']).trim_start_matches("run: ")),
        };
        let Some(start) = start else { continue };
        let after_name = |text| NAMES.iter().find_map(|name| str::strip_prefix(text, name));
        let (rest, is_whole) = match after_name(start) {
            Some(rest) => (rest, true),
            None => match ["| ", "&& "].iter().find_map(|sign| start.split(sign).skip(1).find_map(after_name)) {
                Some(rest) => (rest, false),
                None => continue,
            },
        };
        let is_output = |(line, _): &(&str, _)| !line.starts_with("$ ") && !line.starts_with("```");
        let output = std::iter::from_fn(|| lines.next_if(is_output)).map(|(line, _)| line.trim_end().to_owned());
        let output = (language == "console" && is_whole).then(|| output.collect());
        commands.push(Shown { place: format!("{page}:{number}"), rest: rest.to_owned(), output });
    }
    commands
}

fn example_repository() -> Sandbox {
    let (root, sandbox) = (Path::new(PROJECT).join("examples/gitops"), Sandbox::with(&[("README", "")]));
    for file in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        sandbox.write(file.path().strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let sandbox = sandbox.on_a_branch();
    sandbox.git("update-ref refs/remotes/origin/main main");
    sandbox
}

/// A test must not reach the cluster or the network of whoever runs it, nor write to their home.
fn reaches_out(rest: &str) -> bool {
    rest.starts_with("serve") || ["--cluster", "--allow-remote", "://", "~", "../"].iter().any(|it| rest.contains(it))
}

fn compare(rest: &str, shown: &[String]) -> Option<String> {
    if reaches_out(rest) {
        return attempt(rest, Path::new(PROJECT));
    }
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("exec 2>&1; kratchet {rest}")).env("PATH", path_with_kratchet());
    shell.env("XDG_CACHE_HOME", own_cache());
    let ran: Ran = shell.env_remove("CLICOLOR_FORCE").current_dir(PROJECT).output().unwrap().into();
    let printed: Vec<_> = ran.stdout.trim_end().lines().map(str::trim_end).collect();
    let shown = &shown[..shown.iter().rposition(|line| !line.is_empty()).map_or(0, |last| last + 1)];
    (!fits(shown, &printed)).then(|| format!("printed:\n{}", ran.stdout))
}

fn fits(shown: &[String], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "…" => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(&line.as_str()) && fits(rest, &printed[1..]),
    }
}

fn attempt(rest: &str, repository: &Path) -> Option<String> {
    let Some(words) = shlex::split(rest) else { return Some("has a quote that is not closed".into()) };
    let words = words.into_iter().take_while(|word| !word.starts_with(['|', '>', '<', '&']) && !word.starts_with("2>"));
    // The variables of a CI system that the manual uses all name a git ref.
    let mut words: Vec<_> =
        words.map(|it| it.split_once('$').map_or(it.clone(), |(start, _)| format!("{start}main"))).collect();
    let is_not_at_hand = |word: &String| word == "-" || word.bytes().all(|byte| byte.is_ascii_uppercase());
    if reaches_out(&words.join(" ")) || words.iter().any(is_not_at_hand) {
        words.push("--help".into());
    }
    let folder = if rest.contains("examples/") { Path::new(PROJECT) } else { repository };
    let mut kratchet = Command::new(env!("CARGO_BIN_EXE_kratchet"));
    kratchet.env("XDG_CACHE_HOME", own_cache());
    let ran: Ran = kratchet.args(&words).current_dir(folder).stdin(Stdio::null()).output().unwrap().into();
    let is_misused = ran.stderr.contains("try '--help'");
    let mut named =
        words.iter().skip(1).filter(|word| !word.starts_with('-')).filter_map(|word| word.rsplit('=').next());
    let is_absent =
        |name: &str| !name.starts_with("examples/") && !folder.join(name).exists() && ran.stderr.contains(name);
    let is_excused = !is_misused && named.any(is_absent);
    (ran.status > 1 && !is_excused).then_some(ran.stderr)
}
