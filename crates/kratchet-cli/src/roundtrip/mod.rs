//! `kratchet roundtrip`: what a typed Go client changes just by reading an object and writing it back.

mod show;

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_analysis::roundtrip::{Effect, Loss, Subject, survey};
use kratchet_core::Releases;
use kratchet_engine::{Definitions, World};

use crate::cluster_flags::ClusterFlags;
use crate::config::ConfigFlags;
use crate::go_types::{GoTypes, Root};
use crate::report::{self, Format, Report, counted};
use crate::{Status, definitions};

/// Finds values that a Go client cannot write back, since its types change them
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
    config: ConfigFlags,
}

#[derive(Default)]
struct Counts {
    deadlocks: usize,
    drifts: usize,
    unchecked: usize,
    failures: usize,
    skipped: usize,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let target = arguments.cluster.target(&arguments.config.load()?)?;
    let (mut installed, mut errors) = (Definitions::default(), Vec::new());
    definitions::install(&target.crds, &mut installed, &mut errors)?;
    let installed = Arc::new(installed);
    let types = GoTypes::read(&arguments.types, &installed, &mut errors);
    errors.iter().for_each(report::complain);
    let (types, worlds) = (types?, target.worlds(Arc::clone(&installed))?);
    let (mut report, mut counts) = (Report::new(arguments.output), Counts::default());
    for root in &types.roots {
        let mut losses = worst_of_releases(&types, root, &worlds, arguments.drift);
        counts.skipped += losses.extract_if(.., |loss| arguments.skips(root.definition.kind(), &loss.field)).count();
        losses.iter().for_each(|loss| counts.add(loss));
        show::report(&mut report, arguments.output, &types.structs, root, &losses)?;
    }
    let releases: Releases = worlds.iter().map(|world| world.cluster.release).collect();
    report.finish(
        &format!(
            "{} on Kubernetes {releases}: {}",
            counted(types.roots.len(), "Go type"),
            counts.summary(arguments.drift)
        ),
        &errors,
    )?;
    Ok(Status::of(counts.failures > 0, &errors))
}

fn worst_of_releases(types: &GoTypes<'_>, root: &Root<'_>, worlds: &[World], wants_drift: bool) -> Vec<Loss> {
    let Root { definition, version, kind } = root;
    let subject = |world| Subject { world, definition, version, structs: &types.structs, root: kind };
    let mut losses: Vec<Loss> = worlds.iter().flat_map(|world| survey(subject(world), wants_drift)).collect();
    losses.sort_by_key(|loss| (!matches!(loss.effect, Effect::Deadlock { .. }), !show::fails(loss)));
    let mut seen = rustc_hash::FxHashSet::default();
    losses.retain(|loss| seen.insert(loss.field.clone()));
    losses
}

impl Arguments {
    fn skips(&self, kind: &str, field: &str) -> bool {
        let covers =
            |start: &str| field.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
        self.skip
            .iter()
            .any(|it| it.split_once(':').map_or_else(|| covers(it), |(own, start)| own == kind && covers(start)))
    }
}

impl Counts {
    fn add(&mut self, loss: &Loss) {
        self.failures += usize::from(show::fails(loss));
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
        ];
        parts.into_iter().filter_map(|(is_shown, part)| is_shown.then_some(part)).collect::<Vec<_>>().join(", ")
    }
}
