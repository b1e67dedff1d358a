//! Whether a release is installed or upgraded.

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_engine::Identity;
use path_clean::PathClean;
use rustc_hash::FxHashSet;

use super::chart::Shelf;
use super::output::Objects;
use super::reinstall::Target;
use super::{Asker, Fingerprint, Release};
use crate::bundle::{BundleId, Gathered, Gathering, Side};
use crate::input::Role;

/// What is known, apart from a base, of the time before a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum History {
    Unknown,
    /// There are old objects, from files or from a cluster. They do not tell of releases.
    Objects,
    /// The tree is itself the old side of a change.
    Itself,
}

/// A release that a tree has.
pub(crate) struct Record {
    id: BundleId,
    /// Its name, namespace and cluster.
    address: (String, String, Option<Arc<str>>),
    chart: Option<PathBuf>,
    asker: Asker,
    /// In a survey, and of a release that the change leaves alone.
    pub fingerprint: Option<Fingerprint>,
    /// Kept only at the base, and only if it could be rendered.
    pub(super) sent: Option<Sent>,
}

/// The last release may have been either.
pub struct Sent {
    pub by_install: Objects,
    /// Only where the chart can tell the two apart.
    pub by_upgrade: Option<Objects>,
    pub target: Target,
}

#[derive(Clone, Copy)]
pub enum Occasion<'a> {
    Install,
    Upgrade(&'a Sent),
    /// It is rendered as an install, and nothing is denied for being one.
    Either,
    /// Like that, and what the base rendered of the chart may never have been this release.
    Variant,
    /// The change leaves it alone, and nobody has asked for its old faults. Both sides get one render, as an install.
    Untouched(Fingerprint),
}

impl Sent {
    pub fn may_have(&self, identity: &Identity) -> bool {
        [&self.by_install].into_iter().chain(&self.by_upgrade).any(|objects| objects.contains_key(identity))
    }
}

impl Record {
    pub(super) fn of(release: &Release, asker: Asker, fingerprint: Option<Fingerprint>) -> Self {
        let cluster = release.bundle.cluster.clone().filter(|_| asker != Asker::Walk);
        let address = (release.name.clone(), release.namespace().to_owned(), cluster);
        let chart = release.chart.path().map(PathClean::clean);
        Self { id: release.bundle.id.clone(), address, chart, asker, fingerprint, sent: None }
    }

    /// Whether it can be `earlier` with other values files, or in another place.
    fn continues(&self, earlier: &Self) -> bool {
        let is_alike = match (self.asker, earlier.asker) {
            (Asker::Walk, Asker::Walk) => self.id.variant == earlier.id.variant,
            (Asker::Walk, _) | (_, Asker::Walk) => false,
            _ => true,
        };
        is_alike && self.address == earlier.address
    }
}

impl<'a> Occasion<'a> {
    pub(super) fn of_each(gathering: &Gathering<'a>, releases: &[(Release, Asker)], shelf: &Shelf<'_>) -> Vec<Self> {
        let is_alone = gathering.selection.history == History::Unknown;
        let fingerprint = |release| Fingerprint::of(release, gathering.tree, shelf);
        let Side::Change(base) = gathering.side else {
            let untouched = |release| match gathering.side {
                Side::Base(Some(is_untouched)) => fingerprint(release).filter(|it| is_untouched(*it)),
                Side::Survey => fingerprint(release),
                _ => None,
            };
            let usual = |asker| if is_alone && asker == Asker::CommandLine { Self::Install } else { Self::Either };
            return releases.iter().map(|(it, asker)| untouched(it).map_or(usual(*asker), Self::Untouched)).collect();
        };
        let todays = releases.iter().map(|(release, _)| &release.bundle.id);
        let todays: FxHashSet<_> = todays.chain(gathering.releases.iter().map(|it| &it.id)).collect();
        let is_new_if_unseen = is_alone && shows_all_releases(base);
        let of = |release, asker| {
            let today = Record::of(release, asker, None);
            let same = base.releases.iter().find(|it| it.id == today.id);
            let left = || base.releases.iter().find(|it| !todays.contains(&it.id) && today.continues(it));
            let of_chart = base.releases.iter().find(|it| it.chart.is_some() && it.chart == today.chart);
            match (same.or_else(left), of_chart) {
                (Some(Record { fingerprint: Some(earlier), .. }), _) => {
                    if fingerprint(release) == Some(*earlier) {
                        Self::Untouched(*earlier)
                    } else {
                        Self::Variant
                    }
                }
                (Some(earlier), _) => earlier.sent.as_ref().map_or(Self::Either, Self::Upgrade),
                (None, Some(other)) if [other.asker, today.asker].contains(&Asker::Walk) => Self::Variant,
                (None, None) if is_new_if_unseen => Self::Install,
                (None, _) => Self::Either,
            }
        };
        releases.iter().map(|(release, asker)| of(release, *asker)).collect()
    }

    pub(super) fn fingerprint(self) -> Option<Fingerprint> {
        if let Self::Untouched(fingerprint) = self { Some(fingerprint) } else { None }
    }

    pub(super) fn is_untouched(self) -> bool {
        self.fingerprint().is_some()
    }

    pub(super) fn last_release(self) -> Option<&'a Sent> {
        if let Self::Upgrade(sent) = self { Some(sent) } else { None }
    }
}

/// A bundle that was not built may have declared any release.
fn shows_all_releases(base: &Gathered) -> bool {
    let obstacles = base.rulings.iter().filter(|it| it.obstacle().is_some()).map(|it| &it.source.bundle.id);
    let mut unbuilt = obstacles.chain(base.failures.iter().map(|(id, _)| id));
    unbuilt.all(|id| base.releases.iter().any(|release| release.id == *id))
        && !base.sources.iter().any(|source| matches!(source.role, Role::Unbuilt(_)))
}
