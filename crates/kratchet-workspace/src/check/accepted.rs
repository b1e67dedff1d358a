//! Takes the findings that a baseline accepts out of the outcomes, and learns which of its entries were looked for.

use kratchet_core::{Finding, Outcome, Releases, Subresource, Verdict};
use kratchet_engine::{Identity, World};
use kratchet_syntax::Value;
use rustc_hash::{FxHashMap, FxHashSet};

use super::homes::{Home, Homes};
use super::{Check, Judged, Operation, Options, Summary};
use crate::Notices;
use crate::baseline::{self, Acceptance, Baseline, Choice, Command, Entry, Fault, OTHER_INPUTS, Scope, Sighting};

const OLD_OBJECTS: &str = "old objects";
const WEBHOOKS: &str = "ValidatingAdmissionWebhook";

/// What the baseline has taken out of one outcome.
pub struct Accepted {
    /// With these findings. The outcome's own is that of the rest.
    pub verdict: Verdict,
    pub findings: Vec<Finding>,
}

/// What a finding's entry is made of.
pub(super) struct Evidence {
    pub object: Value,
    /// What it takes, other objects may have taken.
    pub has_claims: bool,
    /// For an update, what a create would get on each release. A fault that only an update passes over is still there.
    pub creates: Vec<Outcome>,
}

/// A baseline as it was read.
pub(super) struct Opened<'a> {
    baseline: Baseline<'a>,
    /// The names that have entries. An update cares for all.
    names: Option<FxHashSet<String>>,
    /// What every finding of this run needs.
    needs: Vec<String>,
}

/// What one run has made of it so far.
pub(super) struct Acceptor<'a> {
    check: &'a Check<'a>,
    opened: &'a Opened<'a>,
    baseline: Baseline<'a>,
    homes: Homes<'a>,
    /// The objects that were judged, and whether as far as when their entries were made.
    judged: FxHashMap<(Home, String), bool>,
}

impl<'a> Check<'a> {
    /// `has_errors` says that some input could not be read.
    pub fn with_baseline(
        self,
        choice: Option<Choice<'a>>,
        options: &Options<'_>,
        has_errors: bool,
    ) -> anyhow::Result<Self> {
        let Some(choice) = choice else { return Ok(self) };
        let needs = match options.subresource {
            Subresource::None => Vec::new(),
            other => vec![format!("--subresource {other:?}").to_lowercase()],
        };
        let has_old = options.base.is_some() || options.live.is_some() || !self.old.is_empty();
        let packs = self.worlds.bare.first().map(World::packs).unwrap_or_default();
        let conditions = packs.iter().map(|pack| format!("--pack {}", pack.name()));
        let flags = [
            ("--exclude", &options.inputs.exclude[..]),
            ("--skip-kinds", &options.skip_kinds),
            ("--disable-admission-plugins", &options.cluster.admission.disabled_plugins),
        ];
        let scope = Scope {
            releases: Some(self.releases()),
            inputs: self.selection.roots().chain(&options.snapshot).chain(&options.old).cloned().collect(),
            without: Scope::flags(&flags),
            conditions: conditions.chain(needs.clone()).chain(has_old.then(|| OLD_OBJECTS.into())).collect(),
            cluster: options.live.map(baseline::cluster_mark).unwrap_or_default(),
            is_partial: has_errors || options.only_changed,
        };
        let baseline = Baseline::open(choice, Command::Check, scope)?;
        let names = (!choice.updates).then(|| baseline.names());
        Ok(Self { baseline: Some(Opened { baseline, names, needs }), ..self })
    }
}

impl Opened<'_> {
    pub fn cares_for(&self, identity: &Identity) -> bool {
        self.names.as_ref().is_none_or(|names| names.contains(&baseline::name_of(identity)))
    }

    fn needs_of(&self, judged: &Judged<'_>, finding: &Finding, check: &Check<'_>) -> Vec<String> {
        let mut needs = self.needs.clone();
        if finding.plugin == Some(WEBHOOKS) {
            let Identity { group, kind, .. } = &judged.identity;
            let packs = check.worlds.bare.first().map(World::packs).unwrap_or_default().iter();
            needs.extend(packs.filter(|pack| pack.covers(group, kind)).map(|pack| format!("--pack {}", pack.name())));
        } else if finding.plugin.is_some() || judged.evidence.as_ref().is_some_and(|it| it.has_claims) {
            needs.push(OTHER_INPUTS.into());
        }
        needs
    }
}

impl<'a> Acceptor<'a> {
    pub fn new(check: &'a Check<'a>) -> Option<Self> {
        let opened = check.baseline.as_ref()?;
        let homes = Homes::new(check, &opened.baseline, check.tree);
        Some(Self { check, opened, baseline: opened.baseline.clone(), homes, judged: FxHashMap::default() })
    }

