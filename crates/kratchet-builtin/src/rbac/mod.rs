//! rbac.authorization.k8s.io. Whether the writer may grant what a role grants depends on the cluster.

mod binding;
mod role;

use kratchet_core::formats::PATH_SEGMENT;
use kratchet_core::{Cursor, meta};

use crate::Kind;

pub(crate) static KINDS: &[&Kind] =
    &[&role::ROLE, &role::CLUSTER_ROLE, &binding::ROLE_BINDING, &binding::CLUSTER_ROLE_BINDING];

const GROUP: &str = "rbac.authorization.k8s.io";
const HUB: &str = "rbac.authorization.k8s.io/v1";

/// Unlike other kinds, these ask of a `generateName` all that they ask of a name.
fn metadata(object: Cursor) {
    crate::shared::metadata::metadata(object, &PATH_SEGMENT);
    if let Some(prefix) = object.field("metadata").optional("generateName").filter(|it| matches!(it.str(), "." | ".."))
    {
        prefix.rule(&meta::NAME, |it| _ = it.check(&PATH_SEGMENT));
    }
}
