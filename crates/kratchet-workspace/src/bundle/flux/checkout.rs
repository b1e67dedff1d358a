//! Whether a source is this repository, and which part of it.

use std::path::{Path, PathBuf};

use kratchet_syntax::Value;
use path_clean::PathClean;

use super::BOOTSTRAP;
use super::objects::{Objects, shown};
use crate::bundle::delivery::{Declared, Repository, is_default_branch, is_same_repository, text, without_login};

#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub repository: Repository<'a>,
    /// Those of the cluster.
    pub own: &'a Objects,
    /// Those of all files, as they were written.
    pub anywhere: &'a Objects,
}

#[derive(Default)]
pub struct Checkout {
    /// The folder of the repository that is its top.
    root: PathBuf,
    /// The source's `spec.ignore`.
    pub ignore: String,
    /// Flux has just the files that are here.
    pub is_exact: bool,
}

impl Checkout {
    pub fn path(&self, repository: Repository<'_>, path: &str) -> PathBuf {
        repository.path(self.root.join(path.trim_start_matches('/')))
    }
}

impl<'a> Sources<'a> {
    pub fn find(&self, reference: &Value, namespace: &str) -> Option<&'a Declared> {
        self.own.find(reference, namespace).or_else(|| self.anywhere.find(reference, namespace))
    }

    /// `path` is what is wanted of it. An error tells what the source is instead.
    pub fn checkout(&self, reference: &Value, namespace: &str, path: &str) -> Result<Checkout, String> {
        let (kind, name) = (reference.get("kind").str(), reference.get("name").str());
        let by_its_folder = |why: String| self.repository.has_own_folder(path).then(Checkout::default).ok_or(why);
        let Some(source) = self.find(reference, namespace) else {
            return match (kind, name) {
                ("GitRepository", BOOTSTRAP) => Ok(Checkout { is_exact: true, ..Checkout::default() }),
                _ => by_its_folder(format!("{}, which is not in the repository", shown(reference))),
            };
        };
        let (spec, url) = (source.spec(), source.spec().get("url").str());
        let elsewhere = format!("{} at {}, which is not this repository", shown(reference), without_login(url));
        match kind {
            "ExternalArtifact" => return self.generated(source, name, path),
            "GitRepository" => {}
            _ if name == BOOTSTRAP => return by_its_folder(elsewhere),
            _ => return Err(elsewhere),
        }
        let (revision, has_url) = (spec.get("ref"), self.repository.has_url(url));
        if name != BOOTSTRAP && has_url != Some(true) && !self.is_bootstrap_url(url) {
            return if has_url.is_none() { by_its_folder(elsewhere) } else { Err(elsewhere) };
        }
        let pin = ["commit", "semver", "tag"].iter().find_map(|key| text(revision, key));
        let pin = pin.or(revision.get("name").str().strip_prefix("refs/tags/"));
        if let Some(pin) = pin.filter(|_| name != BOOTSTRAP) {
            return Err(format!("this repository at {pin}, not the files that are here"));
        }
        let branch = text(revision, "name").unwrap_or(revision.get("branch").str());
        let is_exact = has_url != Some(false) && pin.is_none() && is_default_branch(branch);
        let has_more = !spec.get("include").is_empty() || spec.get("recurseSubmodules").bool();
        Ok(Checkout { root: PathBuf::new(), ignore: spec.get("ignore").str().into(), is_exact: is_exact && !has_more })
    }

    fn is_bootstrap_url(&self, url: &str) -> bool {
        let reference = Value::from([("kind", "GitRepository".into()), ("name", BOOTSTRAP.into())]);
        self.find(&reference, BOOTSTRAP).is_some_and(|it| is_same_repository(it.spec().get("url").str(), url))
    }

    /// An artifact is followed where it only copies folders of this repository, and keeps them as they lie.
    fn generated(&self, generator: &Declared, name: &str, path: &str) -> Result<Checkout, String> {
        let named = |list: &str, key: &str, wanted: &str| {
            generator.spec().get(list).items().iter().find(|it| it.get(key).str() == wanted)
        };
        let root_of = |copy: &Value| {
            let (alias, from) = copy.get("from").str().strip_prefix('@')?.strip_suffix("**")?.split_once('/')?;
            let root = from.strip_suffix(copy.get("to").str().strip_prefix("@artifact/")?)?;
            let source = named("sources", "alias", alias).filter(|it| it.get("kind").str() == "GitRepository")?;
            let is_plain = copy.len() == 2 && !from.contains('*') && (root.is_empty() || root.ends_with('/'));
            let whole = self.checkout(source, generator.namespace(), &format!("{root}{path}")).ok()?;
            is_plain.then(|| Checkout { root: Path::new(root).clean(), ..whole })
        };
        let copies = named("artifacts", "name", name).map_or(&[][..], |it| it.get("copy").items());
        let all: Option<Vec<_>> = copies.iter().map(root_of).collect();
        let alike = all.filter(|all| all.windows(2).all(|pair| pair[0].root == pair[1].root));
        alike
            .and_then(|mut all| all.pop())
            .ok_or(format!("ExternalArtifact {name}, which is put together in the cluster"))
    }
}
