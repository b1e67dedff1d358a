//! `--upstream` and `--ref`: the clones, and the two commits to compare in each.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use kratchet_go::marker::Origin;

use super::outside::{History, Outside};

/// By `owner/repo`. A clone that cannot be used is an error only for the copies that need it.
pub struct Upstreams(BTreeMap<String, anyhow::Result<Upstream>>);

struct Upstream {
    folder: PathBuf,
    history: Box<dyn History>,
    current: Revision,
}

/// A commit, and what the user or the marker called it.
pub struct Revision {
    pub name: String,
    pub commit: String,
}

/// The stretch of history that a copy may have missed.
pub struct Span<'a> {
    pub history: &'a dyn History,
    pub pin: Revision,
    pub current: &'a Revision,
}

impl Upstreams {
    pub fn open(outside: &dyn Outside, clones: &[(String, PathBuf)], refs: &[String]) -> anyhow::Result<Self> {
        let (mut common, mut own) = ("HEAD", BTreeMap::new());
        for text in refs {
            match text.split_once('=').map(|(name, reference)| (name.to_lowercase(), reference)) {
                Some((name, reference)) if clones.iter().any(|(known, _)| *known == name) => {
                    own.insert(name, reference);
                }
                Some((name, _)) => bail!("--ref {text}: no --upstream is given for {name}"),
                None => common = text,
            }
        }
        let open = |name, folder: &PathBuf| {
            let history = outside.history(folder)?;
            let current = revision(&*history, folder, own.get(name).unwrap_or(&common)).context("--ref")?;
            Ok(Upstream { folder: folder.clone(), history, current })
        };
        Ok(Self(clones.iter().map(|(name, folder)| (name.clone(), open(name, folder))).collect()))
    }

    pub fn has(&self, origin: &Origin) -> bool {
        self.0.contains_key(&origin.repository)
    }

    pub fn span(&self, origin: &Origin) -> anyhow::Result<Span<'_>> {
        let name = &origin.repository;
        match self.0.get(name) {
            Some(Ok(Upstream { folder, history, current })) => {
                Ok(Span { history: &**history, pin: revision(&**history, folder, &origin.reference)?, current })
            }
            Some(Err(error)) => Err(anyhow!("{error:#}")),
            None => bail!("no clone of {name} is given; add --upstream {name}=PATH"),
        }
    }
}

fn revision(history: &dyn History, folder: &Path, name: &str) -> anyhow::Result<Revision> {
    let commit = history.commit(name).with_context(|| {
        let shallow = if history.is_shallow() { " (the clone is shallow)" } else { "" };
        format!("{} has no branch, tag or commit {name:?}; fetch it{shallow}", folder.display())
    })?;
    Ok(Revision { name: name.to_owned(), commit })
}

impl Span<'_> {
    /// In a shallow clone, the oldest commit that is there seems to have written everything.
    pub fn is_cut_short(&self) -> bool {
        self.history.is_shallow() && self.history.has_root(&self.pin.commit, &self.current.commit)
    }

    /// The later names of a file that is no longer there, in order.
    pub fn moves(&self, path: &str) -> anyhow::Result<Vec<String>> {
        let (from, to) = (&self.pin.commit, &self.current.commit);
        let mut names: Vec<String> = Vec::new();
        loop {
            let last = names.last().map_or(path, String::as_str);
            if self.history.folder_of(to, last)?.iter().any(|entry| entry.path == last) {
                return Ok(names);
            }
            match self.history.moved(from, to, last)?.filter(|next| next != path && !names.contains(next)) {
                Some(next) => names.push(next),
                None => return Ok(names),
            }
        }
    }
}
