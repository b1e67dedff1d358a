//! Builds a kustomization without the bases and charts that would have to be fetched.

use std::path::PathBuf;

use kratchet_catalog::split_api_version;
use kratchet_syntax::{Value, read};

use super::file::{Kustomization, field, is_address};
use crate::outside::{KustomizeJob, Tree};

/// `None` where the remote parts could change the local objects, or those cannot be built without them.
pub fn build(tree: &dyn Tree, job: &KustomizeJob<'_>, members: &[&Kustomization]) -> Option<String> {
    let stand_in = |it: &&Kustomization| Some((it.folder(), without_remote_parts(tree, it)?.to_string()));
    let stand_ins: Vec<(PathBuf, String)> = members.iter().map(stand_in).collect::<Option<_>>()?;
    tree.kustomize(&KustomizeJob { stand_ins: &stand_ins, ..*job }).ok()
}

/// Remote components, patches and plugins stay, so that the build fails on them.
fn without_remote_parts(tree: &dyn Tree, kustomization: &Kustomization) -> Option<Value> {
    let (mut content, folder) = (kustomization.content.clone(), kustomization.folder());
    let is_here = |entry: &Value| tree.kind(&folder.join(entry.str())).is_ok();
    let is_vendored = |chart: &Value| kustomization.folders_of(chart).iter().any(|it| tree.is_folder(it));
    for (key, list) in content.as_map_mut()?.iter_mut() {
        match (key.to_ascii_lowercase().as_str(), list.as_list_mut()) {
            ("resources" | "bases", Some(entries)) => entries.retain(|it| is_here(it) || !is_address(it.str())),
            ("helmcharts", Some(charts)) => charts.retain(|it| field(it, "repo").is_empty() || is_vendored(it)),
            _ => {}
        }
    }

    let text_of = |entry: &str| tree.read(&folder.join(entry)).unwrap_or_else(|_| entry.to_owned());
    let mut patches = Vec::new();
    for entry in content.remove("patchesStrategicMerge").iter().flat_map(Value::items) {
        patches.extend(with_targets(&text_of(entry.str()))?);
    }
    for patch in content.remove("patches").iter().flat_map(Value::items) {
        match patch.get("path").as_str() {
            _ if patch.has("target") => patches.push(patch.clone()),
            Some(file) => patches.extend(with_targets(&text_of(file))?),
            None => patches.extend(with_targets(patch.get("patch").str())?),
        }
    }
    content.set("patches", patches);
    Some(content)
}

/// A patch without a target must find its object, which may be a remote one. One with a target need not.
fn with_targets(text: &str) -> Option<Vec<Value>> {
    let mut patches = Vec::new();
    for document in read::documents(text) {
        let object = document.parse().ok()?.value;
        if object.is_null() {
            continue;
        }
        let (metadata, kind) = (object.get("metadata"), object.get("kind").as_str()?);
        let name = metadata.get("name").as_str()?.replace('.', "\\.");
        let group = split_api_version(object.get("apiVersion").str()).0;
        let target = Value::from([
            ("group", group.into()),
            ("kind", kind.into()),
            ("name", name.into()),
            ("namespace", metadata.get("namespace").str().into()),
        ]);
        patches.push(Value::from([("patch", document.text.into()), ("target", target)]));
    }
    Some(patches)
}
