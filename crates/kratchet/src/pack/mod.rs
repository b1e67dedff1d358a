//! Rules of your own, in Rust.
//!
//! A rule looks at the new object only. Its [`Policy`] says when a fault is forgiven on an update, so that a rule can
//! be tightened without trapping the objects that are already stored.
//!
//! ```
//! use kratchet::pack::{Check, Field, Kind, Pack, Policy, Rule};
//! use kratchet::{Object, Request, Validator};
//! use serde_json::json;
//!
//! static PEER: Rule = Rule::new("mesh-peer").forgive(Policy::InOldList);
//!
//! fn mesh(mesh: Field) {
//!     for peer in mesh.field("spec").field("peers").items() {
//!         peer.rule(&PEER, |peer| peer.check(Check::Ip));
//!     }
//! }
//!
//! let pack = Pack::new("mesh").kind(Kind::new("example.com/v1", "Mesh", mesh));
//! let validator = Validator::builder().pack(pack).build()?;
//! let with = |peers: &[&str]| {
//!     Object::from(json!({"apiVersion": "example.com/v1", "kind": "Mesh", "spec": {"peers": peers}}))
//! };
//!
//! let judgement = validator.review(Request::update(&with(&["old"]), &with(&["10.0.0.1", "old", "fresh"])));
//! assert_eq!(judgement.forgiven()[0].field(), "spec.peers[1]");
//! assert_eq!(judgement.causes()[0].field(), "spec.peers[2]");
//! # Ok::<(), kratchet::Error>(())
//! ```

mod check;
mod field;
mod rule;

use std::fmt;

pub use check::Check;
pub use field::Field;
use kratchet_core::Cursor;
pub use rule::{Policy, Rule};

use kratchet_engine::Hook;

/// Defaults and rules for some kinds: what an operator's admission webhooks do.
#[derive(Clone, Debug)]
#[must_use]
pub struct Pack {
    name: String,
    kinds: Vec<Kind>,
}

/// The defaults and rules for one kind in one API version.
///
/// An object of that kind in a version that the pack lacks is [`Unknown`](crate::Verdict::Unknown).
#[derive(Clone)]
#[must_use]
pub struct Kind(Hook);

impl Pack {
    /// A pack that covers nothing yet. The packs of one validator need different names.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), kinds: Vec::new() }
    }

    /// Covers one more kind or version.
    pub fn kind(mut self, kind: Kind) -> Self {
        self.kinds.push(kind);
        self
    }

    pub(crate) fn into_engine(self) -> kratchet_engine::Pack {
        kratchet_engine::Pack::new(&self.name, self.kinds.into_iter().map(|kind| kind.0))
    }
}

impl Kind {
    /// `rules` gets the whole object of each create and update.
    ///
    /// It must depend on nothing else: for [`Policy::OldViolates`] it also runs on the old object.
    pub fn new(api_version: &str, kind: &str, rules: impl Fn(Field<'_>) + Send + Sync + 'static) -> Self {
        Self(Hook::new(api_version, kind, move |object: Cursor<'_>| Field::enter(object, &rules)))
    }

    /// Judges writes to `/status`, which otherwise pass. `rules` gets the whole object here too.
    pub fn status(self, rules: impl Fn(Field<'_>) + Send + Sync + 'static) -> Self {
        Self(self.0.status(move |object| Field::enter(object, &rules)))
    }

    /// Changes the new object before its schema is checked, so its fields may have any type.
    pub fn defaults(self, defaults: impl Fn(&mut serde_json::Value) + Send + Sync + 'static) -> Self {
        Self(self.0.defaults(move |object, _| {
            let mut json = object.to_json();
            defaults(&mut json);
            *object = (&json).into();
        }))
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("Kind").field(&self.0.api_version()).field(&self.0.kind()).finish()
    }
}
