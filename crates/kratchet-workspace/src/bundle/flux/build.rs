//! What the kustomize-controller builds for one Kustomization.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_syntax::Value;

use super::checkout::Checkout;
use super::sourceignore::SourceIgnore;
use crate::bundle::Bundle;
use crate::bundle::delivery::{Declared, Remark, Repository, files_under, set_image, text};
use crate::bundle::kustomization::{Kustomization, Made, Overlay};
use crate::input;

pub struct Built {
    pub made: Made,
    pub remark: Option<Remark>,
    pub left_out: Vec<PathBuf>,
}

pub fn build(
    repository: Repository<'_>,
    declared: &Declared,
    checkout: &Checkout,
    bundle: &Bundle,
) -> Result<Built, Remark> {
    let (Repository { tree, selection, .. }, spec, folder) = (repository, declared.spec(), &*bundle.place);
    let path = spec.get("path").str();
    if path.contains("${") {
        return Err(Remark::Unknown(format!("was not built, since its path {path} has a variable")));
    } else if !tree.is_folder(folder) {
        return Err(Remark::missing(path, format!("has the path {path}, which is no folder of the repository")));
    }
    let mut ignore = SourceIgnore::new(repository, &checkout.ignore);
    let own = Kustomization::file_in(tree, folder).filter(|file| !ignore.has(file));
    let mut left_out = Vec::new();
    let resources = own.is_none().then(|| scan(repository, folder, &mut ignore, &mut left_out));

    let (bundle, declared_in) = (Arc::new(bundle.clone()), &declared.files());
    let overlay = Overlay { tree, selection, folder, bundle, declared_in, has_variables: spec.has("postBuild") };
    let made = overlay.build(|content| {
        if let Some(resources) = resources {
            *content = Value::from([("resources", resources.into())]);
        }
        let is_wanted =
            |it: &&Value| !spec.get("ignoreMissingComponents").bool() || tree.is_folder(&folder.join(it.str()));
        spec.get("components").items().iter().filter(is_wanted).for_each(|it| content.push("components", it.clone()));
        edit(content, spec);
    });
    let listed = made.members.iter().flat_map(|member| member.manifests.iter().chain(&member.parts));
    let lacking = listed.into_iter().find(|file| ignore.has(file)).map(|file| {
        Remark::Fails(format!("cannot be built, since it lists {}, which its source ignores", file.display()))
    });
    Ok(Built { remark: Remark::of_build(&made).or(lacking), made, left_out })
}

/// The resources of a folder without a kustomization: its YAML at any depth, and the folders that have one.
fn scan(
    repository: Repository<'_>,
    folder: &Path,
    ignore: &mut SourceIgnore<'_>,
    left_out: &mut Vec<PathBuf>,
) -> Vec<Value> {
    let (tree, mut found) = (repository.tree, Vec::new());
    let files = files_under(tree, folder, |below| {
        let own = Kustomization::file_in(tree, below).filter(|file| !ignore.has(file));
        found.extend(own.is_some().then(|| below.to_owned()));
        own.is_none()
    });
    for file in files.into_iter().filter(|file| input::may_be_manifest(file)) {
        let is_yaml = file.extension().is_some_and(|it| it == "yaml" || it == "yml");
        if is_yaml && !ignore.has(&file) { found.push(file) } else { left_out.push(file) }
    }
    found.retain(|path| !repository.selection.exclude.matches(path, tree.is_folder(path)));
    found.sort_unstable();
    found.iter().map(|path| format!("./{}", path.strip_prefix(folder).unwrap_or(path).display()).into()).collect()
}

/// Adds what a Kustomization, or the post-renderer of a HelmRelease, asks for.
pub fn edit(content: &mut Value, spec: &Value) {
    for (from, to) in [("targetNamespace", "namespace"), ("namePrefix", "namePrefix"), ("nameSuffix", "nameSuffix")] {
        text(spec, from).into_iter().for_each(|value| content.set(to, value));
    }
    let items = |key| spec.get(key).items().iter();
    items("patchesStrategicMerge").for_each(|it| content.push("patches", [("patch", it.to_string().into())]));
    items("patches").for_each(|patch| content.push("patches", patch.clone()));
    for patch in items("patchesJson6902") {
        content.push(
            "patches",
            [("patch", patch.get("patch").to_string().into()), ("target", patch.get("target").clone())],
        );
    }
    for image in items("images") {
        let earlier = content.get("images").items().iter().find(|it| it.get("name") == image.get("name"));
        let mut merged = earlier.cloned().unwrap_or(Value::empty_map());
        if image.has("newTag") || image.has("digest") {
            merged.remove("newTag");
            merged.remove("digest");
        }
        image.entries().for_each(|(key, value)| merged.set(key, value.clone()));
        set_image(content, merged);
    }
    // Kustomize's own fields for these would reach into templates and selectors too.
    let mut metadata = spec.get("commonMetadata").clone();
    if metadata.entries().any(|(_, pairs)| !pairs.is_empty()) {
        metadata.set("name", "all");
        let patch = Value::from([("apiVersion", "v1".into()), ("kind", "All".into()), ("metadata", metadata)]);
        content
            .push("patches", [("patch", patch.to_string().into()), ("target", Value::from([("name", ".*".into())]))]);
    }
}
