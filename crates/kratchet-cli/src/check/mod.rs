//! `kratchet check`.

mod arguments;
mod custom;
mod diagnostics;
mod gitops;
mod jsonl;
mod judge;
mod judged;
mod live;
mod old;
mod printer;
mod selection;
mod summary;
mod treatment;

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
pub use arguments::Arguments;
use gitops::ForcedPaths;
use indicatif::ProgressBar;
use judge::Judge;
use kratchet_core::Releases;
use kratchet_engine::{Definitions, Tier};
use old::OldObjects;
use printer::Printer;
use rayon::prelude::*;
use selection::Selection;
use treatment::Treatments;

use crate::input::{self, Piece};
use crate::render::Capabilities;
use crate::schemas::Schemas;
use crate::{Status, definitions, report};

/// Pieces are judged in batches of this size, each while the one before is printed.
const BATCH: usize = 512;

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let named = arguments.paths.iter().chain(&arguments.old).chain(&arguments.cluster.crd);
    ensure!(named.filter(|path| path.as_os_str() == "-").count() < 2, "standard input (-) can be read only once");
    let has_old = !arguments.old.is_empty() || arguments.base.is_some();
    ensure!(!(has_old && arguments.live.cluster), "--cluster takes the place of --old and --base; give only one");
    let (config, mut errors) = (arguments.config.load()?, Vec::new());
    let (selection, live) = (Selection::new(arguments, &config)?, arguments.live.connect()?);
    let otherwise = live.as_ref().map_or("default", |live| &live.connection.namespace);
    let namespace = arguments.namespace.as_deref().or(config.namespace.as_deref()).unwrap_or(otherwise);
    let target = arguments.cluster.target_on(&config, live.as_ref())?;
    let schemas = Schemas::new(&arguments.schemas, &config)?;

    let mut known = Definitions::default();
    definitions::install(&target.crds, &mut known, &mut errors)?;
    let files = selection.files(&mut errors);
    // CRDs are parsed from their text when they are first needed, which may be at any time.
    let mut pieces = input::pieces(files.sources.leak());
    let mut capabilities = Vec::new();
    if selection.has_charts() {
        // A chart may ask for any kind.
        errors
            .extend(live.iter().filter_map(|it| it.each_definition(|crd| crate::live::offer(&crd, &mut known)).err()));
        let mut besides = Definitions::default();
        for found in definitions::find(&pieces).into_iter().flatten() {
            let _ = found.offer(Tier::Input, |_| Releases::NONE, &mut besides);
        }
        capabilities.extend(target.clusters.iter().map(|cluster| Capabilities::of(cluster, &[&known, &besides])));
        pieces.extend(input::pieces(selection.charts(&capabilities, namespace, &mut errors).leak()));
    }
    let mut old = read_old(arguments, &selection, &capabilities, namespace, &mut errors)?;

    let treatments = Treatments::new(arguments, &config, ForcedPaths::among(&pieces))?;
    if let Some(live) = &live {
        let reader = live::Reader { live, reads_secrets: arguments.secret.secrets, treatments: &treatments, namespace };
        errors.extend(reader.read(&pieces, &mut old, &mut known)?);
    }
    custom::add_stored(&old, &mut known);
    let input_crds = definitions::find(&pieces).into_iter().flatten().collect();
    custom::add_inputs(input_crds, &old, &target.clusters, &treatments, &mut known);
    let worlds = target.worlds(Arc::new(known))?;
    old.rescope(worlds.last().context("no release to judge for")?);
    errors.iter().for_each(report::complain);
    tell_of_charts(&files.passed_charts);

    let expects_variables = selection.variables.is_some();
    let judge =
        Judge { worlds: &worlds, old: &old, schemas: &schemas, treatments: &treatments, namespace, expects_variables };
    let ignores_unknown = arguments.ignore_unknown || config.ignore_unknown;
    let mut printer = Printer::new(arguments.output, &worlds, ignores_unknown, files.excluded);
    judge_and_print(&pieces, &judge, &mut printer)?;
    errors.extend(schemas.errors().into_iter().inspect(report::complain));
    let status = printer.finish(&errors)?;
    // The process ends now, and freeing all this piece by piece would only take time.
    std::mem::forget((old, worlds, pieces));
    Ok(status)
}

fn read_old(
    arguments: &Arguments,
    selection: &Selection,
    capabilities: &[Capabilities],
    namespace: &str,
    errors: &mut Vec<anyhow::Error>,
) -> anyhow::Result<OldObjects> {
    let mut old = OldObjects::default();
    let given = selection.elsewhere(&arguments.old, errors);
    errors.extend(old.add(&given, namespace));
    if let Some(reference) = &arguments.base {
        // What did not parse was never applied, and must not block the change that repairs it.
        for fault in old.add(&selection.at_base(reference, capabilities, namespace, errors)?, namespace) {
            report::remark(&format!("at {reference}: {fault}"));
        }
    }
    Ok(old)
}

fn tell_of_charts(charts: &[PathBuf]) {
    if let Some(first) = charts.first() {
        let (count, first) = (report::counted(charts.len(), "Helm chart"), first.display());
        report::remark(&format!("the templates of {count} were not checked; render them, as with --helm {first}"));
    }
}

fn judge_and_print<'a>(pieces: &[Piece<'a>], judge: &Judge<'_>, printer: &mut Printer<'a>) -> anyhow::Result<()> {
    let is_slow = pieces.len() > 4 * BATCH && std::io::stderr().is_terminal();
    let progress = if is_slow { ProgressBar::new(pieces.len() as u64) } else { ProgressBar::hidden() };
    let mut judged = Vec::new();
    printer.make_room(pieces.len());
    for batch in pieces.chunks(BATCH) {
        let print = || progress.suspend(|| printer.print(judged));
        let (printed, next) = rayon::join(print, || batch.par_iter().map(|piece| judge.piece(piece)).collect());
        printed?;
        judged = next;
        progress.inc(batch.len() as u64);
    }
    progress.finish_and_clear();
    printer.print(judged)
}
