//! `kratchet diff`.

mod editions;
mod printer;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use editions::{Crd, Editions};
use kratchet_analysis::diff::{Comparison, Difference};
use kratchet_core::{Cluster, Releases};
use kratchet_syntax::Value;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::Status;
use crate::base::Base;
use crate::cluster_flags::ClusterFlags;
use crate::config::ConfigFlags;
use crate::input::{self, Source};
use crate::report::{self, Format};

/// What does this change of a CRD break?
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
    config: ConfigFlags,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
enum FailOn {
    /// A change with a witness, or a CRD that the server refuses
    Breaking,
    /// Every change that is not known to be safe
    #[default]
    Unproven,
}

/// What was found for one CRD.
struct Compared<'a> {
    name: &'a str,
    /// The new edition, or else the old one.
    crd: &'a Crd<'a>,
    /// Each with the releases on which it is so.
    differences: Vec<(Difference, Releases)>,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let from_stdin = arguments.paths.iter().chain(&arguments.objects).filter(|path| path.as_os_str() == "-");
    ensure!(from_stdin.count() < 2, "standard input (-) can be read only once");
    ensure!(arguments.cluster.crd.is_empty(), "diff takes no --crd; give the old and the new CRDs as its two paths");
    let clusters = arguments.cluster.target(&arguments.config.load()?)?.clusters;

    let mut errors = Vec::new();
    let [old_sources, new_sources] = sources(arguments, &mut errors)?;
    let (old, new) = (editions::crds(&old_sources, &mut errors), editions::crds(&new_sources, &mut errors));
    let objects = editions::objects(&arguments.objects, &mut errors);
    // A CRD that could not be read would look as if it had been added or removed.
    if !errors.is_empty() {
        errors.iter().for_each(report::complain);
        return Ok(Status::Trouble);
    }
    let sides = if arguments.base.is_some() { vec![old.len() + new.len()] } else { vec![old.len(), new.len()] };
    if let Some((path, _)) = arguments.paths.iter().zip(sides).find(|(_, count)| *count == 0) {
        bail!("found no CustomResourceDefinition in {}", path.display());
    }

    let mut names: Vec<&str> = old.keys().chain(new.keys()).map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    let compared =
        names.into_par_iter().map(|name| compare(name, [&old, &new], &clusters, &objects, arguments.all_rules));
    printer::print(&compared.collect::<anyhow::Result<Vec<_>>>()?, &clusters, arguments)
}

fn sources(arguments: &Arguments, errors: &mut Vec<anyhow::Error>) -> anyhow::Result<[Vec<Source>; 2]> {
    let mut read = |paths: &[PathBuf]| {
        let (sources, unreadable) = input::read_all(paths);
        errors.extend(unreadable);
        sources
    };
    let paths = &arguments.paths[..];
    let Some(reference) = &arguments.base else {
        ensure!(
            paths.len() == 2,
            "diff takes two paths, OLD and NEW, or --base GIT-REF and the paths to compare with it"
        );
        return Ok([read(&paths[..1]), read(&paths[1..])]);
    };
    ensure!(!paths.contains(&"-".into()), "--base cannot tell what standard input was before");
    let base = Base::find(reference, paths.first().context("--base needs a path")?)?;
    if let Some(outside) = paths.iter().find(|path| base.locate(path).is_none()) {
        bail!("--base: {} is outside the git work tree of the other inputs", outside.display());
    }
    let moved = base.moved_in(paths)?.into_iter().filter(|path| input::may_be_manifest(path));
    let earlier: Vec<_> = paths.iter().cloned().chain(moved).collect();
    base.export(&earlier, false)?;
    let then = |path: &PathBuf| base.locate(path).filter(|path| path.exists());
    let mut old = read(&earlier.iter().filter_map(then).collect::<Vec<_>>());
    let here = input::absolute(".".as_ref());
    for source in &mut old {
        let name = PathBuf::from(base.relabel(&source.name));
        source.name = name.strip_prefix(&here).unwrap_or(&name).display().to_string();
    }
    // A path that is only in the base has been deleted, which is a change and no mistake.
    let present: Vec<_> = paths.iter().filter(|path| path.exists() || then(path).is_none()).cloned().collect();
    Ok([old, read(&present)])
}

fn compare<'a>(
    name: &'a str,
    [old, new]: [&'a Editions<'a>; 2],
    clusters: &[Cluster],
    objects: &[Value],
    has_all_rules: bool,
) -> anyhow::Result<Compared<'a>> {
    let (old, new) = (old.get(name), new.get(name));
    let (mut differences, mut indexes) = (Vec::new(), FxHashMap::default());
    for cluster in clusters {
        let comparison = Comparison { cluster, objects, has_all_rules };
        for it in comparison.between(old.map(|crd| &crd.value), new.map(|crd| &crd.value))? {
            let outcome = (it.severity(), it.proof().map(|proof| proof.blocked));
            let key = (it.version.clone(), it.field.clone(), it.message.clone(), it.position, outcome);
            let index = *indexes.entry(key).or_insert_with(|| {
                differences.push((it, Releases::NONE));
                differences.len() - 1
            });
            differences[index].1 = differences[index].1.or(Releases::from_iter([cluster.release]));
        }
    }
    Ok(Compared { name, crd: new.or(old).context("a CRD without an edition")?, differences })
}
