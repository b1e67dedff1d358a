//! The types of `self` and `object`. They are dynamic where there is no schema of a CRD to check against.

use kratchet_cel::{Field, ListType, Schema as CelSchema, Type};
use kratchet_core::Release;
use kratchet_crd::{Additional, Schema};
use rustc_hash::FxHashMap;

use super::path::Shape;

/// As in a rule of the CRD, which sees neither unknown fields nor most of `metadata`.
pub(super) fn as_in_crd(shape: Shape<'_>) -> CelSchema {
    match shape {
        Shape::Custom(schema) if schema.is_visible_to_cel() && !schema.preserves_unknown_fields => {
            schema.cel(Release::NEWEST).clone()
        }
        _ => dynamic(),
    }
}

/// Types that hide nothing, as a webhook sees an object. Each node has one, so that `self` is a part of `object`.
#[derive(Default)]
pub(super) struct WholeTypes(FxHashMap<*const Schema, CelSchema>);

impl WholeTypes {
    pub fn of(&mut self, shape: Shape<'_>) -> CelSchema {
        if let Shape::Custom(schema) = shape { self.of_node(schema) } else { dynamic() }
    }

    fn of_node(&mut self, schema: &Schema) -> CelSchema {
        if let Some(known) = self.0.get(&std::ptr::from_ref(schema)) {
            return known.clone();
        }
        let built = self.build(schema);
        self.0.insert(schema, built.clone());
        built
    }

    fn build(&mut self, schema: &Schema) -> CelSchema {
        let is_open = schema.preserves_unknown_fields || matches!(schema.additional, Additional::Flag(true));
        let built = match (schema.kind, schema.items.as_deref(), schema.values()) {
            _ if is_open && !schema.is_int_or_string => return dynamic(),
            (Some(kratchet_crd::Type::Array), Some(items), _) => {
                let list_type = match &schema.list_type {
                    kratchet_crd::ListType::Atomic => ListType::Atomic,
                    kratchet_crd::ListType::Set => ListType::Set,
                    kratchet_crd::ListType::Map(keys) => ListType::Map(keys.clone()),
                };
                CelSchema::list(self.of_node(items), None, list_type)
            }
            (Some(kratchet_crd::Type::Object), _, Some(values)) => CelSchema::map(self.of_node(values), None),
            (Some(kratchet_crd::Type::Object), ..) => {
                let declared = schema.properties.iter().map(|(name, it)| Field::new(name, self.of_node(it)));
                let implicit = schema.is_resource.then(implicit_fields).into_iter().flatten();
                CelSchema::object(declared.chain(implicit))
            }
            _ => return as_in_crd(Shape::Custom(schema)),
        };
        // On a create `oldObject` is null.
        built.nullable(schema.is_nullable || schema.is_resource && !schema.is_embedded)
    }
}

fn dynamic() -> CelSchema {
    CelSchema::of(Type::Dyn)
}

/// They take the place of what a resource's schema declares for them.
fn implicit_fields() -> [Field; 3] {
    let text = || CelSchema::string("", None, None);
    let list = |items| CelSchema::list(items, None, ListType::Atomic);
    let of_type =
        |names: &'static [&str], schema: CelSchema| names.iter().map(move |it| Field::new(it, schema.clone()));
    let metadata = [
        of_type(&["name", "generateName", "namespace", "uid", "resourceVersion"], text()),
        of_type(&["labels", "annotations"], CelSchema::map(text(), None)),
        of_type(&["finalizers"], list(text())),
        of_type(&["generation", "deletionGracePeriodSeconds"], CelSchema::of(Type::Int)),
        of_type(&["creationTimestamp", "deletionTimestamp"], CelSchema::string("date-time", None, None).nullable(true)),
        of_type(&["ownerReferences", "managedFields"], list(dynamic())),
    ];
    let metadata = CelSchema::object(metadata.into_iter().flatten());
    [Field::new("apiVersion", text()), Field::new("kind", text()), Field::new("metadata", metadata)]
}
