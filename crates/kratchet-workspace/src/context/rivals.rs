//! Tells which bundles cannot be meant for one cluster, where nothing says which cluster each is for.
//!
//! Bundles that send the same object are *rivals*, as the overlays for dev and prod are. So are those that send a
//! workload or a Service of one name, in whichever namespace.

use std::sync::Arc;

use indexmap::IndexMap;
use kratchet_engine::Identity;
use kratchet_syntax::Value;
use rayon::prelude::*;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::bundle::{Bundle, BundleId};
use crate::input::{Piece, Source};

const KNOWN_BY_NAME: [&str; 6] = ["Deployment", "StatefulSet", "DaemonSet", "Job", "CronJob", "Service"];

/// Bundles go by their number in it.
pub type Bundles = IndexMap<BundleId, Arc<Bundle>, FxBuildHasher>;

#[derive(Default)]
pub struct Rivals {
    /// Each has at least two bundles, in order.
    pub(super) groups: Vec<Vec<usize>>,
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
            piece.heads(|object| sent.extend(bundle.map(|bundle| (key(identify(piece.source, &object)), bundle))));
            sent
        };
        let is_unassigned = |piece: &&Piece<'_>| piece.source.bundle.cluster.is_none() && piece.source.role.is_sent();
        let mut sent: Vec<_> = pieces.par_iter().filter(is_unassigned).flat_map_iter(sent_by).collect();
        sent.retain(|(identity, _)| !identity.name.is_empty());
        sent.par_sort_unstable();
        sent.dedup();

        let shared = sent.chunk_by(|left, right| left.0 == right.0).filter(|senders| senders.len() > 1);
        Self::in_groups(shared.map(|senders| senders.iter().map(|it| it.1).collect()).collect())
    }

    pub(super) fn in_groups(mut groups: Vec<Vec<usize>>) -> Self {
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

    pub(super) fn groups_of(&self, bundle: usize) -> &[usize] {
        self.groups_of.get(&bundle).map_or(&[], Vec::as_slice)
    }
}

fn key(identity: Identity) -> Identity {
    if KNOWN_BY_NAME.contains(&identity.kind.as_str()) {
        Identity { namespace: "".into(), ..identity }
    } else {
        identity
    }
}
