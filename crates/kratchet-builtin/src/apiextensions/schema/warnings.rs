//! What the server accepts in a schema, but warns of when it is new.

use kratchet_core::{Releases, Unique};
use kratchet_crd::{ListType, Type};
use kratchet_syntax::Value;

use super::node::Node;
use super::old_nodes;

kratchet_core::rules! {
    /// The server ignores a `format` that it does not know.
    FORMAT = "crd-unknown-format".since(34).warning();
    /// Server-side apply and CEL do not support a set of objects or lists.
    SET = "crd-compound-set".since(37).warning();
}

const WARNS_FOR_ALL_TYPES: Releases = Releases::since(36);

/// What the stored CRD has already.
struct Seen<'a> {
    formats: Unique<&'a str>,
    set_items: Unique<&'a str>,
}

pub(super) fn check(root: &Node) {
    if root.place.holds(&FORMAT) {
        let is_set = |node: &&Value| node.get("x-kubernetes-list-type").str() == "set";
        let formats = old_nodes(root.place).map(|node| node.get("format").str()).collect();
        let set_items = old_nodes(root.place).filter(is_set).map(|node| node.get("items").get("type").str()).collect();
        walk(root, &Seen { formats, set_items });
    }
}

fn walk(node: &Node, old: &Seen) {
    let (schema, release) = (node.schema, node.place.cluster().release);
    if !schema.format.is_empty()
        && (schema.kind == Some(Type::String) || WARNS_FOR_ALL_TYPES.contains(release))
        && !schema.has_known_format(release)
        && !old.formats.contains(&schema.format.as_str())
    {
        let message = format_args!("is {:?}, which the server does not know here and will not check", schema.format);
        node.place.field("format").rule(&FORMAT, |it| it.warn(message));
    }
    if schema.list_type == ListType::Set
        && let Some(kind @ (Type::Array | Type::Object)) = schema.items.as_ref().and_then(|item| item.kind)
        && !old.set_items.contains(&kind.name())
    {
        let message = format_args!("makes a set of {}s, which server-side apply and CEL do not support", kind.name());
        node.place.field("x-kubernetes-list-type").rule(&SET, |it| it.warn(message));
    }
    node.children().for_each(|child| walk(&child, old));
}
