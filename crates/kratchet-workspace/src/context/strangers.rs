//! The bundles that are taken to be for another cluster than a bundle's own.
//!
//! They are its rivals, those of a group of rivals that lie farther from it than another of them, and those that lie
//! nearer to one of its rivals.

use std::path::Path;

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

use super::Rivals;
use crate::crowd::{Class, Crowd, Trait};

/// How many parts two paths share at the start, and anywhere: `apps/prod` is near to `platform/prod`.
type Nearness = (usize, usize);

/// A set of bundles has a bit for each.
pub(super) struct Strangers<'a> {
    rivals: &'a Rivals,
    /// The bundles of each group of rivals.
    pub groups: Vec<FixedBitSet>,
    places: Vec<Vec<Trait>>,
    crowd: Crowd,
}

impl<'a> Strangers<'a> {
    pub fn new<'p>(rivals: &'a Rivals, places: impl Iterator<Item = &'p Path>) -> Self {
        let places: Vec<Vec<_>> = places.map(|place| Trait::of_parts(place).collect()).collect();
        let groups = rivals.groups.iter().map(|group| group.iter().copied().collect()).collect();
        Self { rivals, groups, crowd: Crowd::of(&places, |_| ()), places }
    }

    /// Hands on each bundle with its strangers, in no order. Of those that have no rival, only `senders` can be some.
    pub fn for_each(&self, senders: &FixedBitSet, mut take: impl FnMut(usize, FixedBitSet)) {
        let mut shunned_by = vec![FixedBitSet::new(); self.places.len()];
        self.for_each_outlook(
            |bundle| senders.contains(bundle),
            |sender, mut shunned| {
                // Its rivals know of it anyway.
                self.rivals.groups_of(sender).iter().for_each(|group| shunned.difference_with(&self.groups[*group]));
                shunned.ones().for_each(|bundle| shunned_by[bundle].grow_and_insert(sender));
            },
        );
        self.for_each_outlook(
            |_| true,
            |bundle, mut shunned| {
                shunned.union_with(&std::mem::take(&mut shunned_by[bundle]));
                take(bundle, shunned);
            },
        );
    }

    /// Hands on bundles with those that they shun: their rivals, and all but the nearest of each other group.
    fn for_each_outlook(&self, is_wanted: impl Fn(usize) -> bool, mut take: impl FnMut(usize, FixedBitSet)) {
        let size = if self.groups.is_empty() { 0 } else { self.places.len() };
        for Class { traits, members } in &self.crowd.classes {
            let (mut shunned, near) =
                (FixedBitSet::with_capacity(size), |it: &usize| nearness(traits, &self.places[*it]));
            let nearest_of = |group: &Vec<usize>| {
                let nearest = group.iter().map(near).max().unwrap_or_default();
                shunned.extend(group.iter().filter(|member| near(member) < nearest).copied());
                nearest
            };
            let nearest: Vec<_> = self.rivals.groups.iter().map(nearest_of).collect();
            for bundle in members.iter().copied().filter(|bundle| is_wanted(*bundle)) {
                take(bundle, self.shunned_by(bundle, &nearest, shunned.clone()));
            }
        }
    }

    /// Starts from the outlook of its class, which differs from its own only in its groups and in those of its peers.
    fn shunned_by(&self, bundle: usize, usual: &[Nearness], mut shunned: FixedBitSet) -> FixedBitSet {
        let (place, rivals) = (&self.places[bundle], self.rivals);
        let peers = self.crowd.peers(place).into_iter().filter(|peer| rivals.has_any(*peer));
        let peers: Vec<_> = peers.map(|peer| (peer, nearness(place, &self.places[peer]))).collect();
        let mut nearer = FxHashMap::<usize, Nearness>::default();
        for &(peer, near) in peers.iter().chain([&(bundle, (usize::MAX, 0))]) {
            for &group in rivals.groups_of(peer).iter().filter(|group| near > usual[**group]) {
                nearer.entry(group).and_modify(|nearest| *nearest = near.max(*nearest)).or_insert(near);
            }
        }
        nearer.keys().for_each(|group| shunned.union_with(&self.groups[*group]));
        let nearest = |group: &usize| nearer.get(group).copied().unwrap_or(usual[*group]);
        for (peer, near) in peers {
            shunned.set(peer, rivals.groups_of(peer).iter().any(|group| near < nearest(group)));
        }
        if rivals.has_any(bundle) {
            shunned.remove(bundle);
        }
        shunned
    }
}

fn nearness(path: &[Trait], other: &[Trait]) -> Nearness {
    let at_start = path.iter().zip(other).take_while(|(left, right)| left == right).count();
    (at_start, other.iter().filter(|part| path.contains(part)).count())
}

#[cfg(test)]
mod tests {
    use std::path::PathBuf;

    use super::*;

    /// The definition, pair by pair.
    fn is_stranger(bundle: usize, other: usize, is_sender: bool, groups: &[Vec<usize>], places: &[Vec<Trait>]) -> bool {
        let shuns = |viewer: usize, seen: usize| {
            let near = |it: usize| nearness(&places[viewer], &places[it]);
            let mut its_groups = groups.iter().filter(|group| group.contains(&seen));
            its_groups.any(|group| group.iter().any(|member| *member == viewer || near(*member) > near(seen)))
        };
        bundle != other && (shuns(bundle, other) || (is_sender && shuns(other, bundle)))
    }

    #[test]
    fn classes_give_what_each_pair_would() {
        const COUNT: usize = 40;
        for seed in 0..40 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut part = || format!("p{}", random.usize(..30).min(random.usize(..30)) / random.usize(1..8));
            let places: Vec<PathBuf> = (0..COUNT).map(|it| (0..1 + it % 3).map(|_| part()).collect()).collect();
            let mut groups: Vec<Vec<_>> =
                (3..9).map(|it| (0..COUNT).filter(|_| random.u8(..it * 2) == 0).collect()).collect();
            groups.retain(|group| group.len() > 1);
            let senders: FixedBitSet = (0..COUNT).filter(|_| random.bool()).collect();
            let rivals = Rivals::in_groups(groups.clone());
            let (strangers, mut met) = (Strangers::new(&rivals, places.iter().map(PathBuf::as_path)), 0);
            strangers.for_each(&senders, |bundle, found| {
                let is_one = |it: &usize| is_stranger(bundle, *it, senders.contains(*it), &groups, &strangers.places);
                assert_eq!(Vec::from_iter(found.ones()), Vec::from_iter((0..COUNT).filter(is_one)), "seed {seed}");
                met += 1;
            });
            assert_eq!(met, COUNT);
        }
    }
}
