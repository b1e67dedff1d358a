//! `kratchet diff`.

mod printer;

use std::path::PathBuf;

use anyhow::ensure;
use kratchet_analysis::compare::{Compared, Gate, Sides};
use kratchet_analysis::diff::Severity;
use kratchet_host::{Host, Trust};

use crate::Status;
use crate::flags::{BaselineFlags, ClusterFlags, SettingsFlags, named_paths};
use crate::report::{Format, remark};

#[derive(clap::Args)]
#[command(
    override_usage = "kratchet diff [OPTIONS] <OLD> <NEW>\n       kratchet diff [OPTIONS] --base <GIT-REF> <PATH>...",
    mut_arg("crd", |flag| flag.hide(true))
)]
pub struct Arguments {
    /// The old and the new CRDs, each a file, a folder or - for standard input; with --base only the new ones
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Take the old CRDs from the same paths at the merge base with this ref
    #[arg(long, value_name = "GIT-REF")]
    base: Option<String>,

    /// A file or folder with objects to look for witnesses in
    #[arg(long, value_name = "PATH")]
    objects: Vec<PathBuf>,

    /// Also report rules that refused an unchanged object before the change
    #[arg(long)]
    all_rules: bool,

    /// The least severity that fails the run
    #[arg(long, value_enum, default_value_t, value_name = "SEVERITY")]
    fail_on: FailOn,

    /// Show safe changes too; jsonl always has them
    #[arg(long)]
    show_safe: bool,

    #[command(flatten)]
    cluster: ClusterFlags,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,

    #[command(flatten)]
    baseline: BaselineFlags,

    #[command(flatten)]
    settings: SettingsFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    /// A change with a witness, or a CRD that the server refuses
    Breaking,
    /// Every change that is not known to be safe
    #[default]
    Unproven,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { paths, objects, cluster, settings, .. } = arguments;
    ensure!(cluster.crd.is_empty(), "diff takes no --crd; give the old and the new CRDs as its two paths");
    let host = Host::new(Trust {
        paths: named_paths([paths, objects, &cluster.paths(), &settings.paths(), &arguments.baseline.paths()])?,
        ..settings.trust()
    });
    let workspace = settings.open(&host)?;
    let clusters = workspace.target(&cluster.options(), None)?.clusters;
    let sides = match (&arguments.base, paths.first()) {
        (Some(reference), Some(first)) => Sides::since(&host.base(reference, first)?, &host, paths)?,
        _ => Sides::of_paths(&host, paths)?,
    };
    let sides = sides.with_objects(&host, objects);
    let mut compared = sides.compare(&clusters, arguments.all_rules)?;
    let least = if arguments.fail_on == FailOn::Unproven { Severity::Unproven } else { Severity::Breaking };
    let gate = Gate { clusters: &clusters, has_all_rules: arguments.all_rules, least };
    if let Some(choice) = arguments.baseline.choice(&host) {
        sides.accept(&mut compared, choice, gate)?.iter().for_each(|note| remark(note));
    }
    printer::print(&compared, gate, arguments)
}
