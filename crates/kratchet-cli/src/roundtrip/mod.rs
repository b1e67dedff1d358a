//! `kratchet roundtrip`: what a typed Go client changes just by reading an object and writing it back.

mod show;

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_analysis::go_clients::{self, Acceptor, GoClients};
use kratchet_analysis::roundtrip::{Effect, Loss};
use kratchet_host::{Host, Trust};
use kratchet_workspace::counted;

use crate::Status;
use crate::flags::{BaselineFlags, ClusterFlags, SettingsFlags};
use crate::notices::Told;
use crate::report::{Format, Report, remark};

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with the Go API types; subfolders are searched too; repeatable
    #[arg(long, value_name = "DIR", required = true)]
    types: Vec<PathBuf>,

    #[command(flatten)]
    cluster: ClusterFlags,

    /// Also show the changes that the server accepts
    #[arg(long)]
    drift: bool,

    /// Leave out a field and all below it, such as spec.ports[*].name or Kind:spec.size; repeatable
    #[arg(long, value_name = "FIELD")]
    skip: Vec<String>,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,

    #[command(flatten)]
    baseline: BaselineFlags,

    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Default)]
struct Counts {
    deadlocks: usize,
    drifts: usize,
    unchecked: usize,
    failures: usize,
    skipped: usize,
    accepted: usize,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { types, cluster, settings, .. } = arguments;
    let paths = [types.clone(), cluster.paths(), settings.paths(), arguments.baseline.paths()].concat();
    let host = Host::new(Trust { paths, ..settings.trust() });
    let (workspace, mut told) = (settings.open(&host)?, Told::default());
    let target = workspace.target(&cluster.options(), None)?;
    let installed = Arc::new(told.during(|notices| target.installed(notices))?);
    let clients = told.during(|notices| GoClients::read(&host, types, &target, &installed, notices))?;
    let open =
        |choice| Acceptor::new(choice, [&types[..], &cluster.crd].concat(), target.releases(), !told.errors.is_empty());
    let mut acceptor = arguments.baseline.choice(&host).map(open).transpose()?;
    let (mut report, mut counts) = (Report::new(arguments.output), Counts::default());
    for root in &clients.types.roots {
        let mut losses = clients.losses(root, arguments.drift);
        counts.accepted += acceptor.as_mut().map_or(0, |it| it.sift(root, &mut losses, &arguments.skip));
        let is_skipped = |loss: &mut Loss| go_clients::is_skipped(&arguments.skip, root.definition.kind(), loss);
        counts.skipped += losses.extract_if(.., is_skipped).count();
        losses.iter().for_each(|loss| counts.add(loss));
        show::report(&mut report, arguments.output, &host, &clients.types.structs, root, &losses)?;
    }
    acceptor.map(Acceptor::close).transpose()?.iter().flatten().for_each(|note| remark(note));
    let (subjects, counted) = (counted(clients.types.roots.len(), "Go type"), counts.summary(arguments.drift));
    report.finish(&format!("{subjects} on Kubernetes {}: {counted}", target.releases()), &told.errors)?;
    Ok(Status::of(counts.failures > 0, &told.errors))
}

impl Counts {
    fn add(&mut self, loss: &Loss) {
        self.failures += usize::from(go_clients::fails(loss));
        match loss.effect {
            Effect::Deadlock { .. } => self.deadlocks += 1,
            Effect::Drift(_) => self.drifts += 1,
            Effect::Unchecked { .. } => self.unchecked += 1,
        }
    }

    fn summary(&self, has_drift: bool) -> String {
        let compared = self.failures - self.deadlocks;
        let parts = [
            (true, counted(self.deadlocks, "deadlock")),
            (has_drift, format!("{} with drift", self.drifts)),
            (self.unchecked > 0, format!("{} unchecked ({compared} under a rule with oldSelf)", self.unchecked)),
            (self.skipped > 0, format!("{} skipped", self.skipped)),
            (self.accepted > 0, format!("{} accepted", self.accepted)),
        ];
        parts.into_iter().filter_map(|(is_shown, part)| is_shown.then_some(part)).collect::<Vec<_>>().join(", ")
    }
}
