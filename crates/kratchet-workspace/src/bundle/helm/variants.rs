//! A chart may render otherwise each time: with its revision, as an install or an upgrade, or at random.
//!
//! So the cluster may hold another object than the base's install, and the next upgrade may change what nobody edits.

use std::sync::Arc;

use kratchet_core::{Cluster, Finding, Outcome, Subresource, Verdict};
use kratchet_engine::{Identity, Request, Way, World};
use kratchet_syntax::{Path, Value};
use rustc_hash::FxHashMap;

use super::capabilities::Capabilities;
use super::chart::Chart;
use super::history::{History, Occasion};
use super::output::Objects;
use super::run::Run;
use crate::bundle::{Sending, Tool, Wrapper};
use crate::settings::Write;

kratchet_core::rules! {
    /// A value that a chart makes anew at each upgrade does not stand in a field that cannot change.
    UNSTEADY = "changes-at-every-upgrade".warning();
}

const IF_INSTALLED: &str = "this holds only if the last release was its first";
const IF_UPGRADED: &str = "this holds only if the last release was an upgrade";

/// The other forms of the objects that have one. `None` if the object is missing there.
type Forms = FxHashMap<Identity, Option<Value>>;

pub struct Variants {
    cluster: Cluster,
    /// As the last release sent them, if that was an upgrade.
    earlier: Forms,
    /// As the next upgrade sends them.
    later: Forms,
    /// Why no old object is a ground for a denial, if so.
    doubt: Option<&'static str>,
    /// The same for the objects that have a later form.
    doubt_of_unsteady: Option<&'static str>,
    advice: &'static str,
}

/// Argo CD with a chart that draws at random, which it does anew for each commit.
pub struct Redrawing {
    pub argo: Arc<dyn Tool>,
    pub namespace: String,
    pub variants: Variants,
}

impl Wrapper for Redrawing {
    fn inner(&self) -> &dyn Tool {
        &*self.argo
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        if self.argo.sending(object) != Sending::Always(Write::Create) {
            self.variants.weigh(&Identity::of(object, &self.namespace), object, old, outcome);
        }
        self.argo.review(object, old, outcome);
    }
}

fn forms(these: &Objects, others: Option<&Objects>) -> Forms {
    let Some(others) = others else { return Forms::default() };
    let form = |objects: &Objects, identity: &Identity| objects.get(identity).map(|it| it.value.clone());
    let differs =
        |identity: &&Identity| these.get(*identity).map(|it| &it.value) != others.get(*identity).map(|it| &it.value);
    these.keys().chain(others.keys()).filter(differs).map(|it| (it.clone(), form(others, it))).collect()
}

impl Variants {
    pub(super) fn new(
        run: &Run<'_>,
        chart: &Chart,
        cluster: &Capabilities,
        objects: &Objects,
        next: Option<&Objects>,
        is_blind: bool,
    ) -> Self {
        let is_argo = run.release.manner.is_argo();
        let doubt = match run.occasion {
            Occasion::Variant => Some("the base has rendered this chart with other values"),
            Occasion::Untouched(_) if chart.can_be_random => Some("the change leaves this release as it was"),
            _ if is_blind && chart.can_be_random => Some("the chart's lookup may find more in a cluster, and keep it"),
            _ => None,
        };
        let is_unsure = run.selection.history == History::Objects && run.occasion.last_release().is_none() && !is_argo;
        let mut later = forms(objects, next);
        if is_unsure && chart.looks_up && chart.can_be_random {
            // What `lookup` keeps does not differ, though it was drawn for this render.
            objects.keys().filter(|it| it.kind == "Secret").for_each(|it| _ = later.entry(it.clone()).or_default());
        }
        Self {
            cluster: cluster.cluster.clone(),
            earlier: run
                .occasion
                .last_release()
                .map(|it| forms(&it.by_install, it.by_upgrade.as_ref()))
                .unwrap_or_default(),
            later,
            doubt,
            doubt_of_unsteady: (is_unsure && (chart.looks_up || chart.minds_history))
                .then_some("the chart was rendered as an install; with --base it is rendered as an upgrade"),
            advice: if is_argo {
                "the chart makes this value anew at every sync, where lookup finds nothing; give it a fixed one"
            } else {
                "the chart makes this value anew at every upgrade; give it a fixed one, or keep it with lookup"
            },
        }
    }

    pub fn weigh(&self, identity: &Identity, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        let later = self.later.get(identity);
        if let Some(doubt) = self.doubt.or(later.and(self.doubt_of_unsteady)) {
            soften(outcome, doubt, |_| true);
        }
        if let Some(earlier) = self.earlier.get(identity) {
            self.weigh_earlier(object, old, earlier.as_ref(), outcome);
        }
        let Some(Some(later)) = later else { return };
        for refusal in self.update(later, object).causes.into_iter().filter(|it| it.is_about_change) {
            let advice = self.advice;
            match outcome.causes.iter_mut().find(|cause| cause.path == refusal.path) {
                Some(cause) => cause.message = format!("{}; {advice}", cause.message),
                None => {
                    let (position, message) =
                        (object.follow(&refusal.path.0).position, format!("cannot change, but {advice}"));
                    outcome.warnings.push(Finding::new(&UNSTEADY, refusal.reason, refusal.path, position, message));
                }
            }
        }
    }

    /// A change is denied only if it is so whichever the last release was.
    fn weigh_earlier(
        &self,
        object: &Value,
        installed: Option<&Value>,
        upgraded: Option<&Value>,
        outcome: &mut Outcome,
    ) {
        let Some(upgraded) = upgraded else { return soften(outcome, IF_INSTALLED, |_| true) };
        let other = self.update(object, upgraded);
        match other.verdict() {
            Verdict::Allowed => soften(outcome, IF_INSTALLED, |_| true),
            Verdict::Unknown => {
                soften(outcome, IF_INSTALLED, |path| {
                    installed.is_none_or(|it| it.follow(&path.0) != upgraded.follow(&path.0))
                });
            }
            Verdict::Denied if outcome.causes.is_empty() => {
                let changes = other.causes.into_iter().filter(|cause| cause.is_about_change);
                outcome.warnings.extend(changes.map(|cause| doubted(cause, IF_UPGRADED)));
            }
            Verdict::Denied => {}
        }
    }

    /// On a server without CRDs.
    fn update(&self, new: &Value, old: &Value) -> Outcome {
        let request = Request { new: new.clone(), old: Some(old), way: Way::AnyApply, subresource: Subresource::None };
        World::new(self.cluster.clone()).judge(request)
    }
}

/// Turns into warnings the causes that object to a change at such a path.
fn soften(outcome: &mut Outcome, doubt: &str, is_doubted: impl Fn(&Path) -> bool) {
    let causes = outcome.causes.extract_if(.., |cause| cause.is_about_change && is_doubted(&cause.path));
    outcome.warnings.extend(causes.map(|cause| doubted(cause, doubt)));
}

fn doubted(cause: Finding, doubt: &str) -> Finding {
    Finding { message: format!("{}; but {doubt}", cause.message), ..cause }
}
