//! The CRDs that count without `--crd`: those among the old objects and those among the inputs.

use kratchet_core::{Cluster, Releases, Subresource, Verdict};
use kratchet_engine::{Definitions, Offer, Request, Tier, World};
use kratchet_syntax::{Value, read};

use super::treatment::Treatments;
use crate::bundle::Sending;
use crate::input::Piece;
use crate::pairing::OldObjects;
use crate::settings::Write;

pub fn add_stored(old: &OldObjects, definitions: &mut Definitions) {
    for old in old.definitions().into_values() {
        let Some(outline) = read::documents(&old.json).next().and_then(|it| it.outline("versions")) else { continue };
        let json = old.json.clone();
        let load = Box::new(move || Ok((read::parse_json(&json).map_err(|it| it.to_string())?, Releases::NONE)));
        // Old objects are never judged, so one that is no usable CRD is just left out.
        let _ = definitions.add(&outline, Offer { tier: Tier::Stored, origin: old.sender.file.clone(), load });
    }
}

/// Whatever is wrong with a CRD among the inputs is told when it is judged in its turn.
pub fn add_inputs(
    pieces: &[Piece<'_>],
    old: &OldObjects,
    clusters: &[Cluster],
    treatments: &Treatments,
    definitions: &mut Definitions,
) {
    let inputs: Vec<_> = crate::definitions::find(pieces).into_iter().flatten().collect();
    let old_definitions = if inputs.is_empty() { Default::default() } else { old.definitions() };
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
