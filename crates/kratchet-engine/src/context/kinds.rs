//! The kinds that admission reads.

/// A group and a kind.
pub(crate) type Kind<'a> = (&'a str, &'a str);

const REGISTRATION: &str = "admissionregistration.k8s.io";

pub(crate) const NAMESPACE: Kind<'_> = ("", "Namespace");
pub(crate) const LIMIT_RANGE: Kind<'_> = ("", "LimitRange");
pub(crate) const QUOTA: Kind<'_> = ("", "ResourceQuota");
pub(crate) const ACCOUNT: Kind<'_> = ("", "ServiceAccount");
pub(crate) const SERVICE: Kind<'_> = ("", "Service");
pub(crate) const PRIORITY_CLASS: Kind<'_> = ("scheduling.k8s.io", "PriorityClass");
pub(crate) const RUNTIME_CLASS: Kind<'_> = ("node.k8s.io", "RuntimeClass");
pub(crate) const STORAGE_CLASS: Kind<'_> = ("storage.k8s.io", "StorageClass");
pub(crate) const INGRESS_CLASS: Kind<'_> = ("networking.k8s.io", "IngressClass");
pub(crate) const VALIDATING_POLICY: Kind<'_> = (REGISTRATION, "ValidatingAdmissionPolicy");
pub(crate) const VALIDATING_BINDING: Kind<'_> = (REGISTRATION, "ValidatingAdmissionPolicyBinding");
pub(crate) const MUTATING_POLICY: Kind<'_> = (REGISTRATION, "MutatingAdmissionPolicy");
pub(crate) const MUTATING_BINDING: Kind<'_> = (REGISTRATION, "MutatingAdmissionPolicyBinding");

// These are only counted.
pub(crate) const WEBHOOKS: [Kind<'_>; 2] =
    [(REGISTRATION, "MutatingWebhookConfiguration"), (REGISTRATION, "ValidatingWebhookConfiguration")];
pub(crate) const KYVERNO: [Kind<'_>; 5] = [
    ("kyverno.io", "ClusterPolicy"),
    ("kyverno.io", "Policy"),
    ("policies.kyverno.io", "ValidatingPolicy"),
    ("policies.kyverno.io", "MutatingPolicy"),
    ("policies.kyverno.io", "ImageValidatingPolicy"),
];
/// Each of Gatekeeper's templates adds a kind to this group.
pub(crate) const GATEKEEPER: &str = "constraints.gatekeeper.sh";

impl super::Context {
    /// The groups and kinds to list in a cluster. Gatekeeper's constraints, for which [`reads`](Self::reads) holds
    /// too, have no fixed kinds.
    pub const STORED_KINDS: &[(&str, &str)] = &[
        NAMESPACE,
        LIMIT_RANGE,
        QUOTA,
        ACCOUNT,
        SERVICE,
        PRIORITY_CLASS,
        RUNTIME_CLASS,
        STORAGE_CLASS,
        INGRESS_CLASS,
        VALIDATING_POLICY,
        VALIDATING_BINDING,
        MUTATING_POLICY,
        MUTATING_BINDING,
        WEBHOOKS[0],
        WEBHOOKS[1],
        KYVERNO[0],
        KYVERNO[1],
        KYVERNO[2],
        KYVERNO[3],
        KYVERNO[4],
    ];

    /// Whether a manifest of this kind is context. A Service is that only as stored: an input goes to the ledger.
    pub fn reads(group: &str, kind: &str) -> bool {
        group == GATEKEEPER || ((group, kind) != SERVICE && Self::STORED_KINDS.contains(&(group, kind)))
    }

    /// Whether admission looks up single objects of this kind, so that most need never be read.
    pub fn asks_by_name(group: &str, kind: &str) -> bool {
        [NAMESPACE, ACCOUNT, VALIDATING_POLICY, MUTATING_POLICY].contains(&(group, kind))
    }

    /// Whether objects of this kind are only named as not run.
    pub fn only_counts(group: &str, kind: &str) -> bool {
        WEBHOOKS.contains(&(group, kind)) || KYVERNO.contains(&(group, kind)) || group == GATEKEEPER
    }

    /// The groups and kinds that the policies here take as parameters, sorted.
    pub fn parameter_kinds(&self) -> Vec<(String, String)> {
        let policies = self.entries_of(|kind| kind == VALIDATING_POLICY || kind == MUTATING_POLICY);
        let wanted = policies.filter_map(|it| it.object.get("spec").get("paramKind").if_set());
        let mut kinds: Vec<_> =
            wanted.map(|it| (crate::identity::group_and_version(it).0.into(), it.get("kind").str().into())).collect();
        kinds.sort();
        kinds.dedup();
        kinds
    }
}
