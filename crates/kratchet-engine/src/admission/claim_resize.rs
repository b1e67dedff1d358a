//! PersistentVolumeClaimResize: a claim grows only if its class allows that.

use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::default_storage_class::class_of;
use super::resources::amount;
use super::{Attributes, Step};
use crate::context::{Entry, Lookup, STORAGE_CLASS};

kratchet_core::rules! {
    /// A claim asks for more storage only if its StorageClass has `allowVolumeExpansion`.
    EXPANSION = "claim-expansion-allowed";
}

pub(super) static STEP: Step = Step::new("PersistentVolumeClaimResize", handles).validates(validate);

fn handles(request: &Attributes<'_>) -> bool {
    !request.is_create() && request.writes("", "PersistentVolumeClaim")
}

fn validate(claim: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let storage = |claim: &Value| amount(claim.get("spec"), "requests", "storage");
    let grown = request.old.filter(|old| storage(claim) > storage(old));
    if let Some(obstacle) = grown.and_then(|old| obstacle(old, request)) {
        request.inspect(claim, outcome, &EXPANSION, |claim| {
            let size = claim.field("spec").field("resources").field("requests").key("storage");
            size.forbidden(format_args!("cannot grow, since {obstacle}"));
        });
    }
}

fn obstacle(old: &Value, request: &Attributes<'_>) -> Option<String> {
    let name = match class_of(old) {
        // It may have been given a default that is not seen, or is no more.
        None if request.is_old_made_up => return None,
        None | Some("") => return Some("the claim has no StorageClass".into()),
        Some(name) => name,
    };
    match request.context().get(STORAGE_CLASS, "", name) {
        Lookup::Found(Entry { object, identity, origin, .. }) if !object.get("allowVolumeExpansion").bool() => {
            Some(format!("{identity} at {origin} does not set allowVolumeExpansion"))
        }
        Lookup::Missing => Some(format!("its StorageClass {name} does not exist")),
        Lookup::Found(_) | Lookup::Unseen => None,
    }
}
