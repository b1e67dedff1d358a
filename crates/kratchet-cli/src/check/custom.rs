//! The CRDs that count without `--crd`: those among the old objects and those among the inputs.

use kratchet::engine::{Definitions, Engine, Offer, Request, Tier, Way};
use kratchet_core::{Cluster, Releases, Subresource, Value, Verdict, read};

use super::old::OldObjects;
use crate::definitions;
use crate::input::Piece;

pub fn add_stored(old: &OldObjects, definitions: &mut Definitions) {
    for (identity, json) in old.definitions() {
        let Some(outline) = read::documents(json).next().and_then(|it| it.outline("versions")) else { continue };
        let (origin, json) = (format!("the old object {}", identity.name), json.to_owned());
        let load = Box::new(move || Ok((read::parse_json(&json).map_err(|it| it.to_string())?, Releases::NONE)));
        // Old objects are never judged, so one that is no usable CRD is just left out.
        let _ = definitions.add(&outline, Offer { tier: Tier::Stored, origin, load });
    }
}

/// Whatever is wrong with a CRD among the inputs is told when it is judged in its turn.
pub fn add_inputs(
    pieces: &[Piece<'static>],
    old: &OldObjects,
    clusters: &[Cluster],
    way: Way,
    definitions: &mut Definitions,
) {
    for found in definitions::find(pieces).into_iter().flatten() {
        let name = found.outline.get("metadata").get("name").str();
        let old_json = old.definitions().find(|(identity, _)| identity.name == name).map(|(_, json)| json.to_owned());
        let clusters = clusters.to_vec();
        let refusals = move |crd: &Value| {
            let old = old_json.and_then(|json| read::parse_json(&json).ok());
            let refuses = |cluster: &&Cluster| {
                let request = Request { new: crd.clone(), old: old.as_ref(), way, subresource: Subresource::None };
                Engine::new((*cluster).clone()).judge(request).verdict() == Verdict::Denied
            };
            clusters.iter().filter(refuses).map(|cluster| cluster.release).collect()
        };
        let _ = found.offer(Tier::Input, refusals, definitions);
    }
}
