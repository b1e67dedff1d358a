//! The quality-of-service class that follows from a pod's resources.

use kratchet_catalog::gates::PodLevelResources;
use kratchet_core::{Cluster, Quantity};
use kratchet_syntax::Value;

use super::eras;
use super::pod_resources::amounts;

pub(super) fn class(spec: &Value, cluster: &Cluster) -> &'static str {
    let has_own = if eras::QOS_SKIPS_EMPTY_RESOURCES.contains(cluster.release) {
        ["requests", "limits"].iter().any(|list| !spec.get("resources").get(list).is_empty())
    } else {
        spec.has("resources")
    };
    let holders = if has_own && cluster.is_on(&PodLevelResources) {
        [std::slice::from_ref(spec), &[]]
    } else {
        [spec.get("containers").items(), spec.get("initContainers").items()]
    };
    let (mut requested, mut limited, mut all_have_limits) = ([Quantity::ZERO; 2], [Quantity::ZERO; 2], true);
    for holder in holders.into_iter().flatten() {
        add(&mut requested, holder, "requests");
        all_have_limits &= add(&mut limited, holder, "limits") == 2;
    }
    if requested == [Quantity::ZERO; 2] && limited == requested {
        "BestEffort"
    } else if all_have_limits && limited == requested {
        "Guaranteed"
    } else {
        "Burstable"
    }
}

/// Adds the positive amounts of `cpu` and `memory`, and tells how many there were.
fn add(sums: &mut [Quantity; 2], holder: &Value, list: &str) -> usize {
    let positive = amounts(holder, list).filter(|(_, amount)| *amount > Quantity::ZERO);
    let counted =
        positive.filter_map(|(name, amount)| Some((["cpu", "memory"].iter().position(|it| *it == name)?, amount)));
    counted.map(|(index, amount)| sums[index] = sums[index] + amount).count()
}
