//! Flux: the Kustomizations of each cluster, followed from its root, and the HelmReleases wherever they are met.

mod build;
mod chart;
mod checkout;
mod cluster;
mod dependencies;
mod envsubst;
mod objects;
mod refusals;
mod release;
mod releases;
mod sourceignore;
mod tool;
mod values;
mod variables;

use std::path::PathBuf;
use std::sync::Arc;

use cluster::{Cluster, Standing};
use indexmap::IndexMap;
use kratchet_syntax::Value;
use objects::Objects;
use path_clean::PathClean;
pub(super) use releases::{gather as gather_releases, is_release};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Gathering;
use super::delivery::{Claim, Declared, Repositories, Repository, Seed, Seeds, read_ahead, text};
use crate::input::{File, Source};
use crate::subtrees::Subtrees;

/// In the groups of all of Flux's kinds, and of its operator's.
const MARK: &str = "fluxcd.";
/// What `flux bootstrap` calls its namespace, its source and its Kustomization.
const BOOTSTRAP: &str = "flux-system";
const KUSTOMIZE: &str = "kustomize.toolkit.fluxcd.io";

pub(super) fn gather(gathering: &mut Gathering<'_>) {
    read_ahead(gathering);
    let written = Declared::in_walk(gathering, MARK, &objects::KINDS);
    let instances: Vec<_> = written.iter().filter_map(|it| Some((it, sync_of(it)?))).collect();
    let kustomizations: Vec<_> = written.iter().filter(|it| is_kustomization(it)).cloned().collect();
    if kustomizations.is_empty() && instances.is_empty() {
        return;
    }
    let (tree, anywhere) = (gathering.tree, Objects::sources_among(&written));
    let repositories = Repositories::of(tree, gathering.selection);
    let target = |it: &Declared| {
        let (repository, path) = (repositories.around(it.source.path()), it.spec().get("path").str());
        let sources = checkout::Sources { repository, own: &anywhere, anywhere: &anywhere };
        let checkout = sources.checkout(it.spec().get("sourceRef"), it.namespace(), path);
        Vec::from_iter(checkout.ok().map(|checkout| checkout.path(repository, path)))
    };
    let mut seeds = Seeds::of(gathering, kustomizations, target);
    let (mut claim, mut clusters, mut sown) = (Claim::default(), IndexMap::<Arc<str>, Cluster<'_>>::new(), Vec::new());

    for (instance, sync) in instances {
        let repository = repositories.around(instance.source.path());
        let (path, url) = (sync.get("path").str(), sync.get("url").str());
        if repository.has_own_folder(path) || (repository.has_url(url) == Some(true) && !path.contains("${")) {
            let name: Arc<str> = repository.name_of(&repository.path(path)).into();
            let new = || Cluster::new(name.clone(), repository, &anywhere, Standing::Bootstrapped);
            clusters.entry(name.clone()).or_insert_with(new).start_at(bootstrap_of(instance, sync));
        }
    }
    let mut read_folders = FxHashSet::default();
    loop {
        clusters.values_mut().for_each(|cluster| cluster.follow(&mut claim, gathering));
        // A kustomization that does not list a file below it is not asked to send it.
        let passed_over = Subtrees::of(tree, clusters.values().flat_map(|cluster| &cluster.built_folders));
        let round = seeds.next_round(&objects::KINDS, |file| claim.has(tree, file) || passed_over.contains(file));
        if round.is_empty() {
            break;
        }
        let has_bootstrap = clusters.values().any(|it| it.standing == Standing::Bootstrapped)
            || round.iter().any(|seed| seed.own_target(tree).is_some());
        let folders = by_folder(&gathering.walk.files);
        for seed in round {
            let repository = repositories.around(&seed.file);
            let (name, standing) = cluster_of(&seed, repository, has_bootstrap);
            let new = || Cluster::new(name.clone(), repository, &anywhere, standing);
            let cluster = clusters.entry(name.clone()).or_insert_with(new);
            if seed.made.is_none() && read_folders.insert((name.clone(), seed.folder())) {
                cluster.start_at(
                    folders.get(&seed.folder()).into_iter().flatten().flat_map(|it| referable_in(it)).collect(),
                );
            }
            cluster.start_at(seed.declared.clone());
            sown.push((seed, name));
        }
    }
    gathering.rulings.extend(clusters.values().flat_map(Cluster::endless_waits));
    Seed::settle(sown, claim, gathering);
}

/// A patch for one has no source.
pub(super) fn is_kustomization(declared: &Declared) -> bool {
    declared.is(KUSTOMIZE, "Kustomization") && declared.spec().has("sourceRef")
}

/// What the Flux operator is told to sync, by a FluxInstance or by the chart that makes one.
fn sync_of(declared: &Declared) -> Option<&Value> {
    let sync = match declared.kind() {
        "FluxInstance" => declared.spec().get("sync"),
        "HelmRelease" => declared.spec().get("values").get("instance").get("sync"),
        _ => return None,
    };
    (sync.has("url") && sync.has("path")).then_some(sync)
}

/// The source and the Kustomization that the operator makes.
fn bootstrap_of(instance: &Declared, sync: &Value) -> Vec<Declared> {
    let namespace = Some(instance.namespace()).filter(|it| !it.is_empty()).unwrap_or(BOOTSTRAP);
    let (name, kind) = (text(sync, "name").unwrap_or(namespace), text(sync, "kind").unwrap_or("GitRepository"));
    let object = |group: &str, kind: &str, spec: serde_json::Value| {
        let metadata = serde_json::json!({"name": name, "namespace": namespace});
        let whole =
            serde_json::json!({"apiVersion": format!("{group}/v1"), "kind": kind, "metadata": metadata, "spec": spec});
        instance.implying(Value::from(&whole))
    };
    // The instance may patch in a way to decrypt.
    let (path, source) = (sync.get("path").str(), serde_json::json!({"kind": kind, "name": name}));
    let spec =
        serde_json::json!({"path": path, "prune": true, "sourceRef": source, "decryption": {"provider": "sops"}});
    vec![
        object(objects::SOURCE, kind, serde_json::json!({"url": sync.get("url").str()})),
        object(KUSTOMIZE, "Kustomization", spec),
    ]
}

/// A cluster goes by the folder that it is bootstrapped on, or else by the folder of its first Kustomizations.
fn cluster_of(seed: &Seed, repository: Repository<'_>, has_bootstrap: bool) -> (Arc<str>, Standing) {
    if let Some(folder) = seed.own_target(repository.tree) {
        return (repository.name_of(folder).into(), Standing::Bootstrapped);
    }
    let folder = PathBuf::from(repository.name_of(&seed.folder()));
    let by_custom = folder.ancestors().find(|it| it.parent().is_some_and(|parent| parent.ends_with("clusters")));
    let standing = match by_custom {
        None if has_bootstrap => Standing::Stray,
        _ if repository.is_walked(repository.top) => Standing::ByHand,
        _ => Standing::PartlySeen,
    };
    (by_custom.unwrap_or(&folder).to_string_lossy().into(), standing)
}

fn by_folder(files: &[File]) -> FxHashMap<PathBuf, Vec<&File>> {
    let mut folders = FxHashMap::<_, Vec<_>>::default();
    files.iter().for_each(|file| folders.entry(file.path.with_file_name(".").clean()).or_default().push(file));
    folders
}

/// What the Kustomizations beside a file may refer to in it.
fn referable_in(File { path, role, text }: &File) -> Vec<Declared> {
    let source = Source::loose(path.to_string_lossy().into(), text.clone().unwrap_or_default(), role.clone());
    let mut declared = Declared::in_source(&source, &objects::KINDS);
    declared.retain(|it| !is_kustomization(it));
    declared
}
