//! A cluster's CRDs as files to commit.

mod slim;
mod yaml;

use std::collections::BTreeMap;
use std::fs;
use std::io::{BufRead, BufReader, ErrorKind, Read};
use std::path::Path;

use anyhow::{Context, bail, ensure};
use kratchet_syntax::Value;

/// The text of each file, by its name.
#[derive(Default)]
pub struct Files(BTreeMap<String, String>);

/// What saving did, in files.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Changes {
    pub added: usize,
    pub changed: usize,
    pub unchanged: usize,
    pub removed: usize,
}

impl Files {
    pub fn add(&mut self, crd: &Value) -> anyhow::Result<()> {
        let name = crd.get("metadata").get("name").str();
        let is_safe = |letter: char| matches!(letter, 'a'..='z' | '0'..='9' | '-' | '.');
        ensure!(name.starts_with(char::is_alphanumeric) && name.chars().all(is_safe), "{name:?} is no name of a CRD");
        let file = format!("{name}.yaml");
        let text = yaml::write(&slim::definition(crd)).with_context(|| format!("cannot write {name} as YAML"))?;
        self.0.insert(file.clone(), format!("{}\n{text}", mark(&file)));
        Ok(())
    }

    /// Makes these the saved CRDs of the folder. It changes nothing if a file of another origin is in the way.
    pub fn save(&self, folder: &Path) -> anyhow::Result<Changes> {
        let cannot = |verb: &str, path: &Path| format!("cannot {verb} {}", path.display());
        let entries = match fs::read_dir(folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Vec::new()),
            entries => entries.and_then(Iterator::collect),
        };
        let mut stale = Vec::new();
        for entry in entries.with_context(|| cannot("read the folder", folder))? {
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let is_ours = entry.file_type().is_ok_and(|it| it.is_file()) && first_line(&path) == Some(mark(&name));
            // Some file systems do not tell capitals from small letters.
            match (self.0.contains_key(&name.to_lowercase()), is_ours) {
                (true, false) => bail!("{} was not saved by kratchet; move it away first", path.display()),
                (false, true) => stale.push(path),
                _ => {}
            }
        }
        fs::create_dir_all(folder).with_context(|| cannot("make", folder))?;
        let mut changes = Changes { removed: stale.len(), ..Changes::default() };
        for (name, text) in &self.0 {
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

/// It names the file, so that a copy under another name is the user's.
fn mark(file: &str) -> String {
    format!("# Saved by `kratchet crds` as {file}, which it may rewrite or remove.")
}

fn first_line(path: &Path) -> Option<String> {
    BufReader::new(fs::File::open(path).ok()?.take(1024)).lines().next()?.ok()
}
