//! The names that the server's flags take.

use kratchet_core::did_you_mean;

/// Why a plugin cannot be turned on or off.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PluginError {
    /// No release has a plugin of this name.
    #[error("there is no admission plugin {name:?}{hint}")]
    Unknown {
        /// As it was asked for.
        name: String,
        /// A near name, or nothing.
        hint: String,
    },
    /// The server refuses to start with a plugin in both lists.
    #[error("the admission plugin {0} is both enabled and disabled")]
    Both(&'static str),
}

pub(super) const ON_BY_DEFAULT: [&str; 28] = [
    "CertificateApproval",
    "CertificateSigning",
    "CertificateSubjectRestriction",
    "ClusterTrustBundleAttest",
    "DefaultIngressClass",
    "DefaultStorageClass",
    "DefaultTolerationSeconds",
    "JobValidation",
    "LimitRanger",
    "MutatingAdmissionPolicy",
    "MutatingAdmissionWebhook",
    "NamespaceLifecycle",
    "NodeDeclaredFeatureValidator",
    "PersistentVolumeClaimResize",
    "PodGroupProtection",
    "PodGroupWorkloadExists",
    "PodResizeValidator",
    "PodSecurity",
    "PodTopologyLabels",
    "Priority",
    "ResourceQuota",
    "RuntimeClass",
    "ServiceAccount",
    "StorageObjectInUseProtection",
    "TaintNodesByCondition",
    "ValidatingAdmissionPolicy",
    "ValidatingAdmissionWebhook",
    // It changes nothing, so it may as well be on.
    "AlwaysAdmit",
];

const OFF_BY_DEFAULT: [&str; 15] = [
    "AlwaysDeny",
    "AlwaysPullImages",
    "DenyServiceExternalIPs",
    "EventRateLimit",
    "ExtendedResourceToleration",
    "ImagePolicyWebhook",
    "LimitPodHardAntiAffinityTopology",
    "NamespaceAutoProvision",
    "NamespaceExists",
    "NodeRestriction",
    "OwnerReferencesPermissionEnforcement",
    "PersistentVolumeLabel",
    "PodNodeSelector",
    "PodTolerationRestriction",
    "SecurityContextDeny",
];

pub(super) fn named(name: &str) -> Result<&'static str, PluginError> {
    let all = || ON_BY_DEFAULT.into_iter().chain(OFF_BY_DEFAULT);
    let unknown = || PluginError::Unknown { name: name.into(), hint: did_you_mean(name, all()) };
    all().find(|known| *known == name).ok_or_else(unknown)
}
