//! The CRDs that count without `--crd`: those among the old objects and those among the inputs.

use std::cell::LazyCell;
use std::sync::Arc;

use kratchet_core::{Cluster, Releases, Subresource, Verdict};
use kratchet_engine::{Definitions, Offer, Request, Tier, World};
use kratchet_syntax::{Value, read};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::treatment::Treatments;
use crate::bundle::Sending;
use crate::input::Piece;
use crate::pairing::{Old, OldObjects};
use crate::settings::Write;

/// For each cluster that bundles name.
pub type ByCluster = FxHashMap<Arc<str>, Arc<Definitions>>;

/// CRDs by name.
type Stored<'a> = FxHashMap<&'a str, &'a Old>;

/// Adds them all. A cluster gets its own, and for other kinds those of the bundles that name no cluster.
pub fn add(
    pieces: &[Piece<'_>],
    old: &OldObjects,
    releases: &[Cluster],
    treatments: &Treatments,
    known: &mut Definitions,
) -> ByCluster {
    let add_for = |stored: &Stored<'_>, pieces: &[Piece<'_>], definitions: &mut Definitions| {
        add_stored(stored, definitions);
        add_inputs(pieces, stored, releases, treatments, definitions);
    };
    let candidates: Vec<_> = crate::definitions::candidates(pieces).cloned().collect();
    let mut by_destination = FxHashMap::<_, (Stored<'_>, Vec<_>)>::default();
    for (name, old) in old.definitions() {
        by_destination.entry(old.sender.bundle.destination()).or_default().0.insert(name, old);
    }
    for piece in &candidates {
        by_destination.entry(piece.source.bundle.destination()).or_default().1.push(piece.clone());
    }
    let common = by_destination.remove(&None).unwrap_or_default();
    let with_common = |(own_stored, own_pieces): &(Stored<'_>, Vec<Piece<'_>>)| {
        let stored = common.0.iter().chain(own_stored).map(|(name, old)| (*name, *old)).collect();
        let mut definitions = known.clone();
        add_for(&stored, &Vec::from_iter(common.1.iter().chain(own_pieces).cloned()), &mut definitions);
        Arc::new(definitions)
    };
    let without_own = LazyCell::new(|| with_common(&Default::default()));
    let of_cluster = |cluster| by_destination.get(&Some(cluster)).map_or_else(|| Arc::clone(&without_own), with_common);
    let clusters: FxHashSet<_> = pieces.iter().filter_map(|piece| piece.source.bundle.destination()).collect();
    let by_cluster = clusters.into_iter().map(|cluster| (cluster.clone(), of_cluster(cluster))).collect();
    add_for(&old.definitions().collect(), &candidates, known);
    by_cluster
}

fn add_stored(stored: &Stored<'_>, definitions: &mut Definitions) {
    for old in stored.values() {
        let outline = read::documents(old.kept.text()).next().and_then(|it| it.outline("versions"));
        let Some(outline) = outline.or_else(|| old.object()) else { continue };
        let kept = old.kept.clone();
        let load = Box::new(move || Ok((kept.object().map_err(|it| it.to_string())?, Releases::NONE)));
        // Old objects are never judged, so one that is no usable CRD is just left out.
        let _ = definitions.add(&outline, Offer { tier: Tier::Stored, origin: old.sender.file.clone(), load });
    }
}

/// Whatever is wrong with a CRD among the inputs is told when it is judged in its turn.
fn add_inputs(
    pieces: &[Piece<'_>],
    old_definitions: &Stored<'_>,
    clusters: &[Cluster],
    treatments: &Treatments,
    definitions: &mut Definitions,
) {
    let inputs: Vec<_> = crate::definitions::find(pieces).into_iter().flatten().collect();
    for (source, found) in inputs {
        let treatment = treatments.of(source);
        let write = treatment.write(&found.outline);
        let old =
            old_definitions.get(found.outline.get("metadata").get("name").str()).filter(|_| write != Write::Create);
        let sending = treatment.sending(&found.outline);
        if sending == Sending::Never || old.is_some() && sending == Sending::UnlessPresent(write) {
            continue;
        }
        let (kept, clusters) = (old.map(|old| old.kept.clone()), clusters.to_vec());
        let refusals = move |crd: &Value| {
            let old = kept.and_then(|kept| kept.object().ok());
            let refuses = |cluster: &&Cluster| {
                let request =
                    Request { new: crd.clone(), old: old.as_ref(), way: write.into(), subresource: Subresource::None };
                let cluster = Cluster { ignored_rules: treatment.ignored_rules.clone(), ..(*cluster).clone() };
                World::new(cluster).judge(request).verdict() == Verdict::Denied
            };
            clusters.iter().filter(refuses).map(|cluster| cluster.release).collect()
        };
        let _ = found.offer(Tier::Input, refusals, definitions);
    }
}
