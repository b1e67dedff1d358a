//! The keywords of each node of a schema, by themselves.

use kratchet_core::Cursor;
use kratchet_crd::{Additional, Schema, Type};

use super::node::{Link, Node};
use super::{cel, lists};

kratchet_core::rules! {
    /// A CRD's schema keeps to the part of OpenAPI that the server supports: no `$ref`, `uniqueItems`,
    /// `patternProperties` and the like, and not both `properties` and `additionalProperties`.
    KEYWORDS = "crd-schema-keywords";
    /// A `type` in a CRD's schema is one of OpenAPI's six.
    TYPE = "crd-schema-type".forgive(OldViolates);
}

/// Tells whether the node and those below it passed. Only then does the server compile the node's rules.
pub(super) fn check(node: &Node, rules: &mut Option<cel::Rules>) -> bool {
    let mut is_sound = node.place.passes(|place| {
        place.rule(&KEYWORDS, |_| keywords(node));
        lists::check(node);
        cel::entries(node);
    });
    node.children().for_each(|child| is_sound &= check(&child, rules));
    if !is_sound {
        unsupported_children(node);
    }
    if let Some(rules) = rules.as_mut().filter(|_| is_sound) {
        rules.compile(node);
    }
    is_sound
}

/// The server goes on into schemas under keywords that it has refused.
fn unsupported_children(node: &Node) {
    let named = node.place.set_fields(&["definitions", "dependencies"]).flat_map(|(_, map)| map.entries());
    for place in named.map(|(_, place)| place).chain(node.place.field("items").items()) {
        let schema = Schema::of_value(place.value());
        check(&Node { schema: &schema, place, link: Link::Items, parent: Some(node) }, &mut None);
    }
}

fn keywords(node: &Node) {
    for (keyword, value) in node.place.value().entries() {
        let place = || node.place.field(keyword);
        match keyword {
            "type" if node.schema.kind.is_none() => unknown_type(place()),
            "$ref" | "definitions" => place().forbidden("is not supported; write the schema out in its place"),
            "additionalItems" | "id" | "patternProperties" => place().forbidden("is not supported"),
            "items" if !value.items().is_empty() => place().forbidden("must be one schema, not a list of them"),
            "uniqueItems" => place().forbidden("is not supported; use `x-kubernetes-list-type: set`"),
            "additionalProperties"
                if !node.schema.properties.is_empty() && !matches!(node.schema.additional, Additional::Flag(true)) =>
            {
                place().forbidden("must not be set together with properties; unknown fields are dropped anyway");
            }
            "x-kubernetes-preserve-unknown-fields" if !value.bool() => place().invalid("must be true, or left out"),
            "x-kubernetes-embedded-resource" if node.lineage().any(Node::is_implicit) => {
                place().forbidden("must not be set inside apiVersion, kind or metadata");
            }
            "default" => default(node, place()),
            _ => {}
        }
    }
    if !node.place.value().get("dependencies").is_null() {
        node.place.field("dependencies").forbidden("is not supported; use a CEL rule");
    }
}

fn unknown_type(kind: Cursor) {
    kind.rule(&TYPE, |kind| kind.not_supported(&Type::ALL.map(Type::name)));
    if kind.str() == "null" {
        kind.forbidden("cannot be \"null\"; use `nullable: true`");
    }
}

fn default(node: &Node, default: Cursor) {
    let is_of_root = |it: &Node| it.is_implicit() && it.parent.is_some_and(|parent| parent.link == Link::Root);
    let is_map_in_metadata = |it: &Node| it.link == Link::Values && it.lineage().any(Node::is_implicit);
    if node.lineage().any(is_of_root) {
        default.forbidden("must not be set for the object's own apiVersion, kind or metadata");
    } else if node.lineage().any(is_map_in_metadata) {
        default.forbidden("must not be set under additionalProperties in metadata");
    }
}
