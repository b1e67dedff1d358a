//! The flags that choose a real server.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use kratchet_core::Release;
use kratchet_testbed::{Client, Programs, Server};

const MUTATING_POLICIES: [&str; 2] =
    ["--feature-gates=MutatingAdmissionPolicy=true", "--runtime-config=admissionregistration.k8s.io/v1beta1=true"];

#[derive(clap::Args)]
#[command(next_help_heading = "Server")]
pub struct ServerFlags {
    /// Start conda-forge's build of this release
    #[arg(long, value_name = "VERSION", default_value = "1.34", conflicts_with_all = ["kubeconfig", "apiserver"])]
    kubernetes_version: String,
    /// Start this kube-apiserver binary
    #[arg(long, value_name = "FILE", requires = "etcd", conflicts_with = "kubeconfig")]
    apiserver: Option<PathBuf>,
    /// The etcd binary to go with --apiserver
    #[arg(long, value_name = "FILE", requires = "apiserver")]
    etcd: Option<PathBuf>,
    /// Use a throwaway server that is already running on loopback
    #[arg(long, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,
    /// The gates that the server starts with or, with --kubeconfig, already has
    #[arg(long, value_name = "NAME=BOOL,…", value_delimiter = ',', value_parser = gate)]
    pub feature_gates: Vec<(String, bool)>,
}

fn gate(setting: &str) -> Result<(String, bool)> {
    let (name, value) = setting.split_once('=').context("write NAME=true or NAME=false")?;
    ensure!(kratchet_catalog::gates::ALL.iter().any(|gate| gate.name == name), "there is no gate {name}");
    Ok((name.into(), value.parse()?))
}

impl ServerFlags {
    /// Runs `task` against a bare server, and ends the server if it was started for this.
    pub fn with_client<T>(&self, task: impl FnOnce(&Client) -> Result<T>) -> Result<T> {
        self.with_server(Server::start, &[], task)
    }

    /// The same with the default admission plugins, and on 1.34 with mutating policies.
    pub fn with_admitting_client<T>(&self, task: impl FnOnce(&Client) -> Result<T>) -> Result<T> {
        let has_mutating_beta = self.kubernetes_version.parse::<Release>()?.minor() == 34;
        self.with_server(Server::start_admitting, if has_mutating_beta { &MUTATING_POLICIES } else { &[] }, task)
    }

    fn with_server<T>(
        &self,
        start: fn(&Programs, &[&str]) -> Result<Server>,
        flags: &[&str],
        task: impl FnOnce(&Client) -> Result<T>,
    ) -> Result<T> {
        let programs = match (&self.kubeconfig, self.apiserver.clone().zip(self.etcd.clone())) {
            (Some(kubeconfig), _) => return task(&Client::from_kubeconfig(kubeconfig)?),
            (None, Some((apiserver, etcd))) => Programs { apiserver, etcd },
            (None, None) => Programs::of_release(&self.kubernetes_version)?,
        };
        let gates: Vec<_> =
            self.feature_gates.iter().map(|(name, on)| format!("--feature-gates={name}={on}")).collect();
        let flags: Vec<&str> = flags.iter().copied().chain(gates.iter().map(String::as_str)).collect();
        task(start(&programs, &flags)?.client())
    }
}
