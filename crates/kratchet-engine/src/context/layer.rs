//! The objects of one source, and how they are read.

use std::sync::LazyLock;

use kratchet_builtin::BuiltIn;
use kratchet_catalog::UNKNOWN_FIELD;
use kratchet_core::pipeline::{self, Arrival};
use kratchet_core::{Finding, Model, Run, Subresource, Write};
use kratchet_syntax::{Position, Tags, Text, Value, is_same_name};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Context, Entry, Kind, Memo, NAMESPACE};
use crate::admission::fault_of_stored;
use crate::stored::is_stored;
use crate::{Identity, World};

/// Objects of which none hides another. Of two with one identity, the later counts.
#[derive(Default)]
pub struct Layer {
    kinds: Vec<(Text, Text, FxHashMap<Text, Shelf>)>,
    /// Those of the kinds' names.
    tags: Tags,
    coverage: Coverage,
    /// The namespaces that a disputed object bears on. The empty name stands for all.
    disputes: FxHashSet<Text>,
    /// For what is worked out from it once it is in a context. All contexts that have it share that.
    pub(crate) memo: Memo,
}

static NO_NAMESPACE: Text = Text::const_new("");

/// The objects of one kind in one namespace.
type Shelf = FxHashMap<Text, Shelved>;

pub(super) enum Shelved {
    Read(Box<Entry>),
    /// If it turns out to be no use, it is as if it were not there.
    Deferred(Box<LazyLock<Option<Member>, Load>>),
}

/// Reads an object when it is first asked for.
pub type Load = Box<dyn FnOnce() -> Option<Member> + Send>;

impl Shelved {
    #[inline]
    pub fn entry(&self) -> Option<&Entry> {
        match self {
            Self::Read(entry) => Some(entry),
            Self::Deferred(member) => LazyLock::force(member).as_ref().map(|Member(entry)| &**entry),
        }
    }
}

/// An object that has been read for a layer. Reading is the costly part of adding, and can be done in parallel.
pub struct Member(Box<Entry>);

/// The groups and kinds of which a layer has every object that the cluster holds.
#[derive(Clone, Debug, Default)]
pub enum Coverage {
    #[default]
    Nothing,
    Only(Vec<(String, String)>),
    AllBut(Vec<(String, String)>),
}

/// Where an object of the context comes from.
#[derive(Clone, Copy, Debug, Default)]
pub struct Source<'a> {
    /// For messages, such as `team/quota.yaml:12`.
    pub origin: &'a str,
    /// For a namespaced object that names none. Empty means `default`.
    pub default_namespace: &'a str,
    /// It is from a snapshot or a cluster, even if it has no `resourceVersion`.
    pub is_stored: bool,
    /// Overlays disagree about it.
    pub is_disputed: bool,
}

/// Why an object cannot be context, or a configuration cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ContextError {
    pub position: Position,
    pub message: String,
}

impl ContextError {
    pub(crate) fn at(value: &Value, message: impl ToString) -> Self {
        Self { position: value.position, message: message.to_string() }
    }
}

impl Member {
    /// A manifest counts as the server would store it, and is an error if the server would refuse it.
    pub fn read(world: &World, object: &Value, source: Source<'_>) -> Result<Self, ContextError> {
        let default_namespace = Some(source.default_namespace).filter(|it| !it.is_empty()).unwrap_or("default");
        let identity = world.identify(object, default_namespace);
        if identity.kind.is_empty() || identity.name.is_empty() {
            return Err(ContextError::at(object, "an object of the context needs a kind and a metadata.name"));
        }
        let is_stored = source.is_stored || is_stored(object);
        let mut object = if Context::only_counts(&identity.group, &identity.kind) {
            object.clone().detached()
        } else {
            read(world, object, is_stored).map_err(|fault| ContextError {
                position: fault.position.or(object.position),
                message: format!("{identity}: {} {}", fault.field, fault.message),
            })?
        };
        if !identity.namespace.is_empty() {
            object.child("metadata").set("namespace", identity.namespace.clone());
        }
        let (origin, is_disputed) = (source.origin.into(), source.is_disputed);
        // A copy has no room to spare.
        Ok(Self(Box::new(Entry {
            identity,
            object: object.clone(),
            origin,
            is_stored,
            is_disputed,
            memo: Memo::default(),
        })))
    }
}

impl Layer {
    pub fn add(&mut self, world: &World, object: &Value, source: Source<'_>) -> Result<(), ContextError> {
        Member::read(world, object, source).map(|member| self.insert(member))
    }

    pub fn cover(&mut self, coverage: Coverage) {
        self.coverage = coverage;
    }

