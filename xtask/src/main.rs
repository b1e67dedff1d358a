//! The chores of the workspace, run as `cargo xtask`.

mod bench;
mod descriptors;
mod dist;
mod fuzz;
mod link_order;
mod load;
mod parity;
mod server;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Time kratchet in turns with kubeconform, and fail where it misses a target
    Bench(bench::Options),
    /// Time each kind of work at two sizes, and fail where cost is not linear
    Scaling(bench::scaling::Options),
    /// Put a bounded load on kratchet serve, and fail where it misses a target
    Load(load::Options),
    /// Time `kratchet audit` on a dump of 200,000 objects, and fail where it misses a target
    BenchAudit(bench::audit::Options),
    /// Time `check --changed` on one raised version among 70 releases, and fail where it misses its target
    BenchChanged(bench::changed::Options),
    /// Time keystrokes in `kratchet lsp` in a repository of 5,000 objects, and fail where it misses a target
    BenchLsp(bench::lsp::Options),
    /// Generate the shapes, kinds and feature gates in crates/kratchet-catalog/data
    Descriptors(descriptors::Options),
    /// Pack the binary, its completions and its man pages into an archive
    Dist(dist::Options),
    /// Write the order in which the functions of `kratchet` are linked
    LinkOrder(link_order::Options),
    /// Check the descriptors of one release against a real server's OpenAPI
    VerifyDescriptors(server::ServerFlags),
    /// Feed one parser or evaluator with coverage-guided input
    Fuzz(fuzz::Options),
    /// Send the same generated requests to a real server and to kratchet, and compare the answers
    Parity(parity::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Bench(options) => bench::run(&options),
        Task::Scaling(options) => bench::scaling::run(&options),
        Task::Load(options) => load::run(&options),
        Task::BenchAudit(options) => bench::audit::run(&options),
        Task::BenchChanged(options) => bench::changed::run(&options),
        Task::BenchLsp(options) => bench::lsp::run(&options),
        Task::Descriptors(options) => descriptors::run(&options),
        Task::Dist(options) => dist::run(&options),
        Task::LinkOrder(options) => link_order::run(&options),
        Task::VerifyDescriptors(server) => server.with_client(descriptors::verify),
        Task::Fuzz(options) => fuzz::run(&options),
        Task::Parity(options) => parity::run(&options),
    }
}

/// A path below the root of the workspace.
fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
