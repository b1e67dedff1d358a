//! Finds the heir of an old object that has left its slot.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kratchet_engine::Identity;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Old, Origin, Pairing, Partners, Sender, place_of};
use crate::bundle::Bundle;
use crate::crowd::{Cohort, Crowd, Trait};
use crate::input::{Role, Source};

/// For each identity of the old objects, all that send it today.
pub struct Senders<'a>(FxHashMap<Identity, Namesakes<'a>>, Clusters<'a>);

/// Those that today's bundles name.
type Clusters<'a> = FxHashSet<&'a Arc<str>>;

#[derive(Default)]
struct Namesakes<'a> {
    /// The slots that had the object and still have it.
    kept: FxHashSet<u32>,
    /// The inputs whose slot did not have it.
    newcomers: Vec<Newcomer<'a>>,
    /// By the address of their source.
    first_newcomers: FxHashMap<usize, usize>,
    left: OnceLock<(Vec<Left>, Crowd)>,
}

/// An old object that has left its slot.
struct Left {
    /// Among its namesakes.
    index: usize,
    content: Option<u64>,
    /// How near its nearest newcomers are, and whether they are several.
    nearest: (Option<Nearness>, bool),
}

struct Newcomer<'a> {
    source: &'a Source,
    place: PathBuf,
    content: u64,
}

/// The greater, the likelier an heir.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Nearness {
    is_same_bundle: bool,
    is_same_place: bool,
    /// How many parts the paths share at the start, at the end and anywhere.
    shared_parts: [usize; 3],
    is_unchanged: bool,
    length: Reverse<usize>,
}

impl<'a> Senders<'a> {
    /// On one thread: the callers that wait for it may be all that the pool has.
    pub fn of(pairing: &Pairing<'a>) -> Self {
        let mut all = FxHashMap::<Identity, Namesakes<'a>>::default();
        for piece in pairing.cuts.pieces().filter(|piece| !matches!(piece.source.role, Role::Unsent(_))) {
            let (source, slot) = (&**piece.source, pairing.old.slot_of(piece.source));
            piece.objects(|object| {
                let identity = (pairing.identify)(source, &object);
                let Some(old) = pairing.old.held.get(&identity) else { return };
                let namesakes = all.entry(identity).or_default();
                let had_it = |slot: &u32| old.binary_search_by_key(slot, |old| old.sender.slot).is_ok();
                match slot.filter(had_it) {
                    Some(slot) => drop(namesakes.kept.insert(slot)),
                    None => {
                        let content = FxBuildHasher.hash_one(&object);
                        namesakes.first_newcomers.entry(address(source)).or_insert(namesakes.newcomers.len());
                        namesakes.newcomers.push(Newcomer { source, place: place_of(source), content });
                    }
                }
            });
        }
        Self(all, pairing.cuts.pieces().filter_map(|piece| piece.source.bundle.destination()).collect())
    }

    pub fn partners<'o>(&self, identity: &Identity, source: &Source, old: &'o [Old]) -> Partners<'o> {
        let Some(namesakes) = self.0.get(identity) else { return Partners::default() };
        let Some(own) = namesakes.first_newcomers.get(&address(source)).map(|it| &namesakes.newcomers[*it]) else {
            return Partners::default();
        };
        let (left, crowd) = namesakes.left.get_or_init(|| namesakes.that_left(old, &self.1));
        let nearness_as_heir = |left: &Left| {
            let (old, (best, _)) = (&old[left.index], left.nearest);
            let nearness = own.nearness(old, left.content);
            let is_heir = old.sender.origin != Origin::Base || (Some(nearness) == best && own.may_meet(old, &self.1));
            is_heir.then_some(nearness)
        };
        let (_, nearest) = nearest(crowd, &own.traits(), |member| nearness_as_heir(&left[member]));
        let mut claims: Vec<_> = nearest.iter().flat_map(Cohort::members).map(|member| &left[member]).collect();
        claims.sort_by_key(|left| left.index);
        let shared = claims.iter().find(|left| old[left.index].sender.origin == Origin::Base && left.nearest.1);
        let guess =
            shared.map(|left| format!("the one in {} has moved to several places", old[left.index].sender.file));
        Partners { old: claims.into_iter().map(|left| &old[left.index]).collect(), guess }
    }
}

