//! Which of the inputs' context counts for which bundle.

use std::sync::Arc;

use indexmap::IndexMap;
use kratchet_engine::{Layer, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Found;
use super::rivals::{Bundles, Rivals};
use crate::bundle::BundleId;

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
    strangers: Vec<usize>,
    /// The bundle itself, if its context could be disputed.
    own: Option<usize>,
}

impl Shares {
    /// `worlds_of` gives the worlds of a cluster without the inputs' context.
    pub fn new<'w>(
        found: &[Found<'_>],
        bundles: &Bundles,
        rivals: &Rivals,
        worlds_of: impl Fn(Option<&str>) -> &'w [World],
    ) -> Self {
        let mut objects = IndexMap::<usize, Vec<&Found<'_>>>::new();
        for object in found {
            let sender = bundles.get_index_of(&object.source.bundle.id);
            sender.into_iter().for_each(|sender| objects.entry(sender).or_default().push(object));
        }
        let senders: Vec<_> = objects.keys().copied().collect();
        let matters =
            |bundle: &usize| objects.contains_key(bundle) || rivals.of(*bundle).any(|it| objects.contains_key(&it));
        let that_matter: FxHashSet<_> = (0..bundles.len()).filter(matters).collect();

        let (mut views, mut by_bundle) = (IndexMap::<View, ()>::new(), FxHashMap::default());
        for (number, (id, bundle)) in bundles.iter().enumerate() {
            let strangers = bundle.cluster.is_none().then(|| rivals.strangers_to(number, &senders, bundles));
            let mut strangers = Vec::from_iter(strangers.unwrap_or_default().intersection(&that_matter).copied());
            strangers.sort_unstable();
            let own = (rivals.has_any(number) && objects.contains_key(&number)).then_some(number);
            by_bundle
                .insert(id.clone(), views.insert_full(View { cluster: bundle.cluster.clone(), strangers, own }, ()).0);
        }

        let mut layers =
            Layers { objects: &objects, bundles, rivals, common: FxHashMap::default(), uncommon: FxHashSet::default() };
        layers.uncommon.extend(views.keys().flat_map(|view| &view.strangers));
        let worlds = views.keys().map(|view| layers.worlds(view, worlds_of(view.cluster.as_deref()))).collect();
        Self { worlds, by_bundle }
    }

    pub fn of(&self, bundle: &BundleId) -> Option<&[World]> {
        self.by_bundle.get(bundle).map(|number| self.worlds[*number].as_slice())
    }

    pub fn all(&self) -> impl Iterator<Item = &World> {
        self.worlds.iter().flatten()
    }
}

struct Layers<'a> {
    objects: &'a IndexMap<usize, Vec<&'a Found<'a>>>,
    bundles: &'a Bundles,
    rivals: &'a Rivals,
    /// The bundles that are strangers to some other.
    uncommon: FxHashSet<usize>,
    /// What all others have, for each cluster and release. Its policies are compiled once.
    common: FxHashMap<Option<Arc<str>>, Vec<Arc<Layer>>>,
}

impl Layers<'_> {
    fn worlds(&mut self, view: &View, bare: &[World]) -> Vec<World> {
        let is_stranger = |bundle: &usize| view.strangers.binary_search(bundle).is_ok();
        let of_cluster = self.objects.keys().copied().filter(|it| self.bundles[*it].cluster == view.cluster);
        let (particular, common): (Vec<_>, Vec<_>) = of_cluster.partition(|it| self.uncommon.contains(it));
        let particular: Vec<_> = particular.into_iter().filter(|it| !is_stranger(it)).collect();
        if !self.common.contains_key(&view.cluster) {
            let layers = bare.iter().map(|world| Arc::new(self.layer(&common, view, world))).collect();
            self.common.insert(view.cluster.clone(), layers);
        }
        let with_context = |(world, common): (&World, &Arc<Layer>)| {
            let context = world.context().with(common.clone()).with(self.layer(&particular, view, world));
            world.clone().with_context(context)
        };
        bare.iter().zip(self.common.get(&view.cluster).into_iter().flatten()).map(with_context).collect()
    }

    /// The view's own objects go in last, so that they count.
    fn layer(&self, senders: &[usize], view: &View, world: &World) -> Layer {
        let (own, others): (Vec<usize>, Vec<_>) = senders.iter().partition(|it| Some(**it) == view.own);
        let mut layer = Layer::default();
        for group in [others, own] {
            let objects = || group.iter().flat_map(|sender| self.objects[sender].iter().map(move |it| (*sender, *it)));
            let mut editions = FxHashMap::<_, FxHashSet<_>>::default();
            objects().for_each(|(_, it)| _ = editions.entry(&it.identity).or_default().insert(&it.object));
            for (sender, object) in objects() {
                let is_disputed =
                    editions[&object.identity].len() > 1 || self.is_lacked_by_a_rival(sender, object, view);
                let _ = object.add_to(&mut layer, world, is_disputed);
            }
        }
        layer
    }

    /// Then it is there or not, as one or the other is deployed.
    fn is_lacked_by_a_rival(&self, sender: usize, object: &Found<'_>, view: &View) -> bool {
        let has_it = |rival: usize| {
            self.objects.get(&rival).is_some_and(|all| all.iter().any(|it| it.identity == object.identity))
        };
        self.rivals.of(sender).any(|rival| view.strangers.binary_search(&rival).is_err() && !has_it(rival))
    }
}
