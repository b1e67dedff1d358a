//! What Kustomize may have git do: the steps of a shallow clone into the cell.

use std::path::Path;

use kratchet_workspace::outside::RenderError;

use super::unexpected;
use crate::child::Leave;
use crate::files::Storage;
use crate::render::{Rendered, Site, failed};
use crate::trust::{Network, shown};

impl<S: Storage> Site<'_, S> {
    pub(super) fn git_for_kustomize(&self, folder: &Path, words: &[String]) -> Rendered<Vec<u8>> {
        let folder = self.in_cell(folder).ok_or_else(|| unexpected("git"))?;
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        // Only the named hosts are reached, so only they are offered a login.
        let logins = if matches!(self.cell.network, Network::Hosts(_)) { Leave::Logins } else { Leave::None };
        match words[..] {
            ["init"] | ["checkout", "FETCH_HEAD"] => self.git(&folder, &words, Leave::None, "none"),
            ["remote", "add", "origin", url] => {
                self.check_repository(url)?;
                self.git(&folder, &["remote", "add", "--", "origin", url], Leave::None, "none")
            }
            // Where git reads a ref as a flag, `--upload-pack` would run a command.
            ["fetch", "--depth=1", _, name] if !name.starts_with('-') => {
                let protocols = if logins == Leave::Logins { "http:https:ssh" } else { "http:https" };
                self.git(&folder, &["fetch", "--depth=1", "--", "origin", name], logins, protocols)
            }
            ["submodule", "update", "--init", "--recursive"] if !folder.join(".gitmodules").exists() => Ok(Vec::new()),
            // SSH would pass by the gate.
            ["submodule", "update", "--init", "--recursive"] => self.git(&folder, &words, logins, "http:https"),
            _ => Err(unexpected("git")),
        }
    }

    pub(super) fn check_repository(&self, url: &str) -> Rendered<()> {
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
