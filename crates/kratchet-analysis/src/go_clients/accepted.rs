//! Takes the losses that a baseline accepts out of what `roundtrip` finds.

use std::path::PathBuf;

use kratchet_core::{Expected, Finding, Releases};
use kratchet_workspace::baseline::{self, Baseline, Choice, Command, Entry, Scope, Sighting};
use rustc_hash::FxHashSet;

use super::{fails, is_skipped};
use crate::go_types::Root;
use crate::roundtrip::{Effect, Loss};

pub struct Acceptor<'a> {
    baseline: Baseline<'a>,
    releases: Releases,
    surveyed: FxHashSet<String>,
}

impl<'a> Acceptor<'a> {
    /// `inputs` has the Go types and the CRDs. `has_errors` says that some could not be read.
    pub fn new(choice: Choice<'a>, inputs: Vec<PathBuf>, releases: Releases, has_errors: bool) -> anyhow::Result<Self> {
        let scope = Scope { releases: Some(releases), inputs, is_partial: has_errors, ..Scope::default() };
        Ok(Self {
            baseline: Baseline::open(choice, Command::Roundtrip, scope)?,
            releases,
            surveyed: FxHashSet::default(),
        })
    }

    /// Tells how many it took out. A loss that is `skipped` keeps its entry, and gets none.
    pub fn sift(&mut self, root: &Root<'_>, losses: &mut Vec<Loss>, skipped: &[String]) -> usize {
        let name = format!("{} {}", root.definition.name(), root.version.name());
        let accepted = losses.extract_if(.., |loss| {
            let is_wanted = fails(loss) && !is_skipped(skipped, root.definition.kind(), loss);
            let sighting = Sighting { releases: self.releases, is_wanted, has_moved: &mut |_, _| false };
            fails(loss) && self.baseline.accept(entry(&name, loss), sighting).is_some()
        });
        let count = accepted.count();
        self.surveyed.insert(name);
        count
    }

    /// Gives what is to be told of the baseline.
    pub fn close(self) -> anyhow::Result<Vec<String>> {
        self.baseline.close(|entry| self.surveyed.contains(&entry.name) || self.baseline.covers(entry))
    }
}

/// The fingerprint of a deadlock covers the rules that refuse the write.
fn entry(name: &str, loss: &Loss) -> Entry {
    let rule = |cause: &Finding| match cause.expected.as_deref() {
        Some(Expected::Expression(text)) => text.split_whitespace().collect(),
        _ => cause.rule.id.to_string(),
    };
    let (finding, mut rules) = match &loss.effect {
        Effect::Deadlock { causes, .. } => ("deadlock", causes.iter().map(rule).collect()),
        _ => ("unchecked", Vec::<String>::new()),
    };
    rules.sort();
    rules.dedup();
    let fingerprint = baseline::fingerprint(rules.iter().map(String::as_str));
    Entry { name: name.into(), field: loss.field.clone(), finding: finding.into(), fingerprint, ..Entry::default() }
}
