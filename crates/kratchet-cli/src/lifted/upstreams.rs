//! `--upstream` and `--ref`: the clones, and the two commits to compare in each.

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{Context, anyhow, bail};

use super::repository::{Repository, Revision};
use kratchet_go::marker::Origin;

/// By `owner/repo`. A clone that cannot be used is an error only for the markers that need it.
pub struct Upstreams(BTreeMap<String, anyhow::Result<(Repository, Revision)>>);

/// The stretch of history that a copy may have missed.
pub struct Span<'a> {
    pub repository: &'a Repository,
    pub pin: Revision,
    pub current: &'a Revision,
}

pub fn parse_upstream(text: &str) -> anyhow::Result<(String, PathBuf)> {
    let is_name = |name: &str| name.split('/').count() == 2 && !name.split('/').any(str::is_empty);
    let (name, path) = text
        .split_once('=')
        .filter(|(name, path)| is_name(name) && !path.is_empty())
        .context("expected OWNER/REPO=PATH, such as kubernetes/kubernetes=../kubernetes")?;
    Ok((name.to_lowercase(), path.into()))
}

impl Upstreams {
    pub fn open(clones: &[(String, PathBuf)], refs: &[String]) -> anyhow::Result<Self> {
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
        let open = |name, path: &PathBuf| {
            let repository = Repository::open(path)?;
            let current = repository.resolve(own.get(name).unwrap_or(&common)).context("--ref")?;
            Ok((repository, current))
        };
        Ok(Self(clones.iter().map(|(name, path)| (name.clone(), open(name, path))).collect()))
    }

    pub fn span(&self, origin: &Origin) -> anyhow::Result<Span<'_>> {
        let name = &origin.repository;
        match self.0.get(name) {
            Some(Ok((repository, current))) => {
                Ok(Span { repository, pin: repository.resolve(&origin.reference)?, current })
            }
            Some(Err(error)) => Err(anyhow!("{error:#}")),
            None => bail!("no clone of {name} is given; add --upstream {name}=PATH"),
        }
    }
}

impl Span<'_> {
    /// In a shallow clone, the oldest commit that is there seems to have written everything.
    pub fn is_cut_short(&self) -> bool {
        let range = format!("{}..{}", self.pin.commit, self.current.commit);
        let has_root =
            || self.repository.ask(&["rev-list", "-1", "--max-parents=0", &range]).is_ok_and(|it| !it.is_empty());
        self.repository.is_shallow && has_root()
    }
}
