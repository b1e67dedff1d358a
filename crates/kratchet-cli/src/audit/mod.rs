//! `kratchet audit`.

mod arguments;
mod dump;
mod examine;
mod grouped;
mod live;
mod page;
mod printer;
mod problem;
mod stored_crds;
mod summary;

use std::io::IsTerminal;
use std::sync::Arc;

use anyhow::{Context, ensure};
pub use arguments::Arguments;
use dump::{Chunk, Dump};
use examine::Examiner;
use indicatif::{ProgressBar, ProgressStyle};
use kratchet_analysis::trial::Clients;
use kratchet_engine::Definitions;
use live::Survey;
use printer::Printer;

use crate::go_types::GoTypes;
use crate::{Status, definitions};

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let named = arguments.paths.iter().chain(&arguments.cluster.crd);
    ensure!(named.filter(|path| path.as_os_str() == "-").count() < 2, "standard input (-) can be read only once");
    // clap would waive what the other flags require of a flag that is in conflict.
    ensure!(arguments.paths.is_empty() || !arguments.live.cluster, "give either a dump or --cluster");
    let (config, mut errors) = (arguments.config.load()?, Vec::new());
    let live = arguments.live.connect()?;
    let target = arguments.cluster.target_on(&config, live.as_ref())?;
    let dump = Dump::open(&arguments.paths, &config.exclusions(&arguments.exclude)?, &mut errors);

    // A CRD may stand after its objects, so the dump is read twice. What cannot be read is told the second time.
    let mut known = Definitions::default();
    dump.batches().for_each(|batch| stored_crds::add(&batch.into_iter().flatten().collect::<Vec<_>>(), &mut known));
    definitions::install(&target.crds, &mut known, &mut errors)?;
    let survey = |live| Survey::new(live, arguments, arguments.skipped_kinds(&config), &mut known, &mut errors);
    let survey = live.as_ref().map(survey).transpose()?;
    let clients = match arguments.types.as_slice() {
        [] => Clients::default(),
        folders => GoTypes::read(folders, &known, &mut errors)?.into_clients(),
    };
    let worlds = target.worlds(Arc::new(known))?;

    let examiner = Examiner::new(&worlds, &clients, arguments, &config)?;
    let mut printer = Printer::new(arguments, &config, &worlds, errors);
    match survey {
        Some(survey) => survey.audit(&examiner, &mut printer)?,
        None => audit(dump.batches(), &examiner, &mut printer)?,
    }
    printer.finish()
}

/// Each batch is examined while the next is read, and is then forgotten.
fn audit(
    mut batches: impl Iterator<Item = Vec<anyhow::Result<Chunk>>> + Send,
    examiner: &Examiner<'_>,
    printer: &mut Printer,
) -> anyhow::Result<()> {
    let progress = if std::io::stderr().is_terminal() { ProgressBar::no_length() } else { ProgressBar::hidden() };
    progress.set_style(ProgressStyle::with_template("{human_pos} objects")?);
    let mut next = batches.next();
    while let Some(batch) = next {
        let entries;
        (next, entries) = rayon::join(|| batches.next(), || examiner.batch(batch));
        let count = entries.len() as u64;
        progress.suspend(|| printer.print(entries)).context("cannot write the report")?;
        progress.inc(count);
    }
    progress.finish_and_clear();
    Ok(())
}
