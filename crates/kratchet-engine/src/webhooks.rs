//! The packs of a world: which hooks are for an object, and what they say to an admission request.

use std::sync::Arc;

use kratchet_catalog::Resource;
use kratchet_core::{Cursor, Finding, Outcome, Reason, Subresource, Write, pipeline};
use kratchet_syntax::Value;

use crate::definitions::Custom;
use crate::identity::group_and_version;
use crate::{Definitions, Hook, Pack, World, finding_at};

kratchet_core::rules! {
    /// Without its CRD only a pack's rules can be run on a custom resource, and its schema goes unchecked.
    UNCHECKED_SCHEMA = "unchecked-schema";
    /// A pack that covers a kind can only judge the API versions that it has rules for.
    PACK_VERSION = "pack-version";
}

#[derive(Default)]
pub(crate) struct Webhooks {
    packs: Vec<Pack>,
    /// A CRD without a schema for each kind of the packs.
    pub stand_ins: Definitions,
}

/// What an admission request for a create or an update carries.
#[derive(Clone, Copy)]
pub struct Review<'a> {
    /// For `/scale` this is a Scale.
    pub object: &'a Value,
    pub old: Option<&'a Value>,
    pub subresource: Subresource,
    /// The group and plural of the request's `resource`. Only `/scale` needs them.
    pub resource: (&'a str, &'a str),
}

/// The hooks for one object, in the order of their packs.
pub(crate) struct Hooks<'a> {
    pub all: Vec<&'a Hook>,
}

impl World {
    /// Replaces the packs. They run in this order.
    pub fn with_packs(self, packs: impl IntoIterator<Item = Pack>) -> Self {
        let packs: Vec<Pack> = packs.into_iter().collect();
        let (hooks, mut stand_ins) = (|| packs.iter().flat_map(Pack::hooks), Definitions::default());
        for hook in hooks().filter(|hook| Resource::find(hook.api_version(), hook.kind()).is_none()) {
            let versions = hooks().filter(|other| other.kind() == hook.kind() && other.group() == hook.group());
            // This fails for a kind without a group, which is then reported as unknown like any other.
            let _ = stand_ins.install(&stand_in(hook, versions), "a pack");
        }
        Self { webhooks: Arc::new(Webhooks { packs, stand_ins }), ..self }
    }

    pub fn packs(&self) -> &[Pack] {
        &self.webhooks.packs
    }

    /// Whether a pack has rules for some version of the kind.
    pub fn covers(&self, group: &str, kind: &str) -> bool {
        self.packs().iter().any(|pack| pack.covers(group, kind))
    }

    /// Runs the packs' rules and nothing else, as a validating webhook. What no pack covers is allowed.
    pub fn review(&self, review: Review<'_>) -> Outcome {
        let Review { object, old, subresource, resource: (group, plural) } = review;
        let write = Write { cluster: &self.cluster, old, subresource };
        let mut outcome = if subresource == Subresource::Scale {
            let scales =
                |hook: &&Hook| hook.group() == group && hook.scale_rules.as_ref().is_some_and(|it| it.0 == plural);
            // A Scale is the same in every version, so one hook of each pack is enough.
            let all = self.packs().iter().filter_map(|pack| pack.hooks().iter().find(scales)).collect();
            Hooks { all }.scale(object, &["spec", "replicas"], write, None)
        } else {
            let is_secret = object.get("kind").str() == "Secret";
            let mut outcome = self.hooks(object).validate(object, write, is_secret);
            outcome.doubts.extend(self.uncovered_versions(object));
            outcome
        };
        outcome.set_aside(&self.cluster.ignored_rules);
        outcome
    }

    /// The object with the packs' defaults, as a mutating webhook. `None` if they change nothing.
    pub fn mutate(&self, review: Review<'_>) -> Option<Value> {
        let hooks = self.hooks(review.object);
        hooks.mutates(review.subresource).then_some(())?;
        let mut object = review.object.clone();
        hooks.mutate(&mut object, review.old);
        (object != *review.object).then_some(object)
    }

