//! What the Go client of each installed CRD changes, on the worst of the releases.

mod accepted;

use std::path::PathBuf;
use std::sync::Arc;

pub use accepted::Acceptor;
use kratchet_engine::{Definitions, World};
use kratchet_go::Sources;
use kratchet_workspace::{Notices, Target};
use rustc_hash::FxHashSet;

use crate::go_types::{GoTypes, Root};
use crate::roundtrip::{Effect, Loss, Subject, survey};

pub struct GoClients<'a> {
    pub types: GoTypes<'a>,
    worlds: Vec<World>,
}

impl<'a> GoClients<'a> {
    pub fn read(
        sources: &dyn Sources,
        folders: &[PathBuf],
        target: &Target<'_>,
        installed: &'a Arc<Definitions>,
        notices: &mut Notices,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            types: GoTypes::read(sources, folders, installed, notices)?,
            worlds: target.worlds(installed.clone())?,
        })
    }

    /// One for each field, the deadlocks first.
    pub fn losses(&self, Root { definition, version, kind }: &Root<'_>, wants_drift: bool) -> Vec<Loss> {
        let subject = |world| Subject { world, definition, version, structs: &self.types.structs, root: kind };
        let mut losses: Vec<Loss> = self.worlds.iter().flat_map(|world| survey(subject(world), wants_drift)).collect();
        losses.sort_by_key(|loss| (!matches!(loss.effect, Effect::Deadlock { .. }), !fails(loss)));
        let mut seen = FxHashSet::default();
        losses.retain(|loss| seen.insert(loss.field.clone()));
        losses
    }
}

pub fn fails(loss: &Loss) -> bool {
    matches!(loss.effect, Effect::Deadlock { .. } | Effect::Unchecked { is_compared_with_old: true, .. })
}

/// Whether one of `skipped`, each `FIELD` or `KIND:FIELD`, is the loss's field or lies above it.
pub fn is_skipped(skipped: &[String], kind: &str, loss: &Loss) -> bool {
    let covers = |start: &str| {
        loss.field.strip_prefix(start).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '[']))
    };
    skipped.iter().any(|it| it.split_once(':').map_or_else(|| covers(it), |(own, start)| own == kind && covers(start)))
}
