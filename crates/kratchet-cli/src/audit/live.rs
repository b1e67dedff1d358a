//! `audit --cluster`: lists what a cluster stores, and audits each page as it arrives.

use anyhow::{Context, anyhow};
use kratchet_cluster::Resource;
use kratchet_engine::{Definitions, Identity};

use super::Arguments;
use super::dump::Chunk;
use super::examine::{Entry, Examiner};
use super::printer::Printer;
use crate::input::{Role, Source};
use crate::live::{self, Live};
use crate::report;

/// What is to be listed.
pub struct Survey<'a> {
    live: &'a Live,
    arguments: &'a Arguments,
    resources: Vec<Resource>,
}

impl<'a> Survey<'a> {
    /// Adds the cluster's CRDs to those from `--crd`, and an error for each part of the cluster that stays hidden.
    pub fn new(
        live: &'a Live,
        arguments: &'a Arguments,
        skipped_kinds: &[String],
        definitions: &mut Definitions,
        errors: &mut Vec<anyhow::Error>,
    ) -> anyhow::Result<Self> {
        // Metrics are stored nowhere, and their servers are often down.
        let mut discovery = live.discover(|group| !group.ends_with("metrics.k8s.io"))?;
        let hidden = discovery.failures.drain(..);
        errors.extend(hidden.map(|(version, failure)| anyhow!("cannot ask which kinds {version} has: {failure}")));
        let is_skipped = |it: &Resource| {
            let identity = Identity { group: it.group().into(), kind: it.kind.as_str().into(), ..Identity::default() };
            crate::config::names_kind(skipped_kinds, &it.api_version, &identity)
        };
        let mut resources = discovery.into_stored();
        resources.retain(|it| !is_skipped(it) && (it.is_namespaced || arguments.namespace.is_none()));
        let is_secret = |it: &mut Resource| live::is_secret(it.group(), &it.kind) && !arguments.secret.secrets;
        if resources.extract_if(.., is_secret).count() > 0 {
            report::remark("Secrets are not read; add --secrets to audit them too");
        }
        if resources.iter().any(|it| !live::is_built_in(it)) {
            let is_needed = !live::without_definition(&resources, definitions).is_empty();
            errors.extend(live.each_definition(|crd| live::offer(&crd, definitions)).err().filter(|_| is_needed));
        }
        Ok(Self { live, arguments, resources })
    }

    pub fn audit(&self, examiner: &Examiner<'_>, printer: &mut Printer) -> anyhow::Result<()> {
        let (progress, kubectl) = (live::progress("listing"), self.arguments.live.kubectl());
        let (resources, namespace) = (&self.resources, self.arguments.namespace.as_deref());
        let audited = self.live.connection.list_all(resources, namespace, |resource, page| {
            progress.set_message(report::printable(&format!("auditing {resource}")).into_owned());
            progress.inc(page.as_ref().map_or(0, |page| page.objects as u64));
            let source = |text| Source { name: format!("cluster/{resource}"), text, role: Role::Named };
            let chunk = page.map(|page| Chunk::from(source(page.json)));
            let mut entries = examiner.batch(vec![chunk.with_context(|| format!("cannot list {resource}"))]);
            aim_commands(&mut entries, &kubectl);
            progress.suspend(|| printer.print(entries))
        });
        audited.context("cannot write the report")
    }
}

/// A patch that is pasted must reach the cluster that was audited.
fn aim_commands(entries: &mut [Entry], kubectl: &str) {
    for entry in entries {
        let Entry::Object { problems, .. } = entry else { continue };
        for command in problems.iter_mut().flat_map(|problem| &mut problem.diagnosis.commands) {
            *command = command.replacen("kubectl", kubectl, 1);
        }
    }
}
