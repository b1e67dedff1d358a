//! The workspace's traits on a real machine. This is the only place that decides what is trusted.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod base;
mod cache;
mod child;
mod clone;
pub mod cluster;
mod download;
pub mod editor;
mod files;
mod go;
pub mod interrupt;
pub mod program;
mod render;
mod state;
mod threads;
mod trust;
mod write;

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

pub use base::Commit;
pub use cache::users_cache;
pub use files::Disk;
pub use state::State;
pub use threads::work_on_this_thread;
pub use trust::Trust;

/// The work tree. It remembers where folders lead, so make a new one for each run.
pub type Host = State<Disk>;

/// What the work tree and the base share.
struct Machine {
    grants: trust::Grants,
    streams: files::Streams,
    downloads: download::Downloads,
    programs: child::Programs,
    fetches: render::Fetches,
    /// `None` for one that only its own caller may take.
    renders: cache::Once<Option<render::Rendered>>,
    cache: OnceLock<cache::Cache>,
}

impl Machine {
    fn new(grants: trust::Grants) -> Arc<Self> {
        Arc::new(Self {
            streams: files::Streams::default(),
            downloads: download::Downloads::default(),
            programs: child::Programs::default(),
            fetches: render::Fetches::default(),
            renders: cache::Once::default(),
            cache: OnceLock::new(),
            grants,
        })
    }

    /// A run that renders nothing leaves no cache behind.
    fn cache(&self) -> &cache::Cache {
        self.cache.get_or_init(|| cache::Cache::open(&self.grants))
    }
}

impl Host {
    pub fn new(trust: Trust) -> Self {
        Self::of(Disk, Machine::new(trust::Grants::new(trust)))
    }
}

impl<S: files::Storage> State<S> {
    /// The merge base with `reference` of the repository around `inside`. Neither work tree nor index is touched.
    pub fn base(&self, reference: &str, inside: &Path) -> anyhow::Result<State<Commit>> {
        let commit = Commit::find(reference, &self.real(inside))?;
        Ok(State::of(commit, self.machine.clone()))
    }
}

/// Nothing here is left half changed by a thread that panics.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
