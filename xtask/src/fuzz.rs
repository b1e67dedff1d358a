//! Runs a target of `fuzz/` under libFuzzer. It needs a C++ compiler, and no nightly Rust.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use kratchet_syntax::read;

use crate::in_workspace;

#[derive(clap::Args)]
pub struct Options {
    #[arg(value_parser = ["yaml", "scalars", "quantities", "patterns", "cel", "markers", "pipeline"])]
    target: String,
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

pub fn run(Options { target, seconds }: &Options) -> Result<()> {
    let folder = in_workspace("target/fuzz");
    let corpus = folder.join("corpus").join(target);
    write_seeds(target, &corpus)?;
    // With a target named, build scripts are spared the flags, and would not link with them.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args([
        "run",
        "--package",
        "kratchet-fuzz",
        "--features",
        "libfuzzer",
        "--profile",
        "fuzz",
        "--target",
        "host-tuple",
    ]);
    cargo.env("RUSTFLAGS", COVERAGE).env("KRATCHET_FUZZ_TARGET", target).arg("--").arg(corpus);
    cargo.args([format!("-max_total_time={seconds}"), format!("-artifact_prefix={}/{target}-", folder.display())]);
    ensure!(cargo.args(["-timeout=20", "-print_final_stats=1"]).status()?.success(), "the fuzzer found a fault");
    Ok(())
}

fn write_seeds(target: &str, corpus: &Path) -> Result<()> {
    let listed = read::parse(&fs::read_to_string(in_workspace(&format!("fuzz/seeds/{target}.yaml")))?)?;
    let mut seeds: Vec<String> = listed.items().iter().map(|seed| seed.str().into()).collect();
    for file in fs::read_dir(in_workspace("xtask/objects"))?.filter(|_| target == "pipeline") {
        seeds.extend(read::documents(&fs::read_to_string(file?.path())?).map(|document| document.text.into()));
    }
    fs::create_dir_all(corpus)?;
    let write = |(number, seed)| fs::write(corpus.join(format!("seed-{number}")), seed);
    seeds.iter().enumerate().try_for_each(write).context("cannot write the seeds")
}
