//! A source with a kustomization, which Argo CD edits before the build.

use std::path::Path;

use kratchet_syntax::Value;

use super::source::{Application, Yield};
use crate::bundle::delivery::{Remark, Repository, set_image, text};
use crate::bundle::kustomization::Overlay;

impl Application<'_> {
    pub fn add_kustomization(&self, source: &Value, folder: &Path, made: &mut Yield) -> Result<(), Remark> {
        let (Repository { tree, selection, .. }, declared_in) = (self.repository, &self.declared.files());
        let overlay =
            Overlay { tree, selection, folder, bundle: self.bundle.clone(), declared_in, has_variables: false };
        let built = overlay.build(|content| self.edit(content, source, folder));
        let remark = Remark::of_build(&built);
        made.sources.extend(built.sources);
        made.members.extend(built.members);
        remark.map_or(Ok(()), Err)
    }

    fn edit(&self, content: &mut Value, source: &Value, folder: &Path) {
        let options = source.get("kustomize");
        let items = |key| options.get(key).items().iter();
        for key in ["namePrefix", "nameSuffix", "namespace"] {
            text(options, key).into_iter().for_each(|value| content.set(key, value));
        }
        items("images").for_each(|image| set_image(content, image_of(&self.with_environment(image.str(), source))));
        for replicas in items("replicas") {
            let (name, count) = (replicas.get("name"), replicas.get("count"));
            content
                .get_mut("replicas")
                .and_then(Value::as_list_mut)
                .into_iter()
                .for_each(|all| all.retain(|it| it.get("name") != name));
            let count = count.str().parse::<i64>().map_or_else(|_| count.clone(), Value::from);
            content.push("replicas", [("name", name.clone()), ("count", count)]);
        }
        for (key, value) in options.get("commonLabels").entries() {
            let value = self.with_environment(value.str(), source);
            if options.get("labelWithoutSelector").bool() {
                let in_templates = options.get("labelIncludeTemplates").bool();
                content.push(
                    "labels",
                    [("pairs", Value::from([(key, value.into())])), ("includeTemplates", in_templates.into())],
                );
            } else {
                content.child("commonLabels").set(key, value);
            }
        }
        for (key, value) in options.get("commonAnnotations").entries() {
            let expanded =
                options.get("commonAnnotationsEnvsubst").bool().then(|| self.with_environment(value.str(), source));
            content.child("commonAnnotations").set(key, expanded.unwrap_or_else(|| value.str().into()));
        }
        items("patches").for_each(|patch| content.push("patches", patch.clone()));
        for component in items("components") {
            let is_dropped = options.get("ignoreMissingComponents").bool()
                && !self.repository.tree.is_folder(&folder.join(component.str()));
            if !is_dropped && !content.get("components").items().contains(component) {
                content.push("components", component.clone());
            }
        }
    }
}

/// `[OLD=]NAME[:TAG][@DIGEST]`.
fn image_of(text: &str) -> Value {
    let (old, new) = text.split_once('=').map_or((None, text), |(old, new)| (Some(old), new));
    let (new, digest) = new.split_once('@').unwrap_or((new, ""));
    let (name, tag) = new.rsplit_once(':').filter(|(_, tag)| !tag.contains('/')).unwrap_or((new, ""));
    let mut image = Value::from([("name", old.unwrap_or(name).into())]);
    for (key, value) in [("newName", if old.is_some() { name } else { "" }), ("newTag", tag), ("digest", digest)] {
        if !matches!(value, "" | "*") {
            image.set(key, value);
        }
    }
    image
}
