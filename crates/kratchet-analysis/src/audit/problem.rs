//! What is reported of one object. It holds nothing else of that object.

use std::fmt;
use std::sync::Arc;

use super::dump::Extent;
use crate::edit::position_at;
use crate::remedy::Remedy;
use crate::trial::{Operations, Trial};
use kratchet_core::{Finding, Release, Releases, RuleRef, Secrecy};
use kratchet_engine::{Held, Identity};
use kratchet_syntax::{Position, Segment, Text, Value};
use kratchet_workspace::baseline::Fault;
use serde::{Serialize, Serializer};

/// An object in a dump.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub file: &'a Arc<str>,
    pub object: &'a Value,
    pub locate: &'a dyn Fn(Position) -> Extent,
}

pub struct Problem {
    pub file: Arc<str>,
    pub line: usize,
    pub api_version: Text,
    pub identity: Identity,
    pub releases: Releases,
    pub diagnosis: Diagnosis,
}

/// Its keys are those of `--output jsonl`, and are only ever added to.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Diagnosis {
    pub causes: Vec<Cause>,
    #[serde(serialize_with = "names")]
    pub blocked: Operations,
    pub patch: Option<Value>,
    pub commands: Vec<String>,
    /// Each continues "the patch".
    pub patch_notes: Vec<String>,
    pub advice: Vec<String>,
    pub frozen_lists: Vec<String>,
}

/// One that blocks nothing says what could not be judged.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause {
    #[serde(serialize_with = "id")]
    pub rule: RuleRef,
    #[serde(skip_serializing_if = "Option::is_none")]
    plugin: Option<&'static str>,
    reason: &'static str,
    field: String,
    pub message: String,
    pub line: usize,
    pub column: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end_column: Option<usize>,
    pub path: String,
    #[serde(serialize_with = "names")]
    pub blocked: Operations,
    /// The path without indexes, which many objects share.
    #[serde(skip)]
    pub place: String,
    #[serde(skip)]
    pub(super) fault: Fault,
}

fn names<S: Serializer>(operations: &Operations, serializer: S) -> Result<S::Ok, S::Error> {
    operations.names().serialize(serializer)
}

fn id<S: Serializer>(rule: &RuleRef, serializer: S) -> Result<S::Ok, S::Error> {
    rule.id.serialize(serializer)
}

impl Cause {
    fn new(subject: Subject<'_>, finding: Finding, blocked: Operations) -> Self {
        let Extent { start: (line, column), end } = (subject.locate)(position_at(subject.object, &finding.path.0));
        let (end_line, end_column) = end.unzip();
        let general = |step: &Segment| step.name().map_or(Segment::Key("*".into()), |_| step.clone());
        let place = kratchet_syntax::Path(finding.path.0.iter().map(general).collect()).to_string();
        let secrecy = Secrecy::of_kind(subject.object.get("kind").str(), true);
        let fault = if blocked.is_empty() { Fault::of_doubt } else { Fault::of };
        // The same value is a new trap if it blocks more.
        let fault = fault(&finding, subject.object, secrecy).with(&blocked.names().join(" "));
        let Finding { rule, plugin, reason, path, field, message, .. } = finding;
        Self {
            rule,
            plugin,
            reason: reason.as_str(),
            field,
            message,
            line,
            column,
            end_line,
            end_column,
            path: path.to_string(),
            blocked,
            place,
            fault,
        }
    }

    pub(super) fn is_of_admission(&self) -> bool {
        self.plugin.is_some()
    }

    pub fn is_doubt(&self) -> bool {
        self.blocked.is_empty()
    }

    /// A CRD's rules share a few ids, so those are told apart by where they stand.
    pub fn heading(&self, kind: &str) -> String {
        let is_of_crd = ["schema-", "cel-"].iter().any(|prefix| self.rule.id.starts_with(prefix));
        if is_of_crd {
            format!("{} at {kind} {}", self.rule.id, self.place).trim_end().into()
        } else {
            self.rule.id.to_string()
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}: {}", if self.path.is_empty() { "the object" } else { &self.path }, self.message)
    }
}

impl Problem {
    pub(super) fn new(
        subject: Subject<'_>,
        identity: &Identity,
        release: Release,
        trial: Trial,
        remedy: Remedy,
        held: Option<&Held<'_>>,
    ) -> Self {
        let blocked = trial.blocked();
        let causes = trial.causes.into_iter().map(|cause| Cause::new(subject, cause.finding, cause.blocks));
        let doubts = trial.doubts.into_iter().map(|doubt| Cause::new(subject, doubt, Operations::default()));
        let patch = remedy.patch.as_ref().zip(held);
        let diagnosis = Diagnosis {
            causes: causes.chain(doubts).collect(),
            blocked,
            patch: patch.map(|(patch, _)| patch.json()),
            commands: patch.iter().flat_map(|(patch, held)| patch.steps.iter().map(|it| it.command(held))).collect(),
            patch_notes: patch.iter().flat_map(|(patch, held)| patch.changes().map(|it| it.describe(held))).collect(),
            advice: remedy.advice,
            frozen_lists: trial.frozen.iter().map(ToString::to_string).collect(),
        };
        Self {
            file: subject.file.clone(),
            line: (subject.locate)(subject.object.position).start.0,
            api_version: subject.object.get("apiVersion").str().into(),
            identity: identity.clone(),
            releases: Releases::from_iter([release]),
            diagnosis,
        }
    }
}
