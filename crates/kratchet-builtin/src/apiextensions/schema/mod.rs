//! A CRD's `openAPIV3Schema`. Each stage runs only if the one before passed: structure, defaults, CEL rules.

mod cel;
mod cost;
mod defaults;
mod estimates;
mod keywords;
mod lists;
mod node;
mod structural;
mod warnings;

pub use estimates::rule_costs;
use kratchet_core::{Cursor, Reason};
use kratchet_crd::Schema;
use kratchet_syntax::Value;
use node::Node;

kratchet_core::rules! {
    /// The root of a CRD's schema is not nullable. With the status subresource it has no keyword that ties `status`
    /// to the other fields, such as `oneOf` or `maxProperties`.
    ROOT = "crd-schema-root";
}

const AT_ROOT_WITH_STATUS: [&str; 22] = [
    "description",
    "example",
    "exclusiveMaximum",
    "exclusiveMinimum",
    "externalDocs",
    "format",
    "items",
    "maxItems",
    "maxLength",
    "maximum",
    "minItems",
    "minLength",
    "minimum",
    "multipleOf",
    "pattern",
    "properties",
    "required",
    "title",
    "type",
    "uniqueItems",
    "x-kubernetes-preserve-unknown-fields",
    "x-kubernetes-validations",
];

pub(super) fn check(place: Cursor, has_status: bool) -> Schema {
    let schema = Schema::of_resource(place.value());
    let root = Node::root(&schema, place);
    let is_readable = structural::is_readable(place.value());
    let is_sound = place.passes(|place| {
        place.rule(&ROOT, |place| root_keywords(place, has_status));
        let is_fit_for_cel =
            is_readable && place.passes(|_| structural::check(&root)) && place.passes(|_| defaults::check(&root));
        let mut rules = is_fit_for_cel.then(|| cel::Rules::new(place));
        keywords::check(&root, &mut rules);
        rules.into_iter().for_each(cel::Rules::check_total);
    });
    if is_sound && !is_readable {
        structural::unreadable(place);
    }
    warnings::check(&root);
    schema
}

fn root_keywords(root: Cursor, has_status: bool) {
    root.field("nullable").forbidden_if_set("must be false at the root");
    if !has_status {
        return;
    }
    if root.optional("type").is_some_and(|kind| kind.str() != "object") {
        root.field("type").invalid("must be \"object\" at the root");
    } else if let Some((name, _)) = root.value().entries().find(|(name, _)| !AT_ROOT_WITH_STATUS.contains(name)) {
        let message = format_args!("must not have {name} at its root, since the status subresource is on");
        root.field(name).unspelled().fail(Reason::Invalid, message);
    }
}

/// A node and all below it, in no particular order.
fn nodes(root: &Value) -> impl Iterator<Item = &Value> {
    let mut pending = vec![root];
    std::iter::from_fn(move || {
        let node = pending.pop()?;
        for (keyword, value) in node.entries() {
            match keyword {
                "properties" => pending.extend(value.entries().map(|(_, property)| property)),
                "allOf" | "anyOf" | "oneOf" => pending.extend(value.items()),
                "additionalProperties" | "items" | "not" => pending.push(value),
                _ => {}
            }
        }
        Some(node)
    })
}

/// The nodes of all schemas in a CRD's `spec`.
pub(super) fn all_nodes(spec: &Value) -> impl Iterator<Item = &Value> {
    spec.get("versions").items().iter().flat_map(|version| nodes(version.get("schema").get("openAPIV3Schema")))
}

/// The nodes of all schemas of the stored CRD.
fn old_nodes(place: Cursor<'_>) -> impl Iterator<Item = &Value> {
    all_nodes(place.object().old_value().get("spec"))
}
