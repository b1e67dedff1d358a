//! Finds the HelmReleases, in whichever bundle they are, and has them rendered.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::MARK;
use super::checkout::Sources;
use super::objects::{KINDS, Objects};
use super::release::{bundle_of, release_of};
use crate::bundle::delivery::{self, DEEPEST, Declared, Remark, Repositories};
use crate::bundle::{BundleId, Gathering};

const GROUP: &str = "helm.toolkit.fluxcd.io";

/// Objects that see each other.
#[derive(PartialEq, Eq, Hash)]
enum Scope {
    Cluster(Option<Arc<str>>),
    Bundle(BundleId),
}

/// A chart may make HelmReleases in its turn.
pub fn gather(gathering: &mut Gathering<'_>) {
    let texts = gathering.walk.files.iter().filter_map(|file| file.text.as_ref());
    let texts: Vec<_> = texts.chain(gathering.sources.iter().map(|source| &source.text)).collect();
    let group = memchr::memmem::Finder::new(GROUP);
    if !texts.par_iter().any(|text| group.find(text.as_bytes()).is_some()) {
        return;
    }
    let repositories = Repositories::of(gathering.tree, gathering.selection);
    let (mut all, mut sources_read) = (Declared::in_walk(gathering, "kind", &KINDS), 0);
    let (mut objects_read, mut rendered) = (0, FxHashSet::default());
    for depth in 0..=DEEPEST {
        let new = gathering.sources[sources_read..].par_iter().filter(|it| depth == 0 || it.text.contains(MARK));
        all.par_extend(new.flat_map_iter(|source| Declared::in_source(source, &KINDS)));
        let (anywhere, scopes) = (Objects::sources_among(&all), by_scope(&all));
        let mut releases = Vec::new();
        for declared in all[objects_read..].iter().filter(|it| is_release(it)) {
            let (bundle, parent) = (bundle_of(declared), &declared.source.bundle);
            if !rendered.insert(bundle.id.clone()) {
                continue;
            }
            let near = [Scope::Bundle(parent.id.clone()), Scope::Cluster(parent.cluster.clone())];
            let near: Vec<_> = near.iter().filter_map(|scope| scopes.get(scope)).collect();
            let repository = repositories.around(declared.source.path());
            let sources = Sources { repository, own: near.last().copied().unwrap_or(&anywhere), anywhere: &anywhere };
            let result =
                if depth == DEEPEST { Err(Remark::too_many()) } else { release_of(declared, &bundle, &near, sources) };
            let remark = match &result {
                Err(remark) => Some(remark.clone()),
                Ok(_) if declared.spec().get("suspend").bool() => Some(Remark::Suspended),
                Ok((_, it)) => it.values.as_ref().map(|what| Remark::Unknown(format!("was rendered without {what}"))),
            };
            gathering.rulings.extend(remark.map(|remark| declared.ruling(&bundle, remark)));
            releases.extend(result.ok());
        }
        if releases.is_empty() {
            return;
        }
        (objects_read, sources_read) = (all.len(), gathering.sources.len());
        delivery::render(gathering, releases);
    }
}

/// A patch for one may have no chart.
pub fn is_release(declared: &Declared) -> bool {
    declared.is(GROUP, "HelmRelease") && (declared.spec().has("chart") || declared.spec().has("chartRef"))
}

fn by_scope(all: &[Declared]) -> FxHashMap<Scope, Objects> {
    let mut scopes = FxHashMap::<_, Objects>::default();
    for object in all {
        let bundle = &object.source.bundle;
        for scope in [Scope::Bundle(bundle.id.clone()), Scope::Cluster(bundle.cluster.clone())] {
            scopes.entry(scope).or_default().add(object);
        }
    }
    scopes
}
