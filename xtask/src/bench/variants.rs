//! The objects of a folder in other forms. They are written file by file, since a child's peak memory starts at ours.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use kratchet_engine::Context;
use tempfile::TempDir;

pub struct Variants(TempDir);

impl Variants {
    pub fn of(folder: &Path) -> Result<Self> {
        let variants = Self(tempfile::tempdir()?);
        let mut stream = BufWriter::new(File::create(variants.stream())?);
        let mut list = BufWriter::new(File::create(variants.list())?);
        list.write_all(b"apiVersion: v1\nkind: List\nitems:\n")?;
        fs::create_dir(variants.tenfold())?;
        fs::create_dir(variants.without_context())?;
        fs::write(variants.policies(), super::policies::fifty())?;
        let files = fs::read_dir(folder).with_context(|| format!("cannot read {}", folder.display()))?;
        for (number, file) in files.enumerate() {
            let text = fs::read_to_string(file?.path())?;
            write!(stream, "---\n{text}")?;
            for document in text.split("\n---\n") {
                writeln!(list, "- {}", document.trim_end().replace('\n', "\n  "))?;
            }
            let plain: Vec<_> = text.split("\n---\n").filter(|document| !is_context(document)).collect();
            fs::write(variants.without_context().join(format!("{number}.yaml")), plain.join("\n---\n"))?;
            for copy in 0..10 {
                fs::write(variants.tenfold().join(format!("{copy}-{number}.yaml")), renamed(&text, copy))?;
            }
        }
        stream.flush()?;
        list.flush()?;
        Ok(variants)
    }

    pub fn stream(&self) -> PathBuf {
        self.0.path().join("stream.yaml")
    }

    pub fn list(&self) -> PathBuf {
        self.0.path().join("list.yaml")
    }

    pub fn without_context(&self) -> PathBuf {
        self.0.path().join("without-context")
    }

    pub fn policies(&self) -> PathBuf {
        self.0.path().join("policies.json")
    }

    pub fn tenfold(&self) -> PathBuf {
        self.0.path().join("tenfold")
    }
}

fn is_context(document: &str) -> bool {
    let kind = document.lines().find_map(|line| line.strip_prefix("kind: ")).unwrap_or_default();
    Context::STORED_KINDS.iter().any(|it| it.1 == kind && Context::reads(it.0, it.1))
}

/// The workload names its objects `o0`, `o1` and so on.
fn renamed(text: &str, copy: u8) -> String {
    let line = |line: &str| match line.strip_prefix("  name: o").filter(|rest| rest.parse::<u32>().is_ok()) {
        Some(number) => format!("  name: c{copy}o{number}\n"),
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}
