//! Kustomizations that wait for each other.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use crate::bundle::delivery::{Declared, text};

/// The full names of those that it depends on.
pub fn awaited_by(declared: &Declared) -> impl Iterator<Item = String> {
    declared.spec().get("dependsOn").items().iter().map(|it| {
        let namespace = text(it, "namespace").unwrap_or(declared.namespace());
        format!("{namespace}/{}", it.get("name").str()).trim_start_matches('/').into()
    })
}

/// For each circle of `dependsOn`, the full names along it. The first is also the last.
pub fn circles<T>(all: &IndexMap<String, (Declared, T)>) -> Vec<Vec<&str>> {
    let awaited =
        |index: usize| -> Vec<usize> { awaited_by(&all[index].0).filter_map(|name| all.get_index_of(&name)).collect() };
    let (mut circles, mut seen) = (Vec::new(), FxHashSet::default());
    for start in 0..all.len() {
        // The way from `start`, each with what it still has to try.
        let mut way = IndexMap::<usize, Vec<usize>>::from_iter(seen.insert(start).then(|| (start, awaited(start))));
        while let Some((_, untried)) = way.last_mut() {
            let Some(next) = untried.pop() else {
                way.pop();
                continue;
            };
            if let Some(first) = way.get_index_of(&next) {
                let members = way.keys().skip(first).chain([&next]);
                circles.push(members.filter_map(|index| Some(all.get_index(*index)?.0.as_str())).collect());
            } else if seen.insert(next) {
                way.insert(next, awaited(next));
            }
        }
    }
    circles
}
