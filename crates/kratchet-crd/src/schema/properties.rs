//! The properties of a schema's node.

use std::ops::Deref;

use indexmap::IndexMap;
use kratchet_syntax::{Tags, Text, is_same_name};
use rustc_hash::FxBuildHasher;

use super::Schema;

type ByName = IndexMap<Text, Schema, FxBuildHasher>;

/// In the order of the CRD, unless there are many.
#[derive(Default)]
pub struct Properties {
    by_name: ByName,
    /// They find most names sooner than hashing does.
    tags: Tags,
}

impl Properties {
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&Schema> {
        let candidate = self.tags.first_candidate(name)?;
        match self.by_name.get_index(candidate) {
            Some((its_name, schema)) if is_same_name(its_name, name) => Some(schema),
            _ => self.by_hash(name),
        }
    }

    #[inline(never)]
    fn by_hash(&self, name: &str) -> Option<&Schema> {
        self.by_name.get(name)
    }

    pub fn insert(&mut self, name: &str, schema: Schema) {
        self.by_name.insert(name.into(), schema);
        self.tags = Tags::of(self.by_name.keys().map(Text::as_str));
    }

    pub(super) fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Schema)> {
        self.by_name.iter_mut().map(|(name, schema)| (name.as_str(), schema))
    }

    pub(super) fn of<'a>(count: usize, all: impl Iterator<Item = (&'a str, Schema)>) -> Self {
        let mut by_name = ByName::with_capacity_and_hasher(count, FxBuildHasher);
        by_name.extend(all.map(|(name, schema)| (name.into(), schema)));
        Self { tags: Tags::of(by_name.keys().map(Text::as_str)), by_name }
    }
}

impl Deref for Properties {
    type Target = ByName;

    fn deref(&self) -> &ByName {
        &self.by_name
    }
}
