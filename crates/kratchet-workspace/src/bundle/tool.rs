//! What a bundle's tool does with each object, and what it finds wrong with the bundle as a whole.

use std::sync::Arc;

use kratchet_core::{Finding, Outcome, Verdict};
use kratchet_engine::{Identity, World};
use kratchet_syntax::read::{Bookmark, Document};
use kratchet_syntax::{Position, Text, Value};

use super::Bundle;
use crate::input::Source;
use crate::settings::Write;

/// Helm, Flux or Argo CD, as it is set up for one bundle. A bundle without one heeds the annotations of them all.
pub trait Tool: Send + Sync {
    fn sending(&self, object: &Value) -> Sending;

    /// Whether it deletes this object from the cluster once the bundle no longer has it.
    fn prunes(&self, object: &Value) -> bool;

    /// What it is told about how to send, in any spelling that differs when that does.
    fn settings(&self) -> String;

    /// The world that this object meets, if that lacks some of what the bundle sends, as for a hook.
    fn world_for(&self, _object: &Value, _world: &World) -> Option<World> {
        None
    }

    /// Whether a `${NAME}` in its objects may stand for a value that kratchet does not have.
    fn has_open_variables(&self) -> bool {
        false
    }

    /// If it refuses this object without a namespace: how else one is given, in words that follow "set it, or".
    fn way_to_give_namespace(&self, _object: &Value) -> Option<&'static str> {
        None
    }

    /// Adds what the tool itself refuses or warns of.
    fn review(&self, _object: &Value, _old: Option<&Value>, _outcome: &mut Outcome) {}
}

/// Another tool, with more to say of each outcome.
pub(crate) trait Wrapper: Send + Sync {
    fn inner(&self) -> &dyn Tool;

    fn has_open_variables(&self) -> bool {
        self.inner().has_open_variables()
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome);
}

impl<W: Wrapper> Tool for W {
    fn sending(&self, object: &Value) -> Sending {
        self.inner().sending(object)
    }

    fn prunes(&self, object: &Value) -> bool {
        self.inner().prunes(object)
    }

    fn settings(&self) -> String {
        self.inner().settings()
    }

    fn world_for(&self, object: &Value, world: &World) -> Option<World> {
        self.inner().world_for(object, world)
    }

    fn has_open_variables(&self) -> bool {
        Wrapper::has_open_variables(self)
    }

    fn way_to_give_namespace(&self, object: &Value) -> Option<&'static str> {
        self.inner().way_to_give_namespace(object)
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        Wrapper::review(self, object, old, outcome);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sending {
    Always(Write),
    /// It is created, and never updated.
    UnlessPresent(Write),
    Never,
}

/// A verdict on a bundle as a whole, such as that it cannot be rendered. It stands at what declares the bundle.
pub struct Ruling {
    /// Its bundle is the one that is meant. It has no text, since one file may have many rulings.
    pub source: Source,
    written_in: Arc<Source>,
    bookmark: Bookmark,
    pub position: Position,
    pub api_version: Text,
    pub identity: Identity,
    pub outcome: Outcome,
}

impl Ruling {
    /// `declaration` is the value of `document`, a part of the source. It need not be a manifest.
    pub fn at(written_in: Arc<Source>, document: Document<'_>, declaration: &Value, outcome: Outcome) -> Self {
        let Source { name, text, role, bundle, .. } = &*written_in;
        let source = Source::new(name.clone(), String::new(), role.clone(), bundle.clone());
        let (bookmark, api_version) = (document.bookmark(text), declaration.get("apiVersion").str().into());
        let identity = Identity::of(declaration, "");
        Self { source, written_in, bookmark, position: declaration.position, api_version, identity, outcome }
    }

    /// The same ruling on another bundle than the one that its document is in.
    pub fn on(mut self, bundle: Arc<Bundle>) -> Self {
        self.source.bundle = bundle;
        self
    }

    pub fn document(&self) -> Document<'_> {
        self.bookmark.open(&self.written_in.text)
    }

    /// Why it is not known what the bundle sends, if so.
    pub fn obstacle(&self) -> Option<&Finding> {
        let outcome = &self.outcome;
        (outcome.verdict() != Verdict::Allowed).then(|| outcome.causes.iter().chain(&outcome.doubts).next())?
    }
}
