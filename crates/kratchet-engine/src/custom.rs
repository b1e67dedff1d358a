//! Finds the model of a custom resource, and what the server holds of its old object.

use kratchet_core::{Expected, Finding, Model, Outcome, Reason, did_you_mean, pipeline};
use kratchet_crd::{Definition, Version};
use kratchet_syntax::Value;

use crate::crd_names::{Clash, names_of};
use crate::definitions::Custom;
use crate::identity::group_and_version;
use crate::kinds::{DEPRECATED, Resolved, UNSERVED};
use crate::stored::{OLD_VERSION, Stored, is_stored, placed};
use crate::{World, finding_at};

kratchet_core::rules! {
    /// A custom resource can only be judged with a CustomResourceDefinition that the server accepts.
    INVALID_CRD = "invalid-crd";
    /// A CRD asks for a kind, list kind, plural, singular or short name that another CRD of its group has. The server
    /// accepts it, but does not give it that name, and does not establish a new CRD.
    NAME_TAKEN = "crd-name-taken".warning();
    /// The CRD of a custom resource is established, which it is not while another has one of its names.
    UNESTABLISHED = "crd-not-established";
}

fn version_of<'a>(definition: &'a Definition, object: &Value) -> Option<&'a Version> {
    let (_, name) = group_and_version(object);
    definition.versions().iter().find(|version| version.name() == name)
}

impl World {
    pub(crate) fn custom(&self, object: &Value) -> Option<&Custom> {
        let defined = || self.definitions.find(group_and_version(object).0, object.get("kind").str());
        (!self.definitions.is_empty()).then(defined).flatten().or_else(|| self.stand_in(object))
    }

    pub(crate) fn resolve_custom<'a>(&self, custom: &'a Custom, object: &Value) -> Result<Resolved<'a>, Box<Outcome>> {
        let (kind, origin) = (object.get("kind").str(), &custom.current.origin);
        let unknown = |why: &str| {
            let message = format!("{kind} cannot be judged, since its CRD at {origin} {why}");
            Box::new(Outcome::unknown(finding_at(object, &["kind"], &INVALID_CRD, Reason::Internal, message)))
        };
        let definition = match custom.current.read() {
            Ok((_, refused)) if refused.contains(self.cluster.release) => return Err(unknown("is denied")),
            Ok((definition, _)) => definition,
            Err(why) => return Err(unknown(&format!("cannot be read: {why}"))),
        };
        if let Some(Clash { name, holder }) = self.definitions.register().obstacle(&custom.name) {
            let message = format!(
                "{kind} is not served, since its CRD at {origin} asks for the name {:?}, which {holder} has",
                name.text
            );
            return Err(Box::new(Outcome::denied(finding_at(
                object,
                &["kind"],
                &UNESTABLISHED,
                Reason::NotFound,
                message,
            ))));
        }
        let at_version = |rule, message| finding_at(object, &["apiVersion"], rule, Reason::NotSupported, message);
        let Some(version) = version_of(definition, object).filter(|version| version.is_served()) else {
            let served: Vec<_> = definition.versions().iter().filter(|it| it.is_served()).map(Version::name).collect();
            let choices: Vec<_> = served.iter().map(|version| format!("{}/{version}", custom.group).into()).collect();
            let served = if served.is_empty() { "none".into() } else { served.join(", ") };
            let message = format!("names a version that the CRD at {origin} does not serve; it serves {served}");
            return Err(Box::new(Outcome::denied(
                at_version(&UNSERVED, message).expecting(Expected::Choices(choices), None),
            )));
        };
        Ok((
            version,
            version.deprecation().map(|notice| at_version(&DEPRECATED, notice.to_string())).into_iter().collect(),
        ))
    }

    /// A warning for each name of a CRD that another one holds.
    pub(crate) fn taken_names(&self, crd: &Value) -> Vec<Finding> {
        let (group, name) = (crd.get("spec").get("group").str(), crd.get("metadata").get("name").str());
        let warning = |Clash { name, holder }| {
            let message = format!(
                "asks for {:?}, which {holder} has; the server accepts this CRD, but serves no objects by it unless it \
                 was established before",
                name.text
            );
            finding_at(crd, &["spec", "names", name.field], &NAME_TAKEN, Reason::Duplicate, message)
        };
        self.definitions.register().clashes(group, name, &names_of(crd), |_| true).into_iter().map(warning).collect()
    }

    /// Names a known CRD that an object without one may have meant.
    pub(crate) fn near_custom_kind(&self, group: &str, kind: &str) -> String {
        let kinds = || self.definitions.kinds();
        let in_group = did_you_mean(kind, kinds().filter(|it| it.0 == group).map(|it| it.1));
        if in_group.is_empty() {
            did_you_mean(group, kinds().filter(|it| it.1 == kind).map(|it| it.0))
        } else {
            in_group
        }
    }

    /// `model` is the new object's. Without a webhook, conversion changes nothing but `apiVersion`.
    pub(crate) fn recall_custom<'a>(
        &self,
        custom: &Custom,
        model: &dyn Model,
        old: &'a Value,
        new: &Value,
    ) -> Result<Stored<'a>, Box<Finding>> {
        let current = custom.current.read().ok().map(|(definition, _)| definition);
        let by_webhook = current.is_some_and(Definition::converts_by_webhook);
        if by_webhook && old.get("apiVersion") != new.get("apiVersion") {
            let message = format!(
                "was {} in the old object, which only the CRD's webhook can convert",
                old.get("apiVersion").brief()
            );
            return Err(Box::new(finding_at(new, &["apiVersion"], &OLD_VERSION, Reason::Internal, message)));
        }
        let (mut object, refusal) =
            if is_stored(old) { (placed(old, new), None) } else { self.create_custom(custom, model, old, new) };
        let storage = current.and_then(|definition| definition.versions().iter().find(|it| it.is_storage()));
        let storage = storage.filter(|it| !by_webhook && it.name() != group_and_version(new).1);
        if let Some(storage) = storage.filter(|_| !is_stored(old)) {
            object = pipeline::load(storage, object, &self.cluster);
        }
        object.copy_field("apiVersion", new);
        let loaded = match storage {
            Some(storage) => pipeline::load_converted(model, storage, object, &self.cluster),
            None => pipeline::load(model, object, &self.cluster),
        };
        Ok(Stored::new(loaded, old, refusal))
    }

    /// An old manifest was created under the earlier CRD, if that is known and takes it.
    fn create_custom(
        &self,
        custom: &Custom,
        model: &dyn Model,
        manifest: &Value,
        new: &Value,
    ) -> (Value, Option<Finding>) {
        let create = |model: &dyn Model| {
            let (object, outcome) = pipeline::create(model, placed(manifest, new), &self.cluster);
            (object, outcome.causes.into_iter().next())
        };
        let earlier = custom.earlier.as_ref().and_then(|edition| version_of(edition.read().ok()?.0, manifest));
        earlier.map(|version| create(version)).filter(|(_, refusal)| refusal.is_none()).unwrap_or_else(|| {
            let own = custom.current.read().ok().and_then(|(definition, _)| version_of(definition, manifest));
            create(own.map_or(model, |version| version))
        })
    }
}