    pub(crate) fn hooks(&self, object: &Value) -> Hooks<'_> {
        self.hooks_of(object.get("apiVersion").str(), object.get("kind").str())
    }

    pub(crate) fn hooks_of(&self, api_version: &str, kind: &str) -> Hooks<'_> {
        let is_for = |hook: &&Hook| hook.kind() == kind && hook.api_version() == api_version;
        Hooks { all: self.packs().iter().flat_map(Pack::hooks).filter(is_for).collect() }
    }

    pub(crate) fn stand_in(&self, object: &Value) -> Option<&Custom> {
        let stand_ins = Some(&self.webhooks.stand_ins).filter(|it| !it.is_empty())?;
        let custom = stand_ins.find(group_and_version(object).0, object.get("kind").str())?;
        self.packs().iter().flat_map(Pack::hooks).any(|hook| hook.is_for(object)).then_some(custom)
    }

    /// What the packs and CRDs at hand leave unjudged about an object.
    pub(crate) fn gaps(&self, object: &Value) -> Vec<Finding> {
        if self.packs().is_empty() {
            return Vec::new();
        }
        let (group, kind) = (group_and_version(object).0, object.get("kind").str());
        let lacks_crd = self.definitions.find(group, kind).is_none() && self.stand_in(object).is_some();
        let unchecked = lacks_crd.then(|| {
            let message = format!(
                "{kind} of {group} has no known CRD, so the pack's rules ran but its schema went unchecked; \
                 pass the CRD with --crd"
            );
            finding_at(object, &["kind"], &UNCHECKED_SCHEMA, Reason::NotFound, message)
        });
        self.uncovered_versions(object).chain(unchecked).collect()
    }

    /// A cluster would convert such an object and call the webhook all the same.
    fn uncovered_versions(&self, object: &Value) -> impl Iterator<Item = Finding> {
        let (group, kind) = (group_and_version(object).0, object.get("kind").str());
        let misses = move |pack: &&Pack| pack.covers(group, kind) && !pack.hooks().iter().any(|it| it.is_for(object));
        self.packs().iter().filter(misses).map(move |pack| {
            let versions: Vec<_> = pack.hooks().iter().filter(|it| it.kind() == kind).map(Hook::version).collect();
            let message = format!(
                "names a version of {kind} that the pack {} has no rules for; it has {}",
                pack.name(),
                versions.join(", ")
            );
            finding_at(object, &["apiVersion"], &PACK_VERSION, Reason::NotSupported, message)
        })
    }
}

impl Hooks<'_> {
    /// `path` leads to the replica count in `object`.
    pub fn scale(&self, object: &Value, path: &[&str], write: Write<'_>, scaled: Option<&Value>) -> Outcome {
        pipeline::review(object, write, false, &|object| {
            let replicas = path.iter().fold(object, |parent, name| parent.member(name));
            self.all.iter().filter_map(|hook| hook.scale_rules.as_ref()).for_each(|(_, rules)| rules(replicas, scaled));
        })
    }

    pub fn mutates(&self, subresource: Subresource) -> bool {
        subresource == Subresource::None && self.all.iter().any(|hook| hook.defaults.is_some())
    }

    pub fn mutate(&self, object: &mut Value, old: Option<&Value>) {
        self.all.iter().filter_map(|hook| hook.defaults.as_ref()).for_each(|defaults| defaults(object, old));
    }

    pub fn validate(&self, object: &Value, write: Write<'_>, hides_values: bool) -> Outcome {
        let rules = |object: Cursor<'_>| {
            for hook in &self.all {
                let rules = if object.is_status_write() { hook.status_rules.as_ref() } else { Some(&hook.rules) };
                rules.inspect(|rules| rules(object));
            }
        };
        if self.all.is_empty() { Outcome::default() } else { pipeline::review(object, write, hides_values, &rules) }
    }
}

impl Hook {
    fn is_for(&self, object: &Value) -> bool {
        self.kind() == object.get("kind").str() && self.api_version() == object.get("apiVersion").str()
    }
}

fn stand_in<'a>(kind: &Hook, versions: impl Iterator<Item = &'a Hook>) -> Value {
    let version = |hook: &Hook| {
        let subresources = if hook.has_status { serde_json::json!({"status": {}}) } else { serde_json::json!({}) };
        serde_json::json!({"name": hook.version(), "served": true, "subresources": subresources})
    };
    Value::from(&serde_json::json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "spec": {
            "group": kind.group(),
            "names": {"kind": kind.kind()},
            "scope": if kind.is_namespaced { "Namespaced" } else { "Cluster" },
            "conversion": {"strategy": "Webhook"},
            "versions": versions.map(version).collect::<Vec<_>>(),
        },
    }))
}
