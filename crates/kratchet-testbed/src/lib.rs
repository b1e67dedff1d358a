//! A real kube-apiserver and etcd on loopback, as the reference for what Kubernetes accepts.
//!
//! ```no_run
//! use kratchet_testbed::{Programs, Server};
//!
//! let mut server = Server::start(&Programs::of_release("1.33")?, &[])?;
//! assert!(server.client().get("/api/v1/namespaces/default")?.is_success());
//! server.restart(&Programs::of_release("1.34")?)?;
//! # anyhow::Ok(())
//! ```

mod client;
mod editor;
mod programs;
mod server;
#[cfg(unix)]
pub mod webhook;

pub use client::{Client, Response};
pub use editor::Editor;
pub use programs::Programs;
pub use server::{PLUGINS_OFF, Server};
