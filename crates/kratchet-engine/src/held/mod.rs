//! A stored object that is read once, so that many writes to it can be judged.

mod glance;

use kratchet_builtin::BuiltIn;
use kratchet_catalog::Resource;
use kratchet_core::apply::server_side::{self, Scrutiny};
use kratchet_core::{Finding, Model, Outcome, Shortage, Subresource, Supply, pipeline};
use kratchet_crd::{Definition, Version};
use kratchet_syntax::Value;

use crate::identity::group_and_version;
use crate::kinds::is_served;
use crate::stored::{Stored, is_stored};
use crate::writing::Children;
use crate::{Request, Way, World, children};

/// An object in the engine's cluster. No manager owns any of its fields.
pub struct Held<'a> {
    pub world: &'a World,
    model: &'a dyn Model,
    stored: Stored<'static>,
    /// Where it differs from the hub form.
    converted: Option<Value>,
    /// It is of a built-in kind, and decoding is known to find no fault in it.
    is_well_typed: bool,
}

impl World {
    /// Takes an object from a dump as stored. One in a version that is not served is read in one that is, and a mere
    /// manifest first gets what the server adds. The error tells why no write to it can be judged.
    pub fn hold(&self, object: &Value) -> Result<Held<'_>, Vec<Finding>> {
        let refusal = match self.resolve(object) {
            Ok((model, _)) => return self.hold_as(model, object, object),
            Err(refusal) => refusal,
        };
        for api_version in self.other_versions(object) {
            let form = Value::from([("apiVersion", api_version.into()), ("kind", object.get("kind").clone())]);
            if let Ok((model, _)) = self.resolve(&form) {
                return self.hold_as(model, object, &form);
            }
        }
        Err([refusal.causes, refusal.doubts].concat())
    }

    /// `form` has the `apiVersion` and `kind` of the model.
    fn hold_as<'a>(&'a self, model: &'a dyn Model, object: &Value, form: &Value) -> Result<Held<'a>, Vec<Finding>> {
        let recall = |object| self.recall(model, object, form).map_err(|doubt| vec![*doubt]);
        let built_in = BuiltIn::find(object.get("apiVersion").str(), object.get("kind").str());
        let stamped;
        let mut is_well_typed = false;
        let hub_form = if is_stored(object) && built_in.is_some() && std::ptr::eq(object, form) {
            let loaded;
            (loaded, is_well_typed) = pipeline::load_and_check(model, object.clone(), &self.cluster);
            loaded
        } else if is_stored(object) {
            recall(object)?.hub_form
        } else {
            let mut whole = object.clone();
            if !object.get("metadata").has("uid") {
                whole = recall(object)?.served_form(model, &self.cluster).into_owned();
                object.get("status").if_set().inspect(|&status| whole.set("status", status.clone()));
            }
            whole.child("metadata").set("resourceVersion", "1");
            stamped = whole;
            recall(&stamped)?.hub_form
        };
        let stored = Stored::new(hub_form, Value::absent(), None);
        let is_hub = stored.hub_form.get("apiVersion") == form.get("apiVersion");
        let converted = (!is_hub).then(|| stored.served_form(model, &self.cluster).into_owned());
        Ok(Held { world: self, model, stored, converted, is_well_typed })
    }

    /// The served versions of the object's kind, the most lasting first.
    fn other_versions(&self, object: &Value) -> Vec<String> {
        let (group, kind) = (group_and_version(object).0, object.get("kind").str());
        if let Some(definition) = self.definitions.definition(group, kind) {
            let mut versions: Vec<_> = definition.versions().iter().filter(|it| it.is_served()).collect();
            versions.sort_by_key(|version| !version.is_storage());
            return versions.iter().map(|version| format!("{group}/{}", version.name())).collect();
        }
        let Some(own) = Resource::find(object.get("apiVersion").str(), kind) else { return Vec::new() };
        let is_heir = |it: &&Resource| it.group() == group || own.replacement == Some(it.api_version);
        let mut heirs: Vec<_> =
            Resource::of_kind(kind).iter().filter(is_heir).filter(|it| is_served(it, &self.cluster)).collect();
        heirs.sort_by_key(|it| (own.replacement != Some(it.api_version), it.deprecated.contains(self.cluster.release)));
        heirs.iter().map(|it| it.api_version.into()).collect()
    }
}

impl<'a> Held<'a> {
    /// The object as a client reads it: pruned, defaulted, and without positions.
    pub fn served(&self) -> &Value {
        self.converted.as_ref().unwrap_or(&self.stored.hub_form)
    }

    pub fn has_status(&self) -> bool {
        self.model.has_status(&self.world.cluster)
    }

    /// Whether its values must not be shown.
    pub fn hides_values(&self) -> bool {
        self.model.hides_values()
    }

    /// The CRD of a custom resource, and the version in which it is served.
    pub fn definition(&self) -> Option<(&'a Definition, &'a Version)> {
        let (group, version) = group_and_version(self.served());
        let definition = self.world.definitions.definition(group, self.served().get("kind").str())?;
        Some((definition, definition.versions().iter().find(|it| it.name() == version)?))
    }

    /// The name of its kind in a URL.
    pub fn plural(&self) -> &'a str {
        let built_in = Resource::find(self.served().get("apiVersion").str(), self.served().get("kind").str());
        built_in.map(|it| it.plural).or_else(|| Some(self.definition()?.0.plural())).unwrap_or_default()
    }

    /// Whether server-side apply can read it by its schema, so that applying it is as good as a PUT.
    pub fn is_mergeable(&self) -> bool {
        let (layout, cluster) = (self.model.layout(), &self.world.cluster);
        let scrutiny = if self.is_well_typed { Scrutiny::Keys } else { Scrutiny::KeysAndTypes };
        server_side::obstacles(layout, self.served(), scrutiny, cluster).is_empty()
    }

    /// Judges a write of `new`, which is in the version of [`served`](Self::served).
    pub fn update(&self, new: Value, way: Way, subresource: Subresource) -> Outcome {
        let mut outcome = self.world.write_over(self.model, new, &self.stored, way, subresource);
        self.world.assess_alone(&mut outcome);
        self.finish(outcome)
    }

    /// Judges a create of `manifest` after the object was deleted, as in a restore.
    pub fn recreate(&self, manifest: Value) -> Outcome {
        let request = Request { new: manifest, old: None, way: Way::Replace, subresource: Subresource::None };
        let mut outcome = self.world.answer(request, Children::Left);
        outcome.claims.retain(|claim| claim.shortage == Shortage::Denies);
        self.in_own_place(outcome)
    }

    /// The answers to its controller, were that to make its children anew. The paths are the object's own.
    ///
    /// Unless a create of it `is_faulty`, its children are built only where more could be asked of them.
    pub fn children(&self, is_faulty: bool) -> Outcome {
        self.in_own_place(children::at_next_restart(self.world, self.served(), is_faulty))
    }

    /// What is made anew gets back the share of a quota that it has today.
    fn in_own_place(&self, mut outcome: Outcome) -> Outcome {
        for claim in &mut outcome.claims {
            if let Supply::Left(room) = &mut claim.supply {
                *room = *room + claim.amount;
            }
        }
        self.world.assess_alone(&mut outcome);
        self.finish(outcome)
    }

    fn finish(&self, mut outcome: Outcome) -> Outcome {
        outcome.set_aside(&self.world.cluster.ignored_rules);
        outcome.tidy();
        outcome
    }
}
