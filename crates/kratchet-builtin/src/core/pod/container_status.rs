//! The statuses of a Pod's containers.

use kratchet_catalog::gates::{ContainerRestartRules, ImageVolumeWithDigest, RestartAllContainersOnContainerExits};
use kratchet_core::{Cluster, Cursor, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use super::security::unix_id;
use super::{container_values, eras, is_sidecar, is_windows, items_of};

kratchet_core::rules! {
    /// A container that has terminated stays so, unless its own or its pod's restart policy starts it again.
    STAYS_TERMINATED = "container-status-terminated";
    /// The user that a container runs as has valid ids, and is no Linux user in a Windows pod.
    USER = "container-status-user".since(31).new_field();
    /// The `uid` that a container runs as may take all of 32 bits.
    WIDE_UID = "container-status-wide-uid".since(37).loosens();
    /// A container reports the health of each device once, and only for resources that it asked for.
    RESOURCE_HEALTH = "container-status-resources".since(31).new_field();
    /// The health of a resource claim's devices can be reported, as `claim:NAME` or `claim:NAME/REQUEST`.
    CLAIM_HEALTH = "container-status-claims".since(32).loosens();
    /// The status of an image volume has a reference of at most 256 bytes.
    IMAGE_DIGEST = "container-status-image-volume".with_gate(&ImageVolumeWithDigest).new_field();
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Regular,
    Init,
    Ephemeral,
}

const LISTS: [(&str, &str, Role); 3] = [
    ("containerStatuses", "containers", Role::Regular),
    ("initContainerStatuses", "initContainers", Role::Init),
    ("ephemeralContainerStatuses", "ephemeralContainers", Role::Ephemeral),
];

pub(super) fn container_statuses(status: Cursor, spec: &Value) {
    for (list, declared, role) in LISTS {
        let Some(statuses) = status.optional(list) else { continue };
        let containers: FxHashMap<_, _> =
            spec.get(declared).items().iter().rev().map(|it| (it.get("name").str(), it)).collect();
        let container = |status: &Value| containers.get(status.get("name").str()).copied();
        let restarts = Restarts::new(spec, role, status.cluster());
        statuses.rule(&STAYS_TERMINATED, |it| stay_terminated(it, |old, code| restarts.allows(container(old), code)));
        for item in statuses.items() {
            item.rule(&USER, |it| user(it, spec));
            if let Some(resources) = item.optional("allocatedResourcesStatus") {
                resources.rule(&RESOURCE_HEALTH, |it| match role {
                    Role::Ephemeral => it.forbidden("cannot be set for an ephemeral container"),
                    _ => it.items().for_each(|resource| resource_health(resource, container(item.value()))),
                });
            }
            item.rule(&IMAGE_DIGEST, image_volumes);
        }
    }
}

fn stay_terminated(statuses: Cursor, may_restart: impl Fn(&Value, i64) -> bool) {
    let alive = statuses.items().rev().filter(|it| !it.field("state").has("terminated"));
    let alive: FxHashMap<_, _> = alive.map(|it| (it.field("name").str(), it)).collect();
    for (old_index, old) in statuses.old_value().items().iter().enumerate() {
        if let Some(end) = old.get("state").get("terminated").if_set()
            && let Some(new) = alive.get(old.get("name").str())
            && !may_restart(old, end.get("exitCode").int())
        {
            let state = new.field("state").spelled_like(statuses.item(old_index).field("state"));
            state.forbidden("must stay terminated, since nothing restarts this container");
        }
    }
}

/// What decides whether the containers of one list start again.
enum Restarts<'a> {
    Never,
    Always,
    ByPod { policy: &'a str, role: Role },
    ByContainer { pod_policy: &'a str },
}

impl<'a> Restarts<'a> {
    fn new(spec: &'a Value, role: Role, cluster: &Cluster) -> Self {
        let (policy, is_current) =
            (spec.get("restartPolicy").str(), eras::RESTART_RULES_IN_INIT_STATUS.contains(cluster.release));
        let mut rules = container_values(spec).flat_map(|it| it.get("restartPolicyRules").items()).peekable();
        let is_in_use =
            rules.peek().is_some() || spec.get("containers").items().iter().any(|it| it.has("restartPolicy"));
        let has_rules = cluster.is_on(&ContainerRestartRules) || (is_current && is_in_use);
        let knows_restart_all =
            RestartAllContainersOnContainerExits.settable.or(RestartAllContainersOnContainerExits.on);
        match role {
            Role::Ephemeral => Self::Never,
            _ if !has_rules || (role == Role::Init && !is_current) => Self::ByPod { policy, role },
            _ if knows_restart_all.contains(cluster.release)
                && rules.any(|it| it.get("action").str() == "RestartAllContainers") =>
            {
                Self::Always
            }
            _ => Self::ByContainer { pod_policy: policy },
        }
    }

    fn allows(&self, container: Option<&Value>, exit_code: i64) -> bool {
        let restarts = |policy: &str| policy == "Always" || (policy == "OnFailure" && exit_code != 0);
        match self {
            Self::Never => false,
            Self::Always => true,
            Self::ByPod { policy, role } => {
                restarts(policy) || (*role == Role::Init && container.is_some_and(is_sidecar))
            }
            Self::ByContainer { pod_policy } => container.is_some_and(|it| match it.get("restartPolicy").as_str() {
                Some(own) => {
                    restarts(own) || it.get("restartPolicyRules").items().iter().any(|rule| fires(rule, exit_code))
                }
                None => restarts(pod_policy),
            }),
        }
    }
}

fn fires(rule: &Value, exit_code: i64) -> bool {
    let codes = rule.get("exitCodes");
    codes.get("values").items().contains(&exit_code.into()) == (codes.get("operator").str() == "In")
}

fn user(status: Cursor, spec: &Value) {
    let Some(user) = status.optional("user") else { return };
    let user = if eras::USER_LEFT_OUT.contains(user.cluster().release) { user.unspelled() } else { user };
    match user.optional("linux") {
        Some(linux) if is_windows(spec) => linux.forbidden("cannot be set in a pod for windows"),
        Some(linux) => {
            let uid = linux.field("uid");
            if uid.holds(&WIDE_UID) {
                uid.in_range(0..=u32::MAX.into());
            } else {
                unix_id(uid);
            }
            items_of(linux, "supplementalGroups").chain([linux.field("gid")]).for_each(unix_id);
        }
        None => {}
    }
}

fn resource_health(resource: Cursor, container: Option<&Value>) {
    let name = resource.field("name");
    if container.is_some_and(|it| !is_asked_for(name, it.get("resources"))) {
        name.invalid("must name one of the container's requests or claims");
    }
    let mut seen = Unique::new();
    for device in items_of(resource, "resources") {
        device.field("health").one_of(&["Healthy", "Unhealthy", "Unknown"]);
        seen.check(device.field("resourceID"), device.field("resourceID").str());
        if let Some(message) = device.optional("message").filter(|it| it.required()) {
            message.max_length(1024);
        }
    }
}

fn is_asked_for(name: Cursor, resources: &Value) -> bool {
    match name.str().strip_prefix("claim:").filter(|_| name.holds(&CLAIM_HEALTH)) {
        None => resources.get("requests").has(name.str()),
        Some(claim) => {
            let wanted = claim.split_once('/').map_or((claim, None), |(name, request)| (name, Some(request)));
            let claims = resources.get("claims").items();
            claims.iter().any(|it| (it.get("name").str(), it.get("request").if_set().map(Value::str)) == wanted)
        }
    }
}

fn image_volumes(status: Cursor) {
    for image in items_of(status, "volumeMounts").filter_map(|mount| mount.field("volumeStatus").optional("image")) {
        let reference = image.spelled("imageVolumeStatus").field("imageRef");
        reference.required();
        reference.max_length(256);
    }
}
