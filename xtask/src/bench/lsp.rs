//! Times how soon findings follow a keystroke in `kratchet lsp`, in a large repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use kratchet_testbed::Editor;
use serde_json::json;
use wait4::Wait4;

/// The items of a `List`. `NUMBER` sets each copy apart.
const APPLICATION: &str = include_str!("application.yaml");
const NAMESPACE: &str = "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels: {pod-security.kubernetes.io/enforce: baseline}\n";
/// What only a stored object has.
const STORED_KEYS: [&str; 3] = ["creationTimestamp:", "resourceVersion:", "uid:"];
/// It is typed into the Deployment's selector, which cannot change.
const WORD: &str = "abcde";
/// After so many keystrokes the file is saved, so that the repository is read again while typing goes on.
const SAVED_EVERY: usize = 50;
const BETWEEN_KEYS: Duration = Duration::from_millis(20);
const MILLISECONDS: f64 = 20.0;
const MEGABYTES: f64 = 150.0;

#[derive(clap::Args)]
pub struct Options {
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,

    #[arg(long, default_value_t = 5000)]
    objects: usize,

    /// How many applications lie in one file
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    to_a_file: u16,

    #[arg(long, default_value_t = 1000, value_parser = clap::value_parser!(u16).range(1..))]
    keystrokes: u16,
}

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(super::build_release, Ok)?;
    let folder = tempfile::tempdir()?;
    let (objects, name) = write_repository(folder.path(), options)?;
    let (file, start) = (folder.path().join(&name), Instant::now());
    let text = fs::read_to_string(&file)?;
    let mut editor = Editor::start(Command::new(program).arg("lsp"), folder.path())?;
    editor.open(&name, &text)?;
    let opening = start.elapsed().as_millis();

    let line = 1 + text.lines().position(|line| line.ends_with("matchLabels:")).context("it has no selector")?;
    let column = text.lines().nth(line).map_or(0, str::len);
    let place = |typed: usize| json!({"line": line, "character": column + typed});
    let (mut times, mut typed) = (Vec::new(), 0);
    for number in 1..=usize::from(options.keystrokes) {
        let (from, letter) = WORD.get(typed..=typed).map_or((0, ""), |letter| (typed, letter));
        let start = Instant::now();
        let findings = editor.change(&name, json!({"start": place(from), "end": place(typed)}), letter)?;
        times.push(start.elapsed().as_secs_f64() * 1e3);
        typed = from + letter.len();
        let is_refused = findings.iter().any(|finding| finding["code"] == "workload-selector-immutable");
        ensure!(is_refused == (typed > 0), "keystroke {number} gave the wrong findings: {findings:?}");
        if number % SAVED_EVERY == 0 {
            fs::write(&file, &text)?;
            editor.tell("textDocument/didSave", json!({"textDocument": {"uri": editor.uri(&name)}}))?;
        }
        std::thread::sleep(BETWEEN_KEYS);
    }
    let megabytes = editor.leave()?.wait4()?.rusage.maxrss as f64 / 1e6;

    times.sort_by(f64::total_cmp);
    let [half, most, all] = [50, 95, 100].map(|share| times[(times.len() * share).div_ceil(100) - 1]);
    println!("{objects} objects: first findings after {opening} ms, and {megabytes:.0} MB at the peak");
    println!("{} keystrokes: half within {half:.2} ms, 95% within {most:.2} ms, all within {all:.2} ms", times.len());
    ensure!(most <= MILLISECONDS, "missed the target of {MILLISECONDS} ms");
    ensure!(megabytes < MEGABYTES, "missed the target of {MEGABYTES} MB");
    Ok(())
}

/// Commits them. Returns how many objects it wrote, and the name of a file.
fn write_repository(top: &Path, options: &Options) -> Result<(usize, String)> {
    let is_written = |line: &&str| !STORED_KEYS.iter().any(|key| line.trim_start().starts_with(key));
    let as_document = |line: &str| {
        format!("{}{}\n", if line.starts_with("- ") { "---\n" } else { "" }, line.get(2..).unwrap_or_default())
    };
    let manifests: String = APPLICATION.lines().filter(is_written).map(as_document).collect();
    let each = manifests.matches("---\n").count();
    let application = |number: &usize| manifests.replace("NUMBER", &number.to_string()).replace("TIER", "front");
    let name = |number: usize| format!("apps/team-{}/web-{number}.yaml", number / 20);

    let numbers = Vec::from_iter(0..options.objects.div_ceil(each).max(1));
    for numbers in numbers.chunks(options.to_a_file.into()) {
        let file = top.join(name(numbers[0]));
        fs::create_dir_all(file.with_file_name(""))?;
        fs::write(file, numbers.iter().map(application).collect::<String>())?;
    }
    fs::write(top.join("namespace.yaml"), NAMESPACE)?;
    for words in ["init --quiet", "add .", "-c user.name=bench -c user.email=bench@example.com commit --quiet -m all"] {
        let mut git = Command::new("git");
        git.args(words.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null").current_dir(top);
        ensure!(git.status()?.success(), "git {words} failed");
    }
    Ok((numbers.len() * each + 1, name(0)))
}
