//! A kind's functions, and how they make a [`Model`] of each of its API versions.

use std::sync::OnceLock;

use kratchet_catalog::{Resource, Shape};
use kratchet_core::{Alternative, Cluster, Cursor, Gate, Layout, Manifests, Model, Rule, Run, Subresource, Write};
use kratchet_syntax::{Trail, Value};

use crate::core::pod;

/// The behaviour of one kind in all its versions. Rules are written for one of them, the hub.
pub struct Kind {
    hub: &'static str,
    name: &'static str,
    rule: &'static Rule,
    validate: fn(Cursor),
    validate_status: fn(Cursor),
    defaults: fn(&mut Value, &Cluster),
    prepare: fn(&mut Value, Write),
    allocate: fn(&mut Value, &Cluster),
    alternatives: fn(Manifests) -> Vec<Alternative>,
    convert: fn(&mut Value, Conversion),
    keeps_status_on_create: bool,
    counts_generations: bool,
    hides_values: bool,
}

/// A change of an object's `apiVersion`. One side is always the hub.
#[derive(Clone, Copy)]
pub struct Conversion<'a> {
    pub from: &'a str,
    pub to: &'a str,
    pub cluster: &'a Cluster,
}

impl Kind {
    /// `validate` judges creates and updates, under `rule` where it names no other.
    pub const fn new(hub: &'static str, name: &'static str, rule: &'static Rule, validate: fn(Cursor)) -> Self {
        Self {
            hub,
            name,
            rule,
            validate,
            validate_status: |_| {},
            defaults: |_, _| {},
            prepare: |_, _| {},
            allocate: |_, _| {},
            alternatives: |_| Vec::new(),
            convert: |_, _| {},
            keeps_status_on_create: false,
            counts_generations: false,
            hides_values: false,
        }
    }

    /// Judges writes to `/status`, in place of `validate`.
    pub const fn status(self, validate_status: fn(Cursor)) -> Self {
        Self { validate_status, ..self }
    }

    /// Runs on old and new objects in their own version, which their `apiVersion` tells.
    pub const fn defaults(self, defaults: fn(&mut Value, &Cluster)) -> Self {
        Self { defaults, ..self }
    }

    /// Runs before validation on every write, once the part that the write cannot change has been put back.
    pub const fn prepare(self, prepare: fn(&mut Value, Write)) -> Self {
        Self { prepare, ..self }
    }

    /// Adds what the server gives a new object after validation. It runs on old manifests only.
    pub const fn allocate(self, allocate: fn(&mut Value, &Cluster)) -> Self {
        Self { allocate, ..self }
    }

    /// Names what else the cluster may have made of an old manifest. Whatever is made up for one needs an entry.
    pub const fn alternatives(self, alternatives: fn(Manifests) -> Vec<Alternative>) -> Self {
        Self { alternatives, ..self }
    }

    /// Needed only where versions differ in shape.
    pub const fn convert(self, convert: fn(&mut Value, Conversion)) -> Self {
        Self { convert, ..self }
    }

    pub const fn keeps_status_on_create(self) -> Self {
        Self { keeps_status_on_create: true, ..self }
    }

    /// A new object gets the generation 1, whatever it was sent with.
    pub const fn counts_generations(self) -> Self {
        Self { counts_generations: true, ..self }
    }

    pub const fn hides_values(self) -> Self {
        Self { hides_values: true, ..self }
    }
}

/// A built-in kind in one API version.
pub struct BuiltIn {
    pub resource: &'static Resource,
    hub: &'static Resource,
    kind: &'static Kind,
    pod_spec_path: Option<&'static [&'static str]>,
}

