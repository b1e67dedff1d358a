//! `kratchet check`.

mod jsonl;
mod judge;
mod old;
mod printer;
mod summary;

use std::io::IsTerminal;
use std::path::PathBuf;

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use judge::Judge;
use kratchet::engine::{Engine, Way};
use kratchet_core::Subresource;
use old::OldObjects;
use printer::Printer;
use rayon::prelude::*;

use crate::cluster_flags::ClusterFlags;
use crate::report::{self, Format};
use crate::{Status, input};

/// Pieces are judged in batches of this size, each while the one before is printed.
const BATCH: usize = 2048;

/// Would the cluster accept these manifests, as creates or as updates?
#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders of manifests, or - for standard input
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// What the cluster holds: earlier manifests or a dump. An input with no partner here is a create
    #[arg(long, value_name = "PATH")]
    old: Vec<PathBuf>,

    /// The namespace of objects that name none
    #[arg(long, short, default_value = "default")]
    namespace: String,

    #[command(flatten)]
    cluster: ClusterFlags,

    /// The write is exactly `kubectl apply`
    #[arg(long, group = "way")]
    client_side: bool,

    /// The write is `kubectl apply --server-side --force-conflicts`
    #[arg(long, group = "way")]
    server_side: bool,

    /// The write is a PUT over the stored object, or a POST where there is none
    #[arg(long, group = "way")]
    replace: bool,

    /// The write goes to this subresource
    #[arg(long, value_parser = ["status"])]
    subresource: Option<String>,

    /// Let objects pass that cannot be judged; they are still counted
    #[arg(long)]
    ignore_unknown: bool,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,
}

impl Arguments {
    fn way(&self) -> Way {
        let flags =
            [(self.client_side, Way::ClientSide), (self.server_side, Way::ServerSide), (self.replace, Way::Replace)];
        flags.into_iter().find_map(|(is_given, way)| is_given.then_some(way)).unwrap_or_default()
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let clusters = arguments.cluster.clusters()?;
    if arguments.paths.iter().chain(&arguments.old).filter(|path| path.as_os_str() == "-").count() > 1 {
        bail!("standard input (-) can be read only once");
    }
    let (sources, mut errors) = input::read_all(&arguments.paths);
    let pieces = input::pieces(&sources);
    let engines: Vec<Engine> = clusters.into_iter().map(Engine::new).collect();
    let newest = engines.last().context("no release to judge for")?;
    let old = OldObjects::read(&arguments.old, newest, &arguments.namespace, &mut errors);
    errors.iter().for_each(report::complain);

    let subresource = if arguments.subresource.is_some() { Subresource::Status } else { Subresource::None };
    let judge =
        Judge { engines: &engines, old: &old, way: arguments.way(), subresource, namespace: &arguments.namespace };
    let mut printer = Printer::new(arguments.output, &engines, arguments.ignore_unknown);
    let is_slow = pieces.len() > BATCH && std::io::stderr().is_terminal();
    let progress = if is_slow { ProgressBar::new(pieces.len() as u64) } else { ProgressBar::hidden() };
    let mut judged = Vec::new();
    for batch in pieces.chunks(BATCH) {
        let print = || progress.suspend(|| printer.print(judged));
        let (printed, next) = rayon::join(print, || batch.par_iter().map(|piece| judge.piece(piece)).collect());
        printed?;
        judged = next;
        progress.inc(batch.len() as u64);
    }
    progress.finish_and_clear();
    printer.print(judged)?;
    let status = printer.finish(!errors.is_empty())?;
    // The process ends now, and freeing a large dump value by value would only take time.
    std::mem::forget(old);
    Ok(status)
}
