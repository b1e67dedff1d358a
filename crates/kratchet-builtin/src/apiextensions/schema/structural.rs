//! A structural schema gives every field one type, outside of `allOf`, `anyOf`, `oneOf` and `not`.

use kratchet_core::{Cursor, Releases};
use kratchet_crd::{Schema, Type};
use kratchet_syntax::Value;

use super::node::{Link, Node};
use super::{all_nodes, nodes};

kratchet_core::rules! {
    /// A CRD's schema is structural: each field has a type, and `allOf`, `anyOf`, `oneOf` and `not` only constrain
    /// values. Forgiven only in a CRD from before `v1` that has `spec.preserveUnknownFields` and uses no default and
    /// no `x-kubernetes-` keyword.
    STRUCTURAL = "crd-structural".forgive(OldViolates);
}

const ALTERNATIVES_TAKE_CLOSED_OBJECTS: Releases = Releases::since(31);
const EXAMPLES_ARE_STRUCTURE: Releases = Releases::since(36);

const NOT_IN_ALTERNATIVES: [&str; 13] = [
    "additionalProperties",
    "default",
    "description",
    "nullable",
    "title",
    "type",
    "x-kubernetes-embedded-resource",
    "x-kubernetes-int-or-string",
    "x-kubernetes-list-map-keys",
    "x-kubernetes-list-type",
    "x-kubernetes-map-type",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-validations",
];

/// The server does not look at the structure of a schema with a keyword that it cannot hold.
pub(super) fn is_readable(root: &Value) -> bool {
    nodes(root).flat_map(Value::entries).all(|(keyword, value)| match keyword {
        "$ref" | "$schema" | "definitions" | "dependencies" | "id" | "patternProperties" => value.is_empty(),
        "additionalItems" => false,
        "items" => value.items().is_empty(),
        "x-kubernetes-preserve-unknown-fields" => value.bool(),
        _ => true,
    })
}

/// For the one such keyword that no other check reports.
pub(super) fn unreadable(root: Cursor) {
    unless_exempt(root, |root| root.invalid("must not have the keyword $schema anywhere"));
}

pub(super) fn check(root: &Node) {
    unless_exempt(root.place, |_| {
        field(root);
        root.children()
            .filter(Node::is_alternative)
            .for_each(|it| declared_outside(&it, Some(root.schema), root.place));
    });
}

fn unless_exempt(root: Cursor, check: impl FnOnce(Cursor)) {
    let is_modern = |keyword: &str| {
        keyword == "default" || (keyword.starts_with("x-kubernetes-") && keyword != "x-kubernetes-map-type")
    };
    let is_exempt = || {
        let spec = root.object().value().get("spec");
        spec.get("preserveUnknownFields").bool()
            && !all_nodes(spec).flat_map(Value::entries).any(|(keyword, _)| is_modern(keyword))
            && root.run().old_violates(&STRUCTURAL)
    };
    root.rule_forgiven_if(&STRUCTURAL, is_exempt, check);
}

fn field(node: &Node) {
    let Node { schema, place, link, .. } = *node;
    let kind = place.field("type");
    if schema.is_embedded {
        type_for(place, "object", "x-kubernetes-embedded-resource");
        if schema.properties.is_empty() && !schema.preserves_unknown_fields {
            let message = "is required in an embedded resource, unless it has x-kubernetes-preserve-unknown-fields";
            place.field("properties").missing(message);
        }
    } else if !kind.is_set() && !schema.is_int_or_string && !schema.preserves_unknown_fields {
        kind.missing("is required, unless x-kubernetes-int-or-string or x-kubernetes-preserve-unknown-fields is set");
    }
    if link == Link::Root && kind.is_set() && kind.str() != "object" {
        kind.invalid("must be \"object\" at the root");
    }
    if schema.kind == Some(Type::Array) && schema.items.is_none() {
        place.field("items").missing("is required for an array");
    }
    if schema.is_resource {
        place.field("additionalProperties").forbidden_if_set("must not be set at the root or in an embedded resource");
    }
    if schema.is_int_or_string {
        for (_, other) in place.set_fields(&["x-kubernetes-embedded-resource", "x-kubernetes-preserve-unknown-fields"])
        {
            other.invalid("must not be set together with x-kubernetes-int-or-string");
        }
    }
    if node.is_implicit() {
        implicit_field(node);
    }
    pattern(node);
    node.children().for_each(|child| if child.is_alternative() { alternative(&child) } else { field(&child) });
}