impl BuiltIn {
    /// `None` if the catalog lacks it, or the kind has no rules.
    pub fn find(api_version: &str, kind: &str) -> Option<&'static Self> {
        Self::of_resource(Resource::find(api_version, kind)?)
    }

    pub fn of_resource(resource: &'static Resource) -> Option<&'static Self> {
        static MODELS: OnceLock<Vec<OnceLock<Option<BuiltIn>>>> = OnceLock::new();
        let models = MODELS.get_or_init(|| Resource::all().iter().map(|_| OnceLock::new()).collect());
        models[Resource::all().element_offset(resource)?].get_or_init(|| Self::of(resource)).as_ref()
    }

    fn of(resource: &'static Resource) -> Option<Self> {
        // Without its shape a version cannot be decoded, and it may be another design under the same name.
        if matches!(resource.root.shape, Shape::Raw) {
            return None;
        }
        let namesakes = crate::GROUPS.iter().copied().flatten().filter(|kind| kind.name == resource.kind);
        let pod_spec_path = pod::spec_path(resource.kind);
        let mut models = namesakes
            .filter_map(|kind| Some(Self { resource, hub: Resource::find(kind.hub, kind.name)?, kind, pod_spec_path }));
        models.find(|model| model.hub.group() == resource.group())
    }

    fn convert(&self, object: &mut Value, from: &str, to: &str, cluster: &Cluster) {
        if from != to {
            (self.kind.convert)(object, Conversion { from, to, cluster });
            object.set("apiVersion", to);
        }
    }
}

impl Model for BuiltIn {
    fn is_namespaced(&self) -> bool {
        self.resource.is_namespaced
    }

    fn has_status(&self, cluster: &Cluster) -> bool {
        self.resource.has_status_in(cluster.release)
    }

    fn hides_values(&self) -> bool {
        self.kind.hides_values
    }

    fn layout(&self) -> &dyn Layout {
        &self.resource.root
    }

    fn hub_layout(&self) -> Option<&dyn Layout> {
        Some(&self.hub.root)
    }

    fn decode(&self, object: &mut Value, old: Option<&Value>, run: &Run<'_>) {
        let uses = |old, gate: &Gate| self.hub.root.uses(old, gate) || self.resource.root.uses(old, gate);
        let old_uses = |gate: &Gate| run.is_stored || old.is_some_and(|old| uses(old, gate));
        kratchet_catalog::decode(&self.resource.root, object, &Trail::ROOT, run, &old_uses);
        if let Some(path) = self.pod_spec_path.filter(|_| !run.is_stored) {
            pod::drop_gated(object, old, path, run);
        }
    }

    fn default(&self, object: &mut Value, cluster: &Cluster) {
        (self.kind.defaults)(object, cluster);
    }

    fn is_hub(&self) -> bool {
        std::ptr::eq(self.resource, self.hub)
    }

    fn convert_to_hub(&self, object: &mut Value, cluster: &Cluster) {
        self.convert(object, self.resource.api_version, self.hub.api_version, cluster);
    }

    fn prepare(&self, object: &mut Value, write: Write<'_>) {
        match (write.old, write.subresource) {
            (Some(old), Subresource::Status) => object.copy_field("spec", old),
            (Some(old), _) if self.has_status(write.cluster) => object.copy_field("status", old),
            (None, _) if self.has_status(write.cluster) && !self.kind.keeps_status_on_create => {
                drop(object.remove("status"))
            }
            _ => {}
        }
        if write.old.is_none() && self.kind.counts_generations {
            object.child("metadata").set("generation", 1);
        }
        (self.kind.prepare)(object, write);
    }

    fn validate(&self, object: Cursor<'_>) {
        object.rule(
            self.kind.rule,
            if object.is_status_write() { self.kind.validate_status } else { self.kind.validate },
        );
    }

    fn allocate(&self, object: &mut Value, cluster: &Cluster) {
        (self.kind.allocate)(object, cluster);
    }

    fn alternatives<'a>(&self, manifests: Manifests<'a>) -> Vec<Alternative<'a>> {
        (self.kind.alternatives)(manifests)
    }

    fn convert_from_hub(&self, object: &mut Value, cluster: &Cluster) {
        self.convert(object, self.hub.api_version, self.resource.api_version, cluster);
    }
}
