//! The chores of the workspace, run as `cargo xtask`.

mod descriptors;

use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Generate the shapes, kinds and feature gates in crates/kratchet-catalog/data
    Descriptors(descriptors::Options),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Descriptors(options) => descriptors::run(&options),
    }
}

/// A path below the root of the workspace.
fn in_workspace(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
