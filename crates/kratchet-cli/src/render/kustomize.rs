//! Builds the root kustomizations of a walk, and takes their files out of it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::anyhow;
use kratchet_core::Releases;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::kustomization::Kustomization;
use super::{Rendering, Template, Unit};
use crate::input::{self, File, Role, Source, Walk, absolute};
use crate::program::{self, Failure};

#[derive(Clone, Default)]
pub struct Kustomize {
    /// Those that the user named. They are built even where another builds on them.
    pub folders: Vec<PathBuf>,
    pub arguments: Vec<String>,
    pub allows_remote: bool,
}

enum Build {
    Done(Source),
    /// The files can be judged as they are.
    Needless,
    Impossible(Arc<str>),
    Failed(anyhow::Error),
}

/// Kustomizations by the absolute path of their file.
#[derive(Default)]
struct Graph(BTreeMap<PathBuf, Kustomization>);

impl Graph {
    fn add(&mut self, file: PathBuf) {
        let mut waiting = vec![file];
        while let Some(file) = waiting.pop() {
            self.0.entry(absolute(&file)).or_insert_with(|| {
                let kustomization = Kustomization::read(file);
                waiting.extend(kustomization.parts());
                kustomization
            });
        }
    }

    /// A kustomization and all that it builds on, itself first.
    fn closure(&self, root: &Path) -> Vec<&Kustomization> {
        let (mut members, mut seen, mut waiting) = (Vec::new(), FxHashSet::default(), vec![absolute(root)]);
        while let Some(key) = waiting.pop() {
            if let Some(member) = self.0.get(&key).filter(|_| seen.insert(key)) {
                waiting.extend(member.parts().iter().map(|part| absolute(part)));
                members.push(member);
            }
        }
        members
    }

    /// Those of `found` that no other builds on. Of a circle one is a root too, so that building it tells of the fault.
    fn roots(&self, found: &[PathBuf]) -> Vec<PathBuf> {
        let parts: FxHashSet<_> = self.0.values().flat_map(Kustomization::parts).map(|part| absolute(&part)).collect();
        let (mut roots, others): (Vec<_>, Vec<_>) =
            found.iter().cloned().partition(|it| !parts.contains(&absolute(it)));
        let members = |root: &PathBuf| self.closure(root).into_iter().map(|member| absolute(&member.file));
        let mut reached: FxHashSet<_> = roots.iter().flat_map(members).collect();
        for other in others {
            if !reached.contains(&absolute(&other)) {
                reached.extend(members(&other));
                roots.push(other);
            }
        }
        roots
    }
}

