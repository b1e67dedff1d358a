//! What Flux and Argo CD have in common: objects that declare bundles, which may declare more.

mod claim;
mod declared;
mod live_fields;
mod loose;
mod repository;
mod seeds;
pub mod unfollowed;
mod unsure;

pub use claim::Claim;
pub use declared::{Declared, read_ahead};
use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Position, Value};
pub use live_fields::{doubt_live_fields, may_select};
pub use loose::doubt_loose_files;
pub use repository::{Repositories, Repository, files_under, is_default_branch, is_same_repository, without_login};
pub use seeds::{Seed, Seeds};
pub use unsure::{Unknowns, render};

use super::kustomization::Made;
use crate::gitops::CIPHERTEXT;
use crate::outside::RenderError;

kratchet_core::rules! {
    /// What Flux or Argo CD sends can only be judged where the repository tells it.
    UNEXPANDED = "bundle-not-expanded";
    /// The folder, chart or values file that Flux or Argo CD is told to read exists.
    PATH_MISSING = "source-path-missing";
    /// What Flux or Argo CD is told to build can be built.
    BUILD_FAILS = "build-fails";
    /// Flux Kustomizations do not wait for each other in a circle.
    DEADLOCK = "dependency-cycle";
    /// Flux Kustomizations or Argo CD Applications that send each other can overwrite and prune each other.
    CYCLE = "bundle-cycle".warning();
    /// Flux sends nothing for a suspended Kustomization or HelmRelease.
    SUSPENDED = "suspended".warning();
    /// A Flux Kustomization is not applied until each one that it depends on exists.
    AWAITED = "dependency-missing".warning();
    /// Flux leaves a variable empty that has no value and no default, and from 2.9 on refuses to.
    UNSET = "variable-not-set".warning();
    /// What an object declares is only judged where a repository has that object.
    UNFOLLOWED = "bundle-not-followed".warning();
}

/// Generators and variables can make bundles without end.
pub const DEEPEST: usize = 32;
pub const MOST_BUNDLES: usize = 10_000;

/// What there is to tell of a bundle as a whole. Each text goes on from the name of what declares it.
#[derive(Clone)]
pub enum Remark {
    Unknown(String),
    /// With the name that the declaration has for it.
    Missing {
        name: String,
        why: String,
    },
    Fails(String),
    Deadlock(String),
    Cycle(String),
    Suspended,
    Awaits(String),
    Unset(String),
    Unfollowed(String),
}

impl Remark {
    /// Only a build of the repository's own, readable files is sure to fail for the tool too.
    pub fn of_build(made: &Made) -> Option<Self> {
        let needs_more = || made.members.iter().any(|it| it.needs_more_than_files());
        let is_encrypted = || made.sources.iter().any(|it| it.text.contains(CIPHERTEXT));
        Some(match made.obstacle.as_ref()? {
            RenderError::Failed(why) if needs_more() || is_encrypted() => {
                Self::Unknown(format!("was not built: {why}"))
            }
            RenderError::Failed(why) => Self::Fails(format!("cannot be built: {why}")),
            obstacle => Self::Unknown(format!("was not built in full, since it {obstacle}")),
        })
    }

    pub fn missing(name: &str, why: String) -> Self {
        Self::Missing { name: name.into(), why }
    }

    pub fn too_many() -> Self {
        Self::Unknown(format!("was not followed: the limits are {MOST_BUNDLES} bundles, nested {DEEPEST} deep"))
    }

    /// A denial needs the tool to read just the files that are here.
    pub fn denying_only_if(self, is_sure: bool) -> Self {
        match self {
            Self::Missing { why, .. } | Self::Fails(why) | Self::Deadlock(why) if !is_sure => Self::Unknown(why),
            other => other,
        }
    }

    fn outcome(self, position: Position) -> Outcome {
        let finding = |rule: &'static kratchet_core::Rule, reason, message: String| {
            Finding::new(rule, reason, Default::default(), position, message)
        };
        let warned = |warning| Outcome { warnings: vec![warning], ..Outcome::default() };
        match self {
            Self::Unknown(why) => Outcome::unknown(finding(&UNEXPANDED, Reason::Internal, why)),
            Self::Missing { why, .. } => Outcome::denied(finding(&PATH_MISSING, Reason::NotFound, why)),
            Self::Fails(why) => Outcome::denied(finding(&BUILD_FAILS, Reason::Invalid, why)),
            Self::Deadlock(why) => Outcome::denied(finding(&DEADLOCK, Reason::Invalid, why)),
            Self::Cycle(why) => warned(finding(&CYCLE, Reason::Invalid, why)),
            Self::Awaits(why) => warned(finding(&AWAITED, Reason::NotFound, why)),
            Self::Unset(why) => warned(finding(&UNSET, Reason::Required, why)),
            Self::Unfollowed(why) => warned(finding(&UNFOLLOWED, Reason::Internal, why)),
            Self::Suspended => {
                warned(finding(&SUSPENDED, Reason::Forbidden, "is suspended, so its objects are not sent".into()))
            }
        }
    }
}

/// The text of a field, unless that is empty.
pub fn text<'a>(object: &'a Value, key: &str) -> Option<&'a str> {
    object.get(key).as_str().filter(|text| !text.is_empty())
}

/// Adds an entry to the `images` of a kustomization, or puts it in the place of the one of that name.
pub fn set_image(kustomization: &mut Value, image: Value) {
    match kustomization.items_mut("images").iter_mut().find(|it| it.get("name") == image.get("name")) {
        Some(earlier) => *earlier = image,
        None => kustomization.push("images", image),
    }
}

/// An `oci://` URL as the folder that holds a chart, and the chart's name.
pub fn split_oci(url: &str) -> (String, String) {
    let (folder, name) = url.trim_end_matches('/').rsplit_once('/').unwrap_or((url, ""));
    (folder.into(), name.into())
}
