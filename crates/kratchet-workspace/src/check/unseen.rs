//! What today's tree may still send, though it was not seen. None of that counts as deleted.

use std::path::{Path, PathBuf};

use kratchet_syntax::Value;
use path_clean::PathClean;
use rustc_hash::FxHashSet;

use super::Check;
use crate::bundle::{BundleId, Gathered};
use crate::change::{self, Deletion};
use crate::input::{Omission, Role};
use crate::pairing::Old;

pub struct Unseen {
    bundles: FxHashSet<BundleId>,
    paths: FxHashSet<PathBuf>,
    /// A bundle that fails may have declared others.
    has_failed_declarations: bool,
    seen: FxHashSet<BundleId>,
}

impl Unseen {
    pub fn of(Gathered { sources, rulings, skipped, unreadable, failures, .. }: &Gathered) -> Self {
        let unbuilt = sources.iter().filter(|source| matches!(source.role, Role::Unbuilt(_))).map(|it| &it.bundle);
        let ruled = || rulings.iter().filter(|ruling| ruling.obstacle().is_some()).map(|it| &it.source.bundle);
        let bundles = unbuilt.chain(ruled()).map(|it| &it.id).chain(failures.iter().map(|(id, _)| id));
        let excluded = skipped.iter().filter(|it| it.omission == Omission::Excluded).map(|it| &it.path);
        let with_tool = sources.iter().map(|it| &it.bundle).filter(|bundle| bundle.tool.is_some());
        Self {
            bundles: bundles.cloned().collect(),
            paths: excluded.chain(unreadable.iter().map(|it| &it.path)).map(PathClean::clean).collect(),
            has_failed_declarations: rulings.iter().any(|it| !it.outcome.causes.is_empty()) || !failures.is_empty(),
            seen: with_tool.map(|bundle| bundle.id.clone()).collect(),
        }
    }

    pub fn has_bundles(&self) -> bool {
        !self.bundles.is_empty()
    }

    fn may_have(&self, old: &Old) -> bool {
        let bundle = &old.sender.bundle;
        let may_be_undeclared =
            self.has_failed_declarations && bundle.tool.is_some() && !self.seen.contains(&bundle.id);
        self.bundles.contains(&bundle.id)
            || may_be_undeclared
            || Path::new(&old.sender.file).clean().ancestors().any(|path| self.paths.contains(path))
    }
}

impl Check<'_> {
    /// `unread_slots` have a document that was not paired, such as one that does not parse.
    pub(super) fn deletions(&self, unread_slots: &FxHashSet<u32>) -> Vec<Deletion> {
        let is_in_doubt = |old: &Old, object: &Value| {
            self.unseen.may_have(old)
                || unread_slots.contains(&old.sender.slot)
                || self.treatments.skipped_kinds.contains(object.get("apiVersion").str(), object.get("kind").str())
        };
        change::deletions(&self.old, is_in_doubt, self.fails_on_data_loss)
    }
}
