//! Paths that stand for many places: an index for every item, and a key for every entry of a map.
//!
//! Taken as it is, a pattern is also the path of one such place.

use kratchet_syntax::{Path, Segment, Value};

pub(super) const ITEM: Segment = Segment::Index(0);

pub(super) fn entry() -> Segment {
    Segment::Key("a".into())
}

pub(super) fn display(pattern: &[Segment]) -> String {
    let shown = |segment: &Segment| match segment {
        Segment::Field(_) => segment.clone(),
        Segment::Key(_) | Segment::Index(_) => Segment::Key("*".into()),
    };
    Path(pattern.iter().map(shown).collect()).to_string()
}

/// Whether the two agree as far as both go.
pub(super) fn agrees(pattern: &[Segment], path: &[Segment]) -> bool {
    pattern.iter().zip(path).all(|(wanted, found)| match wanted {
        Segment::Field(name) => found.name() == Some(name),
        Segment::Key(_) => found.name().is_some(),
        Segment::Index(_) => found.name().is_none(),
    })
}

/// The places of an object that fit the pattern and have a value.
pub(super) fn places(pattern: &[Segment], object: &Value) -> Vec<Vec<Segment>> {
    pattern.iter().fold(vec![Vec::new()], |parents, segment| {
        let mut found = Vec::new();
        for parent in parents {
            let value = object.follow(&parent);
            let steps: Vec<_> = match segment {
                Segment::Field(name) => value.has(name).then(|| segment.clone()).into_iter().collect(),
                Segment::Key(_) => value.entries().map(|(key, _)| Segment::Key(key.into())).collect(),
                Segment::Index(_) => (0..value.items().len()).map(Segment::Index).collect(),
            };
            found.extend(steps.into_iter().map(|step| [&parent[..], &[step]].concat()));
        }
        found
    })
}
