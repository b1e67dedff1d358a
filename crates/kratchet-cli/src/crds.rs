//! `kratchet crds`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use kratchet_workspace::counted;

use crate::Status;
use crate::flags::LiveFlags;
use crate::report::printable;

#[derive(clap::Args)]
#[command(mut_arg("cluster", |flag| flag.required(true)))]
pub struct Arguments {
    /// The folder to save them in, for --crd. Files of an earlier run whose CRD is gone are removed
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    live: LiveFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let live = arguments.live.connect(false)?.context("--cluster is required")?;
    let changes = live.save_definitions(&arguments.folder)?;
    let count = counted(changes.added + changes.changed + changes.unchanged, "CRD");
    writeln!(io::stdout(), "{count} in {}: {changes}", printable(&arguments.folder.to_string_lossy()))?;
    Ok(Status::Clean)
}