    pub fn sift(&mut self, judged: &mut Judged<'_>) {
        let Self { check, opened, baseline, homes, judged: seen } = self;
        homes.meet(judged, baseline);
        if !opened.cares_for(&judged.identity) {
            return;
        }
        let (home, name) = (homes.of(judged.source, baseline), baseline::name_of(&judged.identity));
        let subject =
            Entry { file: home.file.clone(), bundle: home.bundle.clone(), name: name.clone(), ..Entry::default() };
        let mut is_judged_in_full = true;
        let mut outcomes = std::mem::take(&mut judged.outcomes);
        for (index, (release, outcome)) in judged.releases.iter().zip(&mut outcomes).enumerate() {
            let mut accept = |fault: Fault, needs, is_wanted| {
                let has_moved = &mut |baseline: &Baseline<'_>, entry: &Entry| {
                    homes.has_moved(entry, &home, baseline, &judged.identity)
                };
                let sighting = Sighting { releases: Releases::from_iter([release]), is_wanted, has_moved };
                baseline.accept(fault.entry(&subject).needing(needs), sighting)
            };
            let mut of_create = faults_of_create(judged, index);
            let mut accept_finding = |finding: &Finding, is_doubt: bool| {
                let (fault, mut needs) = (fault(judged, finding, is_doubt), opened.needs_of(judged, finding, check));
                let is_of_create = of_create.iter().position(|it| *it == fault).map(|it| of_create.swap_remove(it));
                if is_of_create.is_none() && matches!(judged.operation, Operation::Update | Operation::Delete) {
                    needs.push(OLD_OBJECTS.into());
                }
                accept(fault, needs, !(is_doubt && judged.is_tolerated))
            };
            let mut accepted = Accepted { verdict: outcome.verdict(), findings: Vec::new() };
            for causes in [&mut outcome.causes, &mut outcome.stalls] {
                accepted.findings.extend(causes.extract_if(.., |cause| accept_finding(cause, false).is_some()));
            }
            accepted.findings.extend(outcome.doubts.extract_if(.., |doubt| {
                let acceptance = accept_finding(doubt, true);
                is_judged_in_full &= acceptance == Some(Acceptance::Known);
                acceptance.is_some()
            }));
            of_create.into_iter().for_each(|fault| _ = accept(fault, Vec::new(), false));
            judged.accepted.push(accepted);
        }
        (judged.outcomes, judged.evidence) = (outcomes, None);
        *seen.entry((home, name)).or_insert(true) &= is_judged_in_full;
    }

    pub fn close(mut self, summary: &Summary, notices: &mut Notices) -> anyhow::Result<()> {
        let Self { opened, baseline, homes, judged, .. } = &mut self;
        if !notices.errors.is_empty() {
            baseline.saw_only_a_part();
        }
        // A write to a subresource has sought only what such a write found before.
        let is_of_this_subresource = |entry: &Entry| opened.needs.iter().any(|it| entry.run.needs.contains(it));
        let was_sought = |entry: &Entry| match judged.get(&(Home::of_entry(entry), entry.name.clone())) {
            Some(is_judged_in_full) => *is_judged_in_full && (opened.needs.is_empty() || is_of_this_subresource(entry)),
            None => homes.lacks(entry, baseline),
        };
        if summary.has_found_any() {
            notices.notes.extend(baseline.close(was_sought)?);
        }
        Ok(())
    }
}

/// On the release with this index.
fn faults_of_create(judged: &Judged<'_>, index: usize) -> Vec<Fault> {
    let Some(create) = judged.evidence.as_ref().and_then(|it| it.creates.get(index)) else { return Vec::new() };
    let causes = create.causes.iter().chain(&create.stalls).map(|cause| fault(judged, cause, false));
    causes.chain(create.doubts.iter().map(|doubt| fault(judged, doubt, true))).collect()
}

fn fault(judged: &Judged<'_>, finding: &Finding, is_doubt: bool) -> Fault {
    match judged.evidence.as_ref().map(|it| &it.object) {
        object if is_doubt => Fault::of_doubt(finding, object.unwrap_or(Value::absent()), judged.secrecy()),
        Some(object) => Fault::of(finding, object, judged.secrecy()),
        None => Fault::of_words(finding),
    }
}

/// The server stops after a stage that fails, so an accepted cause would hide what the later stages say. This asks
/// again without the rules that have failed, until no other does.
pub(super) fn behind_causes(world: &World, mut judge: impl FnMut(&World) -> Outcome) -> Outcome {
    let mut outcome = judge(world);
    let mut passed_over = world.cluster.ignored_rules.clone();
    let of_settings = passed_over.len();
    loop {
        let before = passed_over.len();
        for cause in &outcome.causes {
            if !passed_over.iter().any(|id| *id == cause.rule.id) {
                passed_over.push(cause.rule.id.to_string());
            }
        }
        if passed_over.len() == before {
            outcome.tidy();
            return outcome;
        }
        let Outcome { causes, doubts, stalls, ignored, .. } = judge(&world.ignoring(&passed_over));
        // Admission's steps all speak at once, and some only warn. A rule of validation may fail again later.
        let fails_again = |it: &Finding| {
            it.plugin.is_none() && !it.rule.is_warning && passed_over[of_settings..].iter().any(|id| *id == it.rule.id)
        };
        outcome.causes.extend(causes.into_iter().chain(ignored.into_iter().filter(fails_again)));
        outcome.doubts.extend(doubts);
        outcome.stalls.extend(stalls);
    }
}