/// A keyword that is for one type only.
pub(super) fn type_for(node: Cursor, expected: &str, keyword: &str) {
    let kind = node.field("type");
    if !kind.is_set() {
        kind.missing(format_args!("is required, and must be {expected:?} for {keyword}"));
    } else if kind.str() != expected {
        kind.invalid(format_args!("must be {expected:?} for {keyword}"));
    }
}

fn implicit_field(node: &Node) {
    let is_metadata = node.link == Link::Property("metadata");
    node.place.field("type").invalid_unless_one_of(&[if is_metadata { "object" } else { "string" }]);
    if !is_metadata || node.parent.is_some_and(|parent| parent.link != Link::Root) {
        return;
    }
    let is_allowed = |(keyword, value): &(&str, &Value)| match *keyword {
        "default" | "type" => true,
        "example" | "externalDocs" => !EXAMPLES_ARE_STRUCTURE.contains(node.place.cluster().release),
        "properties" => value.entries().all(|(name, _)| matches!(name, "name" | "generateName")),
        _ => false,
    };
    if let Some((keyword, _)) = node.place.value().entries().find(|entry| !is_allowed(entry)) {
        let message =
            format_args!("may only have a type and the properties name and generateName; check its {keyword}");
        node.place.field(keyword).unspelled().forbidden(message);
    }
}

fn pattern(node: &Node) {
    let (Some(pattern), release) = (&node.schema.pattern, node.place.cluster().release) else { return };
    let place = node.place.field("pattern");
    match pattern.compiled().map(|pattern| pattern.first_release()) {
        Ok(first) if Releases::since(first).contains(release) => {}
        Ok(first) => place.invalid(format_args!("uses syntax that Kubernetes reads only from 1.{first}")),
        Err(why) => place.invalid(format_args!("must be a regular expression in Go's syntax, but {why}")),
    }
}

fn alternative(node: &Node) {
    if spells_int_or_string(node) {
        return;
    }
    let takes_closed = ALTERNATIVES_TAKE_CLOSED_OBJECTS.contains(node.place.cluster().release);
    for (keyword, place) in node.place.set_fields(&NOT_IN_ALTERNATIVES) {
        if !(takes_closed && keyword == "additionalProperties" && place.value().as_bool() == Some(false)) {
            place.forbidden("must not be set inside allOf, anyOf, oneOf or not; declare it outside");
        }
    }
    let metadata = node.place.field("properties").key("metadata");
    metadata.forbidden_if_set("must not be named inside allOf, anyOf, oneOf or not");
    pattern(node);
    node.children().filter(|child| child.link != Link::Values).for_each(|child| alternative(&child));
}

/// The one use of `type` in an alternative: `anyOf: [{type: integer}, {type: string}]`, on a field or in its first `allOf`.
fn spells_int_or_string(node: &Node) -> bool {
    let (Link::Alternative("anyOf", _), Some(owner)) = (node.link, node.parent) else { return false };
    let is_only = |option: &Value, kind| option.len() == 1 && option.get("type").str() == kind;
    let outer = owner.lineage().skip(usize::from(owner.link == Link::Alternative("allOf", 0)));
    matches!(owner.place.value().get("anyOf").items(), [int, text] if is_only(int, "integer") && is_only(text, "string"))
        && !{ outer }.any(Node::is_alternative)
}

/// What an alternative names must be declared outside it too. The server checks that only for those of the root.
fn declared_outside(node: &Node, outside: Option<&Schema>, outside_place: Cursor) {
    let Some(outside) = outside else {
        let message = format_args!("is required, since {} names it", node.place.server_path());
        return node.place.spelled_like(outside_place).missing(message);
    };
    for child in node.children() {
        match child.link {
            Link::Property(name) => {
                declared_outside(&child, outside.properties.get(name), outside_place.field("properties").key(name));
            }
            Link::Items => declared_outside(&child, outside.items.as_deref(), outside_place.field("items")),
            Link::Alternative(..) => declared_outside(&child, Some(outside), outside_place),
            Link::Root | Link::Values => {}
        }
    }
}
