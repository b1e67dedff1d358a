//! Which unchanged objects a change can still affect: through their CRD, their context or the settings.

use std::hash::{BuildHasher, Hash};
use std::path::PathBuf;
use std::sync::Arc;

use kratchet_core::Outcome;
use kratchet_engine::{Identity, World};
use kratchet_syntax::{Text, Value};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::bundle::{Bundle, BundleId, Gathered, Ruling};
use crate::context::ContextKinds;
use crate::input::{Piece, Source};
use crate::pairing::{OldObjects, Origin};
use crate::{definitions, live};

#[derive(Default)]
pub(crate) struct Reach {
    /// A hash of each source and ruling of the base.
    earlier: FxHashSet<u64>,
    /// How the tool of each bundle was set up at the base.
    tools: FxHashMap<BundleId, String>,
    changes_settings: bool,
    changes_installed_crds: bool,
    /// The groups and kinds whose CRD it changes.
    kinds: FxHashSet<(Text, Text)>,
    /// Those whose context it changes. The empty name stands for all.
    namespaces: FxHashSet<Text>,
}

fn hash(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

fn hash_of_source(source: &Source) -> u64 {
    hash((
        &source.bundle.id,
        &source.bundle.namespace,
        &source.name,
        &source.text,
        std::mem::discriminant(&source.role),
    ))
}

fn hash_of_ruling(ruling: &Ruling) -> u64 {
    let Outcome { causes, doubts, warnings, .. } = &ruling.outcome;
    let messages: Vec<_> = causes.iter().chain(doubts).chain(warnings).map(|finding| &finding.message).collect();
    hash((&ruling.source.bundle.id, ruling.document().text, messages))
}

impl Reach {
    /// `settings` and `crds` are the resolved paths from which a check takes those, besides its inputs.
    pub fn since(base: &Gathered, edited: &[PathBuf], settings: &[PathBuf], crds: &[PathBuf]) -> Self {
        let sources = base.sources.iter().map(Arc::as_ref).map(hash_of_source);
        let touches = |paths: &[PathBuf]| edited.iter().any(|file| paths.iter().any(|path| file.starts_with(path)));
        let settings_of = |it: &Arc<Source>| Some((it.bundle.id.clone(), it.bundle.tool.as_ref()?.settings()));
        Self {
            tools: base.sources.iter().filter_map(settings_of).collect(),
            earlier: sources.chain(base.rulings.iter().map(hash_of_ruling)).collect(),
            changes_settings: touches(settings),
            changes_installed_crds: touches(crds),
            ..Self::default()
        }
    }

    /// Notes the CRDs and the context that are new, changed or gone.
    pub fn add_context(&mut self, pieces: &[Piece<'_>], old: &OldObjects, world: &World, namespace: &str) {
        let mut kinds = ContextKinds::keeping_all();
        let context =
            kinds.find(pieces, world, namespace).into_iter().map(|it| (it.identity.clone(), it.object().into_owned()));
        let crds = definitions::candidates(pieces).flat_map_iter(|piece| {
            let mut crds = Vec::new();
            piece.objects(|object| crds.push((world.identify(&object, namespace), object)));
            crds.into_iter().filter(|(identity, _)| identity.is_definition())
        });
        let today: FxHashSet<_> = context.chain(crds.collect::<Vec<_>>()).collect();
        let counts = |identity: &Identity| identity.is_definition() || kinds.contains(&identity.group, &identity.kind);
        let earlier = old.all().filter(|(identity, old)| old.sender.origin == Origin::Base && counts(identity));
        let earlier = earlier.filter_map(|(identity, old)| Some((identity.clone(), old.object()?))).collect();
        today.symmetric_difference(&earlier).for_each(|(identity, object)| self.add(identity, object));
    }

    fn add(&mut self, identity: &Identity, object: &Value) {
        let spec = object.get("spec");
        if identity.is_definition() {
            self.kinds.insert((spec.get("group").str().into(), spec.get("names").get("kind").str().into()));
        } else if identity.is_namespace() {
            self.namespaces.insert(identity.name.clone());
        } else {
            // A policy may take its parameters from any namespace.
            let is_parameter = !kratchet_engine::Context::reads(&identity.group, &identity.kind);
            self.namespaces.insert(if is_parameter { Text::default() } else { identity.namespace.clone() });
        }
    }

    pub fn had_source(&self, source: &Source) -> bool {
        self.earlier.contains(&hash_of_source(source))
    }

    pub fn changes_tool_of(&self, bundle: &Bundle) -> bool {
        self.tools.get(&bundle.id).zip(bundle.tool.as_ref()).is_some_and(|(earlier, tool)| *earlier != tool.settings())
    }

    pub fn had_ruling(&self, ruling: &Ruling) -> bool {
        self.earlier.contains(&hash_of_ruling(ruling))
    }

    /// Whether the change may be the cause of what is found of an object that it leaves as it was.
    pub fn affects(&self, Identity { group, kind, namespace, .. }: &Identity, outcomes: &[Outcome]) -> bool {
        let is_admissions = |it: &Outcome| {
            [&it.causes, &it.doubts, &it.stalls, &it.warnings].into_iter().flatten().any(|it| it.plugin.is_some())
        };
        let has_new_context = self.namespaces.contains("") || self.namespaces.contains(namespace);
        self.changes_settings
            || (self.changes_installed_crds && !live::is_built_in(group, kind))
            || self.kinds.contains(&(group.clone(), kind.clone()))
            || (has_new_context && outcomes.iter().any(is_admissions))
    }
}
