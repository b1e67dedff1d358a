//! Fields that Flux or Argo CD is told to leave as the cluster has them.

use kratchet_core::{Finding, Outcome};
use kratchet_syntax::{Segment, Value};

kratchet_core::rules! {
    /// Where it is told to ignore a difference, Flux or Argo CD sends the cluster's value, which is not known.
    LIVE_VALUE = "ignored-difference";
}

/// Turns into doubts the causes at, in or around these JSON pointers. `setting` is where they are written.
pub fn doubt_live_fields(outcome: &mut Outcome, pointers: &[&str], setting: &str) {
    let segment = |it: &Segment| match it {
        Segment::Index(index) => format!("/{index}"),
        Segment::Field(name) | Segment::Key(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
    };
    let is_live = |cause: &mut Finding| {
        let path: String = cause.path.0.iter().map(segment).collect();
        pointers.iter().any(|pointer| pointer.starts_with(&path) || path.starts_with(pointer))
    };
    for cause in outcome.causes.extract_if(.., is_live) {
        let message = format!("may keep the cluster's value, by {setting}. As written it {}", cause.message);
        outcome.doubts.push(Finding { message, fix: None, ..cause.under(&LIVE_VALUE) });
    }
}

/// Whether a selector's `kind` and `name` may mean this object. Any pattern may.
pub fn may_select(selector: &Value, object: &Value) -> bool {
    let may_be = |key, own: &Value| {
        let wanted = selector.get(key).str();
        wanted.is_empty() || wanted == own.str() || wanted.contains(['*', '|', '[', '(', '?', '+', '^', '$'])
    };
    may_be("kind", object.get("kind")) && may_be("name", object.get("metadata").get("name"))
}
