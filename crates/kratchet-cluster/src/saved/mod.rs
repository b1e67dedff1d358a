//! A cluster's objects as files to commit.

mod secrets;
pub mod slim;
pub mod yaml;

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;
use std::{fmt, fs};

use anyhow::{Context, bail, ensure};
use kratchet_syntax::Value;

/// What one command saves.
pub struct Files {
    command: &'static str,
    /// By the name of the file.
    texts: BTreeMap<String, String>,
}

/// What saving did, in files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl Files {
    /// Each command leaves the files of the other alone.
    pub fn of(command: &'static str) -> Self {
        Self { command, texts: BTreeMap::new() }
    }

    /// Adds a document at the end of a file, whose name may come from the server.
    pub fn add(&mut self, file: &str, document: &Value) -> anyhow::Result<()> {
        let is_safe = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '.');
        ensure!(file.starts_with(char::is_alphanumeric) && file.chars().all(is_safe), "{file:?} is no safe file name");
        let written = yaml::write(document).with_context(|| format!("cannot write {file} as YAML"))?;
        let start = if self.texts.contains_key(file) { "---".into() } else { self.mark(file) };
        self.texts.entry(file.into()).or_default().extend([&start, "\n", &written]);
        Ok(())
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.texts.keys()
    }

    /// It names the file, so that a copy under another name is the user's.
    fn mark(&self, file: &str) -> String {
        format!("# Saved by `kratchet {}` as {file}, which it may rewrite or remove.", self.command)
    }

    /// Makes these the command's files in the folder. It changes nothing if a file of another origin is in the way.
    pub fn save(&self, folder: &Path) -> anyhow::Result<Changes> {
        let cannot = |verb: &str, path: &Path| format!("cannot {verb} {}", path.display());
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect),
        };
        let mut stale = Vec::new();
        for entry in entries.with_context(|| cannot("read the folder", folder))? {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let is_ours = entry.file_type().is_ok_and(|it| it.is_file()) && first_line(&path) == Some(self.mark(&name));
            // Some file systems do not tell capitals from small letters.
            match (self.texts.contains_key(&name.to_lowercase()), is_ours) {
                (true, false) => {
                    bail!("{} was not saved by kratchet {}; move it away first", path.display(), self.command)
                }
                (false, true) => stale.push(path),
                _ => {}
            }
        }
        fs::create_dir_all(folder).with_context(|| cannot("make", folder))?;
        let mut changes = Changes { removed: stale.len(), ..Changes::default() };
        for (name, text) in &self.texts {
            let path = folder.join(name);
            let earlier = fs::read_to_string(&path).ok();
            // git may have checked it out with other line ends.
            if earlier.as_ref().is_some_and(|earlier| earlier.lines().eq(text.lines())) {
                changes.unchanged += 1;
                continue;
            }
            fs::write(&path, text).with_context(|| cannot("write", &path))?;
            *if earlier.is_some() { &mut changes.changed } else { &mut changes.added } += 1;
        }
        stale.iter().try_for_each(|path| fs::remove_file(path).with_context(|| cannot("remove", path)))?;
        Ok(changes)
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} added, {} changed, {} removed", self.added, self.changed, self.removed)
    }
}

fn first_line(path: &Path) -> Option<String> {
    BufReader::new(fs::File::open(path).ok()?.take(1024)).lines().next()?.ok()
}
