//! Takes from an accepted object all that it does not need.

use kratchet_syntax::{Escapes, Segment, Value};

use super::{Generator, put, schema_at};

/// The bytes of all objects that one shrinking may try.
const BUDGET: usize = 4_000_000;

impl Generator<'_> {
    /// Removes fields and items for as long as the object stays accepted and `keep` holds.
    pub fn shrink(&self, object: Value, keep: &dyn Fn(&Value) -> bool) -> Value {
        let mut shrinking =
            Shrinking { generator: self, keep, size: object.json_size(Escapes::Needed), object, budget: BUDGET };
        loop {
            let before = shrinking.size;
            shrinking.below(&mut Vec::new());
            if shrinking.size == before {
                return shrinking.object;
            }
        }
    }
}

struct Shrinking<'a> {
    generator: &'a Generator<'a>,
    keep: &'a dyn Fn(&Value) -> bool,
    object: Value,
    size: usize,
    budget: usize,
}

impl Shrinking<'_> {
    fn below(&mut self, path: &mut Vec<Segment>) {
        self.drop_items(path);
        let (value, schema) = (self.object.follow(path), schema_at(self.generator.schema(), path));
        let members = value.entries().map(|(name, _)| Segment::Field(name.into()));
        let children: Vec<_> = members.chain((0..value.items().len()).map(Segment::Index)).collect();
        let is_metadata = matches!(&path[..], [only] if only.name() == Some("metadata"));
        for child in children {
            let is_needed = child.name().is_none_or(|name| {
                (is_metadata && matches!(name, "name" | "namespace"))
                    || schema.is_some_and(|it| it.is_implicit(name) || it.required.iter().any(|field| field == name))
            });
            path.push(child);
            if self.budget > 0 && (is_needed || !self.attempt(path, None)) {
                self.below(path);
            }
            path.pop();
        }
    }

    /// Tries to drop the whole, then halves, and so on down to single items.
    fn drop_items(&mut self, path: &[Segment]) {
        let mut span = self.object.follow(path).items().len();
        while span > 0 {
            let mut start = 0;
            while let items = self.object.follow(path).items()
                && start < items.len()
                && self.budget > 0
            {
                let rest = [&items[..start], &items[items.len().min(start + span)..]].concat();
                if !self.attempt(path, Some(rest.into())) {
                    start += span;
                }
            }
            span /= 2;
        }
    }

    fn attempt(&mut self, path: &[Segment], value: Option<Value>) -> bool {
        self.budget = self.budget.saturating_sub(self.size);
        let mut smaller = self.object.clone();
        put(self.generator.schema(), &mut smaller, path, value);
        let is_good = (self.keep)(&smaller) && self.generator.accepts(&smaller);
        if is_good {
            (self.size, self.object) = (smaller.json_size(Escapes::Needed), smaller);
        }
        is_good
    }
}
