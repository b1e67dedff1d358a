//! What Helm printed, by the file of the chart that each part came from.

use indexmap::IndexMap;
use kratchet_engine::Identity;
use kratchet_engine::lists::flatten;
use kratchet_syntax::read::Dropped;
use kratchet_syntax::{Value, read};
use rustc_hash::FxHashMap;

use super::chart::is_template;
use super::hooks::Hook;
use super::twice::Twice;
use crate::outside::{RenderError, Renderer};

/// Stands for what no template accounts for.
const UNMARKED: &str = "Chart.yaml";

pub struct Output {
    /// The text of each path in the chart.
    pub parts: IndexMap<String, String>,
    pub objects: Objects,
}

pub type Objects = IndexMap<Identity, Object>;

pub struct Object {
    pub value: Value,
    /// It lies in `crds/`.
    pub is_crd_file: bool,
    pub twice: Option<Twice>,
}

impl Object {
    /// Whether it is a part of the release's manifest, which Helm upgrades and uninstalls.
    pub fn is_managed(&self) -> bool {
        !self.is_crd_file && Hook::of(&self.value).is_none()
    }
}

pub fn is_crd_file(path: &str) -> bool {
    !is_template(path) && (path.starts_with("crds/") || path.contains("/crds/"))
}

impl Output {
    pub fn new(parts: IndexMap<String, String>, namespace: &str) -> Self {
        let mut objects = Objects::default();
        for (path, text) in &parts {
            for (document, parsed) in read::documents(text).filter_map(|it| Some((it, it.parse().ok()?))) {
                let repeated_key = parsed.dropped.iter().find(|(it, _)| matches!(it, Dropped::RepeatedKey(_)));
                let mut repeated_key = repeated_key.map(|(_, position)| Twice::Key(*position));
                flatten(parsed.value, document, &mut |value, _| {
                    if value.as_map().is_some() {
                        let identity = Identity::of(&value, namespace);
                        let mut object = Object { value, is_crd_file: is_crd_file(path), twice: None };
                        let twin = objects.get(&identity).and_then(|earlier| Twice::between(earlier, &object));
                        object.twice = twin.or(repeated_key.take().filter(|_| object.is_managed()));
                        objects.insert(identity, object);
                    }
                });
            }
        }
        Self { parts, objects }
    }
}

pub fn by_template(output: &str) -> IndexMap<String, String> {
    const MARK: &str = "---\n# Source: ";
    let starts = output.match_indices(MARK).map(|(index, _)| index);
    let starts = starts.filter(|index| *index == 0 || output[..*index].ends_with('\n'));
    let bounds: Vec<usize> = [0].into_iter().chain(starts).chain([output.len()]).collect();
    let mut parts = IndexMap::new();
    for part in bounds.windows(2).map(|pair| &output[pair[0]..pair[1]]).filter(|part| !part.trim().is_empty()) {
        // A post-renderer among the arguments may have dropped the marks.
        let (path, text) = part.strip_prefix(MARK).and_then(|part| part.split_once('\n')).unwrap_or((UNMARKED, part));
        append(&mut parts, path.split_once('/').map_or(path, |(_chart, path)| path).trim_end(), text);
    }
    parts
}

fn append(parts: &mut IndexMap<String, String>, path: &str, text: &str) {
    let part = parts.entry(path.to_owned()).or_default();
    if !part.is_empty() {
        part.push_str(if part.ends_with('\n') { "---\n" } else { "\n---\n" });
    }
    part.push_str(text);
}

/// `crds/` passes by. Kustomize drops the marks, so each object finds its template again by its name.
pub fn post_render(
    renderer: &dyn Renderer,
    parts: &IndexMap<String, String>,
    kustomizations: &[String],
    takes_hooks: bool,
) -> Result<IndexMap<String, String>, RenderError> {
    let name_of = |object: &Value| {
        let Identity { kind, name, .. } = Identity::of(object, "");
        (kind, name)
    };
    let (mut result, mut manifest, mut origins) = (IndexMap::new(), String::new(), FxHashMap::default());
    for (path, text) in parts {
        for document in read::documents(text) {
            match document.parse().map(|parsed| parsed.value) {
                Ok(object) if !is_crd_file(path) && (takes_hooks || Hook::of(&object).is_none()) => {
                    origins.insert(name_of(&object), path.as_str());
                    manifest.extend([document.text, "\n---\n"]);
                }
                _ => append(&mut result, path, document.text),
            }
        }
    }
    for kustomization in kustomizations {
        manifest = renderer.post_render(&manifest, kustomization)?;
    }
    for document in read::documents(&manifest) {
        let origin = document.parse().ok().and_then(|parsed| origins.get(&name_of(&parsed.value)).copied());
        append(&mut result, origin.unwrap_or(UNMARKED), document.text);
    }
    Ok(result)
}
