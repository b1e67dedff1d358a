macro_rules! checks {
    ($(#[doc = $doc:literal] $variant:ident = $name:literal,)+) => {
        /// One of Kubernetes' own checks. A value of another type fails it.
        ///
        /// A part of a built-in kind is decoded, defaulted and checked as the validator's release does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Check {
            $(#[doc = $doc] $variant,)+
        }

        impl Check {
            /// As a pack's file names it.
            pub(super) fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }

        #[test]
        fn a_pack_in_rust_has_the_checks_of_a_file() {
            use std::collections::BTreeSet;
            assert_eq!(BTreeSet::from([$($name),+]), kratchet_engine::check_names().collect());
        }
    };
}

checks! {
    /// An IPv4 or IPv6 address.
    Ip = "ip",
    /// An address range, such as `10.1.0.0/16`.
    Cidr = "cidr",
    /// An RFC 1123 label, as for a namespace's name.
    DnsLabel = "dns-label",
    /// A label that starts with a letter.
    Dns1035Label = "dns-1035-label",
    /// Labels joined by dots, as for most objects' names.
    DnsSubdomain = "dns-subdomain",
    /// The key of a label, with or without a prefix.
    LabelKey = "label-key",
    /// The value of a label.
    LabelValue = "label-value",
    /// The name of a container's port.
    PortName = "port-name",
    /// A key of a ConfigMap or a Secret.
    DataKey = "data-key",
    /// A quantity, such as `500m` or `2Gi`.
    Quantity = "quantity",
    /// A duration, such as `90s` or `1h30m`.
    Duration = "duration",
    /// A number from 1 to 65535.
    Port = "port",
    /// A map of labels.
    Labels = "labels",
    /// A map of annotations.
    Annotations = "annotations",
    /// A `LabelSelector`.
    LabelSelector = "label-selector",
    /// A `NodeSelector`.
    NodeSelector = "node-selector",
    /// A list of `Condition`s.
    Conditions = "conditions",
    /// A `PodTemplateSpec`.
    PodTemplate = "pod-template",
    /// The `PodSpec` of a template.
    PodSpec = "pod-spec",
    /// A `Container`.
    Container = "container",
    /// A container's `ResourceRequirements`.
    Resources = "resources",
    /// An `Affinity`.
    Affinity = "affinity",
    /// A list of `Toleration`s.
    Tolerations = "tolerations",
    /// A list of `TopologySpreadConstraint`s.
    TopologySpreadConstraints = "topology-spread-constraints",
    /// An `IngressSpec`.
    IngressSpec = "ingress-spec",
    /// A `ServiceSpec`.
    ServiceSpec = "service-spec",
    /// A `PersistentVolumeClaimSpec`.
    VolumeClaimSpec = "volume-claim-spec",
}
