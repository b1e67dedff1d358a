//! The worlds of a check: what the cluster holds, with the context that each bundle brings or sees.

use std::sync::{Arc, OnceLock};

use kratchet_engine::{Identity, Layer, NotRun, World};
use kratchet_syntax::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::definitions::ByCluster;
use crate::Notices;
use crate::bundle::Bundle;
use crate::context::{Bundles, ContextKinds, Found, Rivals, Shares, Snapshot, keep_labels_of_others};
use crate::input::{Cuts, Piece, Source};
use crate::pairing::{OldObjects, Origin};

pub struct Worlds {
    /// One for each release, without the context among the inputs.
    pub bare: Vec<World>,
    /// The same with the CRDs of one cluster.
    by_cluster: FxHashMap<Arc<str>, Vec<World>>,
    /// For objects that name none.
    namespace: String,
    bundles: Bundles,
    /// Finding them takes a pass over all inputs, which most runs do not need.
    rivals: OnceLock<Rivals>,
    shares: Shares,
}

/// What the cluster holds before the change.
pub struct Held<'a> {
    pub snapshot: &'a Snapshot,
    pub old: &'a OldObjects,
    /// Then what the inputs sent before is among the old objects.
    pub has_base: bool,
}

/// A set of objects that are sure to meet in one cluster.
#[derive(PartialEq, Eq, Hash)]
pub enum Company {
    Cluster(Arc<str>),
    Bundle(usize),
    /// As `kubectl apply --recursive` sends them.
    Folders,
}

impl Worlds {
    pub fn new(
        bare: Vec<World>,
        definitions: &ByCluster,
        namespace: &str,
        pieces: &[Piece<'_>],
        held: Held<'_>,
        notices: &mut Notices,
    ) -> Self {
        let neighbours = pieces.chunk_by(|left, right| Arc::ptr_eq(&left.source.bundle, &right.source.bundle));
        let bundles = neighbours.map(|it| (it[0].source.bundle.id.clone(), it[0].source.bundle.clone())).collect();
        let mut worlds = Self {
            bare,
            by_cluster: FxHashMap::default(),
            namespace: namespace.into(),
            bundles,
            rivals: OnceLock::new(),
            shares: Shares::default(),
        };
        let Some(newest) = worlds.bare.last().cloned() else { return worlds };

        let mut kinds = ContextKinds::default();
        held.snapshot.teach(&mut kinds, &newest);
        for (_, old) in held.old.all().filter(|(it, _)| it.group == "admissionregistration.k8s.io") {
            old.object().inspect(|policy| _ = kinds.learn_from(policy));
        }
        let mut found = kinds.find(pieces, &newest, namespace);
        keep_labels_of_others(&mut found, held.old, held.has_base, &newest);
        let mut errors = Vec::new();
        for world in &mut worlds.bare {
            errors.clear();
            let stored = held.snapshot.layer(&kinds, world, &mut errors);
            let context = world.context().with(stored).with(layer_of_old(held.old, &kinds, &found, world));
            *world = world.clone().with_context(context);
        }
        held.snapshot.tell(errors, notices);
        for (cluster, own) in definitions {
            let with_own = worlds.bare.iter().map(|world| world.clone().with_definitions(own.clone()));
            worlds.by_cluster.insert(cluster.clone(), with_own.collect());
        }
        if !found.is_empty() {
            worlds.shares = Shares::new(&found, &worlds.bundles, worlds.rivals(|| pieces), |it| worlds.bare_of(it));
        }
        worlds
    }

    pub fn of(&self, bundle: &Bundle) -> &[World] {
        self.shares.of(&bundle.id).unwrap_or_else(|| self.bare_of(bundle.cluster.as_deref()))
    }

    fn bare_of(&self, cluster: Option<&str>) -> &[World] {
        cluster.and_then(|cluster| self.by_cluster.get(cluster)).unwrap_or(&self.bare)
    }

    pub fn identify(&self, source: &Source, object: &Value) -> Identity {
        self.bare.first().map(|world| world.identify(object, source.namespace(&self.namespace))).unwrap_or_default()
    }

    pub fn company(&self, bundle: &Bundle, cuts: &Cuts<'_>) -> Company {
        let number = self.bundles.get_index_of(&bundle.id).unwrap_or_default();
        match &bundle.cluster {
            Some(cluster) => Company::Cluster(cluster.clone()),
            None if bundle.is_folder() && !self.rivals(|| cuts.to_vec()).has_any(number) => Company::Folders,
            None => Company::Bundle(number),
        }
    }

    pub fn not_run(&self) -> NotRun {
        NotRun::in_all(self.all())
    }

    pub fn all(&self) -> impl Iterator<Item = &World> {
        self.bare.iter().chain(self.shares.all())
    }

    fn rivals<'p, P: AsRef<[Piece<'p>]>>(&self, pieces: impl FnOnce() -> P) -> &Rivals {
        let find = || Rivals::among(pieces().as_ref(), &self.bundles, |source, object| self.identify(source, object));
        self.rivals.get_or_init(|| if self.bundles.len() > 1 { find() } else { Rivals::default() })
    }
}

/// An old manifest that is among the inputs too counts as an input, with its bundle. One that the change removes may
/// be pruned, so it denies nothing.
fn layer_of_old(old: &OldObjects, kinds: &ContextKinds, inputs: &[Found<'_>], world: &World) -> Layer {
    let inputs: FxHashSet<_> = inputs.iter().map(|it| &it.identity).collect();
    let is_context = |identity: &Identity| kinds.contains(&identity.group, &identity.kind);
    let objects = old.all().filter(|(identity, old)| is_context(identity) && old.sender.origin != Origin::Snapshot);
    let objects = objects.filter(|(identity, old)| old.is_stored() || !inputs.contains(identity));
    let objects: Vec<_> = objects.filter_map(|(identity, old)| Some((identity, old, old.object()?))).collect();
    let mut editions = FxHashMap::<_, FxHashSet<_>>::default();
    objects.iter().for_each(|(identity, _, object)| _ = editions.entry(identity).or_default().insert(object));
    let mut layer = Layer::default();
    for (identity, old, object) in &objects {
        let source = kratchet_engine::Source {
            origin: &old.sender.file,
            default_namespace: &identity.namespace,
            is_stored: old.is_stored(),
            is_disputed: old.sender.origin == Origin::Base || editions[identity].len() > 1,
        };
        // Old objects are never judged, so one that is no use is left out.
        let _ = layer.add(world, object, source);
    }
    layer
}
