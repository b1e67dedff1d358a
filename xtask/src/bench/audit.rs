//! Times `kratchet audit` on a large dump that is one `List`.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::timing::{self, Job};

/// One application, as `kubectl get -o yaml` prints it. `NUMBER` sets each copy apart.
const APPLICATION: &str = include_str!("application.yaml");
/// One in this many applications has a selector that 1.27 began to refuse.
const TRAPPED_EVERY: usize = 100;
const OBJECTS_A_SECOND: f64 = 20_000.0;
const TIMES_THE_BASELINE: f64 = 3.0;
const MEGABYTES: f64 = 300.0;

#[derive(clap::Args)]
pub struct Options {
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,
    /// A release build of commit e93407b, to run in turns with it
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    #[arg(long, default_value_t = 200_000)]
    objects: usize,

    /// How often it runs, after one run that warms the file cache
    #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
}

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(super::build_release, Ok)?;
    let folder = tempfile::tempdir()?;
    let dump = folder.path().join("dump.yaml");
    let objects = write_dump(&dump, options.objects)?;
    let job = |program: &Path| {
        Job::new(program).args(["audit", "--kubernetes-version", "1.34"]).args([&dump]).may_find_faults()
    };
    let (timing, baseline) = match &options.baseline {
        Some(baseline) => {
            timing::in_turns([&job(&program), &job(baseline)], options.rounds).map(|[own, other]| (own, Some(other)))?
        }
        None => (timing::in_turns([&job(&program)], options.rounds)?[0], None),
    };
    let (rate, size) = (objects as f64 / timing.seconds, dump.metadata()?.len() / 1_000_000);
    println!("{objects} objects in {size} MB of YAML: {timing}, {rate:.0} objects a second");
    if let Some(baseline) = baseline {
        let (its_rate, times) = (objects as f64 / baseline.seconds, baseline.seconds / timing.seconds);
        println!("the baseline: {baseline}, {its_rate:.0} objects a second; {times:.2} times as fast as that");
        ensure!(times >= TIMES_THE_BASELINE, "missed the target of {TIMES_THE_BASELINE} times the baseline's speed");
    }
    ensure!(rate >= OBJECTS_A_SECOND, "missed the target of {OBJECTS_A_SECOND} objects a second");
    ensure!(timing.megabytes < MEGABYTES, "missed the target of {MEGABYTES} MB");
    Ok(())
}

/// Returns how many objects it wrote, which is at least `objects`.
fn write_dump(path: &Path, objects: usize) -> Result<usize> {
    let each = APPLICATION.lines().filter(|line| line.starts_with("- ")).count();
    let mut dump = BufWriter::new(File::create(path)?);
    dump.write_all(b"apiVersion: v1\nitems:\n")?;
    for number in 0..objects.div_ceil(each) {
        let tier = if number % TRAPPED_EVERY == 0 { "front end" } else { "front-end" };
        dump.write_all(APPLICATION.replace("NUMBER", &number.to_string()).replace("TIER", tier).as_bytes())?;
    }
    dump.write_all(b"kind: List\nmetadata:\n  resourceVersion: \"\"\n")?;
    dump.flush()?;
    Ok(objects.next_multiple_of(each))
}
