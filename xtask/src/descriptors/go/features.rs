//! Feature gates from the tables in Go source.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use kratchet_core::Release;

use super::syntax::Package;
use super::{Sources, between};
use crate::descriptors::model::Gate;

/// A later table overrides an earlier one.
const TABLES: [&str; 3] = ["kubernetes", "apiserver", "apiextensions-apiserver"];

pub fn gates(sources: &Sources<'_>) -> Result<BTreeMap<String, Gate>> {
    let mut text = String::new();
    for module in TABLES {
        let folder = sources.find(module)?.join("pkg/features");
        for file in ["kube_features.go", "versioned_kube_features.go"] {
            text.extend(std::fs::read_to_string(folder.join(file)).ok());
        }
    }
    Ok(tables(&text, sources.release))
}

/// The gates that fields of the API types name.
pub fn tagged(packages: &[Package]) -> BTreeSet<String> {
    let members = packages.iter().flat_map(|package| package.types.values()).flat_map(|it| &it.members);
    let lists = members.flat_map(|member| member.tags.values("featureGate"));
    lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned()).collect()
}

/// An entry is one line, or from 1.32 a line for each release in which the gate changes.
fn tables(text: &str, release: Release) -> BTreeMap<String, Gate> {
    let lines = || text.lines().filter_map(|line| line.split("//").next());
    let constants = lines().filter_map(|line| {
        let name = line.split_whitespace().find(|word| *word != "const")?;
        Some((name, between(line, "featuregate.Feature = \"", "\"")?))
    });
    let names: BTreeMap<&str, &str> = constants.collect();
    let (mut gates, mut constant) = (BTreeMap::new(), "");
    for line in lines() {
        if let Some((key, _)) = line.split_once(':').filter(|_| !line.starts_with("\t\t")) {
            constant = key.trim().rsplit('.').next().unwrap_or_default();
        }
        let since = between(line, "MustParse(\"1.", "\"").and_then(|minor| minor.parse().ok()).unwrap_or(0);
        if line.contains("PreRelease:") && since <= release.minor() {
            let is_locked = line.contains("LockToDefault: true");
            let is_on = line.replace("LockToDefault", "").contains("Default: true");
            gates.insert(names.get(constant).copied().unwrap_or(constant).to_owned(), Gate { is_on, is_locked });
        }
    }
    gates
}

#[test]
fn a_gate_has_the_state_of_its_last_change_up_to_the_release() {
    let text = "\tShort featuregate.Feature = \"LongName\"\n\tShort: {\n\
        \t\t{Version: version.MustParse(\"1.30\"), Default: false, PreRelease: featuregate.Alpha},\n\
        \t\t{Version: version.MustParse(\"1.33\"), Default: true, PreRelease: featuregate.GA, LockToDefault: true},\n\t},";
    let state = |release: &str| tables(text, release.parse().unwrap()).get("LongName").copied();
    assert_eq!(state("1.29"), None);
    assert_eq!(state("1.32"), Some(Gate { is_on: false, is_locked: false }));
    assert_eq!(state("1.33"), Some(Gate { is_on: true, is_locked: true }));
}
