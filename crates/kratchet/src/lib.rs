//! The Kubernetes API server's validation, without the API server.

#[doc(hidden)]
pub mod engine;
mod packs;
