//! Times kratchet in turns with kubeconform, and holds the speed targets.

pub mod audit;
pub mod changed;
pub mod lsp;
mod policies;
pub mod scaling;
mod timing;
mod variants;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, ensure};

use self::timing::{Job, Timing};
use self::variants::Variants;

#[derive(clap::Args)]
pub struct Options {
    /// The kubeconform binary to compare with
    #[arg(long, value_name = "FILE")]
    kubeconform: PathBuf,

    /// The benchmark tree; docs/performance.md has its layout
    #[arg(long, value_name = "DIR")]
    workload: PathBuf,

    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,

    /// How often each command runs, after one run that warms the file cache
    #[arg(long, default_value_t = 9, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

enum Target {
    /// Times as fast as the baseline.
    AtLeast(f64),
    /// Times as long as the baseline.
    AtMost(f64),
}

const MEMORY_TARGET_MB: f64 = 40.0;

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(build_release, Ok)?;
    let path = |name: &str| options.workload.join(name);
    let variants = Variants::of(&path("builtin"))?;
    let ours = |input: PathBuf| Job::new(&program).args(["check", "--kubernetes-version", "1.34"]).args([input]);
    let schemas = path("schemas/{{.Group}}-{{.ResourceKind}}-{{.ResourceAPIVersion}}.json");
    let threads = std::thread::available_parallelism()?.to_string();
    let peer = Job::new(&options.kubeconform).args(["-strict", "-n", &threads, "-schema-location"]).args([schemas]);
    // The peer refuses a few objects that a server accepts, and kubectl would read an unquoted `n` in others as false.
    let peer = |input: PathBuf| peer.clone().args([input]).may_find_faults();
    let (folder, with_crds) = (ours(path("builtin")), |job: Job| job.args(["--crd".into(), path("crds")]));

    let rows = [
        ("built-in objects, against kubeconform", folder.clone(), peer(path("builtin")), Target::AtLeast(20.0)),
        (
            "custom resources, against kubeconform",
            with_crds(ours(path("custom"))).may_find_faults(),
            peer(path("custom")),
            Target::AtLeast(14.0),
        ),
        ("one Deployment, against kubeconform", ours(path("one.yaml")), peer(path("one.yaml")), Target::AtLeast(18.0)),
        ("one stream, against the folder", ours(variants.stream()), folder.clone(), Target::AtMost(1.3)),
        ("one List, against the folder", ours(variants.list()), folder.clone(), Target::AtMost(2.0)),
        (
            "updates, against creates",
            folder.clone().args(["--old".into(), path("builtin")]),
            folder.clone(),
            Target::AtMost(2.0),
        ),
        (
            "no context, under 50 policies, against none",
            ours(variants.without_context()).args([variants.policies()]).may_find_faults(),
            ours(variants.without_context()).may_find_faults(),
            Target::AtMost(3.0),
        ),
        ("ten times the objects, against the folder", ours(variants.tenfold()), folder, Target::AtMost(11.0)),
    ];
    println!("| work | kratchet | baseline | ratio | target |\n| --- | --- | --- | --- | --- |");
    let mut missed = Vec::new();
    for (number, (work, job, baseline, target)) in rows.into_iter().enumerate() {
        let [ours, theirs] = timing::in_turns([&job, &baseline], options.rounds)?;
        if !print_row(work, &ours, &theirs, &target) {
            missed.push(work);
        }
        if number == 0 && ours.megabytes >= MEMORY_TARGET_MB {
            missed.push("memory for the built-in objects");
        }
    }
    if !scanner_meets_its_target(&path("builtin"))? {
        missed.push("the scanner alone");
    }
    ensure!(missed.is_empty(), "missed the target for: {}", missed.join("; "));
    Ok(())
}

/// It is timed inside a process, so it is a benchmark of its own crate.
fn scanner_meets_its_target(folder: &Path) -> Result<bool> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["bench", "--quiet", "--package", "kratchet-syntax", "--bench", "scanner", "--"]);
    Ok(cargo.arg(folder.canonicalize()?).status()?.success())
}

/// Tells whether the target is met.
fn print_row(work: &str, ours: &Timing, baseline: &Timing, target: &Target) -> bool {
    let share = ours.seconds / baseline.seconds;
    let (ratio, wanted, is_met) = match *target {
        Target::AtLeast(times) => {
            (format!("{:.1} times as fast", 1.0 / share), format!("at least {times}"), share * times <= 1.0)
        }
        Target::AtMost(times) => (format!("{share:.2} times as long"), format!("at most {times}"), share <= times),
    };
    println!("| {work} | {ours} | {baseline} | {ratio} | {wanted} |");
    is_met
}

pub fn build_release() -> Result<PathBuf> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["build", "--release", "--package", "kratchet-cli", "--target-dir"]).arg(crate::in_workspace("target"));
    ensure!(cargo.status()?.success(), "the release build failed");
    Ok(crate::in_workspace("target/release/kratchet"))
}
