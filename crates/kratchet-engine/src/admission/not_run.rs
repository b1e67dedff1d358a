//! What a cluster would run on a request, and kratchet does not.

use std::sync::Arc;

use kratchet_syntax::{Map, Value};
use rustc_hash::FxHashSet;

use super::STEPS;
use super::plugins::ON_BY_DEFAULT;
use crate::context::{GATEKEEPER, KYVERNO, WEBHOOKS};
use crate::{Context, Pack, World};

/// By name, so that the lists of several worlds can be merged. Each list is sorted.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct NotRun {
    /// The webhooks in the context that have a rule for something that no pack covers.
    pub webhooks: Vec<String>,
    pub kyverno_policies: Vec<String>,
    pub gatekeeper_constraints: Vec<String>,
    /// Plugins that were turned on, and that kratchet lacks.
    pub plugins: Vec<String>,
}

impl NotRun {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// What is read of an object that [is only counted](crate::Context::only_counts). The rest may be large.
    pub fn outline(object: &Value) -> Value {
        let mut outline = only(object, &["apiVersion", "kind"]);
        outline.set("metadata", only(object.get("metadata"), &["name", "namespace", "resourceVersion"]));
        for webhook in object.get("webhooks").items() {
            let mut kept = only(webhook, &["name"]);
            for rule in webhook.get("rules").items() {
                kept.push("rules", only(rule, &["apiGroups", "resources"]));
            }
            outline.push("webhooks", kept);
        }
        outline
    }

    /// What any of these worlds leaves out.
    pub fn in_all<'a>(worlds: impl Iterator<Item = &'a World>) -> Self {
        let (mut all, mut met) = (Self::default(), FxHashSet::default());
        for world in worlds.filter(|world| met.insert(world.sources_of_not_run())) {
            all.append(world.not_run());
        }
        all.merge(Self::default());
        all
    }

    fn append(&mut self, mut other: Self) {
        self.lists_mut().into_iter().zip(other.lists_mut()).for_each(|(own, more)| own.append(more));
    }

    /// Adds what another world leaves out.
    pub fn merge(&mut self, other: Self) {
        self.append(other);
        for own in self.lists_mut() {
            own.sort();
            own.dedup();
        }
    }

    fn lists_mut(&mut self) -> [&mut Vec<String>; 4] {
        [&mut self.webhooks, &mut self.kyverno_policies, &mut self.gatekeeper_constraints, &mut self.plugins]
    }
}

impl World {
    pub fn not_run(&self) -> NotRun {
        let names = |is_wanted: &dyn Fn(&str) -> bool| {
            self.context.entries_of(|(group, _)| is_wanted(group)).map(|it| it.identity.to_string()).collect()
        };
        let is_lacking = |name: &&&str| !ON_BY_DEFAULT.contains(name) && STEPS.iter().all(|step| step.plugin != **name);
        let mut sorted = NotRun::default();
        sorted.merge(NotRun {
            webhooks: self.webhooks_without_pack(),
            kyverno_policies: names(&|group| KYVERNO.iter().any(|(its, _)| *its == group)),
            gatekeeper_constraints: names(&|group| group == GATEKEEPER),
            plugins: self.admission.enabled.iter().filter(is_lacking).map(ToString::to_string).collect(),
        });
        sorted
    }

    /// The addresses of all that [`not_run`](Self::not_run) hangs on. Worlds share most of that.
    fn sources_of_not_run(&self) -> Vec<usize> {
        let own = [
            Arc::as_ptr(&self.definitions).addr(),
            Arc::as_ptr(&self.webhooks).addr(),
            Arc::as_ptr(&self.admission).addr(),
        ];
        self.context
            .layers_with(|(group, kind)| Context::only_counts(group, kind))
            .map(|it| Arc::as_ptr(it).addr())
            .chain(own)
            .collect()
    }

    fn webhooks_without_pack(&self) -> Vec<String> {
        let configurations = WEBHOOKS.iter().flat_map(|kind| self.context.list(*kind, ""));
        let lacks_pack = |webhook: &&Value| !webhook.get("rules").items().iter().all(|rule| self.has_pack_for(rule));
        let named = configurations.flat_map(|it| {
            let webhooks = it.object.get("webhooks").items().iter().filter(lacks_pack);
            webhooks.map(|webhook| format!("{} of {}", webhook.get("name").str(), it.identity))
        });
        named.collect()
    }

    fn has_pack_for(&self, rule: &Value) -> bool {
        let is_covered = |group: &Value, resource: &Value| {
            let plural = resource.str().split('/').next().unwrap_or_default();
            let mut hooks = self.packs().iter().flat_map(Pack::hooks).filter(|hook| hook.group() == group.str());
            hooks.any(|hook| match self.definitions.definition(hook.group(), hook.kind()) {
                Some(definition) => definition.plural() == plural,
                None => is_usual_plural(plural, hook.kind()),
            })
        };
        let resources = rule.get("resources").items();
        rule.get("apiGroups").items().iter().all(|group| resources.iter().all(|it| is_covered(group, it)))
    }
}

fn only(object: &Value, names: &[&str]) -> Value {
    let fields = names.iter().filter_map(|name| Some((*name, object.get(name).if_set()?.clone())));
    Map::of_distinct(names.len(), fields).into()
}

fn is_usual_plural(plural: &str, kind: &str) -> bool {
    let kind = kind.to_lowercase();
    let ending = plural.strip_prefix(kind.strip_suffix('y').unwrap_or(&kind));
    matches!(ending, Some("s" | "es" | "ies" | "ys"))
}
