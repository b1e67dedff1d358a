//! Judges the objects of one piece of input, on every release.

use std::fmt;

use kratchet::engine::{Engine, Identity, Request, Way};
use kratchet_core::read::Document;
use kratchet_core::{Finding, Outcome, Path, Position, Reason, Segment, Subresource, Text, Value};

use super::old::OldObjects;
use crate::input::{Item, Piece, Source};

kratchet_core::rules! {
    /// The document is YAML or JSON that kubectl can read.
    SYNTAX = "syntax";
    /// A key is written twice in one mapping; kubectl keeps the last.
    REPEATED_KEY = "repeated-key".warning();
}

pub struct Judge<'a> {
    pub engines: &'a [Engine],
    pub old: &'a OldObjects,
    pub way: Way,
    pub subresource: Subresource,
    pub namespace: &'a str,
}

/// What a piece of input came to.
pub enum Entry<'a> {
    Judged(Judged<'a>),
    NoManifest,
}

pub struct Judged<'a> {
    pub source: &'a Source,
    pub document: Document<'a>,
    pub position: Position,
    pub api_version: Text,
    pub identity: Identity,
    /// Whether the manifest names its namespace.
    pub has_namespace: bool,
    pub is_update: bool,
    /// One for each engine.
    pub outcomes: Vec<Outcome>,
}

impl Judge<'_> {
    pub fn piece<'a>(&self, piece: &Piece<'a>) -> Vec<Entry<'a>> {
        let mut entries = Vec::with_capacity(1);
        piece.read(|item| {
            entries.push(match item {
                Item::NoManifest => Entry::NoManifest,
                Item::Broken(error) => {
                    let cause = Finding::new(&SYNTAX, Reason::Invalid, Path::default(), error.position, &error);
                    let outcomes = vec![Outcome::denied(cause); self.engines.len()];
                    Entry::Judged(Judged { outcomes, ..Judged::unnamed(piece.source, piece.document, error.position) })
                }
                Item::Object { document, value, repeated_keys } => {
                    let mut judged = self.object(Judged::unnamed(piece.source, document, value.position), value);
                    for outcome in &mut judged.outcomes {
                        outcome.warnings.extend(repeated_keys.iter().map(repeated_key));
                    }
                    Entry::Judged(judged)
                }
            });
        });
        entries
    }

    fn object<'a>(&self, mut judged: Judged<'a>, mut value: Value) -> Judged<'a> {
        let Some((newest, earlier)) = self.engines.split_last() else { return judged };
        judged.identity = newest.identify(&value, self.namespace);
        judged.api_version = value.get("apiVersion").str().into();
        judged.has_namespace = !value.get("metadata").get("namespace").is_empty();
        if self.namespace != "default"
            && !judged.identity.namespace.is_empty()
            && let Some(metadata) =
                value.get_mut("metadata").filter(|it| it.as_map().is_some() && it.get("namespace").is_null())
        {
            metadata.set("namespace", self.namespace);
        }
        let old = self.old.partner(&judged.identity);
        let old = old.as_ref();
        let judge =
            |engine: &Engine, new| engine.judge(Request { new, old, way: self.way, subresource: self.subresource });
        judged.is_update = old.is_some();
        judged.outcomes = earlier.iter().map(|engine| judge(engine, value.clone())).collect();
        judged.outcomes.reserve_exact(1);
        judged.outcomes.push(judge(newest, value));
        judged
    }
}

fn repeated_key((key, position): &(Text, Position)) -> Finding {
    let (path, message) =
        (Path(vec![Segment::member(key)]), "is written twice in this mapping; only the last one counts");
    Finding::new(&REPEATED_KEY, Reason::Duplicate, path, *position, message)
}

impl<'a> Judged<'a> {
    fn unnamed(source: &'a Source, document: Document<'a>, position: Position) -> Self {
        let (api_version, identity, outcomes) = Default::default();
        Self { source, document, position, api_version, identity, has_namespace: false, is_update: false, outcomes }
    }

    /// The line and column of a finding; one that has no place in the document stands at the object.
    pub fn locate(&self, finding: &Finding) -> (usize, usize) {
        self.document.locate(finding.position.or(self.position))
    }

    pub fn line(&self) -> usize {
        self.document.locate(self.position).0
    }

    /// The namespace as the manifest gives it.
    pub fn namespace(&self) -> &str {
        if self.has_namespace { &self.identity.namespace } else { "" }
    }

    /// Whether the document has a Secret anywhere: as itself, as a neighbour in a list, or under a fault that hid its kind.
    pub fn may_hold_secret(&self) -> bool {
        let (text, kind) = (self.document.text, self.identity.kind.to_lowercase());
        let is_kind = |(index, _)| text[..index].trim_end_matches([' ', '\t', '"', '\'', ':']).ends_with("kind");
        matches!(kind.as_str(), "secret" | "secrets")
            || text.match_indices("Secret").any(is_kind)
            || (kind.is_empty() && (text.contains("data:") && !text.contains("kind") || text.contains("stringData")))
    }
}

impl fmt::Display for Judged<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.identity.kind.as_str(), self.namespace(), self.identity.name.as_str()) {
            ("", _, _) => write!(formatter, "document"),
            (kind, "", "") => write!(formatter, "{kind}"),
            (kind, "", name) => write!(formatter, "{kind} {name}"),
            (kind, namespace, name) => write!(formatter, "{kind} {namespace}/{name}"),
        }
    }
}
