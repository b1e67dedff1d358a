//! What a workload's controller makes, sent down the same chain as the workload.

mod child;
mod cron_job;
mod daemon_set;
mod demand;
mod deployment;
mod glance;
mod pod;
mod stalls;
mod stateful_set;

pub(crate) use child::made_up_from;
use child::{Child, Draw, Role};
pub(crate) use glance::asks_more_of_pod;
use kratchet_builtin::BuiltIn;
use kratchet_core::{Finding, Outcome};
use kratchet_syntax::{Value, is_same_name};
pub(crate) use stalls::{at_next_restart, follow};

use crate::World;
use crate::identity::group_and_version;

/// A kind that has a controller.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Workload {
    Deployment,
    ReplicaSet,
    ReplicationController,
    StatefulSet,
    DaemonSet,
    Job,
    CronJob,
}

impl Workload {
    fn of(object: &Value) -> Option<Self> {
        let (group, workload) = match object.get("kind").str() {
            "Deployment" => ("apps", Self::Deployment),
            "ReplicaSet" => ("apps", Self::ReplicaSet),
            "ReplicationController" => ("", Self::ReplicationController),
            "StatefulSet" => ("apps", Self::StatefulSet),
            "DaemonSet" => ("apps", Self::DaemonSet),
            "Job" => ("batch", Self::Job),
            "CronJob" => ("batch", Self::CronJob),
            _ => return None,
        };
        is_same_name(group_and_version(object).0, group).then_some(workload)
    }

    /// The spec that holds the pod template and says how many pods there are.
    fn spec(self, object: &Value) -> &Value {
        let spec = object.get("spec");
        if self == Self::CronJob { spec.get("jobTemplate").get("spec") } else { spec }
    }
}

/// The answer to the creation of one child or grandchild, with paths in the workload.
struct Attempt {
    role: Role,
    outcome: Outcome,
}

/// The fixed parts of trying one workload's children.
#[derive(Clone, Copy)]
struct Family<'a> {
    world: &'a World,
    namespace: &'a str,
    /// The workload has a fault that was forgiven, which its ReplicaSet will not be.
    is_faulty: bool,
}

impl Family<'_> {
    /// A refusal that goes away with other made-up names and hashes is only a warning.
    fn try_out(self, workload: &Value) -> Vec<Attempt> {
        let mut attempts = self.descend(workload, &Draw::FIRST);
        let may_read_them =
            |cause: &Finding| cause.plugin.is_some_and(|it| it.ends_with("Policy") || it.ends_with("Webhook"));
        if attempts.iter().flat_map(|it| &it.outcome.causes).any(may_read_them) {
            for (Attempt { outcome, .. }, again) in attempts.iter_mut().zip(self.descend(workload, &Draw::SECOND)) {
                let recurs = |cause: &Finding| {
                    again.outcome.causes.iter().any(|it| it.rule == cause.rule && it.path == cause.path)
                };
                outcome.warnings.extend(outcome.causes.extract_if(.., |cause| !recurs(cause)));
            }
        }
        attempts
    }

    fn descend(self, parent: &Value, draw: &Draw) -> Vec<Attempt> {
        let mut attempts = Vec::new();
        for mut child in self.children(parent, draw) {
            let first = attempts.len();
            attempts.push(Attempt { role: child.role, outcome: self.send(&mut child) });
            attempts.extend(self.descend(&child.manifest, draw));
            attempts[first..].iter_mut().for_each(|attempt| child.trace(&mut attempt.outcome));
        }
        attempts
    }

    fn children(self, parent: &Value, draw: &Draw) -> Vec<Child> {
        let cluster = &self.world.cluster;
        match Workload::of(parent) {
            Some(Workload::Deployment) => vec![deployment::replica_set(parent, draw)],
            Some(Workload::ReplicaSet) => vec![pod::replica(parent, "replicaset-controller", draw)],
            Some(Workload::ReplicationController) => vec![pod::replica(parent, "replication-controller", draw)],
            Some(Workload::StatefulSet) => stateful_set::children(parent, draw, cluster),
            Some(Workload::DaemonSet) => vec![daemon_set::pod(parent, draw)],
            Some(Workload::Job) => vec![pod::of_job(parent, draw, cluster)],
            Some(Workload::CronJob) => vec![cron_job::job(parent, draw)],
            None if parent.get("kind").str() == "Pod" => pod::ephemeral_claims(parent),
            None => Vec::new(),
        }
    }

    /// Leaves the child as it would be stored.
    fn send(self, child: &mut Child) -> Outcome {
        let manifest = &mut child.manifest;
        manifest.child("metadata").set("namespace", self.namespace);
        let Some(model) = BuiltIn::find(manifest.get("apiVersion").str(), manifest.get("kind").str()) else {
            return Outcome::default();
        };
        let chain = self.world.chain(model, manifest);
        // Validation asks no more of a ReplicaSet than it did of the Deployment.
        if manifest.get("kind").str() == "ReplicaSet" && !self.is_faulty && !chain.minds_child(Value::absent()) {
            return Outcome::default();
        }
        chain.send_child(manifest, child.controller)
    }
}
