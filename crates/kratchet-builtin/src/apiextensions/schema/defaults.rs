//! The defaults in a schema.

use kratchet_crd::DefaultChecker;
use kratchet_syntax::Value;

use super::node::{Link, Node};

kratchet_core::rules! {
    /// A default in a CRD passes its own schema and CEL rules.
    DEFAULT = "crd-default";
    /// A default in a CRD has no field that its schema lacks.
    FIELDS = "crd-default-fields".forgive(OldViolates);
}

pub(super) fn check(root: &Node) {
    root.place.rule(&DEFAULT, |_| walk(root, &mut DefaultChecker::default()));
}

fn walk(node: &Node, checker: &mut DefaultChecker) {
    if let Some(default) = node.place.optional("default") {
        match resource_around(node, default.value()) {
            Some(resource) => checker.check_in_metadata(node.schema, default, resource),
            None => {
                default.rule(&FIELDS, |default| DefaultChecker::check_fields(node.schema, default));
                checker.check(node.schema, default);
            }
        }
    }
    // The server does not look at defaults under `additionalProperties`.
    let children = node.children().filter(|child| matches!(child.link, Link::Property(_) | Link::Items));
    children.for_each(|child| walk(&child, checker));
}

/// For a default in or under `apiVersion`, `kind` or `metadata`: a resource that holds just this value.
fn resource_around(node: &Node, default: &Value) -> Option<Value> {
    let depth = node.lineage().take_while(|it| !it.schema.is_resource).position(Node::is_implicit)?;
    Some(node.lineage().take(depth + 1).fold(default.clone(), |inner, node| match node.link {
        Link::Property(name) => [(name, inner)].into(),
        _ => vec![inner].into(),
    }))
}
