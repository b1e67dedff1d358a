//! The CRDs that suites ask for. Each is read, judged and compiled once, however many suites use it.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use anyhow::{Result, anyhow};
use kratchet_core::{Cluster, Release, Releases, Subresource};
use kratchet_engine::{Definitions, Identity, Offer, Request, Tier, Way, World, patch_strictly};
use kratchet_syntax::Value;
use kratchet_syntax::read::Bookmark;
use kratchet_workspace::definitions;
use kratchet_workspace::input::{self, Item, Piece, Source};
use rayon::prelude::*;

use super::memo::Memo;
use super::object::{Lines, Object};

/// The CRDs of one place. Several may have one name, as editions for different feature gates.
#[derive(Default)]
pub struct Shelf {
    pub crds: Vec<Arc<Crd>>,
    /// About documents that may have been CRDs.
    pub faults: Vec<String>,
}

type ReleaseAndGates = (Release, Vec<(String, bool)>);

pub struct Crd {
    source: Arc<Source>,
    bookmark: Bookmark,
    /// It may lack `spec.versions`.
    pub outline: Value,
    whole: OnceLock<Result<Object, String>>,
    refusals: Memo<ReleaseAndGates, Vec<String>>,
    /// By the served version and the patches.
    installed: Memo<(String, Value), Result<Definitions, Unfit>>,
}

#[derive(Clone)]
enum Unfit {
    /// By its number, since tests on other lines may have the same patches.
    Patch(usize),
    Crd(String),
}

impl Shelf {
    pub fn of(sources: &[Arc<Source>]) -> Self {
        let mut shelf = Self::default();
        for found in definitions::candidates(&input::pieces(sources)).flat_map_iter(crds_in).collect::<Vec<_>>() {
            shelf.crds.extend(found.map(Arc::new).map_err(|fault| shelf.faults.push(fault)));
        }
        shelf
    }
}

fn crds_in(piece: &Piece<'_>) -> Vec<Result<Crd, String>> {
    let (source, is_definition) = (piece.source, |value: &Value| Identity::of(value, "").is_definition());
    let crd = |outline, whole| Crd {
        source: source.clone(),
        bookmark: piece.document.bookmark(&source.text),
        outline,
        whole,
        refusals: Memo::default(),
        installed: Memo::default(),
    };
    if let Some(outline) = piece.document.outline("versions").filter(is_definition) {
        return vec![Ok(crd(outline, OnceLock::new()))];
    }
    let mut found = Vec::new();
    piece.read(|item| match item {
        Item::Object { document, value, .. } if is_definition(&value) => {
            let lines = Lines::of(&source.name, &document, value.position, 0).into();
            found.push(Ok(crd(value.clone(), Ok(Object { value, lines }).into())));
        }
        Item::Broken(error) => found.push(Err(format!("{}: {error}", piece.place(error.position)))),
        _ => {}
    });
    found
}

impl Crd {
    pub fn name(&self) -> &str {
        self.outline.get("metadata").get("name").str()
    }

    pub fn group_and_kind(&self) -> (&str, &str) {
        let spec = self.outline.get("spec");
        (spec.get("group").str(), spec.get("names").get("kind").str())
    }

    pub fn file(&self) -> &str {
        &self.source.name
    }

    pub fn path(&self) -> &Path {
        self.source.path()
    }

    pub fn whole(&self) -> Result<&Object> {
        let read = || {
            let document = self.bookmark.open(&self.source.text);
            let parsed =
                document.parse().map_err(|it| format!("{}: {it}", self.source.place(&document, it.position)))?;
            let lines = Lines::of(self.file(), &document, parsed.value.position, 0).into();
            Ok(Object { value: parsed.value, lines })
        };
        self.whole.get_or_init(read).as_ref().map_err(|fault| anyhow!("{fault}"))
    }

    /// Why the server would not install it.
    pub fn refusals(&self, cluster: &Cluster) -> Result<Vec<String>> {
        let Object { value, lines } = self.whole()?;
        Ok(self.refusals.get((cluster.release, cluster.gates.clone()), || {
            let request = Request { new: value.clone(), old: None, way: Way::Replace, subresource: Subresource::None };
            let causes = World::new(cluster.clone()).judge(request).causes;
            causes
                .iter()
                .map(|it| lines.error(it.position, format!("{} {}", it.field, it.message)).to_string())
                .collect()
        }))
    }

    /// A cluster that has this CRD alone, after the patches, and with only this version. Clones share what is compiled.
    pub fn installed(&self, version: &str, patches: Option<&Object>) -> Result<Definitions> {
        let whole = self.whole()?;
        let operations = patches.map_or(Value::absent(), |patches| &patches.value);
        let install = || {
            let mut crd = whole.value.clone();
            if let Some(failed) = operations.items().iter().position(|it| patch_strictly(&mut crd, it).is_none()) {
                return Err(Unfit::Patch(failed));
            }
            serve_only(&mut crd, version);
            let mut definitions = Definitions::default();
            self.offer(|| Ok(crd), &mut definitions).map_err(|error| Unfit::Crd(error.to_string()))?;
            Ok(definitions)
        };
        self.installed.get((version.into(), operations.clone()), install).map_err(|unfit| match unfit {
            Unfit::Crd(fault) => anyhow!(fault),
            Unfit::Patch(number) => {
                let (patch, lines) = (&operations.items()[number], &patches.unwrap_or(whole).lines);
                let (operation, path) = (patch.get("op").str(), patch.get("path").str());
                lines.error(patch.position, format!("cannot {operation} {path} in the CRD of {}", self.file()))
            }
        })
    }

    /// Adds it as it is, to be read when an object needs it.
    pub fn add_to(self: &Arc<Self>, definitions: &mut Definitions) -> Result<()> {
        let own = self.clone();
        self.offer(move || own.whole().map(|it| it.value.clone()).map_err(|error| error.to_string()), definitions)
    }

    fn offer(&self, read: impl FnOnce() -> Result<Value, String> + Send + 'static, to: &mut Definitions) -> Result<()> {
        let load = Box::new(|| Ok((read()?, Releases::NONE)));
        Ok(to.add(&self.outline, Offer { tier: Tier::Installed, origin: self.file().into(), load })?)
    }
}

/// So any version can be tested without the webhook that converts it. A CRD that lacks the version stays as it is.
fn serve_only(crd: &mut Value, name: &str) {
    let Some(versions) = crd.child("spec").get_mut("versions").and_then(Value::as_list_mut) else { return };
    if let Some(place) = versions.iter().position(|version| version.get("name").str() == name) {
        let mut version = versions.swap_remove(place);
        version.set("served", true);
        version.set("storage", true);
        *versions = vec![version];
    }
}
