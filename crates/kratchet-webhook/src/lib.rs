//! Serves the verdicts and defaults of rule packs as an admission webhook, in `admission.k8s.io/v1`.
//!
//! This crate is an internal part of `kratchet serve` and has no stable API of its own.

mod admission;
mod answer;
mod body;
mod certificate;
mod connection;
mod lanes;
mod log;
mod metrics;
mod patch;
mod request;
mod routes;
mod server;
mod weight;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;

pub use server::serve;

pub struct Settings {
    pub address: SocketAddr,
    /// PEM files, which are read again when they change.
    pub certificate: PathBuf,
    pub key: PathBuf,
    /// A denial becomes warnings, and the write is allowed.
    pub warns_only: bool,
    /// Reviews without any finding are logged too.
    pub logs_every_review: bool,
    /// For the handshake with the first request's head, and for each body.
    pub timeout: Duration,
    /// How long new connections are still accepted after SIGTERM.
    pub drain_delay: Duration,
}
