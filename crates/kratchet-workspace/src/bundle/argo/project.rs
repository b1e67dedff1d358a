//! What an AppProject lets its Applications send.
//!
//! A global project in Argo CD's settings may allow more, and those need not be in the repository. So nothing is denied.

use std::sync::{Arc, OnceLock};

use globset::Glob;
use kratchet_catalog::Resource;
use kratchet_core::{Finding, Reason};
use kratchet_engine::Identity;
use kratchet_syntax::{Path, Value};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::GROUP;
use crate::bundle::Gathering;
use crate::bundle::delivery::Declared;

kratchet_core::rules! {
    /// Argo CD syncs an Application only if its project exists, and permits each namespace and kind that it sends.
    UNPERMITTED = "not-permitted-by-project".warning();
}

const KIND: &str = "AppProject";

/// The specs by name, or `None` for namesakes that differ. They are known once all Applications have been followed.
#[derive(Clone, Default)]
pub struct Projects(Arc<OnceLock<FxHashMap<String, Option<Value>>>>);

impl Projects {
    pub fn find(&self, gathering: &Gathering<'_>) {
        let mut all = Declared::in_walk(gathering, KIND, &[KIND]);
        all.par_extend(gathering.sources.par_iter().flat_map_iter(|source| Declared::in_source(source, &[KIND])));
        let mut specs = FxHashMap::<String, Option<Value>>::default();
        for project in all.iter().filter(|it| it.is(GROUP, KIND)) {
            let spec = specs.entry(project.name().into()).or_insert_with(|| Some(project.spec().clone()));
            spec.take_if(|earlier| earlier != project.spec());
        }
        self.0.get_or_init(|| specs);
    }

    /// `namespace` is that of the destination. Only a built-in kind is known here to have namespaces or not.
    pub fn objection(&self, project: &str, object: &Value, namespace: &str) -> Option<Finding> {
        let specs = self.0.get().filter(|specs| !specs.is_empty())?;
        let message = match specs.get(project) {
            Some(spec) => format!("is {} in the AppProject {project}", excess(spec.as_ref()?, object, namespace)?),
            None if matches!(project, "" | "default") || specs.keys().all(|it| it == "default") => return None,
            None => format!("is sent under the AppProject {project}, which is not among those of the repository"),
        };
        let message = format!("{message}, so Argo CD may refuse the whole sync");
        Some(Finding::new(&UNPERMITTED, Reason::Forbidden, Path::default(), object.position, message))
    }
}

fn excess(project: &Value, object: &Value, default_namespace: &str) -> Option<String> {
    let Identity { group, kind, namespace, .. } = Identity::of(object, default_namespace);
    let has_namespace = Resource::find(object.get("apiVersion").str(), &kind)?.is_namespaced;
    let names_kind =
        |entry: &Value| matches(entry.get("group").str(), &group) && matches(entry.get("kind").str(), &kind);
    let scope = if has_namespace { "namespace" } else { "cluster" };
    let [permitted, forbidden] = ["Whitelist", "Blacklist"].map(|list| project.get(&format!("{scope}Resource{list}")));
    let is_permitted = permitted.items().iter().any(names_kind) || (has_namespace && permitted.is_null());
    if !is_permitted || forbidden.items().iter().any(|entry| names_kind(entry) && !entry.has("name")) {
        return Some("of a kind that is not permitted".into());
    }
    // Which entry means this cluster is not known, since that has both a name and an address.
    let admits =
        |pattern: &str| pattern.strip_prefix('!').map_or(matches(pattern, &namespace), |it| !matches(it, &namespace));
    let is_admitted = project.get("destinations").items().iter().any(|it| admits(it.get("namespace").str()));
    (has_namespace && !is_admitted).then(|| format!("in the namespace {namespace}, which is no destination"))
}

fn matches(pattern: &str, text: &str) -> bool {
    let is_wild = pattern.contains(['*', '?', '[', '{']);
    pattern == text
        || pattern == "*"
        || is_wild && Glob::new(pattern).map_or(true, |it| it.compile_matcher().is_match(text))
}