fn address(source: &Source) -> usize {
    std::ptr::from_ref(source).addr()
}

/// All that [`Nearness`] and [`Newcomer::may_meet`] compare.
fn traits(bundle: &Bundle, place: &Path, content: Option<u64>) -> Vec<Trait> {
    let whole = [Trait::of(&bundle.id), Trait::of(bundle.destination()), Trait::of(content)];
    whole.into_iter().chain(Trait::of_parts(place)).collect()
}

/// The members that are nearest to something with these traits, and how near. One without a nearness is never among them.
fn nearest<'c>(
    crowd: &'c Crowd,
    traits: &[Trait],
    nearness: impl Fn(usize) -> Option<Nearness>,
) -> (Option<Nearness>, Vec<Cohort<'c>>) {
    let mut cohorts = crowd.cohorts(traits);
    let best = cohorts.iter().filter_map(|cohort| nearness(cohort.first)).max();
    cohorts.retain(|cohort| best.is_some() && nearness(cohort.first) == best);
    (best, cohorts)
}

impl Namesakes<'_> {
    fn that_left(&self, old: &[Old], clusters: &Clusters<'_>) -> (Vec<Left>, Crowd) {
        let has_destination = |member: usize| self.newcomers[member].source.bundle.destination().is_some();
        let newcomers = Crowd::of(&Vec::from_iter(self.newcomers.iter().map(Newcomer::traits)), has_destination);
        let has_left = |(_, old): &(usize, &Old)| !self.kept.contains(&old.sender.slot) || old.is_stored();
        let describe = |(index, old): (usize, &Old)| {
            let Sender { bundle, place, origin, .. } = &*old.sender;
            let content =
                (*origin == Origin::Base).then(|| old.object()).flatten().map(|it| FxBuildHasher.hash_one(&it));
            let nearness = |member: usize| {
                let newcomer = &self.newcomers[member];
                newcomer.may_meet(old, clusters).then(|| newcomer.nearness(old, content))
            };
            let traits = traits(bundle, place, content);
            let (best, heirs) = nearest(&newcomers, &traits, nearness);
            (Left { index, content, nearest: (best, heirs.iter().map(Cohort::size).sum::<usize>() > 1) }, traits)
        };
        let (left, traits): (Vec<_>, Vec<_>) = old.iter().enumerate().filter(has_left).map(describe).unzip();
        let sort_of = |member: usize| {
            let Sender { bundle, origin, .. } = &*old[left[member].index].sender;
            let is_in_todays_cluster = bundle.destination().is_some_and(|it| clusters.contains(it));
            (*origin == Origin::Base).then_some((left[member].nearest.0, is_in_todays_cluster))
        };
        let crowd = Crowd::of(&traits, sort_of);
        (left, crowd)
    }
}

impl Newcomer<'_> {
    fn traits(&self) -> Vec<Trait> {
        traits(&self.source.bundle, &self.place, Some(self.content))
    }

    /// No object moves between clusters, but a cluster that is gone may have been renamed.
    fn may_meet(&self, old: &Old, clusters: &Clusters<'_>) -> bool {
        let both = self.source.bundle.destination().zip(old.sender.bundle.destination());
        both.is_none_or(|(own, other)| own == other || !clusters.contains(other))
    }

    fn nearness(&self, old: &Old, old_content: Option<u64>) -> Nearness {
        let (place, old_place) = (self.place.as_path(), old.sender.place.as_path());
        Nearness {
            is_same_bundle: self.source.bundle.id == old.sender.bundle.id,
            is_same_place: place == old_place,
            shared_parts: shared_parts(place, old_place),
            is_unchanged: old_content == Some(self.content),
            length: Reverse(old_place.iter().count()),
        }
    }
}

fn shared_parts(path: &Path, other: &Path) -> [usize; 3] {
    let at_start = path.iter().zip(other).take_while(|(left, right)| left == right).count();
    let at_end = path.iter().rev().zip(other.iter().rev()).take_while(|(left, right)| left == right).count();
    let anywhere = other.iter().filter(|part| path.iter().any(|own| own == *part)).count();
    [at_start, at_end, anywhere]
}
