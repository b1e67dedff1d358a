//! An object with its outcomes and its place.

use std::fmt;
use std::sync::OnceLock;

use kratchet_core::{Finding, Outcome, Releases, Secrecy};
use kratchet_engine::Identity;
use kratchet_syntax::read::{self, Document};
use kratchet_syntax::{Position, Text};

use super::accepted::{Accepted, Evidence};
use crate::bundle::Ruling;
use crate::change::{Deletion, Edits, FieldChange};
use crate::fix::Mend;
use crate::input::{Line, Outline, Skipped, Source};

/// What a document came to.
#[expect(clippy::large_enum_variant, reason = "nearly every entry is the large one")]
pub enum Entry<'a> {
    Judged(Judged<'a>),
    Skipped(Skipped),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Create,
    Update,
    /// The base sent it, and it is gone.
    Delete,
    /// Nothing sends the object.
    None,
    /// It stands for the bundle that it declares.
    Render,
}

impl Operation {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Create => "create",
            Self::Update => "update",
            Self::Delete => "delete",
            Self::None => "none",
            Self::Render => "render",
        }
    }
}

pub struct Judged<'a> {
    pub source: &'a Source,
    pub document: Document<'a>,
    pub position: Position,
    pub api_version: Text,
    pub identity: Identity,
    /// Whether the manifest names its namespace.
    pub has_namespace: bool,
    pub operation: Operation,
    pub(super) is_of_known_kind: bool,
    /// Its kind has no CRD, and a JSON Schema stood in.
    pub is_schema_only: bool,
    pub releases: Releases,
    /// One for each of those releases.
    pub outcomes: Vec<Outcome>,
    /// For each of them, if a baseline has been asked.
    pub accepted: Vec<Accepted>,
    /// Only until then.
    pub(super) evidence: Option<Box<Evidence>>,
    /// What holds for every object of its kind, on the first of them.
    pub notes: Vec<Finding>,
    /// It is as it was at the base. This and `changes` are only told where they are asked for.
    pub(super) is_unchanged: bool,
    pub changes: Vec<FieldChange>,
    /// If it cannot be judged, that does not fail the run.
    pub is_tolerated: bool,
    /// Those of the change, if it is rendered and they have changed it.
    pub(super) edits: Option<&'a Edits>,
    pub(super) mends: Vec<Mend>,
    /// Of a rendered document, from its first finding on.
    pub(super) outline: OnceLock<Outline>,
}

impl<'a> Judged<'a> {
    pub(super) fn unnamed(source: &'a Source, document: Document<'a>, position: Position, releases: Releases) -> Self {
        let (api_version, identity, outcomes) = Default::default();
        Self {
            source,
            document,
            position,
            api_version,
            identity,
            has_namespace: false,
            operation: Operation::Create,
            is_of_known_kind: false,
            is_schema_only: false,
            releases,
            outcomes,
            accepted: Vec::new(),
            evidence: None,
            notes: Vec::new(),
            is_unchanged: false,
            changes: Vec::new(),
            is_tolerated: false,
            edits: None,
            mends: Vec::new(),
            outline: OnceLock::new(),
        }
    }

    pub(super) fn of_ruling(ruling: &'a Ruling, releases: Releases) -> Self {
        let Ruling { source, position, api_version, identity, outcome, .. } = ruling;
        let (api_version, identity) = (api_version.clone(), identity.clone());
        let unnamed = Self::unnamed(source, ruling.document(), *position, releases);
        Self { api_version, identity, has_namespace: true, operation: Operation::Render, ..unnamed }
            .with(outcome.clone())
    }

    pub(super) fn of_deletion(deletion: &'a Deletion, releases: Releases) -> Option<Self> {
        let Deletion { source, line, api_version, identity, outcome } = deletion;
        let mut document = read::documents("#").next()?;
        document.first_line = *line;
        let (api_version, identity) = (api_version.clone(), identity.clone());
        let unnamed = Self::unnamed(source, document, Position::NONE, releases);
        Some(
            Self { api_version, identity, has_namespace: true, operation: Operation::Delete, ..unnamed }
                .with(outcome.clone()),
        )
    }

    /// Gives it one outcome on every release.
    pub(super) fn with(self, outcome: Outcome) -> Self {
        Self { outcomes: vec![outcome; self.releases.iter().count()], ..self }
    }

    /// The file, line and column to edit. In rendered text that is a guess, and the file's start if there is none.
    pub fn written_at(&self, (line, column): (usize, usize)) -> (&'a str, usize, usize) {
        let Some(rendering) = self.source.rendering() else { return (&self.source.name, line, column) };
        // An Application may stand at the ApplicationSet that makes it.
        let declaration = (self.operation == Operation::Render).then(|| self.document.parse().ok()).flatten();
        let declared = declaration.map(|it| Identity::of(&it.value, "")).filter(|it| !it.name.is_empty());
        let Identity { kind, name, .. } = declared.as_ref().unwrap_or(&self.identity);
        rendering.templates.trace(kind, name, self.upward_from(line)).unwrap_or((&self.source.name, 1, 1))
    }

    /// The file, line and column of the edit that most likely brought a rendered line about.
    pub fn edited_at(&self, (line, _): (usize, usize)) -> Option<(&'a str, usize, usize)> {
        match self.operation {
            Operation::Render => self.edits?.cause_of_refusal(self.source, self.upward_from(line)),
            _ => self.edits?.cause_of(self.source, self.upward_from(line).next()?),
        }
    }

    fn upward_from(&self, line: usize) -> impl Iterator<Item = &Line> {
        let outline = self.outline.get_or_init(|| Outline::of(self.document.text));
        outline.upward_from(1 + line - self.document.first_line)
    }

    /// The proven edits for one of its findings, in a check [`with_mends`](super::Check::with_mends).
    pub fn mend(&self, finding: &Finding) -> Option<&Mend> {
        finding.fix.as_ref().and_then(|_| self.mends.iter().find(|mend| mend.is_for(finding)))
    }

    pub fn has_nothing_to_tell(&self) -> bool {
        self.operation != Operation::Delete && self.notes.is_empty() && self.outcomes.iter().all(Outcome::is_blank)
    }

    pub(super) fn has_claims(&self) -> bool {
        self.outcomes.iter().any(|outcome| !outcome.claims.is_empty())
    }

    /// Whatever a baseline accepts.
    pub(super) fn is_allowed(&self) -> bool {
        let of_accepted = self.accepted.iter().map(|accepted| accepted.verdict);
        self.outcomes.iter().map(Outcome::verdict).chain(of_accepted).all(|it| it == kratchet_core::Verdict::Allowed)
    }

    pub fn line(&self) -> usize {
        self.document.locate(self.position).0
    }

    /// The namespace as the manifest gives it.
    pub fn namespace(&self) -> &str {
        if self.has_namespace { &self.identity.namespace } else { "" }
    }

    /// How much of its text may be shown.
    pub fn secrecy(&self) -> Secrecy {
        Secrecy::of_kind(&self.identity.kind, self.is_of_known_kind || self.is_schema_only)
    }
}

impl fmt::Display for Judged<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.identity.kind.as_str(), self.namespace(), self.identity.name.as_str()) {
            ("", _, _) => write!(formatter, "document"),
            (kind, "", "") => write!(formatter, "{kind}"),
            (kind, "", name) => write!(formatter, "{kind} {name}"),
            (kind, namespace, name) => write!(formatter, "{kind} {namespace}/{name}"),
        }?;
        formatter.write_str(if self.is_schema_only { " (schema only)" } else { "" })
    }
}
