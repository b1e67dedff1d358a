//! The place in the input that a result came from.

use kratchet_syntax::{Map, Path, Segment, Value};

#[derive(Clone, Copy)]
pub(crate) enum Focus<'a> {
    Value(&'a Value),
    /// A key that was sought in vain.
    Missing(&'a Map, &'a str),
}

impl Focus<'_> {
    /// Searches the whole value, so it is only for a result that is reported.
    pub fn path_in(self, root: &Value) -> Option<Path> {
        self.steps_back_to(root).map(|steps| Path(steps.into_iter().rev().collect()))
    }

    fn steps_back_to(self, value: &Value) -> Option<Vec<Segment>> {
        match (self, value.as_map()) {
            (Self::Value(sought), _) if std::ptr::eq(sought, value) => return Some(Vec::new()),
            (Self::Missing(sought, key), Some(map)) if std::ptr::eq(sought, map) => {
                return Some(vec![Segment::member(key)]);
            }
            _ => {}
        }
        let in_member = |(name, member)| Some((self.steps_back_to(member)?, Segment::member(name)));
        let in_item = |(index, item)| Some((self.steps_back_to(item)?, Segment::Index(index)));
        let found = value.entries().find_map(in_member).or_else(|| value.items().iter().enumerate().find_map(in_item));
        let (mut steps, step) = found?;
        steps.push(step);
        Some(steps)
    }
}
