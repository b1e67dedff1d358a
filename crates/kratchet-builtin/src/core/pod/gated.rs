//! What a feature gate drops from a pod, where a line in the catalog's `gated/` cannot say it.

use kratchet_catalog::{DROPPED_FIELD, gates};
use kratchet_core::{Finding, Gate, Reason, Releases, Run, Subresource, Unique};
use kratchet_syntax::{Path, Segment, Step, Text, Value};

use super::{CONTAINER_LISTS, eras, for_each_container};

/// A field in the items of some lists, which is dropped unless its gate is on or the stored object uses that gate.
struct Gated {
    gate: &'static Gate,
    releases: Releases,
    lists: &'static [&'static str],
    path: &'static [&'static str],
    /// A value that needs no gate.
    exempt: Option<&'static str>,
    /// The field of the stored spec that counts as a use of the gate, in place of this one.
    keeper: Option<&'static str>,
}

impl Gated {
    const fn new(gate: &'static Gate, path: &'static [&'static str]) -> Self {
        Self { gate, releases: gate.settable, lists: &CONTAINER_LISTS, path, exempt: None, keeper: None }
    }

    const fn only_in(self, lists: &'static [&'static str]) -> Self {
        Self { lists, ..self }
    }

    const fn except(self, exempt: &'static str) -> Self {
        Self { exempt: Some(exempt), ..self }
    }

    const fn kept_by(self, keeper: &'static str) -> Self {
        Self { keeper: Some(keeper), ..self }
    }

    fn find<'a>(&self, item: &'a Value) -> Option<&'a Value> {
        descend(item, self.path).if_set().filter(|it| self.exempt.is_none_or(|exempt| it.str() != exempt))
    }

    fn is_used(&self, holder: &Value) -> bool {
        self.lists.iter().flat_map(|list| holder.get(list).items()).any(|item| self.find(item).is_some())
    }
}

static IN_CONTAINERS: [Gated; 11] = [
    Gated::new(&gates::DynamicResourceAllocation, &["resources", "claims"]).kept_by("resourceClaims"),
    Gated::new(&gates::ProcMountType, &["securityContext", "procMount"]).except("Default"),
    Gated::new(&gates::SidecarContainers, &["restartPolicy"]).only_in(&["initContainers"]),
    Gated::new(&gates::ContainerRestartRules, &["restartPolicy"]).only_in(&["initContainers"]).except("Always"),
    Gated::new(&gates::ContainerRestartRules, &["restartPolicy"]).only_in(&["containers", "ephemeralContainers"]),
    Gated::new(&gates::ContainerRestartRules, &["restartPolicyRules"]),
    Gated::new(&gates::PodLifecycleSleepAction, &["lifecycle", "postStart", "sleep"]),
    Gated::new(&gates::PodLifecycleSleepAction, &["lifecycle", "preStop", "sleep"]),
    Gated::new(&gates::ContainerStopSignals, &["lifecycle", "stopSignal"]),
    Gated::new(&gates::ProbeTerminationGracePeriod, &["livenessProbe", "terminationGracePeriodSeconds"]),
    Gated::new(&gates::ProbeTerminationGracePeriod, &["startupProbe", "terminationGracePeriodSeconds"]),
];

const STATUS_LISTS: [&str; 3] = ["initContainerStatuses", "containerStatuses", "ephemeralContainerStatuses"];

static IN_CONTAINER_STATUSES: [Gated; 2] = [
    Gated::new(&gates::ResourceHealthStatus, &["allocatedResourcesStatus"]).only_in(&STATUS_LISTS),
    Gated::new(&gates::SupplementalGroupsPolicy, &["user"]).only_in(&STATUS_LISTS),
];

/// Where a kind has its pod spec.
pub(crate) fn spec_path(kind: &str) -> Option<&'static [&'static str]> {
    Some(match kind {
        "Pod" => &["spec"],
        "PodTemplate" => &["template", "spec"],
        "CronJob" => &["spec", "jobTemplate", "spec", "template", "spec"],
        "Deployment" | "ReplicaSet" | "ReplicationController" | "StatefulSet" | "DaemonSet" | "Job" => {
            &["spec", "template", "spec"]
        }
        _ => return None,
    })
}

