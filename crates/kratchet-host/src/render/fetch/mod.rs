//! Brings charts and repositories from servers into the cache, each once a run, and each in a cell of its own.

pub mod archive;
mod git;
mod range;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

pub use git::Checkout;
use indicatif::{MultiProgress, ProgressBar, ProgressFinish};
use kratchet_workspace::outside::{RemoteChart, RenderError};

use super::{Rendered, Site, failed};
use crate::State;
use crate::cache::{Key, Once};
use crate::files::Storage;
use crate::interrupt::Scratch;
use crate::trust::shown;

#[derive(Default)]
pub struct Fetches {
    sources: Once<Rendered<PathBuf>>,
    /// For each chart repository, a folder with its index and with Helm's settings for it.
    pub(super) indexes: Once<Rendered<Arc<Scratch>>>,
    progress: MultiProgress,
}

pub(super) struct Request<'a> {
    pub question: Key,
    /// Whether the answer is the same for good, unlike that for a range or a branch.
    pub is_fixed: bool,
    /// The program that fetches.
    pub program: &'a str,
    pub label: String,
}

impl<S: Storage> State<S> {
    /// Gives the chart's folder. `helm` is the program's name.
    pub(super) fn chart_from(&self, chart: &RemoteChart, helm: &str) -> Rendered<PathBuf> {
        let words = [Some(&chart.name), chart.version.as_ref(), chart.digest.as_ref()].into_iter().flatten();
        let label = Vec::from_iter(words.map(|word| shown(word))).join(" ");
        let fetched = if chart.is_in_git { self.chart_in_git(chart) } else { self.packed_chart(chart, helm, &label) };
        fetched.map_err(|error| match error {
            RenderError::NeedsRemote(what) => RenderError::NeedsRemote(format!("{what} for the chart {label}")),
            RenderError::Failed(why) => {
                failed(format!("cannot fetch the chart {label} from {}: {why}", shown(&chart.repository)))
            }
            error => error,
        })
    }

    /// Gives a folder that may be read from now on. `download` is to create the folder that it is given.
    pub(super) fn source(
        &self,
        request: &Request<'_>,
        check_access: impl FnOnce(&Site<'_, S>) -> Rendered<()>,
        download: impl FnOnce(&Site<'_, S>, &Path) -> Rendered<()>,
    ) -> Rendered<PathBuf> {
        let (machine, question) = (&self.machine, &request.question);
        let fetch = || {
            let site = Site::new(self, machine.grants.network())?;
            let access = check_access(&site);
            if let Some(folder) =
                (request.is_fixed || access.is_err()).then(|| machine.cache().source(question)).flatten()
            {
                return Ok(folder);
            }
            access?;
            let _progress = machine.fetches.show(&request.label);
            let folder = site.cell.path().join("fetched");
            download(&site, &folder)?;
            machine.cache().keep_source(question, &folder).map_err(failed)
        };
        let folder = machine.fetches.sources.get(question.name() + request.program, fetch)?;
        machine.grants.grant_source(&folder);
        Ok(folder)
    }
}

impl Fetches {
    /// A line on standard error, if that is a terminal. It goes when it is dropped.
    fn show(&self, label: &str) -> ProgressBar {
        let line = self.progress.add(ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear));
        line.set_message(format!("fetching {}", label.escape_debug()));
        if !line.is_hidden() {
            line.enable_steady_tick(Duration::from_millis(100));
        }
        line
    }
}

/// One version, as opposed to a range of them.
pub(super) fn is_exact(version: &str) -> bool {
    range::version_of(version).is_some()
}
