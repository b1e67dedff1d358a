//! The spec of a claim, wherever it stands, and the parts that persistent volumes have too.

use kratchet_catalog::gates::{ReadWriteOncePod, VolumeAttributesClass};
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::selector::{label_selector, label_selector_with};
use kratchet_core::{Cursor, Rule};
use kratchet_syntax::{Step, Value};

use crate::shared::resources::default_resource_list;

kratchet_core::rules! {
    /// A claim asks for a positive amount of storage in at least one access mode, and names its class and source well.
    SPEC = "claim-spec";
    /// Each value in the `matchExpressions` of a claim's selector is a valid label value.
    SELECTOR_VALUES = "claim-selector-values".since(26).forgive(OldViolates);
    /// The `apiGroup` of a claim's data source is a DNS name, unless the stored claim has any group there.
    SOURCE_GROUP = "claim-source-group".since(29).forgive(OldViolates);
    /// The `apiGroup` of the data source in a template for claims is a DNS name.
    TEMPLATE_SOURCE_GROUP = "claim-template-source-group".since(29);
    /// A claim or a persistent volume has the access mode ReadWriteOncePod only while its gate is on.
    pub(crate) ONCE_POD = "access-mode-once-pod".without_gate(&ReadWriteOncePod).forgive(OldViolates);
    /// A template for claims has the access mode ReadWriteOncePod only while its gate is on.
    TEMPLATE_ONCE_POD = "claim-template-once-pod".without_gate(&ReadWriteOncePod);
    /// The storage of a claim is no whole number of bytes, as when `500m` is written for `500M`.
    FRACTIONAL_BYTES = "claim-fractional-bytes".since(26).warning();
}

pub(crate) const VOLUME_MODES: [&str; 2] = ["Block", "Filesystem"];
pub(super) const SOURCES: [&str; 2] = ["dataSource", "dataSourceRef"];
/// What `dataSource` and `dataSourceRef` have in common.
pub(super) const SOURCE_PARTS: [&str; 3] = ["apiGroup", "kind", "name"];

pub(crate) fn default_spec(spec: &mut Value) {
    spec.default("volumeMode", "Filesystem");
    if let Some(resources) = spec.get_mut("resources") {
        for name in ["requests", "limits"] {
            resources.get_mut(name).into_iter().for_each(default_resource_list);
        }
    }
}

/// The spec in a template for claims, where nothing is forgiven.
pub(crate) fn spec(spec: Cursor) {
    spec.rule(&SPEC, |spec| {
        request(spec, &TEMPLATE_ONCE_POD);
        label_selector(spec.field("selector"));
        source_groups(spec).for_each(|it| it.rule(&TEMPLATE_SOURCE_GROUP, dns_name));
        if spec.is_on(&VolumeAttributesClass) {
            dns_name(spec.field("volumeAttributesClassName"));
        }
    });
}

/// The spec of a PersistentVolumeClaim.
pub(super) fn own_spec(spec: Cursor) {
    spec.rule(&SPEC, |spec| {
        request(spec, &ONCE_POD);
        label_selector_with(spec.field("selector"), &SELECTOR_VALUES);
        let had_group = || SOURCES.iter().any(|name| spec.old_value().get(name).has("apiGroup"));
        source_groups(spec).for_each(|it| it.rule_forgiven_if(&SOURCE_GROUP, had_group, dns_name));
        spec.optional("volumeAttributesClassName").into_iter().for_each(dns_name);
    });
}

fn request(spec: Cursor, once_pod: &'static Rule) {
    access_modes(spec.field("accessModes"), once_pod);
    let resources = spec.field("resources");
    let storage = storage(spec).spelled_like(resources.spelled_with(Step::Key("storage")));
    if storage.required() {
        positive_amount(storage);
    }
    dns_name(spec.field("storageClassName"));
    spec.field("volumeMode").one_of_if_set(&VOLUME_MODES);
    data_sources(spec);
}

pub(super) fn storage(spec: Cursor<'_>) -> Cursor<'_> {
    spec.field("resources").field("requests").key("storage")
}

pub(crate) fn positive_amount(amount: Cursor) {
    if amount.quantity() <= kratchet_core::Quantity::ZERO {
        amount.invalid("must be greater than 0");
    }
}

fn dns_name(name: Cursor) {
    if !name.is_empty() {
        name.check(&DNS_SUBDOMAIN);
    }
}

/// The access modes, with the rule that refuses ReadWriteOncePod where it holds.
pub(crate) fn access_modes(modes: Cursor, once_pod: &'static Rule) {
    const MODES: [&str; 4] = ["ReadWriteOnce", "ReadOnlyMany", "ReadWriteMany", "ReadWriteOncePod"];
    let [shared @ .., exclusive] = &MODES;
    modes.required();
    for mode in modes.items().map(Cursor::unspelled) {
        if mode.one_of(&MODES) && mode.str() == *exclusive {
            mode.rule(once_pod, |it| it.not_supported(shared));
        }
    }
    let names = || modes.value().items().iter().map(Value::str);
    if names().any(|name| name == *exclusive) && names().any(|name| shared.contains(&name)) {
        modes.forbidden("cannot have ReadWriteOncePod together with another mode");
    }
}

fn source_groups(spec: Cursor<'_>) -> impl Iterator<Item = Cursor<'_>> {
    spec.set_fields(&SOURCES).map(|(_, source)| source.field("apiGroup"))
}

fn data_sources(spec: Cursor) {
    for (_, source) in spec.set_fields(&SOURCES) {
        let (kind, namespace) = (source.field("kind"), source.member("namespace"));
        source.field("name").required();
        kind.required();
        if source.field("apiGroup").is_empty() && kind.str() != "PersistentVolumeClaim" {
            kind.unspelled().invalid("must be PersistentVolumeClaim, unless apiGroup is set");
        }
        if !namespace.is_empty() {
            namespace.check(&DNS_LABEL);
        }
    }
    if let [Some(source), Some(reference)] = SOURCES.map(|name| spec.optional(name)) {
        if !reference.member("namespace").is_empty() {
            source.unspelled().invalid("cannot be set when dataSourceRef has a namespace");
        } else if SOURCE_PARTS.iter().any(|part| source.value().get(part) != reference.value().get(part)) {
            source
                .unspelled()
                .invalid("dataSource must equal dataSourceRef; a stored claim has both, even if its manifest had one");
        }
    }
}

pub(crate) fn warn_of_fractional_bytes(spec: Cursor) {
    for name in ["requests", "limits"] {
        let amount = spec.field("resources").field(name).key("storage");
        if !amount.quantity().is_whole() {
            amount.rule(&FRACTIONAL_BYTES, |it| it.warn("is no whole number of bytes; 'm' means a thousandth"));
        }
    }
}
