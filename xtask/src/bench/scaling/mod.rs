//! Shows that cost is linear: each kind of work at a usual size, and at ten times that.

mod admission;
mod audits;
mod bundles;
mod changes;
mod definitions;
mod files;
mod manifests;
mod objects;
mod tree;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tree::Tree;

use super::timing::{self, Job};

#[derive(clap::Args)]
pub struct Options {
    /// The binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "FILE")]
    kratchet: Option<PathBuf>,
    /// Time only the work whose name has one of these texts
    #[arg(value_name = "TEXT")]
    only: Vec<String>,
    /// How often each command runs, after one run that warms the caches
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,
    /// Each size as a share of the usual one, as for a debug build
    #[arg(long, default_value_t = 100, value_parser = clap::value_parser!(u16).range(1..))]
    percent: u16,
}

/// Linear cost gives at most 10 and quadratic cost 100; the rest is room for caches and noise.
const MOST: f64 = 20.0;

struct Work {
    name: &'static str,
    usual_size: usize,
    /// Writes the input of one size.
    write: fn(&Tree, usize) -> Result<()>,
    command: &'static str,
    /// What the command prints if it got to the work that is meant.
    sign: &'static str,
}

const WORK: [&[Work]; 7] =
    [objects::WORK, files::WORK, definitions::WORK, admission::WORK, changes::WORK, bundles::WORK, audits::WORK];

pub fn run(options: &Options) -> Result<()> {
    let program = options.kratchet.clone().map_or_else(super::build_release, Ok)?.canonicalize()?;
    let is_wanted = |work: &&Work| options.only.is_empty() || options.only.iter().any(|it| work.name.contains(it));
    let wanted: Vec<_> = WORK.into_iter().flatten().filter(is_wanted).collect();
    ensure!(!wanted.is_empty(), "no work has such a name");
    println!("| work | size | time | at ten times the size | ratio |\n| --- | --- | --- | --- | --- |");
    let mut missed = Vec::new();
    for work in wanted {
        let (name, size) = (work.name, (work.usual_size * usize::from(options.percent)).div_ceil(100));
        match work.time(&program, size, options.rounds) {
            Ok([small, large]) => {
                println!("| {name} | {size} | {:.0} ms | {:.0} ms | {:.1} |", small * 1e3, large * 1e3, large / small);
                missed.extend((large / small > MOST).then(|| format!("{name}: over {MOST} times as long")));
            }
            Err(error) => missed.push(format!("{name}: {error:#}")),
        }
    }
    ensure!(missed.is_empty(), "{}", missed.join("\n"));
    Ok(())
}

impl Work {
    /// The processor's time in seconds, which a second core cannot hide, at this size and at ten times that.
    fn time(&self, program: &Path, size: usize, rounds: u16) -> Result<[f64; 2]> {
        let folder = tempfile::tempdir()?;
        let (small, large) = (self.job(program, folder.path(), size)?, self.job(program, folder.path(), 10 * size)?);
        Ok(timing::in_turns([&small, &large], rounds)?.map(|timing| timing.processor_seconds))
    }

    fn job(&self, program: &Path, folder: &Path, size: usize) -> Result<Job> {
        let tree = Tree(folder.join(size.to_string()));
        (self.write)(&tree, size).context("cannot write the input")?;
        let job = Job::new(program).args(self.command.split(' ')).in_folder(&tree.0).may_find_faults().quiet();
        let job = job.with_variable("XDG_CACHE_HOME", folder.join("cache"));
        let output = job.output()?;
        let last_line = output.lines().last().unwrap_or_default();
        ensure!(output.contains(self.sign), "the output lacks {:?}, and ends: {last_line:.300}", self.sign);
        Ok(job)
    }
}
