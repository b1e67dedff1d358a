//! One change at one place of an object.

use kratchet_syntax::{Path, Position, Segment, Value, ViewMut};

/// Sets the value at a path whose parent exists, or removes it. An index one past a list's end appends.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub path: Path,
    /// `None` removes.
    pub value: Option<Value>,
}

impl Edit {
    pub fn set(path: &[Segment], value: impl Into<Value>) -> Self {
        Self { path: Path(path.to_vec()), value: Some(value.into()) }
    }

    pub fn remove(path: &[Segment]) -> Self {
        Self { path: Path(path.to_vec()), value: None }
    }

    /// The changed object, unless the path leads nowhere.
    pub fn applied_to(&self, object: &Value) -> Option<Value> {
        let mut changed = object.clone();
        self.apply(&mut changed).map(|()| changed)
    }

    /// `None` if the path leads nowhere.
    pub fn apply(&self, object: &mut Value) -> Option<()> {
        let (last, way) = self.path.0.split_last()?;
        let parent = object.follow_mut(way)?;
        match (parent.view_mut(), last, self.value.clone()) {
            (ViewMut::Map(map), Segment::Field(name) | Segment::Key(name), Some(value)) => map.insert(name, value),
            (ViewMut::Map(map), Segment::Field(name) | Segment::Key(name), None) => drop(map.remove(name)?),
            (ViewMut::List(items), Segment::Index(index), Some(value)) if *index == items.len() => items.push(value),
            (ViewMut::List(items), Segment::Index(index), Some(value)) => *items.get_mut(*index)? = value,
            (ViewMut::List(items), Segment::Index(index), None) if *index < items.len() => drop(items.remove(*index)),
            _ => return None,
        }
        Some(())
    }
}

/// Where the value at a path was written, or else its nearest ancestor.
pub fn position_at(object: &Value, path: &[Segment]) -> Position {
    (0..=path.len()).rev().fold(Position::NONE, |found, length| found.or(object.follow(&path[..length]).position))
}

/// How many steps two paths share. A name counts alike as a field and as a key.
pub(crate) fn shared_steps(left: &[Segment], right: &[Segment]) -> usize {
    left.iter()
        .zip(right)
        .take_while(|(left, right)| left == right || (left.name().is_some() && left.name() == right.name()))
        .count()
}

pub(crate) fn child_path(path: &[Segment], segment: Segment) -> Vec<Segment> {
    path.iter().cloned().chain([segment]).collect()
}

/// The places at and below a path, nearest first, and no more than `most`.
pub(crate) fn places<'a>(object: &'a Value, start: &[Segment], most: usize) -> Vec<(Vec<Segment>, &'a Value)> {
    let mut found = vec![(start.to_vec(), object.follow(start))];
    let mut next = 0;
    while let Some((path, value)) = found.get(next).filter(|_| found.len() < most).cloned() {
        let members = value.entries().map(|(name, member)| (Segment::member(name), member));
        let items = value.items().iter().enumerate().map(|(index, item)| (Segment::Index(index), item));
        let children = members.chain(items).take(most - found.len());
        found.extend(children.map(|(segment, child)| (child_path(&path, segment), child)));
        next += 1;
    }
    found
}
