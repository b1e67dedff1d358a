//! Tells which bundles cannot be meant for one cluster, where nothing says which cluster each is for.
//!
//! Bundles that send the same object are *rivals*, as the overlays for dev and prod are. So are those that send a
//! workload or a Service of one name, in whichever namespace.

use std::path::Path;
use std::sync::Arc;

use indexmap::IndexMap;
use kratchet_engine::Identity;
use kratchet_syntax::Value;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::bundle::{Bundle, BundleId};
use crate::input::{Piece, Source};

const KNOWN_BY_NAME: [&str; 6] = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Service"];

/// Bundles go by their number in it.
pub type Bundles = IndexMap<BundleId, Arc<Bundle>, FxBuildHasher>;

#[derive(Default)]
pub struct Rivals {
    /// Each has at least two bundles, in order.
    groups: Vec<Vec<usize>>,
    /// For each bundle, the groups that it is in.
    groups_of: FxHashMap<usize, Vec<usize>>,
}

impl Rivals {
    pub fn among(
        pieces: &[Piece<'_>],
        bundles: &Bundles,
        identify: impl Fn(&Source, &Value) -> Identity + Sync,
    ) -> Self {
        let sent_by = |piece: &Piece<'_>| {
            let (mut sent, bundle) = (Vec::with_capacity(1), bundles.get_index_of(&piece.source.bundle.id));
            piece.objects(|object| sent.extend(bundle.map(|bundle| (key(identify(piece.source, &object)), bundle))));
            sent
        };
        let is_unassigned = |piece: &&Piece<'_>| piece.source.bundle.cluster.is_none() && piece.source.role.is_sent();
        let mut sent: Vec<_> = pieces.par_iter().filter(is_unassigned).flat_map_iter(sent_by).collect();
        sent.retain(|(identity, _)| !identity.name.is_empty());
        sent.par_sort_unstable();
        sent.dedup();

        let shared = sent.chunk_by(|left, right| left.0 == right.0).filter(|senders| senders.len() > 1);
        let mut groups: Vec<Vec<_>> = shared.map(|senders| senders.iter().map(|it| it.1).collect()).collect();
        groups.sort_unstable();
        groups.dedup();
        let mut groups_of = FxHashMap::<_, Vec<_>>::default();
        for (number, group) in groups.iter().enumerate() {
            group.iter().for_each(|bundle| groups_of.entry(*bundle).or_default().push(number));
        }
        Self { groups, groups_of }
    }

    pub fn has_any(&self, bundle: usize) -> bool {
        self.groups_of.contains_key(&bundle)
    }

    /// Some may come twice.
    pub fn of(&self, bundle: usize) -> impl Iterator<Item = usize> {
        let groups = self.groups_of.get(&bundle).into_iter().flatten();
        groups.flat_map(|group| &self.groups[*group]).copied().filter(move |other| *other != bundle)
    }

    /// The bundles that are taken to be for another cluster than this one's: its rivals, those of a group of rivals
    /// that lie farther from it than another of them, and those of `others` that lie nearer to one of its rivals.
    pub fn strangers_to(&self, bundle: usize, others: &[usize], bundles: &Bundles) -> FxHashSet<usize> {
        let nearness = |left: usize, right: usize| nearness(&bundles[left].place, &bundles[right].place);
        let rivals: FxHashSet<_> = self.of(bundle).collect();
        let mut strangers = rivals.clone();
        for group in self.groups.iter().filter(|group| group.binary_search(&bundle).is_err()) {
            let nearest = group.iter().map(|member| nearness(bundle, *member)).max();
            strangers.extend(group.iter().filter(|member| Some(nearness(bundle, **member)) < nearest));
        }
        for other in others.iter().copied().filter(|other| *other != bundle) {
            let own = nearness(other, bundle);
            if !strangers.contains(&other) && rivals.iter().any(|rival| nearness(other, *rival) > own) {
                strangers.insert(other);
            }
        }
        strangers
    }
}

fn key(identity: Identity) -> Identity {
    if KNOWN_BY_NAME.contains(&identity.kind.as_str()) {
        Identity { namespace: "".into(), ..identity }
    } else {
        identity
    }
}

/// How many parts two paths share at the start, and anywhere: `apps/prod` is near to `platform/prod`.
fn nearness(path: &Path, other: &Path) -> (usize, usize) {
    let at_start = path.iter().zip(other).take_while(|(left, right)| left == right).count();
    (at_start, other.iter().filter(|part| path.iter().any(|own| own == *part)).count())
}
