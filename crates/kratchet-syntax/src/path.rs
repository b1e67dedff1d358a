//! Paths in an object: borrowed while walking, owned in a finding.

use std::fmt;

use crate::{Text, Value};

/// One move from a value to a child.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// Prints as `.name`.
    Field(&'a str),
    /// Prints as `[name]`.
    Key(&'a str),
    Index(usize),
}

/// An owned [`Step`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Segment {
    Field(Text),
    Key(Text),
    Index(usize),
}

impl Segment {
    /// A field if the name looks like one, otherwise a key.
    pub fn member(name: &str) -> Self {
        let is_plain = !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        if is_plain { Self::Field(name.into()) } else { Self::Key(name.into()) }
    }

    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Field(name) | Self::Key(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

impl From<Step<'_>> for Segment {
    fn from(step: Step<'_>) -> Self {
        match step {
            Step::Field(name) => Self::Field(name.into()),
            Step::Key(name) => Self::Key(name.into()),
            Step::Index(index) => Self::Index(index),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Path(pub Vec<Segment>);

impl fmt::Display for Path {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(number, segment)| match segment {
            Segment::Field(name) if number == 0 => write!(formatter, "{name}"),
            Segment::Field(name) => write!(formatter, ".{name}"),
            Segment::Key(name) => write!(formatter, "[{name}]"),
            Segment::Index(index) => write!(formatter, "[{index}]"),
        })
    }
}

impl Value {
    /// The value one step below, which is unset if there is none.
    pub fn below(&self, segment: &Segment) -> &Self {
        match segment {
            Segment::Field(name) | Segment::Key(name) => self.get(name),
            Segment::Index(index) => self.items().get(*index).unwrap_or(Self::absent()),
        }
    }

    /// The value at a path, which is unset if there is none.
    pub fn follow(&self, path: &[Segment]) -> &Self {
        path.iter().fold(self, Self::below)
    }

    pub fn follow_mut(&mut self, path: &[Segment]) -> Option<&mut Self> {
        path.iter().try_fold(self, |value, segment| match segment {
            Segment::Field(name) | Segment::Key(name) => value.get_mut(name),
            Segment::Index(index) => value.as_list_mut()?.get_mut(*index),
        })
    }
}

/// The path of a walk that changes the tree, and so cannot use a cursor. It lives on the stack.
#[derive(Clone, Copy, Debug)]
pub struct Trail<'a>(Option<(&'a Trail<'a>, Step<'a>)>);

impl<'a> Trail<'a> {
    pub const ROOT: Trail<'static> = Trail(None);

    pub fn field(&'a self, name: &'a str) -> Self {
        Self(Some((self, Step::Field(name))))
    }

    pub fn key(&'a self, name: &'a str) -> Self {
        Self(Some((self, Step::Key(name))))
    }

    pub fn index(&'a self, index: usize) -> Self {
        Self(Some((self, Step::Index(index))))
    }

    pub fn path(&self) -> Path {
        let links = std::iter::successors(self.0, |(parent, _)| parent.0);
        let mut segments: Vec<Segment> = links.map(|(_, step)| step.into()).collect();
        segments.reverse();
        Path(segments)
    }
}
