//! `kratchet audit`.

mod arguments;
mod grouped;
mod page;
mod printer;
mod show;

use std::io::IsTerminal;

use anyhow::{Context, ensure};
pub use arguments::Arguments;
use indicatif::{ProgressBar, ProgressStyle};
use kratchet_analysis::audit::{Audit, Options};
use kratchet_host::{Host, Trust};
use kratchet_workspace::ClusterOptions;
use printer::Printer;

use crate::Status;
use crate::flags::named_paths;
use crate::notices::Told;

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { paths, snapshot, with, types, cluster, settings, .. } = arguments;
    // clap would waive what the other flags require of a flag that is in conflict.
    ensure!(paths.is_empty() || !arguments.live.cluster, "give either a dump or --cluster");
    let named =
        named_paths([paths, snapshot, with, types, &cluster.paths(), &settings.paths(), &arguments.baseline.paths()])?;
    let host = Host::new(Trust { paths: named, ..settings.trust() });
    let (workspace, live) = (settings.open(&host)?, arguments.live.connect(arguments.secret.secrets)?);
    let options = Options {
        paths: paths.clone(),
        snapshot: snapshot.clone(),
        with: with.clone(),
        live: live.as_ref().map(|live| live as _),
        namespace: arguments.namespace.clone(),
        kubectl: arguments.live.kubectl(),
        cluster: ClusterOptions { admission: arguments.admission.options(), ..cluster.options() },
        types: (!types.is_empty()).then_some((types, &host)),
        exclude: arguments.exclude.clone(),
        skip_kinds: arguments.skip_kinds.clone(),
        failing: arguments.failing(),
        ignores_unknown: arguments.ignore_unknown,
        baseline: arguments.baseline.choice(&host),
    };
    let mut told = Told::default();
    let audit = told.during(|notices| Audit::new(&workspace, &options, notices))?;

    let mut printer = Printer::new(arguments, &audit, told.errors);
    let progress = if std::io::stderr().is_terminal() { ProgressBar::no_length() } else { ProgressBar::hidden() };
    progress.set_style(ProgressStyle::with_template("{human_pos} objects")?);
    let summary = audit.run(|entries| {
        progress.inc(entries.len() as u64);
        progress.suspend(|| printer.print(entries)).context("cannot write the report")
    });
    progress.finish_and_clear();
    printer.finish(&summary?)
}
