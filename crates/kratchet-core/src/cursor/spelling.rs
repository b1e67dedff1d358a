//! The real path of a place, and the server's spelling of it where that is no real path.

use super::{Cursor, Link};
use kratchet_syntax::{Path, Position, Segment, Step};

#[derive(Clone, Copy)]
pub(super) enum Spelling<'a> {
    Renamed(&'a str),
    Omitted,
    Extended(Step<'a>),
    Rooted(&'a str),
    Like(Cursor<'a>),
}

/// Each of these keeps the value and the real path, and changes the `field` of causes at and below this place.
impl<'a> Cursor<'a> {
    /// The server writes the last step as this name: `downwardAPI` as `downwarAPI`.
    pub fn spelled(self, name: &'a str) -> Self {
        self.respelled(Spelling::Renamed(name))
    }

    /// The server leaves the last step out, most often an index or a key.
    pub fn unspelled(self) -> Self {
        self.respelled(Spelling::Omitted)
    }

    /// The server adds a step that the object does not have.
    pub fn spelled_with(self, step: Step<'a>) -> Self {
        self.respelled(Spelling::Extended(step))
    }

    /// The server writes this text for the whole path: `spec.taints` as `metadata.taints`.
    pub fn spelled_from_root(self, path: &'a str) -> Self {
        self.respelled(Spelling::Rooted(path))
    }

    /// The server names that other place.
    pub fn spelled_like(self, other: Self) -> Self {
        self.respelled(Spelling::Like(other))
    }

    fn respelled(self, spelling: Spelling<'a>) -> Self {
        self.linked(Link::Respelled(spelling), self.0.value, self.0.old)
    }

    pub fn path(self) -> Path {
        let mut segments: Vec<Segment> = self.steps_upward().map(Segment::from).collect();
        segments.reverse();
        Path(segments)
    }

    pub fn server_path(self) -> Path {
        let mut path = Path::default();
        for place in self.ancestry().collect::<Vec<_>>().into_iter().rev() {
            match place.link {
                Link::Same => {}
                Link::Step(step) | Link::Respelled(Spelling::Extended(step)) => path.0.push(step.into()),
                Link::Respelled(Spelling::Renamed(name)) => {
                    path.0.pop();
                    path.0.push(Segment::Field(name.into()));
                }
                Link::Respelled(Spelling::Omitted) => drop(path.0.pop()),
                Link::Respelled(Spelling::Rooted("")) => path.0.clear(),
                Link::Respelled(Spelling::Rooted(text)) => path.0 = vec![Segment::Field(text.into())],
                Link::Respelled(Spelling::Like(other)) => path = other.server_path(),
            }
        }
        path
    }

    /// Where the value was written, or else its nearest ancestor.
    pub fn position(self) -> Position {
        self.ancestry().fold(Position::NONE, |found, place| found.or(place.value.position))
    }
}