impl Kustomize {
    /// The output of each root. The walk keeps the files that no kustomization names, and those of roots not built.
    pub fn build(&self, walk: &mut Walk) -> Vec<Source> {
        let mut named = Vec::new();
        for folder in &self.folders {
            match Kustomization::file_in(folder).or_else(|| Some(folder.clone()).filter(|it| it.is_file())) {
                Some(file) => named.push(file),
                None => walk.errors.push(anyhow!("cannot build {}: it has no kustomization.yaml", folder.display())),
            }
        }
        let (manifests, found): (Vec<_>, Vec<_>) =
            walk.kustomizations.drain(..).partition(|it| Kustomization::read(it.clone()).is_manifest());
        walk.files.extend(manifests.into_iter().map(|path| File { path, role: Role::Found }));
        if named.is_empty() && found.is_empty() {
            return Vec::new();
        }
        let mut graph = Graph::default();
        named.iter().chain(&found).for_each(|file| graph.add(file.clone()));
        let mut roots: Vec<_> = named.iter().map(|file| (file.clone(), true)).collect();
        let is_named = |root: &PathBuf| named.iter().any(|file| absolute(file) == absolute(root));
        roots.extend(
            graph.roots(&[found, named.clone()].concat()).into_iter().filter(|it| !is_named(it)).map(|it| (it, false)),
        );
        let builds: Vec<_> =
            roots.par_iter().map(|(root, is_named)| self.build_root(root, &graph.closure(root), *is_named)).collect();

        let owned: FxHashSet<_> = graph.0.values().flat_map(Kustomization::files).map(|file| absolute(&file)).collect();
        walk.files.retain(|file| !owned.contains(&absolute(&file.path)));
        let (mut sources, mut unbuilt) = (Vec::new(), FxHashMap::default());
        for ((root, _), build) in roots.iter().zip(builds) {
            let listed = || graph.closure(root).into_iter().flat_map(Kustomization::manifests);
            match build {
                Build::Done(source) => sources.push(source),
                Build::Failed(error) => {
                    walk.errors.push(error);
                    if graph.closure(root).iter().all(|member| member.only_lists()) {
                        unbuilt.extend(listed().map(|path| (path, Role::Found)));
                    }
                }
                Build::Needless => unbuilt.extend(listed().chain([root.clone()]).map(|path| (path, Role::Found))),
                Build::Impossible(why) => {
                    let files = graph.closure(root).into_iter().flat_map(Kustomization::files).chain([root.clone()]);
                    for path in files {
                        unbuilt.entry(path).or_insert_with(|| Role::Unbuilt(why.clone()));
                    }
                }
            }
        }
        walk.files.extend(
            unbuilt.into_iter().collect::<BTreeMap<_, _>>().into_iter().map(|(path, role)| File { path, role }),
        );
        sources
    }

    fn build_root(&self, file: &Path, members: &[&Kustomization], is_named: bool) -> Build {
        let Some(root) = members.first() else { return Build::Needless };
        let folder = root.folder();
        let not_built = |why: &str| Build::Impossible(format!("was not judged, since {} {why}", file.display()).into());
        if let Some(remote) = members.iter().find_map(|member| member.remote()).filter(|_| !self.allows_remote) {
            return not_built(&format!("needs {remote}; let kustomize fetch it with --allow-remote"));
        }
        let only_lists = members.iter().all(|member| member.only_lists());
        let without_building = |why| if only_lists { Build::Needless } else { not_built(why) };
        if only_lists && root.includes().next().is_none() {
            return Build::Needless;
        }
        if root.is_component() && !is_named {
            return without_building("is a component that no kustomization here uses");
        }
        let run = |program: &str, verb: &str| {
            let helm = members.iter().any(|member| member.uses_helm()).then_some("--enable-helm");
            program::output(Command::new(program).arg(verb).args(helm).args(&self.arguments).arg(absolute(&folder)))
        };
        let output = match run("kustomize", "build") {
            Err(Failure::Missing(_)) => run("kubectl", "kustomize"),
            other => other,
        };
        match output {
            // The files themselves give exact lines.
            Ok(_) if only_lists => Build::Needless,
            Ok(text) => Build::Done(built(file, text, members)),
            Err(Failure::Missing(_)) if !is_named => without_building("needs kustomize or kubectl on the PATH"),
            Err(Failure::Missing(_)) => Build::Failed(anyhow!(
                "cannot build {}: neither kustomize nor kubectl is on the PATH",
                folder.display()
            )),
            Err(failure) => Build::Failed(anyhow!("cannot build {}: {failure}", folder.display())),
        }
    }
}

fn built(file: &Path, text: String, members: &[&Kustomization]) -> Source {
    let files = members.iter().flat_map(|member| member.files().into_iter().chain([member.file.clone()]));
    let template =
        |path: PathBuf| Some(Template { text: input::read_text(&path).ok()?, name: path.to_string_lossy().into() });
    let templates = files.filter_map(template).collect();
    let rendering =
        Rendering { unit: Unit::Overlay, program: "kustomize", releases: Releases::ALL, namespace: None, templates };
    Source { name: file.to_string_lossy().into(), text, role: Role::Rendered(Arc::new(rendering)) }
}
