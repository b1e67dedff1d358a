//! Finds the heir of an old object that has left its slot.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use kratchet_engine::Identity;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::{Old, Origin, Pairing, Partners, place_of};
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
    left: OnceLock<Vec<Left>>,
}

/// An old object that has left its slot.
struct Left {
    /// Among its namesakes.
    index: usize,
    content: Option<u64>,
    /// How near its nearest newcomers are, and how many they are.
    nearest: (Option<Nearness>, usize),
}

struct Newcomer<'a> {
    source: &'a Source,
    place: PathBuf,
    content: u64,
}

/// The greater, the likelier an heir.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
        for piece in pairing.pieces.iter().filter(|piece| !matches!(piece.source.role, Role::Unsent(_))) {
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
                        namesakes.newcomers.push(Newcomer { source, place: place_of(source), content });
                    }
                }
            });
        }
        Self(all, pairing.pieces.iter().filter_map(|piece| piece.source.bundle.destination()).collect())
    }

    pub fn partners<'o>(&self, identity: &Identity, source: &Source, old: &'o [Old]) -> Partners<'o> {
        let Some(namesakes) = self.0.get(identity) else { return Partners::default() };
        let Some(own) = namesakes.newcomers.iter().find(|it| std::ptr::eq(it.source, source)) else {
            return Partners::default();
        };
        let claims = namesakes.left.get_or_init(|| namesakes.that_left(old, &self.1)).iter().filter_map(|left| {
            let (old, (best, rivals)) = (&old[left.index], left.nearest);
            let nearness = own.nearness(old, left.content);
            let is_heir = old.sender.origin != Origin::Base || (Some(nearness) == best && own.may_meet(old, &self.1));
            is_heir.then_some((nearness, old, old.sender.origin == Origin::Base && rivals > 1))
        });
        let mut claims: Vec<_> = claims.collect();
        let best = claims.iter().map(|(nearness, ..)| *nearness).max();
        claims.retain(|(nearness, ..)| Some(*nearness) == best);
        let shared = claims.iter().find(|(_, _, is_shared)| *is_shared);
        let guess = shared.map(|(_, old, _)| format!("the one in {} has moved to several places", old.sender.file));
        Partners { old: claims.into_iter().map(|(_, old, _)| old).collect(), guess }
    }
}

impl Namesakes<'_> {
    fn that_left(&self, old: &[Old], clusters: &Clusters<'_>) -> Vec<Left> {
        let has_left = |(_, old): &(usize, &Old)| !self.kept.contains(&old.sender.slot) || old.is_stored();
        let describe = |(index, old): (usize, &Old)| {
            let is_from_base = old.sender.origin == Origin::Base;
            let content = old.object().filter(|_| is_from_base).map(|object| FxBuildHasher.hash_one(&object));
            let heirs = self.newcomers.iter().filter(|newcomer| newcomer.may_meet(old, clusters));
            let all: Vec<_> = heirs.map(|newcomer| newcomer.nearness(old, content)).collect();
            let best = all.iter().max().copied();
            Left { index, content, nearest: (best, all.iter().filter(|it| Some(**it) == best).count()) }
        };
        old.iter().enumerate().filter(has_left).map(describe).collect()
    }
}

impl Newcomer<'_> {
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
