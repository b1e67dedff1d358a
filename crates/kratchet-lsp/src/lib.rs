//! The language server: messages in, reports out. Every verdict comes from `kratchet-workspace` and the engine.
//!
//! One thread answers the editor. Another reads its messages, and one for each project reads the repository again
//! whenever that has changed, so that no keystroke waits for it.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod buffer;
mod completion;
mod expressions;
mod findings;
mod fixes;
mod guide;
mod hover;
mod outline;
mod project;
mod server;
mod session;
mod wire;

use kratchet_host::Trust;
use kratchet_workspace::ClusterOptions;
pub use server::serve;

/// What the command line says. It holds for every project.
pub struct Options {
    /// The git ref whose merge base holds the old objects.
    pub base: String,
    pub cluster: ClusterOptions,
    pub trust: Trust,
}