/// Drops the gated parts of the pod spec at this path of a decoded object.
pub(crate) fn drop_gated(object: &mut Value, old: Option<&Value>, path: &[&str], run: &Run) {
    let old = old.unwrap_or(Value::absent());
    let of_spec = Dropping { run, base: path, old: descend(old, path) };
    if let Some(spec) = path.iter().try_fold(&mut *object, |value, name| value.get_mut(name)) {
        of_spec.in_lists(spec, &IN_CONTAINERS);
        of_spec.image_volumes(spec);
        let is_stateless = eras::STATELESS_USER_NAMESPACES.contains(run.cluster.release);
        let gate =
            if is_stateless { &gates::UserNamespacesStatelessPodsSupport } else { &gates::UserNamespacesSupport };
        of_spec.field(spec, "hostUsers", gate, of_spec.old.has("hostUsers"));
    }
    if run.subresource == Subresource::Status
        && eras::GATES_IN_STATUS.contains(run.cluster.release)
        && let Some(status) = object.get_mut("status").filter(|_| path == ["spec"])
    {
        let of_status = Dropping { run, base: &["status"], old: old.get("status") };
        of_status.in_lists(status, &IN_CONTAINER_STATUSES);
        let has_claims = of_spec.old.has("resourceClaims");
        of_status.field(status, "resourceClaimStatuses", &gates::DynamicResourceAllocation, has_claims);
    }
}

fn descend<'a>(value: &'a Value, path: &[&str]) -> &'a Value {
    path.iter().fold(value, |value, name| value.get(name))
}

struct Dropping<'a> {
    run: &'a Run<'a>,
    /// The path of the spec or the status.
    base: &'a [&'a str],
    old: &'a Value,
}

impl Dropping<'_> {
    fn field(&self, holder: &mut Value, name: &str, gate: &Gate, is_in_use: bool) {
        if !self.run.cluster.is_on(gate)
            && !is_in_use
            && let Some(value) = holder.remove(name)
        {
            self.report([Step::Field(name)], &value, gate);
        }
    }

    fn in_lists(&self, holder: &mut Value, table: &[Gated]) {
        let cluster = self.run.cluster;
        for gated in table.iter().filter(|it| it.releases.contains(cluster.release) && !cluster.is_on(it.gate)) {
            let is_in_use = |other: &Gated| other.gate.name == gated.gate.name && other.is_used(self.old);
            let is_kept = || gated.keeper.map_or_else(|| table.iter().any(is_in_use), |keeper| self.old.has(keeper));
            if !gated.is_used(holder) || is_kept() {
                continue;
            }
            for list in gated.lists {
                for (index, item) in holder.items_mut(list).iter_mut().enumerate() {
                    let Some(value) = gated.find(item) else { continue };
                    let steps = [Step::Field(list), Step::Index(index)].into_iter();
                    self.report(steps.chain(gated.path.iter().copied().map(Step::Field)), value, gated.gate);
                    let prunes = match gated.path[0] {
                        "lifecycle" => eras::PRUNES_EMPTY_HOOKS.contains(cluster.release),
                        parent => parent == "resources",
                    };
                    remove(item, gated.path, prunes);
                }
            }
        }
    }

    /// The whole volume goes, and its mounts with it.
    fn image_volumes(&self, spec: &mut Value) {
        let has_any = |spec: &Value| spec.get("volumes").items().iter().any(|volume| volume.has("image"));
        if self.run.cluster.is_on(&gates::ImageVolume) || !has_any(spec) || has_any(self.old) {
            return;
        }
        let mut names = Unique::<Text>::new();
        for (index, volume) in spec.get("volumes").items().iter().enumerate().filter(|(_, it)| it.has("image")) {
            self.report([Step::Field("volumes"), Step::Index(index)], volume, &gates::ImageVolume);
            names.insert(volume.get("name").str().into());
        }
        retain(spec, "volumes", |volume| !volume.has("image"));
        for_each_container(spec, &CONTAINER_LISTS, |container| {
            retain(container, "volumeMounts", |mount| !names.contains(&mount.get("name").str().into()));
        });
    }

    #[cold]
    fn report<'s>(&self, steps: impl IntoIterator<Item = Step<'s>>, value: &Value, gate: &Gate) {
        let base = self.base.iter().map(|name| Segment::from(Step::Field(name)));
        let path = Path(base.chain(steps.into_iter().map(Segment::from)).collect());
        let message = format_args!("is dropped by the server, since the feature gate {} is off", gate.name);
        self.run.warn(Finding::new(&DROPPED_FIELD, Reason::Forbidden, path, value.position, message));
    }
}

fn retain(holder: &mut Value, list: &str, keep: impl FnMut(&Value) -> bool) {
    if let Some(items) = holder.get_mut(list).and_then(Value::as_list_mut) {
        items.retain(keep);
        if items.is_empty() {
            holder.remove(list);
        }
    }
}

/// With `prunes`, a parent that is left empty goes too.
fn remove(holder: &mut Value, path: &[&str], prunes: bool) {
    match path {
        ["procMount"] => holder.set("procMount", "Default"),
        [name] => drop(holder.remove(name)),
        [name, rest @ ..] => {
            let child = holder.child(name);
            remove(child, rest, prunes);
            if prunes && child.is_empty() {
                holder.remove(name);
            }
        }
        [] => {}
    }
}
