//! Writes `kinds.txt`.

use std::collections::BTreeMap;

use kratchet_core::Releases;

use super::model::{History, Kind, KindName, Offer};
use super::ranges::option;

pub type Kinds = BTreeMap<KindName, Row>;

pub struct Row {
    /// As the last release that offers it has it.
    kind: Kind,
    replacement: Option<KindName>,
    pub known: Releases,
    served: Releases,
    deprecated: Releases,
}

pub fn merge(history: &History) -> Kinds {
    let mut rows = Kinds::new();
    for (release, snapshot) in history {
        let only_if = |holds: bool| holds.then_some(*release).into_iter().collect::<Releases>();
        for (name, kind) in &snapshot.kinds {
            let none = Releases::NONE;
            let row = Row { kind: kind.clone(), replacement: None, known: none, served: none, deprecated: none };
            let row = rows.entry(name.clone()).or_insert(row);
            let is_known = kind.offer > Offer::Removed;
            if is_known {
                row.kind = Kind { has_status: kind.has_status || row.kind.has_status, ..kind.clone() };
            }
            row.replacement = kind.replacement.clone().or(row.replacement.take());
            row.known = row.known.or(only_if(is_known));
            row.served = row.served.or(only_if(kind.offer == Offer::ByDefault));
            row.deprecated = row.deprecated.or(only_if(is_known && kind.is_deprecated));
        }
    }
    rows
}

/// Of the alpha versions only a few have rules, and so need their shapes.
pub fn has_shape(name: &KindName, row: &Row) -> bool {
    const WITH_RULES: [&str; 2] = ["admissionregistration.k8s.io/v1alpha1", "resource.k8s.io/v1alpha3"];
    row.known != Releases::NONE && (!name.version().contains("alpha") || WITH_RULES.contains(&&*name.api_version))
}

pub fn render(rows: &Kinds) -> String {
    rows.iter().map(|(name, row)| line(rows, name, row)).collect()
}

fn line(rows: &Kinds, name: &KindName, row: &Row) -> String {
    let kind = &row.kind;
    let root = if has_shape(name, row) { &kind.root } else { "raw" };
    let flags = [(kind.is_namespaced, " namespaced"), (kind.has_status, " status"), (kind.is_transient, " transient")];
    let mut line = format!("{} {} {root} plural={}", name.api_version, name.kind, kind.plural);
    line.extend(flags.into_iter().filter_map(|(is_set, flag)| is_set.then_some(flag)));
    line += &option("releases", row.known, Releases::ALL);
    line += &option("served", row.served, row.known);
    line += &option("deprecated", row.deprecated, Releases::NONE);
    line.extend(replacement(rows, name, row).map(|other| format!(" replacement={}", other.api_version)));
    line + "\n"
}

/// The version that the source names, or else the most mature later one of the same group.
fn replacement<'a>(rows: &'a Kinds, name: &KindName, row: &'a Row) -> Option<&'a KindName> {
    let is_usable = |other: &&KindName| {
        other.kind == name.kind && rows.get(other).is_some_and(|other| other.known != Releases::NONE)
    };
    let maturity = |name: &KindName| (name.is_stable(), name.version().contains("beta"), name.version().to_owned());
    let later = rows.keys().filter(is_usable).filter(|other| other.group() == name.group());
    let later = later.filter(|other| !name.is_stable() && maturity(other) > maturity(name));
    row.replacement.as_ref().filter(is_usable).or_else(|| later.max_by_key(|other| maturity(other)))
}
