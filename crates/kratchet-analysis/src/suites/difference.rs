//! The fields in which a stored object is not as a test expects.

use kratchet_core::Secrecy;
use kratchet_syntax::{Path, Position, Segment, Value, View};

/// The server or the runner sets these.
const NOT_COMPARED: [&str; 9] = [
    "name",
    "generateName",
    "namespace",
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "managedFields",
    "selfLink",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Whole,
    /// Only the fields that are expected count, and `null` stands for one that is not there.
    Subset,
}

/// Each difference in words, with the position of the expected value or of its nearest ancestor.
pub fn between(expected: &Value, got: &Value, extent: Extent) -> Vec<(Position, String)> {
    let secrecy = Secrecy::of_kind(got.get("kind").str(), true);
    let roots = [expected, got].map(comparable);
    let mut walk = Walk { roots: &roots, secrecy, extent, path: Path::default(), found: Vec::new() };
    walk.compare(&roots[0], &roots[1], expected.position);
    walk.found
}

fn comparable(object: &Value) -> Value {
    let mut object = object.clone();
    let metadata = object.child("metadata");
    NOT_COMPARED.iter().for_each(|key| drop(metadata.remove(key)));
    object
}

struct Walk<'a> {
    roots: &'a [Value; 2],
    secrecy: Secrecy,
    extent: Extent,
    path: Path,
    found: Vec<(Position, String)>,
}

impl Walk<'_> {
    fn compare(&mut self, expected: &Value, got: &Value, above: Position) {
        let (position, is_whole) = (expected.position.or(above), self.extent == Extent::Whole);
        let mut descend = |segment, expected, got| {
            self.path.0.push(segment);
            self.compare(expected, got, position);
            self.path.0.pop();
        };
        match (expected.view(), got.view()) {
            (View::Null, View::Null) if !is_whole => {}
            (View::Map(_), View::Map(_)) if got.is_set() => {
                let unexpected = got.entries().filter(|(key, _)| is_whole && !expected.has(key));
                for (key, _) in expected.entries().chain(unexpected) {
                    descend(Segment::member(key), expected.get(key), set_or_absent(got.get(key)));
                }
            }
            (View::List(expected), View::List(got)) => {
                for index in 0..expected.len().max(got.len()) {
                    let [expected, got] = [expected, got].map(|items| items.get(index).unwrap_or(Value::absent()));
                    descend(Segment::Index(index), expected, got);
                }
            }
            _ if expected == got => {}
            _ => {
                let hides = |root| [expected, got].iter().any(|it| self.secrecy.along(&self.path, root).hides(it));
                let is_hidden = self.roots.iter().any(hides);
                let shown = |value: &Value| match value.is_set() {
                    false => "nothing".into(),
                    true if is_hidden => "a hidden value".into(),
                    true => value.to_string(),
                };
                self.found.push((position, format!("{}: expected {}, got {}", self.path, shown(expected), shown(got))));
            }
        }
    }
}

fn set_or_absent(value: &Value) -> &Value {
    value.if_set().unwrap_or(Value::absent())
}
