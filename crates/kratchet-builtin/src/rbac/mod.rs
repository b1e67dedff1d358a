//! rbac.authorization.k8s.io. Whether the writer may grant what a role grants depends on the cluster.

mod binding;
mod role;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] =
    &[&role::ROLE, &role::CLUSTER_ROLE, &binding::ROLE_BINDING, &binding::CLUSTER_ROLE_BINDING];

const GROUP: &str = "rbac.authorization.k8s.io";
const HUB: &str = "rbac.authorization.k8s.io/v1";