    pub fn is_empty(&self) -> bool {
        self.kinds.is_empty() && matches!(self.coverage, Coverage::Nothing)
    }

    pub fn insert(&mut self, Member(entry): Member) {
        let identity = entry.identity.clone();
        if entry.is_disputed {
            self.disputes.insert(if entry.kind() == NAMESPACE { &identity.name } else { &identity.namespace }.clone());
        }
        self.shelve(identity, Shelved::Read(entry));
    }

    /// For an object that is [asked for by name](Context::asks_by_name), is not disputed, and has no namesake here.
    pub fn defer(&mut self, identity: Identity, load: Load) {
        self.shelve(identity, Shelved::Deferred(Box::new(LazyLock::new(load))));
    }

    fn shelve(&mut self, identity: Identity, shelved: Shelved) {
        let place = self.place_of((&identity.group, &identity.kind)).unwrap_or_else(|| {
            self.kinds.push((identity.group, identity.kind, FxHashMap::default()));
            self.tags = Tags::of(self.kinds.iter().map(|(_, kind, _)| kind.as_str()));
            self.kinds.len() - 1
        });
        self.kinds[place].2.entry(identity.namespace).or_default().insert(identity.name, shelved);
    }

    #[inline(always)]
    pub(super) fn place_of(&self, (group, kind): Kind<'_>) -> Option<usize> {
        let is_it =
            |(its_group, its_kind, _): &(Text, Text, _)| is_same_name(its_kind, kind) && is_same_name(its_group, group);
        (self.tags.first_candidate(kind)?..self.kinds.len()).find(|place| is_it(&self.kinds[*place]))
    }

    #[inline(always)]
    pub(super) fn shelf(&self, kind: Kind<'_>, namespace: &str) -> Option<&Shelf> {
        // An empty `Text` points somewhere, unlike an empty literal; see `is_same_name`.
        self.kinds[self.place_of(kind)?].2.get(if namespace.is_empty() { NO_NAMESPACE.as_str() } else { namespace })
    }

    pub(crate) fn entries_of(&self, is_wanted: impl Fn(Kind<'_>) -> bool) -> impl Iterator<Item = &Entry> {
        let kinds = self.kinds.iter().filter(move |(group, kind, _)| is_wanted((group, kind)));
        kinds.flat_map(|(_, _, shelves)| shelves.values()).flat_map(Shelf::values).filter_map(Shelved::entry)
    }

    pub(super) fn covers(&self, (group, kind): Kind<'_>) -> bool {
        let is_among = |kinds: &[(String, String)]| kinds.iter().any(|it| it.0 == group && it.1 == kind);
        match &self.coverage {
            Coverage::Nothing => false,
            Coverage::Only(kinds) => is_among(kinds),
            Coverage::AllBut(kinds) => !is_among(kinds),
        }
    }

    pub(super) fn has_dispute(&self) -> bool {
        !self.disputes.is_empty()
    }

    pub(super) fn has_dispute_in(&self, namespace: &str) -> bool {
        self.has_dispute() && (self.disputes.contains(namespace) || self.disputes.contains(""))
    }
}

/// An object of a kind without a known CRD is taken as it is.
fn read(world: &World, given: &Value, is_stored: bool) -> Result<Value, Box<Finding>> {
    let cluster = &world.cluster;
    let built_in = BuiltIn::find(given.get("apiVersion").str(), given.get("kind").str());
    let mut object = given.clone();
    let model: &dyn Model = match (world.resolve(given), built_in) {
        (Ok((model, _)), _) => model,
        // A cluster that holds it serves it, whatever its flags are taken to be.
        (Err(_), Some(model)) if is_stored => model,
        (Err(refusal), _) => {
            return refusal
                .causes
                .into_iter()
                .next()
                .map_or_else(|| Ok(given.clone().detached()), |cause| Err(cause.into()));
        }
    };
    let causes = if is_stored {
        let mut run = Run::new(cluster, "");
        (run.is_stored, run.hides_values) = (true, model.hides_values());
        model.decode(&mut object, None, &run);
        // A newer cluster has more fields.
        let fault = run.finish().causes.into_iter().find(|cause| *cause.rule != UNKNOWN_FIELD);
        Vec::from_iter(fault.or_else(|| fault_of_stored(model, &object, cluster)))
    } else {
        let write = Write { cluster, old: None, subresource: Subresource::None };
        pipeline::judge(model, &mut object, write, Arrival::default()).causes
    };
    match causes.into_iter().next() {
        Some(cause) => Err(cause.into()),
        None if is_stored => Ok(pipeline::load(model, given.clone(), cluster)),
        None => {
            object.detach();
            Ok(object)
        }
    }
}
