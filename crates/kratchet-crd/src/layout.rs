//! How both kinds of apply merge a custom resource.

use kratchet_catalog::{Node, Shape, shapes};
use kratchet_core::{Layout, ListKey, Merge, Scalar};

use crate::{ListType, Schema, Type};

pub(crate) static METADATA: Node = Node::of(Shape::Struct(&shapes::meta_v1_ObjectMeta));
pub(crate) static TEXT: Node = Node::of(Shape::String);

/// A built-in descriptor without its patch strategies, since `kubectl apply` replaces every list of a custom resource.
struct Metadata(&'static Node);

impl Layout for Metadata {
    fn merge(&self) -> Merge<'_> {
        self.0.merge()
    }

    fn member(&self, name: &str) -> Option<&dyn Layout> {
        static LISTS: std::sync::LazyLock<[(&str, Option<Metadata>); 2]> = std::sync::LazyLock::new(|| {
            let field = |name| shapes::meta_v1_ObjectMeta.field_in_any_release(name);
            ["finalizers", "ownerReferences"].map(|name| (name, field(name).map(|field| Metadata(&field.node))))
        });
        match LISTS.iter().find(|(list, _)| *list == name) {
            Some((_, Some(list))) => Some(list),
            _ => self.0.member(name),
        }
    }

    fn item(&self) -> Option<&dyn Layout> {
        self.0.item()
    }
}

impl Layout for Schema {
    fn merge(&self) -> Merge<'_> {
        match self.kind {
            _ if self.is_int_or_string => Merge::Scalar(Scalar::Any),
            Some(Type::String) => Merge::Scalar(Scalar::String),
            Some(Type::Integer | Type::Number) => Merge::Scalar(Scalar::Number),
            Some(Type::Boolean) => Merge::Scalar(Scalar::Boolean),
            Some(Type::Object) if self.is_atomic_map => Merge::AtomicMap,
            Some(Type::Object) => Merge::Fields,
            Some(Type::Array) => match &self.list_type {
                ListType::Atomic => Merge::AtomicList,
                ListType::Set => Merge::Set,
                ListType::Map(keys) => {
                    let default = |name: &str| self.items.as_ref()?.properties.get(name)?.default.clone();
                    Merge::Keyed(keys.iter().map(|name| ListKey { name, default: default(name) }).collect())
                }
            },
            None => Merge::Untyped,
        }
    }

    fn member(&self, name: &str) -> Option<&dyn Layout> {
        static RESOURCE_METADATA: Metadata = Metadata(&METADATA);
        match name {
            "metadata" if self.is_resource => Some(&RESOURCE_METADATA),
            _ if self.is_implicit(name) => Some(&TEXT),
            _ => Some(self.child(name)?),
        }
    }

    fn item(&self) -> Option<&dyn Layout> {
        Some(self.items.as_deref()?)
    }

    fn may_merge_items(&self) -> bool {
        self.holds.unique_lists || self.holds.embedded || self.is_resource
    }

    fn is_entry(&self, name: &str) -> bool {
        !self.properties.contains_key(name) && !self.is_implicit(name)
    }

    fn allows(&self, name: &str) -> bool {
        self.preserves_unknown_fields || self.member(name).is_some()
    }
}
