//! A change that has been noticed, and not yet judged.

use kratchet_core::{Reason, Rule};
use kratchet_crd::{CelRule, Schema};
use kratchet_syntax::{Difference, Position, Segment, Value};

pub(super) struct Change<'a> {
    /// A [`pattern`](super::pattern) of places in an object.
    pub path: Vec<Segment>,
    pub id: &'static str,
    pub message: String,
    pub position: Position,
    pub outlook: Outlook<'a>,
}

pub(super) enum Outlook<'a> {
    Safe,
    /// It refuses nothing, but has this effect.
    Notice(&'static str),
    /// No witness can show what may go wrong.
    Doubt(&'static str),
    /// One of these values is likely to be refused here. `None` leaves the field out.
    Values(Sign, Vec<Option<Value>>),
    /// `allOf`, `anyOf`, `oneOf` or `not` may refuse more.
    Junctors,
    /// What stays the same around the field sees another value, and may refuse it.
    Meaning(Trigger, &'static str),
    /// A default that no keyword sees. It has this effect, if no rule objects.
    Default(&'static str),
    /// A rule with `oldSelf` that is gone.
    Freed(&'a CelRule),
    /// A rule that is new, and those that have gone from its node.
    Rule(&'a CelRule, Vec<&'a CelRule>),
    /// A rule with `oldSelf` that is no change to old objects. It counts only if it refuses an unchanged object.
    Standing(&'a CelRule),
}

/// How to tell that a cause comes from a change.
#[derive(Clone, Copy)]
pub(super) struct Sign {
    /// The engine's rules; none stands for any.
    pub rules: &'static [&'static Rule],
    pub reason: Option<Reason>,
    /// How many steps below the changed node the cause can lie.
    pub reach: usize,
}

impl Sign {
    pub const fn of(rules: &'static [&'static Rule]) -> Self {
        Self { rules, reason: None, reach: 0 }
    }

    pub const fn with(self, reason: Reason) -> Self {
        Self { reason: Some(reason), ..self }
    }

    pub const fn within(self, reach: usize) -> Self {
        Self { reach, ..self }
    }
}

/// The values whose meaning a change alters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Trigger {
    Absent,
    Null,
    Any,
}

/// A node of a schema, with the text that it was parsed from.
#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub schema: &'a Schema,
    pub source: &'a Value,
    /// By its own keyword, or by that of a list that it is an item of.
    pub keeps_unknown: bool,
}

impl Outlook<'_> {
    pub fn values(sign: Sign, values: impl IntoIterator<Item = Value>) -> Self {
        const MOST: usize = 24;
        Self::Values(sign, values.into_iter().take(MOST).map(Some).collect())
    }
}

/// Such as `maximum changed from 9 to 5`.
pub(super) fn describe(keyword: &str, old: &Value, new: &Value) -> String {
    match (old.is_null(), new.is_null()) {
        (true, true) => format!("{keyword} changed"),
        (true, false) => format!("{keyword} {} was added", new.brief()),
        (false, true) => format!("{keyword} {} was removed", old.brief()),
        (false, false) if !new.brief().ends_with('…') => {
            format!("{keyword} changed from {} to {}", old.brief(), new.brief())
        }
        (false, false) => format!("{keyword} changed{}", first_difference(old, new)),
    }
}

/// For values that are too long to be shown whole.
fn first_difference(old: &Value, new: &Value) -> String {
    const CONTEXT: usize = 12;
    let Some((before, after)) = old.as_str().zip(new.as_str()) else {
        return Difference::between(old, new).map(|it| format!(": {it}")).unwrap_or_default();
    };
    let shared = before.chars().zip(after.chars()).take_while(|(left, right)| left == right).count();
    let skipped = shared.saturating_sub(CONTEXT);
    let rest = |text: &str| Value::from(text.chars().skip(skipped).collect::<String>()).brief();
    let start = if skipped == 0 { String::new() } else { format!(", after {skipped} characters,") };
    format!("{start} from {} to {}", rest(before), rest(after))
}
