//! `kratchet check`.

mod custom;
mod diagnostics;
mod jsonl;
mod judge;
mod old;
mod printer;
mod summary;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, bail};
use indicatif::ProgressBar;
use judge::Judge;
use kratchet::engine::{Definitions, Engine, Way};
use kratchet_core::Subresource;
use old::OldObjects;
use printer::Printer;
use rayon::prelude::*;

use crate::cluster_flags::ClusterFlags;
use crate::report::{self, Format};
use crate::{Status, definitions, input};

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
    if arguments
        .paths
        .iter()
        .chain(&arguments.old)
        .chain(&arguments.cluster.crd)
        .filter(|path| path.as_os_str() == "-")
        .count()
        > 1
    {
        bail!("standard input (-) can be read only once");
    }
    let (sources, mut errors) = input::read_all(&arguments.paths);
    // CRDs are parsed from their text when they are first needed, which may be at any time.
    let pieces = input::pieces(sources.leak());
    let mut old = OldObjects::read(&arguments.old, &arguments.namespace, &mut errors);
    let mut known = Definitions::default();
    custom::add_stored(&old, &mut known);
    definitions::install(&arguments.cluster.crd, &mut known, &mut errors)?;
    custom::add_inputs(&pieces, &old, &clusters, arguments.way(), &mut known);
    let known = Arc::new(known);
    let engines: Vec<Engine> = clusters.into_iter().map(|it| Engine::new(it).with_definitions(known.clone())).collect();
    old.rescope(engines.last().context("no release to judge for")?);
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
    let status = printer.finish(&errors)?;
    // The process ends now, and freeing all this piece by piece would only take time.
    std::mem::forget((old, engines));
    Ok(status)
}
