//! The folder in which one command runs.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value as Json;

pub struct Tree(pub PathBuf);

impl Tree {
    pub fn text(&self, name: &str, text: &str) -> Result<()> {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.0))?;
        Ok(fs::write(path, text)?)
    }

    /// An object on each line, as JSON or as YAML by the name.
    pub fn file(&self, name: &str, objects: impl IntoIterator<Item = Json>) -> Result<()> {
        let start = if name.ends_with(".json") { "" } else { "---\n" };
        self.text(name, &objects.into_iter().map(|object| format!("{start}{object}\n")).collect::<String>())
    }

    /// Makes what has been written the commit `HEAD`.
    pub fn commit(&self) -> Result<()> {
        let settings = ["user.name=scaling", "user.email=scaling@example.com", "commit.gpgSign=false", "gc.auto=0"];
        for words in ["init --quiet", "add --all", "commit --quiet --message base"] {
            let mut git = Command::new("git");
            git.args(settings.iter().flat_map(|it| ["-c", it])).args(words.split(' ')).current_dir(&self.0);
            ensure!(git.status()?.success(), "git {words} failed");
        }
        Ok(())
    }
}

pub fn repeated(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}
