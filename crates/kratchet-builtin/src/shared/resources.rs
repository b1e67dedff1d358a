//! Resource names such as `cpu` and `example.com/gpu`, and their amounts.

use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_core::{Cursor, Quantity};
use kratchet_syntax::Value;

const CONTAINER_RESOURCES: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];
const MEASURED_RESOURCES: [&str; 8] = [
    "storage",
    "requests.cpu",
    "requests.memory",
    "requests.storage",
    "requests.ephemeral-storage",
    "limits.cpu",
    "limits.memory",
    "limits.ephemeral-storage",
];
const COUNTED_RESOURCES: [&str; 9] = [
    "pods",
    "resourcequotas",
    "services",
    "replicationcontrollers",
    "secrets",
    "configmaps",
    "persistentvolumeclaims",
    "services.nodeports",
    "services.loadbalancers",
];

/// Rounds each amount of a `ResourceList` up to a thousandth.
pub fn default_resource_list(list: &mut Value) {
    for (_, amount) in list.as_map_mut().into_iter().flat_map(|map| map.iter_mut()) {
        // Decoding has left one spelling, in which only these suffixes are finer than a thousandth.
        if amount.str().ends_with(['n', 'u'])
            && let Some(quantity) = Quantity::parse(amount.str())
        {
            amount.assign(quantity.rounded_to_millis().to_string());
        }
    }
}

/// A name that is one of Kubernetes' own or has a domain. Tells whether it passed.
pub fn resource_name(place: Cursor, name: &str) -> bool {
    if !place.check_text(name, &QUALIFIED_NAME) {
        return false;
    }
    let is_valid = name.contains('/') || is_standard(name);
    if !is_valid {
        place
            .invalid(format_args!("names {name:?}, which is no built-in resource and has no domain like example.com/"));
    }
    is_valid
}

/// A name that a container can ask for.
pub fn container_resource_name(place: Cursor, name: &str) {
    if CONTAINER_RESOURCES.contains(&name) || !place.check_text(name, &QUALIFIED_NAME) {
        return;
    }
    if !(is_huge_pages(name) || name.contains("kubernetes.io/") || is_extended(name)) {
        place.fail(
            kratchet_core::Reason::Invalid,
            format_args!(
                "names {name:?}, but a container takes only cpu, memory, ephemeral-storage, hugepages-SIZE and names like example.com/gpu"
            ),
        );
    }
}

/// The amount of this resource: not negative, and whole if the resource is counted.
pub fn quantity_of(place: Cursor, name: &str) {
    if place.str().starts_with('-') {
        place.invalid("must not be negative");
    }
    if (COUNTED_RESOURCES.contains(&name) || is_extended(name)) && place.quantity().millis() % 1000 != 0 {
        place.invalid("must be a whole number");
    }
}

/// Whether Kubernetes defines this name without a domain.
pub fn is_standard(name: &str) -> bool {
    CONTAINER_RESOURCES.contains(&name)
        || MEASURED_RESOURCES.contains(&name)
        || COUNTED_RESOURCES.contains(&name)
        || is_huge_pages(name.strip_prefix("requests.").unwrap_or(name))
}

/// Whether it has a domain other than Kubernetes' own, and stays a qualified name after `requests.`.
pub fn is_extended(name: &str) -> bool {
    const LONGEST_DOMAIN: usize = 253 - "requests.".len();
    !is_native(name)
        && !name.starts_with("requests.")
        && name.find('/').is_some_and(|length| length <= LONGEST_DOMAIN)
        && QUALIFIED_NAME.accepts(name)
}

pub fn is_native(name: &str) -> bool {
    !name.contains('/') || name.contains("kubernetes.io/")
}

pub fn is_huge_pages(name: &str) -> bool {
    name.starts_with("hugepages-")
}

/// Whether the request may be below the limit.
pub fn is_overcommit_allowed(name: &str) -> bool {
    is_native(name) && !is_huge_pages(name)
}
