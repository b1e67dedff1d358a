//! Which of the inputs' context counts for which bundle.

use std::cell::OnceCell;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use kratchet_engine::{Context, Identity, Layer, World};
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::Found;
use super::rivals::{Bundles, Rivals};
use super::strangers::Strangers;
use crate::bundle::{Bundle, BundleId};

/// The worlds in which each bundle is judged, one for each release.
#[derive(Default)]
pub struct Shares {
    worlds: Vec<Vec<World>>,
    by_bundle: FxHashMap<BundleId, usize>,
}

/// The bundles whose context a bundle sees. Bundles with the same view share their worlds.
#[derive(PartialEq, Eq, Hash)]
struct View {
    cluster: Option<Arc<str>>,
    /// Those that have context, or rival one that has, and are for another cluster.
    strangers: FixedBitSet,
}

impl View {
    fn seen_among(&self, bundles: &FixedBitSet) -> FixedBitSet {
        let mut seen = bundles.clone();
        seen.difference_with(&self.strangers);
        seen
    }
}

impl Shares {
    /// `worlds_of` gives the worlds of a cluster without the inputs' context.
    pub fn new<'w>(
        found: &[Found<'_>],
        bundles: &Bundles,
        rivals: &Rivals,
        worlds_of: impl Fn(Option<&str>) -> &'w [World],
    ) -> Self {
        let mut objects = FxHashMap::<usize, Vec<&Found<'_>>>::default();
        for object in found {
            let sender = bundles.get_index_of(&object.source.bundle.id);
            sender.into_iter().for_each(|sender| objects.entry(sender).or_default().push(object));
        }
        let senders: FixedBitSet = objects.keys().copied().collect();
        let strangers = Strangers::new(rivals, bundles.values().map(|bundle| bundle.place.as_path()));
        let mut that_matter = senders.clone();
        strangers.groups.iter().filter(|group| !group.is_disjoint(&senders)).for_each(|it| that_matter.union_with(it));

        let (mut views, mut by_bundle) = (IndexSet::<View, FxBuildHasher>::default(), FxHashMap::default());
        strangers.for_each(&senders, |number, mut strangers| {
            let Bundle { id, cluster, .. } = &*bundles[number];
            strangers.intersect_with(&that_matter);
            let strangers = if cluster.is_none() { strangers } else { FixedBitSet::new() };
            by_bundle.insert(id.clone(), views.insert_full(View { cluster: cluster.clone(), strangers }).0);
        });

        let mut uncommon = FixedBitSet::new();
        views.iter().for_each(|view| uncommon.union_with(&view.strangers));
        let mut by_cluster = FxHashMap::<_, Senders>::default();
        for sender in senders.ones() {
            let Senders { common, particular, .. } = by_cluster.entry(&bundles[sender].cluster).or_default();
            if uncommon.contains(sender) { particular.grow_and_insert(sender) } else { common.push(sender) }
        }
        let with_rivals = objects.iter().filter(|(sender, _)| rivals.has_any(**sender));
        let sent = with_rivals.flat_map(|(sender, all)| all.iter().map(|it| (*sender, &it.identity))).collect();
        let layers = Layers { objects: &objects, sent, rivals, groups: &strangers.groups };
        let worlds = |view: &View| {
            let bare = worlds_of(view.cluster.as_deref());
            by_cluster.get(&view.cluster).map_or_else(|| bare.to_vec(), |senders| layers.worlds(view, senders, bare))
        };
        Self { worlds: views.iter().map(worlds).collect(), by_bundle }
    }

    pub fn of(&self, bundle: &BundleId) -> Option<&[World]> {
        self.by_bundle.get(bundle).map(|number| self.worlds[*number].as_slice())
    }

    pub fn all(&self) -> impl Iterator<Item = &World> {
        self.worlds.iter().flatten()
    }
}

/// The bundles of one cluster that have context.
#[derive(Default)]
struct Senders {
    /// Those that are strangers to no other.
    common: Vec<usize>,
    /// What those have, for each release. Its policies are compiled once.
    layers: OnceCell<Vec<Arc<Layer>>>,
    particular: FixedBitSet,
}

/// The objects of one identity.
struct Editions<'a> {
    first: &'a Found<'a>,
    count: usize,
    differ: bool,
}

struct Layers<'a> {
    objects: &'a FxHashMap<usize, Vec<&'a Found<'a>>>,
    /// Each of those objects with its sender, where that has rivals.
    sent: FxHashSet<(usize, &'a Identity)>,
    rivals: &'a Rivals,
    groups: &'a [FixedBitSet],
}

impl Layers<'_> {
    fn worlds(&self, view: &View, senders: &Senders, bare: &[World]) -> Vec<World> {
        let common = |world: &World| Arc::new(self.layer(&senders.common, view, world));
        let common = senders.layers.get_or_init(|| bare.iter().map(common).collect());
        let particular = Vec::from_iter(view.seen_among(&senders.particular).ones());
        let with_context = |(world, common): (&World, &Arc<Layer>)| {
            let context = world.context().with(common.clone()).with(self.layer(&particular, view, world));
            world.clone().with_context(context)
        };
        bare.iter().zip(common).map(with_context).collect()
    }

    fn layer(&self, senders: &[usize], view: &View, world: &World) -> Layer {
        let objects = || senders.iter().flat_map(|sender| self.objects[sender].iter().map(move |it| (*sender, *it)));
        let mut namesakes = FxHashMap::with_capacity_and_hasher(objects().count(), FxBuildHasher);
        for (_, object) in objects() {
            let Editions { first, count, differ } =
                namesakes.entry(&object.identity).or_insert(Editions { first: object, count: 0, differ: false });
            *differ = *differ || (*count > 0 && first.object() != object.object());
            *count += 1;
        }
        let (mut layer, shared_world) = (Layer::default(), Arc::new(world.clone()));
        let (mut urgent, mut lacks) = (Vec::new(), FxHashMap::default());
        for (sender, object) in objects() {
            let identity = &object.identity;
            // Then it is there or not, as one rival or the other is deployed.
            let is_lacked_in = |group: &usize| {
                let lacks_it = |rival: usize| !self.sent.contains(&(rival, identity));
                *lacks
                    .entry((*group, identity))
                    .or_insert_with(|| view.seen_among(&self.groups[*group]).ones().any(lacks_it))
            };
            let Editions { count, differ, .. } = namesakes[identity];
            let is_disputed = differ || self.rivals.groups_of(sender).iter().any(is_lacked_in);
            if count == 1 && !is_disputed && Context::asks_by_name(&identity.group, &identity.kind) {
                layer.defer(identity.clone(), object.load(shared_world.clone()));
            } else {
                urgent.push((object, is_disputed));
            }
        }
        let read = urgent.par_iter().with_min_len(16).filter_map(|(it, is_disputed)| it.member(world, *is_disputed));
        read.collect::<Vec<_>>().into_iter().for_each(|member| layer.insert(member));
        layer
    }
}
