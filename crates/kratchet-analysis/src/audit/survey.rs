//! Lists what a running cluster stores, and examines each page as it arrives.

use kratchet_engine::Definitions;
use kratchet_workspace::input::{Role, Source};
use kratchet_workspace::live::{self, LiveCluster, StoredKind};
use kratchet_workspace::{Notices, Workspace};
use rustc_hash::FxHashSet;

use super::Options;
use super::dump::Chunk;
use super::examine::{Examined, Examiner};

/// What is to be listed.
pub struct Survey<'a> {
    live: &'a dyn LiveCluster,
    options: &'a Options<'a>,
    kinds: Vec<StoredKind>,
}

impl<'a> Survey<'a> {
    /// Adds the cluster's CRDs, and an error for each part of the cluster that stays hidden.
    pub fn new(
        workspace: &Workspace<'_>,
        live: &'a dyn LiveCluster,
        options: &'a Options<'a>,
        definitions: &mut Definitions,
        notices: &mut Notices,
    ) -> anyhow::Result<Self> {
        let (mut kinds, skipped) = (live.stored_kinds(notices)?, workspace.settings.skipped_kinds(&options.skip_kinds));
        kinds.retain(|it| !skipped.contains(&it.api_version, &it.kind));
        kinds.retain(|it| it.is_namespaced || options.namespace.is_none());
        let is_secret = |it: &mut StoredKind| live::is_secret(it.group(), &it.kind) && !live.reads_secrets();
        if kinds.extract_if(.., is_secret).count() > 0 {
            notices.notes.push("Secrets are not read; add --secrets to audit them too".into());
        }
        let custom: Vec<_> = kinds.iter().filter(|it| !live::is_built_in(it.group(), &it.kind)).collect();
        if !custom.is_empty() {
            let known: FxHashSet<_> = definitions.kinds().collect();
            let is_needed = custom.iter().any(|it| !known.contains(&(it.group(), &it.kind)));
            notices.errors.extend(live.add_definitions(definitions).err().filter(|_| is_needed));
        }
        Ok(Self { live, options, kinds })
    }

    pub fn examine(
        &self,
        examiner: &Examiner<'_>,
        take: &mut dyn FnMut(Vec<Examined>) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.live.list(&self.kinds, self.options.namespace.as_deref(), &mut |kind, page| {
            let chunk = page.map(|json| Chunk::from(Source::loose(format!("cluster/{kind}"), json, Role::Named)));
            let mut examined = examiner.batch(vec![chunk]);
            aim_commands(&mut examined, &self.options.kubectl);
            take(examined)
        })
    }
}

/// A patch that is pasted must reach the cluster that was audited.
fn aim_commands(examined: &mut [Examined], kubectl: &str) {
    for entry in examined {
        let Examined::Object { problems, .. } = entry else { continue };
        for command in problems.iter_mut().flat_map(|problem| &mut problem.diagnosis.commands) {
            *command = command.replacen("kubectl", kubectl, 1);
        }
    }
}
