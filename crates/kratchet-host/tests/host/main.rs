//! The host against real files, git, Helm and Kustomize. Each route that is refused is also shown to be open to the
//! bare program, so that no test passes for want of a route.
#![cfg(test)]

mod base;
mod charts;
mod complaints;
mod fetched_charts;
mod files;
mod kustomizations;
mod patched_charts;
mod registry;
mod remembered;
mod remote;
mod server;
mod settings;
mod yard;
