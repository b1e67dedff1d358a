//! How many pods a workload wants, and whether a write makes its controller create any.

use kratchet_syntax::Value;

use super::Workload;
use super::child::Role;

pub(super) struct Demand {
    /// The pods that must exist together.
    pub pods: i64,
    /// The pods that are wanted on top for a while.
    pub surge: i64,
    /// They end by themselves.
    pub is_passing: bool,
}

impl Workload {
    pub(super) fn demand(self, workload: &Value) -> Demand {
        let spec = self.spec(workload);
        let lasting = |pods, surge| Demand { pods, surge, is_passing: false };
        match self {
            Self::Deployment => lasting(spec.get("replicas").int(), surge(spec)),
            Self::ReplicaSet | Self::ReplicationController | Self::StatefulSet => {
                lasting(spec.get("replicas").int(), 0)
            }
            // How many nodes it covers is not known.
            Self::DaemonSet => lasting(1, 0),
            // With room for one pod a Job still finishes.
            Self::Job | Self::CronJob => {
                let count = |name| spec.get(name).if_set().map(Value::int);
                let at_once = count("parallelism").unwrap_or(1).min(count("completions").unwrap_or(i64::MAX));
                Demand { pods: at_once.min(1), surge: (at_once - 1).max(0), is_passing: true }
            }
        }
    }

    /// Why the write leads to no such child for now, if it does not.
    pub(super) fn respite(self, role: Role, new: &Value, old: Option<&Value>) -> Option<&'static str> {
        let (spec, pods) = (new.get("spec"), self.demand(new).pods);
        if spec.get("suspend").bool() || (role == Role::Pod && self.spec(new).get("suspend").bool()) {
            return Some("once it is resumed");
        }
        if pods == 0 && !(role == Role::Owner && self != Self::CronJob && self.rolls_out(new, old)) {
            return Some("once it is scaled up");
        }
        let grows = |old: &Value| pods > self.demand(old).pods || old.get("spec").get("suspend").bool();
        match role {
            _ if spec.get("paused").bool() => Some("once it is resumed"),
            _ if self == Self::CronJob || old.is_none() => None,
            Role::Claim | Role::Pod if old.is_some_and(grows) => None,
            Role::Claim => Some("once it is scaled up"),
            Role::Owner | Role::Pod if self.rolls_out(new, old) => None,
            Role::Owner => Some("at its next rollout"),
            Role::Pod => Some("when a pod is next replaced"),
        }
    }

    /// Whether the controller replaces the pods that it has.
    fn rolls_out(self, new: &Value, old: Option<&Value>) -> bool {
        let Some(old) = old else { return true };
        let (spec, strategy) = (new.get("spec"), new.get("spec").get("updateStrategy"));
        let is_held_back = strategy.get("type").str() == "OnDelete"
            || strategy.get("rollingUpdate").get("partition").int() >= self.demand(new).pods.max(1);
        let is_changed =
            spec.get("template") != old.get("spec").get("template") || old.get("spec").get("paused").bool();
        matches!(self, Self::Deployment | Self::StatefulSet | Self::DaemonSet) && is_changed && !is_held_back
    }

    /// A Job that has ended, or that another controller runs, gets no pods from Kubernetes.
    pub(super) fn is_idle(self, workload: &Value) -> bool {
        let is_final =
            |it: &Value| matches!(it.get("type").str(), "Complete" | "Failed") && it.get("status").str() == "True";
        let manager = self.spec(workload).get("managedBy").if_set();
        (self == Self::Job && workload.get("status").get("conditions").items().iter().any(is_final))
            || manager.is_some_and(|it| it.str() != "kubernetes.io/job-controller")
    }
}

/// A share of the replicas is rounded up.
fn surge(deployment_spec: &Value) -> i64 {
    let replicas = deployment_spec.get("replicas").int();
    let most = deployment_spec.get("strategy").get("rollingUpdate").get("maxSurge");
    let share = most.str().strip_suffix('%').and_then(|percent| percent.parse::<i64>().ok());
    share.map_or(most.int(), |percent| replicas.saturating_mul(percent).saturating_add(99) / 100).min(replicas)
}
