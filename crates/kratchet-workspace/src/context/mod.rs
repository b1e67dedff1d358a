//! Finds what admission reads: in a snapshot, among the old objects and among the inputs.

mod admission;
mod capture;
mod counted;
mod index;
mod namespaces;
mod parameters;
mod reader;
mod rivals;
mod saved;
mod shares;
mod snapshot;
mod strangers;

use std::borrow::Cow;
use std::sync::Arc;

pub use admission::AdmissionOptions;
pub use capture::Need;
pub(crate) use counted::Counted;
pub use index::Index;
use kratchet_engine::{Context, Identity, Load, Member, NotRun, World};
use kratchet_syntax::Value;
use memchr::memmem::Finder;
pub(crate) use namespaces::keep_labels_of_others;
pub use parameters::Parameters;
use rayon::prelude::*;
pub use reader::Capture;
pub(crate) use rivals::{Bundles, Rivals};
pub(crate) use saved::restore;
pub use saved::{SnapshotFiles, restore_as_context};
pub(crate) use shares::Shares;
pub use snapshot::Snapshot;

use crate::input::{Item, Piece, Source};
use crate::pairing::Kept;

/// The kinds that count as context: the fixed ones, and those that policies take as parameters.
#[derive(Default)]
pub struct ContextKinds {
    parameters: Vec<(String, String)>,
    /// Whether to keep all of an object that is only counted, as a webhook's configuration is.
    keeps_all: bool,
}

/// An object of such a kind.
pub struct Found<'a> {
    pub source: &'a Source,
    pub identity: Identity,
    content: Content,
    /// `file:line`.
    origin: String,
}

#[derive(Clone)]
enum Content {
    Parsed(Arc<Value>),
    /// Text takes less memory, and most namespaces and accounts are never asked for.
    Unread(Kept),
}

impl ContextKinds {
    pub fn keeping_all() -> Self {
        Self { keeps_all: true, ..Self::default() }
    }

    pub fn contains(&self, group: &str, kind: &str) -> bool {
        Context::reads(group, kind) || self.parameters.iter().any(|it| it.0 == group && it.1 == kind)
    }

    /// Adds the kind of this object's parameters, if it is a policy. Tells whether that kind is new.
    pub fn learn_from(&mut self, object: &Value) -> bool {
        let Some(wanted) = parameters::kind_taken_by(object) else { return false };
        let Identity { group, kind, .. } = Identity::of(wanted, "");
        let is_new = !self.contains(&group, &kind);
        let needs_more = !self.keeps_all && Context::only_counts(&group, &kind);
        self.keeps_all |= needs_more;
        self.parameters.extend(is_new.then(|| (group.into(), kind.into())));
        is_new || needs_more
    }

    /// The objects of these kinds, in order. It learns from the policies that it meets.
    pub fn find<'a>(&mut self, pieces: &[Piece<'a>], world: &World, namespace: &str) -> Vec<Found<'a>> {
        let found = self.find_once(pieces, world, namespace);
        let learnt =
            found.iter().filter(|it| matches!(&it.content, Content::Parsed(object) if self.learn_from(object))).count();
        if learnt > 0 { self.find_once(pieces, world, namespace) } else { found }
    }

    fn find_once<'a>(&self, pieces: &[Piece<'a>], world: &World, namespace: &str) -> Vec<Found<'a>> {
        let (key, constraint) = (Finder::new("kind"), Finder::new("gatekeeper.sh/"));
        let fixed = Context::STORED_KINDS.iter().filter(|(group, kind)| Context::reads(group, kind)).map(|it| it.1);
        let kinds: Vec<_> = fixed.chain(self.parameters.iter().map(|it| it.1.as_str())).collect();
        let may_hold_one = |piece: &&Piece<'_>| {
            let is_named =
                piece.words_after(&key).any(|word| kinds.contains(&word.strip_suffix("List").unwrap_or(word)));
            piece.source.role.is_sent() && (is_named || piece.mentions(&constraint))
        };
        let found_in = |piece: &Piece<'a>| {
            let (source, mut found) = (&**piece.source, Vec::new());
            piece.read(|item| {
                let Item::Object { document, value: object, .. } = item else { return };
                let identity = world.identify(&object, source.namespace(namespace));
                if self.contains(&identity.group, &identity.kind) {
                    let origin = source.place(&document, object.position);
                    let is_needed_whole = self.keeps_all || !Context::only_counts(&identity.group, &identity.kind);
                    let content = if is_needed_whole && may_wait(&identity) && piece.is_just(&document) {
                        Content::Unread(Kept::written(piece.source, &document))
                    } else {
                        let needed = if is_needed_whole { object } else { NotRun::outline(&object) };
                        // A copy has no room to spare.
                        Content::Parsed(needed.clone().into())
                    };
                    found.push(Found { source, identity, origin, content });
                }
            });
            found
        };
        pieces.par_iter().with_max_len(512).filter(may_hold_one).flat_map_iter(found_in).collect()
    }
}

/// A policy has to be looked at for the kind of its parameters.
fn may_wait(identity: &Identity) -> bool {
    !identity.kind.ends_with("AdmissionPolicy")
}

impl Found<'_> {
    pub fn object(&self) -> Cow<'_, Value> {
        self.content.object()
    }

    fn member(&self, world: &World, is_disputed: bool) -> Option<Member> {
        self.content.member(world, &self.origin, &self.identity.namespace, is_disputed)
    }

    fn load(&self, world: Arc<World>) -> Load {
        let (content, origin, namespace) = (self.content.clone(), self.origin.clone(), self.identity.namespace.clone());
        Box::new(move || content.member(&world, &origin, &namespace, false))
    }
}

impl Content {
    fn object(&self) -> Cow<'_, Value> {
        match self {
            Self::Parsed(object) => Cow::Borrowed(object),
            Self::Unread(kept) => Cow::Owned(kept.object().unwrap_or(Value::null())),
        }
    }

    /// An input that is no use as context is denied when it is judged in its turn.
    fn member(&self, world: &World, origin: &str, default_namespace: &str, is_disputed: bool) -> Option<Member> {
        let source = kratchet_engine::Source { origin, default_namespace, is_disputed, is_stored: false };
        Member::read(world, &self.object(), source).ok()
    }
}
