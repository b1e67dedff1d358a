//! What merging needs to know of a schema, whether it is a built-in descriptor or a CRD's.

use kratchet_syntax::Value;

/// How server-side apply merges a value.
#[derive(Clone, Debug, PartialEq)]
pub enum Merge<'a> {
    Scalar(Scalar),
    /// Anything goes: objects merge by field, and all else is replaced.
    Untyped,
    /// Anything goes, and is replaced as a whole.
    Opaque,
    /// An object that merges by field.
    Fields,
    AtomicMap,
    AtomicList,
    /// A list of scalars that merges by value.
    Set,
    /// A list of objects that merges by these fields.
    Keyed(Vec<ListKey<'a>>),
}

/// The scalar types that server-side apply tells apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scalar {
    String,
    Number,
    Boolean,
    Any,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ListKey<'a> {
    pub name: &'a str,
    /// What an item that omits the field is filed under.
    pub default: Option<Value>,
}

/// How `kubectl apply` patches a value. Custom resources have the default everywhere: a JSON merge patch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Patch<'a> {
    /// A list that is merged, not replaced.
    pub merges_items: bool,
    /// The field that identifies the items of a merged list; a list of scalars has none.
    pub key: Option<&'a str>,
    /// A changed object, or item, keeps only the fields that the manifest has.
    pub retains_keys: bool,
    /// An object that is replaced, not merged.
    pub replaces: bool,
}

/// A node of a schema.
pub trait Layout {
    fn merge(&self) -> Merge<'_>;

    fn patch(&self) -> Patch<'_> {
        Patch::default()
    }

    /// The layout of a struct's field or a map's value.
    fn member(&self, name: &str) -> Option<&dyn Layout>;

    fn item(&self) -> Option<&dyn Layout>;

    /// False if it is known that no list here or below merges by item.
    fn may_merge_items(&self) -> bool {
        true
    }

    /// Whether a member of this name is the entry of a map, and not a declared field.
    fn is_entry(&self, name: &str) -> bool {
        self.member(name).is_none()
    }

    /// Whether an object here may have a member of this name.
    fn allows(&self, name: &str) -> bool {
        self.member(name).is_some() || matches!(self.merge(), Merge::Untyped | Merge::Opaque)
    }
}
