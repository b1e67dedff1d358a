//! Helm and Kustomize. They never see the tree: what they need is copied, through the one check, into their cell.

mod complaint;
mod fetch;
mod helm;
mod kustomize;
mod mirror;
mod remember;
mod secrets;

use std::collections::BTreeSet;
use std::fmt::Display;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use kratchet_workspace::outside::{ChartFile, HelmJob, KustomizeJob, RemoteChart, RenderError, Renderer};
use mirror::Mirror;

pub use self::fetch::Fetches;
use crate::State;
use crate::child::{Cell, Launch, Program};
use crate::files::Storage;
use crate::trust::arguments::Tool;
use crate::trust::{Endpoint, Grants, Network, shown};

pub type Rendered<T = String> = Result<T, RenderError>;

/// One render.
struct Site<'a, S> {
    state: &'a State<S>,
    grants: &'a Grants,
    cell: Cell,
    mirror: Mirror<'a, S>,
    /// The charts and bases from the cache that Kustomize is given.
    sources: Mutex<BTreeSet<PathBuf>>,
    /// What Kustomize is cloning.
    checkout: Mutex<fetch::Checkout>,
}

impl<S: Storage> Renderer for State<S> {
    fn helm(&self, job: &HelmJob<'_>) -> Rendered {
        Site::with_least_network(self, |site| site.helm(job))
    }

    fn fetch_chart(&self, chart: &RemoteChart) -> Rendered<PathBuf> {
        self.may_render()?;
        self.chart_from(chart, "helm")
    }

    fn chart_files(&self, chart: &Path) -> io::Result<Vec<ChartFile>> {
        helm::contents::of_tree(self, chart)
    }

    fn post_render(&self, output: &str, kustomization: &str) -> Rendered {
        Site::new(self, Network::Closed)?.post_render(output, kustomization)
    }

    fn kustomize(&self, job: &KustomizeJob<'_>) -> Rendered {
        Site::with_least_network(self, |site| site.kustomize(job))
    }
}

impl<S> State<S> {
    fn may_render(&self) -> Rendered<()> {
        let refusal = RenderError::NoProgram("`kratchet check`, with helm or kustomize");
        if self.machine.grants.only_reads { Err(refusal) } else { Ok(()) }
    }
}

impl<'a, S: Storage> Site<'a, S> {
    fn new(state: &'a State<S>, network: Network) -> Rendered<Self> {
        state.may_render()?;
        let grants = &state.machine.grants;
        let cell = Cell::new(grants, network).map_err(no_scratch)?;
        let mirror = Mirror::new(state, cell.path().join("tree"));
        Ok(Self { state, grants, cell, mirror, sources: Mutex::default(), checkout: Mutex::default() })
    }

    /// Few renders need the network that is granted, and one without it can be kept.
    fn with_least_network(state: &'a State<S>, render: impl Fn(&Self) -> Rendered) -> Rendered {
        let (output, granted) = (render(&Self::new(state, Network::Closed)?), state.machine.grants.network());
        match output {
            Err(RenderError::NeedsRemote(_)) if granted != Network::Closed => render(&Self::new(state, granted)?),
            output => output,
        }
    }

    fn program(&self, name: &str) -> Option<Arc<Program>> {
        self.state.machine.programs.find(name, self.grants)
    }

    /// Not every job comes from settings that were admitted.
    fn check_arguments(&self, tool: Tool, words: &[String]) -> Rendered<()> {
        match self.grants.excess(tool, words, &|path| self.state.is_within_reach(path)) {
            Some(what) if !self.grants.trusts_arguments(words) => Err(failed(format!("{what} needs --trust"))),
            _ => Ok(()),
        }
    }

    fn check_address(&self, address: &str) -> Rendered<Endpoint> {
        let unfit = || failed(format!("{} is not fetched, since it is not on HTTP, SSH or OCI", shown(address)));
        let endpoint = Endpoint::of(address).ok_or_else(unfit)?;
        if self.cell.network.reaches(&endpoint) { Ok(endpoint) } else { Err(RenderError::NeedsRemote(shown(address))) }
    }

    /// What it prints. `explain` is given the complaint, and may know better than the program.
    fn finish(
        &self,
        name: &str,
        launch: Launch,
        explain: impl FnOnce(&str) -> Option<RenderError>,
    ) -> Rendered<Vec<u8>> {
        let ran = launch.run().map_err(|error| failed(format!("{name} failed: {error}")))?;
        if ran.status.success() {
            return Ok(ran.output);
        }
        let refused_host = || self.cell.refused_host().map(|host| RenderError::NeedsRemote(host.to_string()));
        Err(explain(&ran.complaint).or_else(refused_host).unwrap_or_else(|| {
            let cause = complaint::retell(&self.relabel(&ran.complaint), self);
            failed(format!("{name} failed: {}", cause.unwrap_or_else(|| complaint::withheld(name, ran.status))))
        }))
    }

    /// Puts the work tree's paths in place of the cell's.
    fn relabel(&self, text: &str) -> String {
        let text = text.replace(&*self.mirror.root().to_string_lossy(), "").replace("'../tree/", "'/");
        let without = |text: String, folder: &Path| match folder.parent() {
            Some(_) => text.replace(&format!("{}/", folder.display()), ""),
            None => text,
        };
        without(without(text, &self.cell.path().join("tmp")), &self.grants.working_folder)
    }

    fn unreadable(&self, path: &Path, error: &io::Error) -> RenderError {
        failed(self.relabel(&format!("cannot read {}: {error}", path.display())))
    }
}

fn failed(why: impl Display) -> RenderError {
    RenderError::Failed(why.to_string())
}

fn no_scratch(error: io::Error) -> RenderError {
    failed(format!("cannot write to a scratch folder: {error}"))
}

fn text_of(output: Vec<u8>) -> String {
    crate::files::text::decode(output)
}
