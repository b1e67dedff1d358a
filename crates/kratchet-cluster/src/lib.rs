//! Reads a Kubernetes cluster: its release, its kinds, its objects and its CRDs. Every request is a GET.
//!
//! All calls block, and a [`Connection`] can be shared between threads.

mod client;
mod connection;
mod credentials;
mod discovery;
mod kubeconfig;
mod listing;
mod plugin;
mod proxy;
mod request;
pub mod saved;
mod tls;

pub use connection::{Access, Connection};
pub use discovery::{Discovery, Resource};
pub use listing::Page;
pub use request::Failure;
