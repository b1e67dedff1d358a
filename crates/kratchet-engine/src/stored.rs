//! Turns an old object, as the user gave it, into what the server holds.

use std::borrow::Cow;

use kratchet_builtin::BuiltIn;
use kratchet_catalog::Resource;
use kratchet_core::apply::Ownership;
use kratchet_core::{Cluster, Finding, Model, Reason, Run, pipeline};
use kratchet_syntax::Value;

use crate::{World, finding_at};

kratchet_core::rules! {
    /// An update across API versions can only be judged if kratchet can convert the old object.
    pub(crate) OLD_VERSION = "old-version";
}

pub(crate) struct Stored<'a> {
    pub hub_form: Value,
    /// The manifest that it was made from, unless it was given as stored.
    pub manifest: Option<&'a Value>,
    /// Why the server would have refused to create that manifest.
    pub refusal: Option<Finding>,
    as_given: &'a Value,
}

impl World {
    /// `model` is the new object's.
    pub(crate) fn recall<'a>(
        &self,
        model: &dyn Model,
        old: &'a Value,
        new: &Value,
    ) -> Result<Stored<'a>, Box<Finding>> {
        if let Some(custom) =
            self.custom(new).filter(|_| Resource::find(new.get("apiVersion").str(), new.get("kind").str()).is_none())
        {
            return self.recall_custom(custom, model, old, new);
        }
        let mut object = placed(old, new);
        let (model, cluster) = if old.get("apiVersion") == new.get("apiVersion") {
            (model, Cow::Borrowed(&self.cluster))
        } else if let Some((model, cluster)) = self.model_of_other_version(old) {
            (model, Cow::Owned(cluster))
        } else if self.reads_as(model, old) {
            object.copy_field("apiVersion", new);
            (model, Cow::Borrowed(&self.cluster))
        } else {
            let message =
                format!("was {} in the old object, which kratchet cannot convert", old.get("apiVersion").brief());
            return Err(Box::new(finding_at(new, &["apiVersion"], &OLD_VERSION, Reason::Internal, message)));
        };
        if is_stored(old) {
            return Ok(Stored::new(pipeline::load(model, object, &cluster), old, None));
        }
        let (hub_form, outcome) = pipeline::create(model, object, &cluster);
        Ok(Stored::new(hub_form, old, outcome.causes.into_iter().next()))
    }

    /// The model of an old object's version, with the nearest release that has that version.
    fn model_of_other_version(&self, old: &Value) -> Option<(&dyn Model, Cluster)> {
        let (api_version, kind) = (old.get("apiVersion").str(), old.get("kind").str());
        let known = Resource::find(api_version, kind)?.known;
        let release = known.iter().min_by_key(|release| release.minor().abs_diff(self.cluster.release.minor()))?;
        Some((BuiltIn::find(api_version, kind)?, Cluster { release, ..self.cluster.clone() }))
    }

    /// Versions that were removed before the oldest known release have no descriptors, but most graduated unchanged.
    fn reads_as(&self, model: &dyn Model, old: &Value) -> bool {
        let run = Run::new(&self.cluster, "");
        model.decode(&mut old.clone(), Some(old), &run);
        run.cause_count() == 0 && Resource::find(old.get("apiVersion").str(), old.get("kind").str()).is_some()
    }
}

/// Whether an old object comes from a cluster, and is no manifest.
pub(crate) fn is_stored(old: &Value) -> bool {
    !old.get("metadata").get("resourceVersion").is_empty()
}

/// Of two states of one object, the one that names no namespace is in that of the other.
pub(crate) fn adopt_namespace(object: &mut Value, other: &Value) {
    let (own, its) = (object.get("metadata"), other.get("metadata").get("namespace").str());
    let is_unnamed = own.get("namespace").is_null() || own.get("namespace").as_str() == Some("");
    if own.as_map().is_some() && is_unnamed && !its.is_empty() {
        object.child("metadata").set("namespace", its);
    }
}

/// A copy of the old object without positions, in the namespace of the new one unless it names its own.
pub(crate) fn placed(old: &Value, new: &Value) -> Value {
    let mut object = old.working_copy();
    adopt_namespace(&mut object, new);
    object
}

impl<'a> Stored<'a> {
    pub fn new(hub_form: Value, as_given: &'a Value, refusal: Option<Finding>) -> Self {
        Self { hub_form, manifest: (!is_stored(as_given)).then_some(as_given), refusal, as_given }
    }

    /// The same old object, had the server made this of it.
    pub fn with_hub_form(&self, hub_form: Value) -> Self {
        Self { hub_form, refusal: self.refusal.clone(), ..*self }
    }

    /// The old object as it was given, if it comes from a cluster.
    pub fn dump(&self) -> Option<&'a Value> {
        self.as_given.if_set().filter(|_| self.manifest.is_none())
    }

    /// The object as a client that asks for the model's version gets it.
    pub fn served_form(&self, model: &dyn Model, cluster: &Cluster) -> Cow<'_, Value> {
        let mut object = Cow::Borrowed(&self.hub_form);
        if !model.is_hub() {
            model.convert_from_hub(object.to_mut(), cluster);
        }
        object
    }

    pub fn ownership(&self, model: &dyn Model, new: &Value) -> Ownership<'a> {
        self.manifest.map_or_else(|| Ownership::of_stored(model.layout(), self.as_given, new), Ownership::of_manifest)
    }
}
