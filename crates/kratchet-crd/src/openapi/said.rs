//! What the server needs to know of a fault to word it.

use kratchet_core::server_text::{Keyword, Said};
use kratchet_core::{Cursor, Release};
use kratchet_syntax::{Path, Segment, Value, View};

use super::fault::Fault;
use super::scalars::truncated;
use crate::{Bound, Schema, Type};

impl Fault<'_> {
    pub(super) fn said(&self, place: Cursor<'_>, top: Cursor<'_>) -> Said {
        let below_top = Path(place.path().0.into_iter().skip(top.path().0.len()).collect());
        Said::Keyword { name: below_top.to_string(), keyword: self.keyword(place, &below_top) }
    }

    fn keyword(&self, place: Cursor<'_>, path: &Path) -> Keyword {
        let (value, release) = (place.value(), place.cluster().release);
        let found = || value.clone();
        let operand = |number| if value.as_int().is_some() { truncated(number).into() } else { Value::float(number) };
        let bound = |Bound { limit, is_exclusive }, is_upper| Keyword::Bound {
            limit: operand(limit),
            is_upper,
            is_exclusive,
            found: found(),
        };
        match *self {
            Self::Type(schema) => wrong_type(schema, value),
            Self::Missing => Keyword::Required,
            Self::Undeclared => Keyword::Undeclared(path.0.last().and_then(Segment::name).unwrap_or_default().into()),
            Self::Choice(choices) => Keyword::Enum { choices: choices.to_vec(), found: found() },
            Self::TooShort(least) => Keyword::MinLength { least, found: found() },
            Self::TooLong(most) => Keyword::MaxLength(most),
            Self::TooFew { least, .. } => {
                Keyword::MinCount { least, found: value.len(), of_list: value.as_list().is_some() }
            }
            Self::TooMany { most, .. } => Keyword::MaxCount { most, found: value.len() },
            Self::Pattern(pattern) => Keyword::Pattern { pattern: pattern.into(), found: found() },
            Self::Format(_, format) => Keyword::Format { format: format.into(), found: found() },
            Self::Minimum(minimum) => bound(minimum, false),
            Self::Maximum(maximum) => bound(maximum, true),
            Self::Multiple(factor) => Keyword::MultipleOf { factor: operand(factor), found: found() },
            Self::Range(_, keyword, schema) => Keyword::Range {
                keyword,
                kind: schema.kind.map_or("", Type::name),
                format: schema.has_known_format(release).then(|| schema.format.clone()),
            },
            Self::NoAlternative(_, "anyOf") => Keyword::AnyOf,
            Self::NoAlternative(..) => Keyword::OneOf { fitting: 0 },
            Self::SeveralAlternatives(_, fitting) => Keyword::OneOf { fitting },
            Self::NotAllParts { fits_none } => Keyword::AllOf { fits_none },
            Self::Excluded(_) => Keyword::Not,
        }
    }
}

/// Where the node has a format, the server compares formats in place of types, but for strings and lists.
fn wrong_type(schema: &Schema, value: &Value) -> Keyword {
    let (kind, format) = match value.view() {
        View::Null => ("null", None),
        View::Str(_) => ("string", None),
        View::List(_) => ("array", None),
        View::Map(_) => ("object", Some("")),
        View::Bool(_) => ("boolean", Some("")),
        View::Int(_) => ("integer", Some("int64")),
        View::Float(_) => ("number", Some("float64")),
    };
    let knowing = || Release::all().filter(|release| schema.has_known_format(*release)).collect();
    let wanted = if schema.is_int_or_string { "integer,string" } else { schema.kind.map_or("", Type::name) };
    let formats = format.map(|found| (schema.format.clone(), found, knowing()));
    Keyword::Type { wanted: wanted.into(), found: kind, formats }
}
