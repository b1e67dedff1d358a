//! Which of a cluster's storage or ingress classes are marked as the default.

use std::cmp::Reverse;

use crate::Context;
use crate::context::{Entry, Kind};

/// The one that counts comes first: the newest, and of equally new ones the first by name.
pub(super) fn defaults<'a>(context: &'a Context, kind: Kind<'_>, annotations: &[&str]) -> Vec<&'a Entry> {
    let mut classes = context.search(kind, "", &"default".into(), |class| {
        let own = class.object.get("metadata").get("annotations");
        annotations.iter().any(|name| own.get(name).str() == "true")
    });
    classes.sort_by_key(|class| {
        let stored = context.editions(kind, "", class.name()).find(|edition| edition.is_stored);
        let created = stored.map(|it| it.object.get("metadata").get("creationTimestamp").str());
        // One that is not stored yet will be the newest.
        Reverse((created.is_none(), created))
    });
    classes
}
