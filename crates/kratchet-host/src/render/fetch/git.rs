//! The files of a git repository at a ref, by a shallow clone.

use std::fs;
use std::path::{Path, PathBuf};

use kratchet_workspace::outside::{Files, RemoteChart, RenderError};

use super::range::Range;
use super::{Request, is_exact};
use crate::State;
use crate::cache::Key;
use crate::child::Leave;
use crate::files::Storage;
use crate::render::{Rendered, Site, failed, no_scratch, text_of};
use crate::trust::{Endpoint, Network, shown};

#[derive(Clone, Default)]
pub struct Checkout {
    pub url: String,
    /// A commit, a branch, a tag, or a range of the versions that tags name.
    pub reference: String,
    pub has_submodules: bool,
}

impl<S: Storage> State<S> {
    pub(super) fn chart_in_git(&self, chart: &RemoteChart) -> Rendered<PathBuf> {
        let way = path_clean::clean(chart.name.trim_start_matches('/'));
        if way.starts_with("..") {
            return Err(failed("its path leads out of the repository"));
        } else if chart.digest.is_some() {
            return Err(failed("in git a commit pins a chart, and no digest"));
        }
        let reference = chart.version.clone().unwrap_or_else(|| "HEAD".into());
        let checkout = Checkout { url: chart.repository.clone(), reference, has_submodules: false };
        let has_chart = |top: &Path| self.is_file(&top.join(&way)) || self.is_file(&top.join(&way).join("Chart.yaml"));
        let mut top = self.checkout(&checkout)?;
        if !has_chart(&top) && self.is_file(&top.join(".gitmodules")) {
            top = self.checkout(&Checkout { has_submodules: true, ..checkout })?;
        }
        if has_chart(&top) {
            Ok(path_clean::clean(top.join(&way)))
        } else {
            Err(failed("there is no chart at that path"))
        }
    }

    pub(in crate::render) fn checkout(&self, checkout: &Checkout) -> Rendered<PathBuf> {
        let Checkout { url, reference, has_submodules } = checkout;
        let is_commit = matches!(reference.len(), 40 | 64) && reference.bytes().all(|it| it.is_ascii_hexdigit());
        let request = Request {
            question: Key::of(&["git", url, reference, &has_submodules.to_string()]),
            is_fixed: is_commit || is_exact(reference.trim_start_matches("refs/tags/")),
            program: "git",
            label: format!("{} {reference}", shown(url)),
        };
        self.source(
            &request,
            |site| site.check_repository(url),
            |site, folder| {
                site.clone_into_folder(checkout, folder)?;
                starts_of(url).last().iter().for_each(|question| self.machine.cache().keep_answer(question, "cloned"));
                Ok(())
            },
        )
    }
}

impl<S: Storage> Site<'_, S> {
    /// For an entry of a kustomization. Where its host may not be asked, a repository from the cache will do.
    pub(in crate::render) fn check_base(&self, entry: &str) -> Rendered<()> {
        let is_granted = Endpoint::of(entry).is_some_and(|it| self.grants.network().reaches(&it));
        let was_cloned = || starts_of(entry).iter().any(|it| self.state.machine.cache().answer(it).is_some());
        match self.check_repository(entry) {
            Err(RenderError::NeedsRemote(_)) if !is_granted && was_cloned() => Ok(()),
            access => access,
        }
    }

    fn check_repository(&self, url: &str) -> Rendered<()> {
        let endpoint = self.check_address(url)?;
        let is_ssh = url.to_ascii_lowercase().starts_with("ssh://") || !url.contains("://") && url.contains('@');
        if is_ssh && !self.cell.network.names(&endpoint) {
            return Err(failed(format!(
                "{} needs your login; grant it with --allow-remote={}",
                shown(url),
                endpoint.host
            )));
        }
        Ok(())
    }

    fn clone_into_folder(&self, checkout: &Checkout, folder: &Path) -> Rendered<()> {
        // Only the named hosts are reached, so only they are offered a login.
        let logins = if matches!(self.cell.network, Network::Hosts(_)) { Leave::Logins } else { Leave::None };
        let protocols = if logins == Leave::Logins { "http:https:ssh" } else { "http:https" };
        let here = |words: &[&str]| self.git(folder, words, Leave::None, "none");
        let ask = |words: &[&str]| self.git(folder, words, logins, protocols);
        let fetch = |name: &str| ask(&["fetch", "--depth=1", "--", "origin", name]);
        fs::create_dir(folder).map_err(no_scratch)?;
        here(&["init"])?;
        here(&["remote", "add", "--", "origin", &checkout.url])?;

        // `1.x` may be a branch as well as a range.
        let name = checkout.reference.as_str();
        let by_name = if is_plain_name(name) { fetch(name) } else { Err(failed("that is no ref and no range")) };
        if let Err(failure) = by_name {
            let range = Range::parse(name).ok_or(failure)?;
            let listing = text_of(ask(&["ls-remote", "--tags", "--refs", "origin"])?);
            let tags = listing.lines().filter_map(|line| Some(line.split_once("\trefs/tags/")?.1));
            let tag = range.newest(tags).ok_or_else(|| failed(format!("no tag fits {name}")))?;
            fetch(&format!("refs/tags/{tag}"))?;
        }
        here(&["checkout", "FETCH_HEAD"])?;
        if checkout.has_submodules {
            // SSH would pass by the gate.
            self.git(folder, &["submodule", "update", "--init", "--recursive"], logins, "http:https")?;
        }
        Ok(())
    }

    fn git(&self, folder: &Path, words: &[&str], leave: Leave, protocols: &str) -> Rendered<Vec<u8>> {
        let git = self.program("git").ok_or(RenderError::NoProgram("git"))?;
        let mut launch = self.cell.launch(&git, leave);
        launch.open_ports();
        let command = launch.command.current_dir(folder).env("GIT_ALLOW_PROTOCOL", protocols);
        for name in ["GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE"] {
            command.env_remove(name);
        }
        command.env("GIT_LFS_SKIP_SMUDGE", "1").args(["-c", "core.hooksPath=/dev/null"]);
        command.args(self.cell.gate_url().iter().flat_map(|gate| ["-c".to_owned(), format!("http.proxy={gate}")]));
        command.args(words);
        self.finish("git", launch, |_| None)
    }
}

/// Git would read others as a flag or as a pattern.
fn is_plain_name(name: &str) -> bool {
    !name.is_empty() && !name.starts_with(['-', '+']) && !name.contains([' ', '^', '~', ':', '*', '?', '<', '>'])
}

/// A question for each start of an address, however that is spelled: only Kustomize knows where the repository ends.
fn starts_of(address: &str) -> Vec<Key> {
    let address = shown(address);
    let place = address.split_once("://").or_else(|| address.split_once('@')).map_or(&*address, |(_, place)| place);
    let mut question = Key::of(&["repository"]);
    let longer = |name: &str| {
        question.add(name.trim_end_matches(".git").to_ascii_lowercase());
        question.clone()
    };
    place.split(['/', ':']).filter(|name| !name.is_empty()).map(longer).collect()
}
