//! The server's own words for a refusal of a custom resource, or by a policy. Tests of APIs match on them.
//!
//! A rule leaves a [`Complaint`] on its cause, which is data. Text is made only here, and only when it is asked for.

mod fields;
pub mod go;
mod names;

use std::sync::Arc;

use kratchet_syntax::{Segment, Text, Value};
use rustc_hash::FxHashSet;

use crate::{Expected, Finding, Release, Releases};

/// What the server says of a cause.
#[derive(Clone, Debug)]
pub struct Complaint {
    pub said: Said,
    is_secret: bool,
    /// Findings are ordered as the document reads, and the server's as they arose.
    turn: usize,
    /// Without one the cause is of a built-in kind or of a webhook, which may have other words for it.
    request: Option<Arc<Refused>>,
}

/// The request that was refused.
#[derive(Debug)]
pub struct Refused {
    pub release: Release,
    pub group: Text,
    pub version: Text,
    pub kind: Text,
    pub resource: Text,
    pub name: Text,
    pub is_custom: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Said {
    /// `name` is the path from where the schema's check began.
    Keyword {
        name: String,
        keyword: Keyword,
    },
    /// The item of a set, or the keys of an item.
    Repeat(Value),
    Rule(BrokenRule),
    RulesSkipped,
    UnknownFields(Vec<String>),
    /// The text is not of the [`Format`](crate::Format) with this description.
    Name {
        text: Text,
        format: &'static str,
        is_prefix: bool,
    },
    Nameless,
    AnnotationsTooLong,
    EmbeddedVersion(Value),
    EmbeddedKind(Value),
    /// What stands where the scale subresource reads a count, or else a selector.
    Scale {
        found: Value,
        is_count: bool,
    },
    /// A validation is false. `message` is empty if it has none.
    Policy {
        policy: Text,
        binding: Text,
        expression: String,
        message: String,
    },
}

/// A keyword of a schema that is not met.
#[derive(Clone, Debug, PartialEq)]
pub enum Keyword {
    Type {
        wanted: Text,
        found: &'static str,
        /// The wanted and the found format, which these releases name instead.
        formats: Option<(Text, &'static str, Releases)>,
    },
    Format {
        format: Text,
        found: Value,
    },
    Required,
    Undeclared(Text),
    Enum {
        choices: Vec<Value>,
        found: Value,
    },
    MinLength {
        least: i64,
        found: Value,
    },
    MaxLength(i64),
    MinCount {
        least: i64,
        found: usize,
        of_list: bool,
    },
    MaxCount {
        most: i64,
        found: usize,
    },
    Pattern {
        pattern: String,
        found: Value,
    },
    Bound {
        limit: Value,
        is_upper: bool,
        is_exclusive: bool,
        found: Value,
    },
    MultipleOf {
        factor: Value,
        found: Value,
    },
    /// A number does not fit its type: that of this keyword, or else the value.
    Range {
        keyword: Option<&'static str>,
        kind: &'static str,
        format: Option<Text>,
    },
    AnyOf,
    OneOf {
        fitting: usize,
    },
    AllOf {
        fits_none: bool,
    },
    Not,
}

/// A rule of `x-kubernetes-validations`.
#[derive(Clone, Debug, PartialEq)]
pub struct BrokenRule {
    pub expression: String,
    /// The computed one, or else the rule's own. It may be empty.
    pub message: String,
    /// The `type` of the rule's node, which an int-or-string lacks.
    pub kind: &'static str,
    /// The value, unless it is a list or an object.
    pub scalar: Option<Value>,
    pub ending: Ending,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ending {
    False,
    NoKey(String),
    NoItem(i64),
    RelativeUrl(String),
    NoOverload,
    /// Any other error, in kratchet's words.
    Error(String),
    CallLimit,
    OutOfBudget,
}

/// Which text is wanted. The default is that of the release that judged, without secrets.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wording {
    pub release: Option<Release>,
    /// Only for a text that is compared, and never shown.
    pub has_secrets: bool,
}

impl Said {
    /// Where it does not, a large object need not be searched for secrets.
    pub(crate) fn shows_value(&self) -> bool {
        match self {
            Self::Keyword { keyword, .. } => matches!(
                keyword,
                Keyword::Format { .. }
                    | Keyword::Enum { .. }
                    | Keyword::MinLength { .. }
                    | Keyword::Pattern { .. }
                    | Keyword::Bound { .. }
                    | Keyword::MultipleOf { .. }
            ),
            Self::Rule(rule) => rule.scalar.is_some() || matches!(rule.ending, Ending::RelativeUrl(_)),
            Self::RulesSkipped | Self::AnnotationsTooLong => false,
            _ => true,
        }
    }
}

impl Complaint {
    pub fn new(said: Said, is_secret: bool, turn: usize) -> Self {
        Self { said, is_secret, turn, request: None }
    }
}

impl PartialEq for Complaint {
    fn eq(&self, other: &Self) -> bool {
        self.said == other.said
    }
}

impl Refused {
    /// Lets the causes of this request speak as the server.
    pub fn sign(self, causes: &mut [Finding]) {
        let request = Arc::new(self);
        for cause in causes {
            let is_of_schema = request.is_custom && cause.plugin.is_none();
            if is_of_schema && matches!(cause.expected.as_deref(), Some(Expected::KnownField { .. })) {
                let said = Said::UnknownFields(vec![cause.field.clone()]);
                cause.complaint = Some(Complaint::new(said, false, 0).into());
            }
            if let Some(complaint) = &mut cause.complaint
                && (is_of_schema || matches!(complaint.said, Said::Policy { .. }))
            {
                complaint.request = Some(request.clone());
            }
        }
    }

