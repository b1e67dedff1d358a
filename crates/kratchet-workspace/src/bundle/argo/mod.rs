//! Argo CD: Applications and ApplicationSets, followed from those that are applied by hand.

mod chart;
mod directory;
mod following;
mod generators;
mod git;
mod kustomize;
mod project;
mod root_charts;
mod set;
mod source;
mod template;
mod tool;

use std::path::PathBuf;

use following::Following;
use kratchet_syntax::Value;
use path_clean::PathClean;

use super::delivery::{Declared, Repositories, Seed, Seeds, read_ahead, text};
use super::{Gathering, helm};

const GROUP: &str = "argoproj.io";
const KINDS: [&str; 2] = ["Application", "ApplicationSet"];
/// Where Argo CD itself runs.
const IN_CLUSTER: &str = "in-cluster";

pub(super) fn gather(gathering: &mut Gathering<'_>) {
    read_ahead(gathering);
    let mut written = Declared::in_walk(gathering, "argoproj.io/v1", &KINDS);
    written.retain(is_declaration);
    let sent = gathering.sources.iter().filter(|source| source.text.contains("argoproj.io/v1"));
    let by_flux: Vec<_> = sent.flat_map(|source| Declared::in_source(source, &KINDS)).collect();
    let mut charts = root_charts::among(gathering);
    if written.is_empty() && by_flux.is_empty() && charts.is_empty() {
        return;
    }
    let (tree, repositories) = (gathering.tree, Repositories::of(gathering.tree, gathering.selection));
    let mut seeds = Seeds::of(gathering, written, |declared| targets(declared, &repositories));
    let (mut following, mut sown) = (Following::new(&repositories), Vec::new());
    for declared in by_flux {
        let parent = declared.source.bundle.clone();
        following.start_at(declared, &parent.id.variant, parent.cluster.clone().unwrap_or(IN_CLUSTER.into()));
    }
    loop {
        following.follow(gathering);
        let round =
            seeds.next_round(&KINDS, |file| following.claim.has(tree, file) || following.claim.leaves_out(tree, file));
        if round.is_empty() {
            // One that an Application has rendered is gone from the walk.
            charts.retain(|chart| gathering.walk.charts.iter().any(|met| met.clean() == *chart));
            let Some(chart) = charts.pop() else { break };
            let (first, origin) = (gathering.sources.len(), repositories.around(&chart).name_of(&chart));
            let release = root_charts::release(gathering, chart);
            helm::render(gathering, vec![release]);
            let sent = gathering.sources[first..].iter().flat_map(|source| Declared::in_source(source, &KINDS));
            sent.for_each(|it| following.start_at(it, &origin, IN_CLUSTER.into()));
        }
        for seed in round {
            let origin = repositories.around(&seed.file).name_of(&seed.folder());
            seed.declared.iter().for_each(|it| following.start_at(it.clone(), &origin, IN_CLUSTER.into()));
            sown.push((seed, IN_CLUSTER.into()));
        }
    }
    let projects = following.projects.clone();
    Seed::settle(sown, following.finish(tree), gathering);
    projects.find(gathering);
}

/// A patch for one lacks these fields.
pub(super) fn is_declaration(declared: &Declared) -> bool {
    let spec = declared.spec();
    (declared.is(GROUP, "Application") && spec.has("destination") && !sources_of(spec).is_empty())
        || (declared.is(GROUP, "ApplicationSet") && spec.has("generators") && spec.has("template"))
}

fn sources_of(spec: &Value) -> &[Value] {
    let single = spec.get("source").if_set().or(spec.get("sourceHydrator").get("drySource").if_set());
    Some(spec.get("sources").items())
        .filter(|all| !all.is_empty())
        .or(single.map(std::slice::from_ref))
        .unwrap_or_default()
}

/// The folders that it leads to, as far as that can be told before any build.
fn targets(declared: &Declared, repositories: &Repositories<'_>) -> Vec<PathBuf> {
    let repository = repositories.around(declared.source.path());
    let applications = set::expand(declared, repository).applications;
    let sources = applications.iter().flat_map(|it| sources_of(it.spec()));
    let own = sources.filter(|source| source::check_origin(source, "targetRevision", repository).is_ok());
    own.filter_map(|source| Some(repository.path(text(source, "path")?))).collect()
}

/// As a JSON merge patch does.
fn merge(target: &mut Value, patch: &Value) {
    for (key, value) in patch.entries() {
        match value.as_map() {
            Some(_) => merge(target.child(key), value),
            None if value.is_null() => drop(target.remove(key)),
            None => target.set(key, value.clone()),
        }
    }
}
