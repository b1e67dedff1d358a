//! Feature gates from the tables in Go source.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use kratchet_core::Release;
use kratchet_go::{Expression, SourceFile};

use super::Sources;
use super::package::Package;
use crate::descriptors::model::Gate;

/// A later table overrides an earlier one.
const TABLES: [&str; 3] = ["kubernetes", "apiserver", "apiextensions-apiserver"];

pub fn gates(sources: &Sources<'_>) -> Result<BTreeMap<String, Gate>> {
    let mut files = Vec::new();
    for module in TABLES {
        let folder = sources.find(module)?.join("pkg/features");
        let paths = ["kube_features.go", "versioned_kube_features.go"].map(|name| folder.join(name));
        for path in paths.iter().filter(|path| path.exists()) {
            files.push(super::parse(path)?);
        }
    }
    Ok(tables(&files, sources.release))
}

/// The gates that fields of the API types name.
pub fn tagged(packages: &[Package]) -> BTreeSet<String> {
    let members = packages.iter().flat_map(|package| package.types.values()).flat_map(|it| &it.members);
    let lists = members.flat_map(|member| member.tags.values("featureGate"));
    lists.flat_map(|list| list.split(',')).map(|name| name.trim().to_owned()).collect()
}

/// An entry has one state, or from 1.32 one for each release in which the gate changes.
fn tables(files: &[SourceFile], release: Release) -> BTreeMap<String, Gate> {
    let declarations: Vec<_> = files.iter().flat_map(SourceFile::declarations).collect();
    let constants = declarations.iter().filter_map(|it| Some((it.name.as_str(), it.values().first()?.string()?)));
    let names: BTreeMap<&str, &str> = constants.collect();
    let mut gates = BTreeMap::new();
    for (key, entry) in declarations.iter().flat_map(|it| it.values()).flat_map(Expression::entries) {
        let constant = key.text().rsplit('.').next().unwrap_or_default();
        let states = entry.items().chain([entry]).filter(|state| state.field("PreRelease").is_some());
        if let Some(state) = states.filter(|state| since(*state).unwrap_or(0) <= release.minor()).last() {
            let is_set = |name| state.field(name).is_some_and(|value| value.text() == "true");
            let gate = Gate { is_on: is_set("Default"), is_locked: is_set("LockToDefault") };
            gates.insert(names.get(constant).copied().unwrap_or(constant).to_owned(), gate);
        }
    }
    gates
}

fn since(state: Expression<'_>) -> Option<u8> {
    state.field("Version")?.string()?.strip_prefix("1.")?.parse().ok()
}

#[test]
fn a_gate_has_the_state_of_its_last_change_up_to_the_release() {
    let text = "package p\nconst Short featuregate.Feature = \"LongName\"\nvar all = Table{\n\tother.Short: {\n\
        \t\t{Version: version.MustParse(\"1.30\"), Default: false, PreRelease: featuregate.Alpha},\n\
        \t\t{Version: version.MustParse(\"1.33\"), Default: true, PreRelease: featuregate.GA, LockToDefault: true},\n\t},\n}";
    let files = [SourceFile::parse(text).unwrap()];
    let state = |release: &str| tables(&files, release.parse().unwrap()).get("LongName").copied();
    assert_eq!(state("1.29"), None);
    assert_eq!(state("1.32"), Some(Gate { is_on: false, is_locked: false }));
    assert_eq!(state("1.33"), Some(Gate { is_on: true, is_locked: true }));
}
