//! Generates the descriptors: reads what each release offers, then merges the releases into ranges.

mod gates;
mod go;
mod kinds;
mod model;
mod ranges;
mod shapes;
mod verify;

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use kratchet_core::Release;

use self::model::History;
pub use self::verify::verify;

#[derive(clap::Args)]
pub struct Options {
    /// A folder with Go source for each release, such as 1.34/api; docs/releases.md has the layout
    #[arg(long, value_name = "DIR")]
    sources: PathBuf,
}

pub fn run(options: &Options) -> Result<()> {
    let mut history = History::new();
    for release in Release::all() {
        let sources = go::Sources::new(&options.sources, release);
        history.insert(release, go::read(&sources).with_context(|| format!("reading the source of {release}"))?);
    }
    gates::infer_newest(&mut history);
    write(&history)
}

fn write(history: &History) -> Result<()> {
    let data = crate::in_workspace("crates/kratchet-catalog/data");
    let kinds = kinds::merge(history);
    let shapes = shapes::render(history, &kinds)?;
    fs::write(data.join("kinds.txt"), kinds::render(&kinds))?;
    fs::write(data.join("gates.txt"), gates::render(history))?;
    fs::remove_dir_all(data.join("shapes"))?;
    fs::create_dir(data.join("shapes"))?;
    for (package, text) in shapes {
        fs::write(data.join(format!("shapes/{package}.txt")), text)?;
    }
    Ok(())
}
