//! An apply removes what its sender wrote before and now omits. Where a stored object does not say exactly what that
//! was, the write is denied only if it fails on every reading.

use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_core::apply::{Ownership, Updater};
use kratchet_core::{Cluster, Finding, Model, Outcome, Verdict, pipeline};
use kratchet_syntax::Value;

use crate::Way;
use crate::stored::Stored;

kratchet_core::rules! {
    /// The verdict on an apply hangs on which fields its sender wrote before, and the stored object does not tell.
    pub UNCLEAR_OWNER = "depends-on-owner".warning();
}

/// Helm keeps its own record of a release, and removes by it under both kinds of apply.
const HELM: &str = "helm";

pub(crate) struct Owners<'a> {
    pub model: &'a dyn Model,
    pub cluster: &'a Cluster,
    pub way: Way,
    pub stored: &'a Stored<'a>,
    pub new: &'a Value,
}

impl Owners<'_> {
    pub fn judge(&self, apply: impl Fn(&Ownership<'_>) -> Outcome) -> Outcome {
        let as_kubectl = || apply(&self.stored.ownership(self.model, self.new));
        let Some(dump) = self.stored.dump() else { return as_kubectl() };
        let is_sender = |updater: &Updater<'_>| updater.name == HELM || self.way == Way::AnyApply;
        let Some(updater) = Updater::of(self.model.layout(), dump, self.new).filter(is_sender) else {
            let outcome = as_kubectl();
            if self.way != Way::AnyApply || outcome.verdict() != Verdict::Denied || names_owners(dump) {
                return outcome;
            }
            let condition = "the sender keeps the fields that the manifest omits; the old object has no managedFields";
            return kindest(vec![(outcome, condition), (apply(&Ownership::of_manifest(dump)), "")]);
        };
        let mut defaulted = pipeline::load(self.model, self.new.clone(), self.cluster);
        self.model.convert_from_hub(&mut defaulted, self.cluster);
        let as_written = updater.without_defaults(self.model.layout(), self.new, &defaulted);
        let mut readings = vec![
            (apply(&as_written), "the stored value is a default of the server, which stays"),
            (apply(&updater.ownership), "the last manifest set the stored value, which then goes"),
        ];
        if updater.name != HELM {
            readings.push((as_kubectl(), "it is sent by `kubectl apply`, which keeps the fields of other tools"));
        }
        kindest(readings)
    }
}

/// `kubectl get` leaves `managedFields` out, unless it is told to show them.
fn names_owners(stored: &Value) -> bool {
    let metadata = stored.get("metadata");
    metadata.get("annotations").has(LAST_APPLIED) || !metadata.get("managedFields").is_empty()
}

/// The first outcome that is no denial, with the causes of the others as warnings. Each has the condition under which
/// it holds.
fn kindest(mut readings: Vec<(Outcome, &str)>) -> Outcome {
    let passing = readings.iter().position(|(outcome, _)| outcome.verdict() != Verdict::Denied);
    let (mut kept, _) = readings.remove(passing.unwrap_or(0));
    for (outcome, condition) in readings.into_iter().filter(|_| passing.is_some()) {
        kept.warnings.extend(outcome.causes.into_iter().map(|cause| {
            let message = format!("{}; that holds only if {condition}", cause.message);
            Finding { message, ..cause }.under(&UNCLEAR_OWNER)
        }));
    }
    kept
}
