//! The releases of those behaviours that are no checks: defaults, preparation and the server's spelling of a cause.

use kratchet_core::Releases;

/// `hostPort` defaults to `containerPort` on the host's network in templates too, and not only in pods.
pub(super) const HOST_PORTS_IN_TEMPLATES: Releases = Releases::until(27);
/// The registry, even an implied one, counts towards the longest name of an image.
pub(super) const REGISTRY_IN_NAME_LENGTH: Releases = Releases::until(31);
/// A pod's negative grace period is read as 1.
pub(super) const POSITIVE_GRACE: Releases = Releases::since(27);
/// A pod's containers get a `resizePolicy` for what they request.
pub(super) const DEFAULT_RESIZE_POLICY: Releases = Releases::between(27, 32);
/// Huge pages are among the resources of a whole pod.
pub(super) const POD_HUGE_PAGES: Releases = Releases::since(33);
/// The containers' limits of huge pages become the pod's even where the pod has a request for them.
pub(super) const POD_HUGE_PAGES_OVER_REQUEST: Releases = Releases::between(33, 33);

pub(super) const SECCOMP_ANNOTATION_TO_FIELD: Releases = Releases::until(26);
pub(super) const APPARMOR_FIELD_TO_ANNOTATION: Releases = Releases::between(30, 33);
pub(super) const COUNTS_GENERATIONS: Releases = Releases::since(33);
/// A write to `/status` without a `qosClass` keeps the stored one.
pub(super) const KEEPS_QOS_CLASS: Releases = Releases::since(32);
/// A write to `/status` that omits what is recorded about resource claims keeps it.
pub(super) const KEEPS_CLAIM_STATUSES: Releases = Releases::since(37);
/// A pod's own `resources` decide its QoS class only if they have a request or a limit.
pub(super) const QOS_SKIPS_EMPTY_RESOURCES: Releases = Releases::since(37);

/// `UserNamespacesStatelessPodsSupport` is the name of the gate of `hostUsers`.
pub(super) const STATELESS_USER_NAMESPACES: Releases = Releases::until(27);
/// A lifecycle hook that held only a dropped field is dropped too.
pub(super) const PRUNES_EMPTY_HOOKS: Releases = Releases::since(30);
/// Gates drop fields on a write to `/status` too.
pub(super) const GATES_IN_STATUS: Releases = Releases::since(33);
/// Restart rules decide whether an init container may start again, and not only a regular one.
pub(super) const RESTART_RULES_IN_INIT_STATUS: Releases = Releases::since(35);

pub(super) const HOST_ALIASES_WITHOUT_INDEX: Releases = Releases::until(29);
pub(super) const CONDITIONS_UNDER_METADATA: Releases = Releases::until(32);
pub(super) const USER_LEFT_OUT: Releases = Releases::until(32);
pub(super) const CLAIM_STATUS_UNDER_NAME: Releases = Releases::until(35);
/// Too many restart rules or exit codes are `FieldValueTooLong`.
pub(super) const RESTART_LISTS_TOO_LONG: Releases = Releases::until(35);
