//! CSIStorageCapacity.

use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::selector::label_selector_with;

use super::HUB;
use crate::Kind;
use crate::shared::metadata::metadata;
use crate::shared::node_labels;
use crate::shared::resources::quantity_of;

kratchet_core::rules! {
    /// A CSIStorageCapacity names a class and selects nodes, neither of which changes, and its capacity is not negative.
    CAPACITY = "storage-capacity";
    /// Each value in the `matchExpressions` of a CSIStorageCapacity's `nodeTopology` is a valid label value.
    TOPOLOGY_VALUES = "storage-capacity-selector-values".since(26).forgive(OldViolates);
}

pub(super) static KIND: Kind = Kind::new(HUB, "CSIStorageCapacity", &CAPACITY, validate);

fn validate(capacity: Cursor) {
    metadata(capacity, &DNS_SUBDOMAIN);
    let (topology, class) = (capacity.field("nodeTopology"), capacity.field("storageClassName"));
    label_selector_with(topology, &TOPOLOGY_VALUES);
    topology.immutable();
    class.check(&DNS_SUBDOMAIN);
    class.immutable();
    quantity_of(capacity.field("capacity"), "storage");
    node_labels::warn_of_expressions(topology.field("matchExpressions"));
    node_labels::warn_of_keys(topology.field("matchLabels"));
}
