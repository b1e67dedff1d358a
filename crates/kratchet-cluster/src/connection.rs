use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use anyhow::anyhow;
use rayon::prelude::*;
use serde::Deserialize;

use crate::Failure;
use crate::client::Client;
use crate::kubeconfig::{self, Selection};

/// How many requests are under way at most.
pub(crate) const CONCURRENCY: usize = 8;

/// Which cluster to read.
#[derive(Clone, Debug)]
pub struct Access {
    /// In place of `KUBECONFIG` and `~/.kube/config`.
    pub kubeconfig: Option<PathBuf>,
    /// In place of the current context.
    pub context: Option<String>,
    /// For one request with its whole answer.
    pub timeout: Duration,
}

/// A cluster that can be read.
pub struct Connection {
    /// The host and port, for messages.
    pub server: String,
    /// That of the context, or `default`.
    pub namespace: String,
    pub(crate) client: Client,
    pub(crate) timeout: Duration,
    pub(crate) unanswered_in_a_row: AtomicUsize,
    callers: rayon::ThreadPool,
}

impl Connection {
    /// Reads the kubeconfig and runs its credential plugin. It sends nothing yet.
    pub fn open(access: &Access) -> anyhow::Result<Self> {
        let Selection { cluster, user, namespace } = kubeconfig::load(access)?;
        let client = Client::new(cluster, user, access.timeout);
        let client = client.map_err(|error| anyhow!("cannot use the kubeconfig: {error:#}"))?;
        Ok(Self {
            server: client.server.clone(),
            namespace: namespace.unwrap_or_else(|| "default".into()),
            client,
            timeout: access.timeout,
            unanswered_in_a_row: AtomicUsize::new(0),
            callers: rayon::ThreadPoolBuilder::new().num_threads(CONCURRENCY).build()?,
        })
    }

    /// Such as `v1.34.3-eks-1`. For a server that emulates an older release it is that release.
    pub fn version(&self) -> Result<String, Failure> {
        #[derive(Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Version {
            git_version: String,
            emulation_major: Option<String>,
            emulation_minor: Option<String>,
        }
        let Version { git_version, emulation_major, emulation_minor } = self.fetch_json("/version")?;
        let emulated = emulation_major.zip(emulation_minor).filter(|(_, minor)| !minor.is_empty());
        Ok(emulated.map_or(git_version, |(major, minor)| format!("{major}.{}", minor.trim_end_matches('+'))))
    }

    /// Runs `ask` for several items at a time, and keeps their order.
    pub fn for_each<T: Sync, R: Send>(&self, items: &[T], ask: impl Fn(&T) -> R + Sync + Send) -> Vec<R> {
        self.callers.install(|| items.par_iter().with_max_len(1).map(ask).collect())
    }
}