    fn in_group(&self, name: &str) -> String {
        if self.group.is_empty() { name.into() } else { format!("{name}.{}", self.group) }
    }
}

impl Wording {
    /// What the server says of one cause. `None` if its words are not known.
    pub fn cause(self, cause: &Finding) -> Option<String> {
        self.errors(cause).map(|errors| errors.join(", "))
    }

    /// The `message` of the server's answer to a create or a PUT. `None` unless its words for all causes are known.
    pub fn refusal<'a>(self, causes: impl IntoIterator<Item = &'a Finding>) -> Option<String> {
        let worded = causes.into_iter().map(|cause| Some((cause, cause.complaint.as_deref()?, self.errors(cause)?)));
        let mut worded: Vec<_> = worded.collect::<Option<_>>()?;
        worded.sort_by_key(|(cause, complaint, _)| {
            let is_in_metadata = cause.path.0.first().and_then(Segment::name) == Some("metadata");
            match &complaint.said {
                Said::UnknownFields(paths) => (!is_in_metadata, paths.first(), 0),
                Said::Name { .. } | Said::AnnotationsTooLong => (!is_in_metadata, None, complaint.turn),
                Said::Nameless => (false, None, complaint.turn),
                _ => (true, None, complaint.turn),
            }
        });
        let (_, first, _) = worded.first()?;
        let request = first.request.as_deref()?;
        let mut seen = FxHashSet::default();
        let errors = worded.iter().flat_map(|(_, _, errors)| errors).map(String::as_str);
        let errors: Vec<&str> = errors.filter(|error| seen.insert(*error)).collect();
        let (Refused { kind, version, .. }, name, all) = (request, go::quoted(&request.name), errors.join(", "));
        Some(match first.said {
            Said::UnknownFields(_) => {
                format!("{kind} in version \"{version}\" cannot be handled as a {kind}: strict decoding error: {all}")
            }
            Said::Policy { .. } => {
                format!("{} {name} is forbidden: {}", request.in_group(&request.resource), errors.first()?)
            }
            _ if errors.len() == 1 => format!("{} {name} is invalid: {all}", request.in_group(kind)),
            _ => format!("{} {name} is invalid: [{all}]", request.in_group(kind)),
        })
    }

    fn errors(self, cause: &Finding) -> Option<Vec<String>> {
        let complaint = cause.complaint.as_deref()?;
        let judged_on = complaint.request.as_ref()?.release;
        let writer = fields::Writer {
            cause,
            release: self.release.unwrap_or(judged_on),
            hides_values: complaint.is_secret && !self.has_secrets,
        };
        writer.errors(&complaint.said)
    }
}
