//! Reads a Kubernetes cluster: its release, its kinds, its objects and its CRDs. Every request is a GET.
//!
//! All calls block, and a [`Connection`] can be shared between threads.

mod connection;
mod discovery;
mod kubeconfig;
mod listing;
mod request;
pub mod saved;

pub use connection::{Access, Connection};
pub use discovery::{Discovery, Resource};
pub use listing::Page;
pub use request::Failure;
