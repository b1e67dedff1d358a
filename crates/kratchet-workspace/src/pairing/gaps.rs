//! Where it is not known whether an input has an old object.

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_core::{Finding, Reason};
use kratchet_engine::Identity;
use kratchet_syntax::{Path, Position};
use path_clean::PathClean;
use rustc_hash::FxHashMap;

use crate::bundle::BundleId;
use crate::input::Source;

kratchet_core::rules! {
    /// An object can only be judged if the cluster or the base tells whether it has one of that name.
    UNREAD = "old-object-not-read";
    /// With --cluster but without --secrets, a Secret is judged as a create.
    SECRET_UNREAD = "old-secret-not-read".warning();
    /// What could not be rendered or read at the base may never have been sent, so its objects are judged as creates.
    BASE_BROKEN = "base-not-rendered".warning();
}

#[derive(Clone)]
pub(crate) enum Gap {
    Secret,
    /// The base is at fault, and the change that mends it has to pass.
    BrokenBase(Arc<str>),
    /// There may be an old object, which could not be read.
    Unread(Arc<str>),
}

#[derive(Default)]
pub(crate) struct Gaps {
    pub by_identity: FxHashMap<Identity, Gap>,
    pub by_bundle: FxHashMap<BundleId, Gap>,
    /// Each counts for all below it.
    pub by_path: FxHashMap<PathBuf, Gap>,
}

impl Gaps {
    pub fn around(&self, identity: &Identity, source: &Source) -> Option<&Gap> {
        let above = || source.path().clean().ancestors().find_map(|path| self.by_path.get(path));
        let of_source = || self.by_bundle.get(&source.bundle.id).or_else(|| (!self.by_path.is_empty()).then(above)?);
        self.by_identity.get(identity).or_else(of_source)
    }
}

impl Gap {
    /// Whether a create is still worth judging.
    pub fn leaves_a_verdict(&self) -> bool {
        !matches!(self, Self::Unread(_))
    }

    pub fn finding(&self, position: Position) -> Finding {
        let (rule, message) = match self {
            Self::Secret => (
                &SECRET_UNREAD,
                "is judged as a create, since the cluster's Secrets are only read with --secrets".into(),
            ),
            Self::BrokenBase(why) => (&BASE_BROKEN, format!("is judged as a create, since {why}")),
            Self::Unread(why) => (&UNREAD, format!("cannot be judged, since {why}")),
        };
        Finding::new(rule, Reason::Internal, Path::default(), position, message)
    }
}
