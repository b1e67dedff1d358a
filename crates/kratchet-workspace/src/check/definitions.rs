//! The CRDs that count without `--crd`: those among the old objects and those among the inputs.

use std::sync::Arc;

use kratchet_core::{Cluster, Releases, Subresource, Verdict};
use kratchet_engine::{Definitions, Offer, Request, Tier, World};
use kratchet_syntax::{Value, read};
use rustc_hash::{FxHashMap, FxHashSet};

use super::treatment::Treatments;
use crate::bundle::Sending;
use crate::input::Piece;
use crate::pairing::{Old, OldObjects};
use crate::settings::Write;

/// For each cluster that bundles name.
pub type ByCluster = FxHashMap<Arc<str>, Arc<Definitions>>;

/// Adds them all. A cluster gets its own, and for other kinds those of the bundles that name no cluster.
pub fn add(
    pieces: &[Piece<'_>],
    old: &OldObjects,
    releases: &[Cluster],
    treatments: &Treatments,
    known: &mut Definitions,
) -> ByCluster {
    let add_for = |cluster: Option<&str>, pieces: &[Piece<'_>], definitions: &mut Definitions| {
        let stored = old.definitions(cluster);
        add_stored(&stored, definitions);
        add_inputs(pieces, &stored, releases, treatments, definitions);
    };
    let clusters: FxHashSet<_> = pieces.iter().filter_map(|piece| piece.source.bundle.destination()).collect();
    let of_cluster = |cluster: &Arc<str>| {
        let sent_to = |wanted| pieces.iter().filter(move |it| it.source.bundle.destination() == wanted).cloned();
        let mut definitions = known.clone();
        add_for(Some(cluster), &Vec::from_iter(sent_to(None).chain(sent_to(Some(cluster)))), &mut definitions);
        (cluster.clone(), Arc::new(definitions))
    };
    let by_cluster = clusters.into_iter().map(of_cluster).collect();
    add_for(None, pieces, known);
    by_cluster
}

fn add_stored(stored: &FxHashMap<&str, &Old>, definitions: &mut Definitions) {
    for old in stored.values() {
        let Some(outline) = read::documents(&old.json).next().and_then(|it| it.outline("versions")) else { continue };
        let json = old.json.clone();
        let load = Box::new(move || Ok((read::parse_json(&json).map_err(|it| it.to_string())?, Releases::NONE)));
        // Old objects are never judged, so one that is no usable CRD is just left out.
        let _ = definitions.add(&outline, Offer { tier: Tier::Stored, origin: old.sender.file.clone(), load });
    }
}

/// Whatever is wrong with a CRD among the inputs is told when it is judged in its turn.
fn add_inputs(
    pieces: &[Piece<'_>],
    old_definitions: &FxHashMap<&str, &Old>,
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
        let (old_json, clusters) = (old.map(|old| old.json.clone()), clusters.to_vec());
        let refusals = move |crd: &Value| {
            let old = old_json.and_then(|json| read::parse_json(&json).ok());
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
