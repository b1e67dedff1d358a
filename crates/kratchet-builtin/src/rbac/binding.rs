use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT};
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;

use super::{GROUP, HUB, metadata};
use crate::Kind;

kratchet_core::rules! {
    /// A binding refers to a role by kind and name, and its subjects are users, groups and service accounts.
    BINDING = "role-binding";
    /// The `roleRef` of a binding never changes.
    ROLE_CHANGE = "role-binding-change";
}

pub(super) static ROLE_BINDING: Kind = Kind::new(HUB, "RoleBinding", &BINDING, role_binding).defaults(defaults);
pub(super) static CLUSTER_ROLE_BINDING: Kind =
    Kind::new(HUB, "ClusterRoleBinding", &BINDING, cluster_role_binding).defaults(defaults);

fn defaults(binding: &mut Value, _: &Cluster) {
    binding.child("roleRef").default("apiGroup", GROUP);
    for subject in binding.items_mut("subjects") {
        if matches!(subject.get("kind").str(), "User" | "Group") {
            subject.default("apiGroup", GROUP);
        }
    }
}

fn role_binding(binding: Cursor) {
    any_binding(binding, &["Role", "ClusterRole"]);
}

fn cluster_role_binding(binding: Cursor) {
    any_binding(binding, &["ClusterRole"]);
    for subject in binding.field("subjects").items() {
        if subject.field("kind").str() == "ServiceAccount" && !subject.has("namespace") {
            subject.field("namespace").missing("is required for a ServiceAccount in a ClusterRoleBinding");
        }
    }
}

fn any_binding(binding: Cursor, role_kinds: &[&str]) {
    metadata(binding);
    let role = binding.field("roleRef");
    role.field("apiGroup").one_of(&[GROUP]);
    role.field("kind").one_of(role_kinds);
    role.field("name").required_as(&PATH_SEGMENT);
    if role.is_changed() {
        let message = "cannot be changed; delete the binding and create it again";
        role.rule(&ROLE_CHANGE, |it| it.fail_change(Reason::Invalid, message));
    }
    binding.field("subjects").items().for_each(subject);
}

fn subject(subject: Cursor) {
    let (kind, name, group) = (subject.field("kind"), subject.field("name"), subject.field("apiGroup"));
    name.required();
    match kind.str() {
        "ServiceAccount" => {
            name.check_if_set(&DNS_SUBDOMAIN);
            group.one_of(&[""]);
        }
        "User" | "Group" => _ = group.one_of(&[GROUP]),
        _ => kind.not_supported(&["ServiceAccount", "User", "Group"]),
    }
}
