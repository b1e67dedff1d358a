//! What a kubelet reports of its Node.

use kratchet_core::formats::{DATA_KEY, DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Format, Reason, Unique};

use crate::shared::resources::quantity_of;

kratchet_core::rules! {
    /// No address stands twice in the status of a Node. A create is not checked for this, but every update is.
    ADDRESSES = "node-addresses";
    /// The swap capacity of a Node is positive. A write to `/status` is not checked for this, but every other is.
    SWAP = "node-swap".since(33).new_field();
    /// The features that a Node declares are named like `Feature/part`, sorted, and all different.
    DECLARED_FEATURES = "node-declared-features".since(35).new_field();
}

static FEATURE: Format = Format {
    description: "at most 253 letters, digits and '/', with a capital letter first and a letter after each '/'",
    test: |text| {
        let is_word = |word: &str| {
            word.starts_with(|first: char| first.is_ascii_alphabetic())
                && word.bytes().all(|byte| byte.is_ascii_alphanumeric())
        };
        text.len() <= 253 && text.starts_with(|first: char| first.is_ascii_uppercase()) && text.split('/').all(is_word)
    },
};

pub(super) fn check(status: Cursor) {
    for (_, resources) in status.set_fields(&["capacity", "allocatable"]) {
        resources.entries().for_each(|(name, amount)| quantity_of(amount.spelled(name), name));
    }
    status.field("declaredFeatures").rule(&DECLARED_FEATURES, declared_features);
    if status.is_update() {
        let mut seen = Unique::new();
        for address in status.field("addresses").items() {
            address.rule(&ADDRESSES, |it| _ = seen.check(it, address.value()));
        }
    }
    for (_, source) in status.field("config").set_fields(&["assigned", "active", "lastKnownGood"]) {
        config_source(source, |pin| _ = pin.required());
    }
}

pub(super) fn swap(status: Cursor) {
    if let Some(capacity) = status.field("nodeInfo").field("swap").optional("capacity") {
        capacity.spelled_from_root("metadata.nodeSwapStatus.capacity").rule(&SWAP, |it| _ = it.positive());
    }
}

/// `pin` judges the fields that name one version of the ConfigMap.
pub(super) fn config_source(source: Cursor, pin: fn(Cursor)) {
    let Some(map) = source.optional("configMap") else { return source.invalid("needs a `configMap`") };
    pin(map.field("uid"));
    pin(map.field("resourceVersion"));
    map.field("namespace").required_as(&DNS_LABEL);
    map.field("name").required_as(&DNS_SUBDOMAIN);
    map.field("kubeletConfigKey").required_as(&DATA_KEY);
}

fn declared_features(features: Cursor) {
    let mut previous = None;
    for feature in features.items() {
        feature.check(&FEATURE);
        match previous.replace(feature.str()) {
            Some(previous) if previous == feature.str() => feature.duplicate(),
            Some(previous) if previous > feature.str() => {
                feature
                    .fail_with_value(Reason::Invalid, format_args!("must stand before {previous:?}, in sorted order"));
            }
            _ => {}
        }
    }
}
