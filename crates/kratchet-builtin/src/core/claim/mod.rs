//! PersistentVolumeClaim, and the claim templates of StatefulSets and ephemeral volumes.

use kratchet_core::{Cluster, Cursor, Value};

/// The spec of a claim or of a template for claims.
pub(crate) fn spec(_spec: Cursor) {}

/// Defaults a whole claim, as a StatefulSet's template is one.
pub(crate) fn default_claim(claim: &mut Value, _: &Cluster) {
    claim.child("status").default("phase", "Pending");
    claim.child("spec").default("volumeMode", "Filesystem");
}
