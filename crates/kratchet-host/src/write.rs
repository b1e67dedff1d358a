//! The only writes to the work tree. Each replaces a whole file at once.

use std::collections::BTreeMap;
use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use kratchet_workspace::baseline::Store;
use kratchet_workspace::outside::{Editable, Tree};

use crate::files::{Disk, Drafted, Storage, replace, text};
use crate::{Host, State};

impl Store for Host {
    /// A link stays, and what it leads to is written.
    fn save(&self, path: &Path, text: &str) -> io::Result<()> {
        match self.locate(path) {
            Ok((route, _)) => replace::replace(&route.real, text.as_bytes(), Some(&route.real.symlink_metadata()?)),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                replace::replace(&self.real(path), text.as_bytes(), None)
            }
            Err(error) => Err(error),
        }
    }

    fn repository(&self, inside: &Path) -> Option<PathBuf> {
        self.machine.grants.reach().repository(&self.real(inside)).map(Path::to_owned)
    }
}

impl Host {
    /// Gives a user's file another text, in the encoding that it has. Fails if it no longer reads as `before`.
    pub fn rewrite(&self, path: &Path, before: &str, after: &str) -> io::Result<()> {
        let (real, old) = self.own_file(path)?;
        let bytes = text::bytes(Disk.content(&real)?)?;
        if text::decode(bytes.clone()) != before {
            return Err(replace::changed_meanwhile());
        }
        let is_kept_whole = text::encode_like(&bytes, before).is_some_and(|again| again == bytes);
        let edited = text::encode_like(&bytes, after).filter(|_| is_kept_whole);
        let edited = edited.ok_or_else(|| io::Error::other("it has bytes that are no text, and that would be lost"))?;
        replace::replace(&real, &edited, Some(&old))
    }

    /// A shell's `*` names links too, so unlike a read this follows none out of the tree.
    fn own_file(&self, path: &Path) -> io::Result<(PathBuf, Metadata)> {
        let ((route, _), reach) = (self.locate(path)?, self.machine.grants.reach());
        let leads_out = |(link, real): &(PathBuf, PathBuf)| reach.fence(link).is_some_and(|it| !real.starts_with(it));
        match () {
            _ if route.links.iter().any(leads_out) => Err(io::Error::other("a link leads out of the tree to it")),
            _ if reach.source(&route.real).is_some() => Err(io::Error::other("it is a copy in the cache")),
            _ => {
                let metadata = route.real.symlink_metadata()?;
                replace::check(&route.real, &metadata).map(|()| (route.real, metadata))
            }
        }
    }
}

impl Editable for Host {
    fn with_drafts(&self, drafts: BTreeMap<PathBuf, String>) -> Box<dyn Tree> {
        Box::new(State::of(Drafted(drafts), self.machine.clone()))
    }

    fn check_replaceable(&self, file: &Path) -> io::Result<()> {
        self.own_file(file).map(drop)
    }
}
