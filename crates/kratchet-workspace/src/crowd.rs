//! Compares one thing with many alike, such as the folders of a thousand tenants, without meeting each of them.
//!
//! Members have *traits*, such as the parts of their paths. Those that differ only in rare traits form a *class*. To
//! anything that has none of those rare traits they are all the same, so one can stand for the rest.

use std::hash::{BuildHasher, Hash};
use std::path::Path;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Trait(u64);

impl Trait {
    /// What a class has in the place of a rare trait. Nothing else has it.
    const RARE: Self = Self(0);

    pub fn of(value: impl Hash) -> Self {
        Self(FxBuildHasher.hash_one(value) | 1)
    }

    pub fn of_parts(path: &Path) -> impl Iterator<Item = Self> {
        path.iter().map(Self::of)
    }
}

/// Members go by their numbers, and each list of them is in order.
pub struct Crowd {
    rare: FxHashMap<Trait, Vec<usize>>,
    pub classes: Vec<Class>,
}

pub struct Class {
    pub traits: Vec<Trait>,
    pub members: Vec<usize>,
}

/// Members that are all the same to some other thing.
pub struct Cohort<'a> {
    pub first: usize,
    class: &'a [usize],
    /// Those of the class that are not among them.
    exceptions: Vec<usize>,
}

impl Crowd {
    /// Members of different sorts are never in one class.
    pub fn of<Sort: Hash + Eq>(traits: &[Vec<Trait>], sort_of: impl Fn(usize) -> Sort) -> Self {
        let mut rare = FxHashMap::<_, Vec<_>>::default();
        for (member, own) in traits.iter().enumerate() {
            own.iter().for_each(|it| rare.entry(*it).or_default().push(member));
        }
        rare.retain(|_, members| members.len() <= traits.len().isqrt());
        let mut classes = IndexMap::<_, Vec<_>, FxBuildHasher>::default();
        for (member, own) in traits.iter().enumerate() {
            let common: Vec<_> = own.iter().map(|it| if rare.contains_key(it) { Trait::RARE } else { *it }).collect();
            classes.entry((sort_of(member), common)).or_default().push(member);
        }
        Self { rare, classes: classes.into_iter().map(|((_, traits), members)| Class { traits, members }).collect() }
    }

    /// The members that have a rare one of these traits.
    pub fn peers(&self, traits: &[Trait]) -> Vec<usize> {
        let mut peers: Vec<_> = traits.iter().filter_map(|it| self.rare.get(it)).flatten().copied().collect();
        peers.sort_unstable();
        peers.dedup();
        peers
    }

    /// All members, as they look to something with these traits.
    pub fn cohorts(&self, traits: &[Trait]) -> Vec<Cohort<'_>> {
        let (peers, mut cohorts) = (self.peers(traits), Vec::new());
        for Class { members, .. } in &self.classes {
            let indexes: Vec<_> = peers.iter().filter_map(|peer| members.binary_search(peer).ok()).collect();
            let alone = |&at: &usize| Cohort { first: members[at], class: &members[at..=at], exceptions: Vec::new() };
            cohorts.extend(indexes.iter().map(alone));
            let exceptions = indexes.iter().map(|index| members[*index]).collect();
            let rest = Cohort { first: 0, class: members, exceptions };
            let first = rest.members().next();
            cohorts.extend(first.map(|first| Cohort { first, ..rest }));
        }
        cohorts
    }
}

impl Cohort<'_> {
    pub fn size(&self) -> usize {
        self.class.len() - self.exceptions.len()
    }

    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.class.iter().copied().filter(|member| self.exceptions.binary_search(member).is_err())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_those_with_a_rare_trait_in_common_stand_alone() {
        let traits_of = |path: &str| Vec::from_iter(Trait::of_parts(Path::new(path)));
        let paths = (0..5).flat_map(|tenant| ["dev", "prod"].map(|stage| format!("tenants/t{tenant}/{stage}")));
        let crowd = Crowd::of(&Vec::from_iter(paths.map(|path| traits_of(&path))), |member| member == 9);
        let cohorts = crowd.cohorts(&traits_of("old/t0/prod"));
        let members: Vec<Vec<_>> = cohorts.iter().map(|cohort| cohort.members().collect()).collect();
        assert_eq!(members, [&[0][..], &[2, 4, 6, 8], &[1], &[3, 5, 7], &[9]]);
        assert!(cohorts.iter().zip(members).all(|(it, members)| (it.first, it.size()) == (members[0], members.len())));
    }
}
