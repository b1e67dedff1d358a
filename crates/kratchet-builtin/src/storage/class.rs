//! StorageClass and VolumeAttributesClass.

use std::collections::{BTreeMap, BTreeSet};

use kratchet_core::formats::{DNS_SUBDOMAIN, QUALIFIED_NAME};
use kratchet_core::{Cluster, Cursor, Reason, Unique};
use kratchet_syntax::Value;

use super::{HUB, bounded_map};
use crate::Kind;
use crate::shared::metadata::{finalizer_domains, metadata};
use crate::shared::{empty_map, node_labels};

kratchet_core::rules! {
    /// A StorageClass names a provisioner, and has known policies and well-formed, distinct topologies.
    STORAGE_CLASS = "storage-class";
    /// The provisioner, the parameters, the reclaim policy and the binding mode of a StorageClass never change.
    IMMUTABLE = "storage-class-immutable";
    /// A change to the provisioner, the parameters or the reclaim policy of a StorageClass is reported as forbidden.
    CHANGE_FORBIDDEN = "storage-class-change-forbidden".until(35).restates();
    /// A VolumeAttributesClass names a driver and has parameters, and neither ever changes.
    ATTRIBUTES_CLASS = "attributes-class";
    /// The driver and the parameters of a VolumeAttributesClass are checked on updates too.
    ATTRIBUTES_ON_UPDATE = "attributes-class-update".since(30);
}

pub(super) static STORAGE_KIND: Kind = Kind::new(HUB, "StorageClass", &STORAGE_CLASS, storage_class)
    .defaults(defaults)
    .allocate(|stored, _| empty_map::forget(stored, "parameters"));
pub(super) static ATTRIBUTES_KIND: Kind = Kind::new(HUB, "VolumeAttributesClass", &ATTRIBUTES_CLASS, attributes_class);

fn defaults(class: &mut Value, _: &Cluster) {
    class.default("reclaimPolicy", "Delete");
    class.default("volumeBindingMode", "Immediate");
}

fn storage_class(class: Cursor) {
    metadata(class, &DNS_SUBDOMAIN);
    provisioner(class.field("provisioner"));
    parameters(class.field("parameters"));
    if let Some(policy) = class.optional("reclaimPolicy").filter(|it| !it.is_empty()) {
        policy.one_of(&["Delete", "Retain"]);
    }
    class.field("volumeBindingMode").one_of(&["Immediate", "WaitForFirstConsumer"]);
    topologies(class.field("allowedTopologies"));
    class.rule(&IMMUTABLE, |class| {
        let reason = if class.holds(&CHANGE_FORBIDDEN) { Reason::Forbidden } else { Reason::Invalid };
        unchanged(class, &["provisioner", "parameters", "reclaimPolicy"], reason);
        unchanged(class, &["volumeBindingMode"], Reason::Invalid);
    });
    class.field("parameters").rule(&CHANGE_FORBIDDEN, empty_map::refuse_on_update);
}

fn attributes_class(class: Cursor) {
    if class.is_create() || class.holds(&ATTRIBUTES_ON_UPDATE) {
        metadata(class, &DNS_SUBDOMAIN);
        provisioner(class.field("driverName"));
        class.field("parameters").required();
        parameters(class.field("parameters"));
    } else {
        finalizer_domains(class);
    }
    unchanged(class, &["driverName", "parameters"], Reason::Forbidden);
}

fn unchanged(class: Cursor, names: &[&str], reason: Reason) {
    for field in names.iter().map(|name| class.field(name)).filter(|field| field.is_changed()) {
        field.fail_change(reason, "cannot be changed after creation; delete the class, or use a new name");
    }
}

fn provisioner(name: Cursor) {
    if name.required() {
        name.check_text(&name.str().to_lowercase(), &QUALIFIED_NAME);
    }
}

fn parameters(parameters: Cursor) {
    const MOST: usize = 512;
    let count = parameters.len();
    if count > MOST {
        return parameters.fail(Reason::TooLong, format_args!("must have at most {MOST} entries, but has {count}"));
    }
    if let Some(nameless) = parameters.key("").if_set() {
        nameless.unspelled().fail(Reason::Invalid, "needs a key");
    }
    bounded_map(parameters);
}

fn topologies(terms: Cursor) {
    // The server starts from a list of empty terms, so an empty term repeats one even when it comes first.
    let mut seen = Unique::from_iter([BTreeMap::new()]);
    for term in terms.items() {
        let expressions = term.field("matchLabelExpressions");
        if !seen.insert(topology(expressions)) {
            expressions.fail(Reason::Duplicate, "must not be empty, or select the same as an earlier term");
        }
        node_labels::warn_of_expressions(expressions);
    }
}

/// Checks the expressions of a term, and returns what they select.
fn topology(expressions: Cursor<'_>) -> BTreeMap<&str, BTreeSet<&str>> {
    let mut selected = BTreeMap::new();
    for expression in expressions.items() {
        let (key, values) = (expression.field("key"), expression.field("values"));
        key.check(&QUALIFIED_NAME);
        values.required();
        let mut distinct = BTreeSet::new();
        values.items().filter(|value| !distinct.insert(value.str())).for_each(Cursor::duplicate);
        if selected.insert(key.str(), distinct).is_some() {
            key.duplicate();
        }
    }
    selected
}
