//! `kratchet export`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use kratchet_host::cluster::yaml;
use kratchet_host::{Host, Trust};
use kratchet_workspace::{ClusterOptions, Version};

use crate::Status;
use crate::flags::SettingsFlags;
use crate::notices::{Told, tell};

#[derive(clap::Args)]
pub struct Arguments {
    /// A pack's file
    pack: String,

    /// A file or folder with the CRDs of its kinds
    #[arg(long, value_name = "PATH")]
    crd: Vec<PathBuf>,

    /// The release that has to accept the policies; of several, the oldest [default: the newest known]
    #[arg(long, value_name = "VERSION", value_delimiter = ',')]
    kubernetes_version: Vec<Version>,

    #[command(flatten)]
    settings: SettingsFlags,
}

pub fn run(Arguments { pack, crd, kubernetes_version, settings }: &Arguments) -> anyhow::Result<Status> {
    let host =
        Host::new(Trust { paths: [crd.clone(), vec![pack.into()], settings.paths()].concat(), ..settings.trust() });
    let (mut workspace, mut told) = (settings.open(&host)?, Told::default());
    // They may name the rules and gates of other packs.
    (workspace.settings.overrides, workspace.settings.feature_gates) = Default::default();
    let (versions, crds, packs) = (kubernetes_version.clone(), crd.clone(), vec![pack.clone()]);
    let target = workspace.target(&ClusterOptions { versions, crds, packs, ..ClusterOptions::default() }, None)?;
    let known = told.during(|notices| target.installed(notices))?;
    if !told.errors.is_empty() {
        return Ok(Status::Trouble);
    }
    let worlds = target.worlds(Arc::new(known))?;
    let (world, pack) = worlds.first().and_then(|it| Some((it, it.packs().first()?))).context("no pack to export")?;
    let export = world.export(pack)?;

    let mut out = io::stdout().lock();
    writeln!(
        out,
        "# Written by `kratchet export` from the pack {}, for Kubernetes {}.",
        pack.name(),
        world.cluster.release
    )?;
    for line in &export.left_out {
        writeln!(out, "# Left out: {}", line.replace(|it: char| it.is_control() || it.is_whitespace(), " "))?;
        tell("left out", line);
    }
    export.objects.iter().try_for_each(|object| anyhow::Ok(write!(out, "---\n{}", yaml::write(object)?)?))?;
    Ok(Status::of(!export.left_out.is_empty(), &[]))
}
