//! `kratchet snapshot`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Context;
use kratchet_host::cluster::Saved;
use kratchet_workspace::counted;

use crate::Status;
use crate::flags::LiveFlags;
use crate::notices::Told;
use crate::report::printable;

#[derive(clap::Args)]
#[command(mut_arg("cluster", |flag| flag.required(true)))]
pub struct Arguments {
    /// The folder to save it in, for --snapshot. Files of an earlier run that are no longer needed are removed
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(flatten)]
    live: LiveFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let live = arguments.live.connect(false)?.context("--cluster is required")?;
    let Saved { objects, definitions, changes } =
        Told::default().during(|notices| live.save_snapshot(&arguments.folder, notices))?;
    let (objects, definitions) = (counted(objects, "object"), counted(definitions, "CRD"));
    let folder = arguments.folder.to_string_lossy();
    writeln!(io::stdout(), "{objects} and {definitions} in {}; files: {changes}", printable(&folder))?;
    Ok(Status::Clean)
}
