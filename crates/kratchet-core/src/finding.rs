//! What judging a write yields.

use crate::server_text::Complaint;
use crate::{Claim, Expected, Fix, Rule, RuleRef, closest, only_close};
use kratchet_syntax::{Map, Path, Position, Value};

/// The server's word for a kind of cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    Invalid,
    Required,
    Forbidden,
    NotSupported,
    Duplicate,
    NotFound,
    TooLong,
    TooShort,
    TooMany,
    TooFew,
    TypeInvalid,
    Internal,
}

impl Reason {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Invalid => "FieldValueInvalid",
            Self::Required => "FieldValueRequired",
            Self::Forbidden => "FieldValueForbidden",
            Self::NotSupported => "FieldValueNotSupported",
            Self::Duplicate => "FieldValueDuplicate",
            Self::NotFound => "FieldValueNotFound",
            Self::TooLong => "FieldValueTooLong",
            Self::TooShort => "FieldValueTooShort",
            Self::TooMany => "FieldValueTooMany",
            Self::TooFew => "FieldValueTooFew",
            Self::TypeInvalid => "FieldValueTypeInvalid",
            Self::Internal => "InternalError",
        }
    }
}

/// A cause, a warning or a forgiven fault.
#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: RuleRef,
    pub reason: Reason,
    /// The real place.
    pub path: Path,
    /// The server's spelling of the place.
    pub field: String,
    pub message: String,
    pub position: Position,
    /// It objects to a change from the old object, not to the new object as such.
    pub is_about_change: bool,
    /// The admission plugin that it comes from, by the server's name. Validation has none.
    pub plugin: Option<&'static str>,
    pub expected: Option<Box<Expected>>,
    /// There only if exactly one edit mends it.
    pub fix: Option<Box<Fix>>,
    /// What the server says of it, where that is known.
    pub complaint: Option<Box<Complaint>>,
}

impl Finding {
    /// A finding at a place that the server spells as it is.
    pub fn new(
        rule: impl Into<RuleRef>,
        reason: Reason,
        path: Path,
        position: Position,
        message: impl ToString,
    ) -> Self {
        let (field, message) = (path.to_string(), message.to_string());
        Self {
            rule: rule.into(),
            reason,
            path,
            field,
            message,
            position,
            is_about_change: false,
            expected: None,
            fix: None,
            plugin: None,
            complaint: None,
        }
    }

    /// Whether it is a finding of this rule.
    pub fn is_of(&self, rule: &Rule) -> bool {
        *self.rule == *rule
    }

    /// The same finding under another rule.
    pub fn under(self, rule: impl Into<RuleRef>) -> Self {
        Self { rule: rule.into(), ..self }
    }

    pub fn expecting(self, expected: Expected, fix: Option<Fix>) -> Self {
        Self { expected: Some(expected.into()), fix: fix.map(Box::new), ..self }
    }

    /// For a name that is none of the `known` fields. The fix is the one near name, unless `holder` has that too.
    pub fn among_fields<'a>(self, name: &str, known: impl Iterator<Item = &'a str> + Clone, holder: &Map) -> Self {
        let nearest = closest(name, known.clone());
        let meant = nearest.and_then(|_| only_close(name, known)).filter(|meant| holder.written(meant).is_none());
        self.expecting(
            Expected::KnownField { nearest: nearest.map(Into::into) },
            meant.map(|it| Fix::RenameKey(it.into())),
        )
    }
}

/// The answer to a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verdict {
    /// The server accepts it.
    Allowed,
    /// The server refuses it.
    Denied,
    /// kratchet lacks what it takes to tell, such as the CRD.
    Unknown,
}

impl Verdict {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allowed => "allowed",
            Self::Denied => "denied",
            Self::Unknown => "unknown",
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub causes: Vec<Finding>,
    /// What could not be judged.
    pub doubts: Vec<Finding>,
    pub warnings: Vec<Finding>,
    pub forgiven: Vec<Finding>,
    /// Findings of rules that the user has turned off.
    pub ignored: Vec<Finding>,
    /// Why the object's controller will be refused a pod, job or claim. The verdict is still the server's.
    pub stalls: Vec<Finding>,
    /// The object as the server would return it, without a Secret's values. It is there only on request.
    pub admitted: Option<Value>,
    /// What it takes of the things that a cluster's objects share.
    pub claims: Vec<Claim>,
}

impl Outcome {
    pub fn denied(cause: Finding) -> Self {
        Self { causes: vec![cause], ..Self::default() }
    }

    pub fn unknown(doubt: Finding) -> Self {
        Self { doubts: vec![doubt], ..Self::default() }
    }

    pub fn verdict(&self) -> Verdict {
        match (self.causes.is_empty(), self.doubts.is_empty()) {
            (false, _) => Verdict::Denied,
            (true, false) => Verdict::Unknown,
            (true, true) => Verdict::Allowed,
        }
    }

    /// Moves the findings of the rules with these ids to `ignored`.
    pub fn set_aside(&mut self, rules: &[String]) {
        if rules.is_empty() {
            return;
        }
        for findings in [&mut self.causes, &mut self.doubts, &mut self.warnings, &mut self.stalls] {
            self.ignored.extend(findings.extract_if(.., |finding| rules.iter().any(|id| *id == finding.rule.id)));
        }
    }

    /// Adds the findings of a later stage.
    pub fn append(&mut self, mut later: Self) {
        if !later.is_blank() {
            self.lists_mut().into_iter().zip(later.lists_mut()).for_each(|(own, more)| own.append(more));
            self.claims.append(&mut later.claims);
        }
    }

    /// Whether it has no finding and no claim, as nearly all have.
    #[inline]
    pub fn is_blank(&self) -> bool {
        let Self { causes, doubts, warnings, forgiven, ignored, stalls, claims, .. } = self;
        claims.is_empty() && [causes, doubts, warnings, forgiven, ignored, stalls].iter().all(|it| it.is_empty())
    }

    pub fn lists_mut(&mut self) -> [&mut Vec<Finding>; 6] {
        [
            &mut self.causes,
            &mut self.doubts,
            &mut self.warnings,
            &mut self.forgiven,
            &mut self.ignored,
            &mut self.stalls,
        ]
    }

    /// Drops repeats, since the server checks some things twice, and orders each list as the document reads.
    pub fn tidy(&mut self) {
        for findings in self.lists_mut().into_iter().filter(|findings| findings.len() > 1) {
            let mut seen = rustc_hash::FxHashSet::default();
            findings.retain(|it| seen.insert((it.reason, it.field.clone(), it.path.clone(), it.message.clone())));
            findings.sort_by_key(|finding| finding.position);
        }
    }
}
