//! Compares two editions of a CRD: its names, its versions, and for each version the schema and subresources.

use std::sync::Arc;

use kratchet_core::{Finding, Subresource};
use kratchet_crd::{Definition, Version};
use kratchet_engine::{DefinitionError, Definitions, Request, Way, World};
use kratchet_syntax::Value;
use rayon::prelude::*;

use super::change::{Change, Outlook, describe};
use super::endpoints::{STATUS, endpoints, lost_names, lost_status};
use super::search::Search;
use super::{Assessment, Comparison, Difference, Proof, loss, pattern, ratchet, schema};
use crate::trial::{Operation, Operations};
use crate::witness::Generator;

/// A CRD, and a cluster that has only that one.
pub(super) struct Edition<'a> {
    pub world: &'a World,
    pub definition: &'a Definition,
}

impl Comparison<'_> {
    /// The changes from one edition of a CRD to the next, in the order of the schema. One of the two may be missing.
    pub fn between(&self, old: Option<&Value>, new: Option<&Value>) -> Result<Vec<Difference>, DefinitionError> {
        let is_same = old.map(|crd| crd.get("spec")) == new.map(|crd| crd.get("spec"));
        let worlds = [self.world(old)?, self.world(new)?];
        let mut found = new.filter(|_| !is_same).map(|new| self.refusals(old, new)).unwrap_or_default();
        match [Edition::of(&worlds[0], old)?, Edition::of(&worlds[1], new)?] {
            [None, None] => {}
            _ if is_same && !self.has_all_rules => {}
            [Some(old), None] => {
                let message = "the CRD was removed; deleting it deletes all its objects".into();
                found.push(whole("crd-removed", message, old.definition.source(), old.lost(None, None)));
            }
            [None, Some(new)] => {
                found.push(whole("crd-added", "the CRD was added".into(), new.definition.source(), Assessment::Safe));
                new.served().for_each(|version| found.extend(self.version(None, (&new, version))));
                found.extend(loss::between_versions(None, &new));
            }
            [Some(old), Some(new)] => {
                found.extend(self.settings(&old, &new));
                if old.definition.kind() == new.definition.kind() && old.definition.group() == new.definition.group() {
                    found.extend(self.versions(&old, &new));
                    found.extend(loss::between_versions(Some(&old).filter(|_| !self.has_all_rules), &new));
                }
            }
        }
        Ok(found)
    }

    fn world(&self, crd: Option<&Value>) -> Result<World, DefinitionError> {
        let mut definitions = Definitions::default();
        crd.map(|crd| definitions.install(crd, crd.get("metadata").get("name").str())).transpose()?;
        Ok(World::new(self.cluster.clone()).with_definitions(Arc::new(definitions)))
    }

    /// What the server has against the new CRD itself.
    fn refusals(&self, old: Option<&Value>, new: &Value) -> Vec<Difference> {
        let request = Request { new: new.clone(), old, way: Way::Replace, subresource: Subresource::None };
        let refusal = |cause: Finding| {
            let message = format!("the server refuses the CRD: {} {}", cause.path, cause.message);
            Difference {
                position: cause.position.or(new.position),
                ..whole("crd-refused", message, new, Assessment::Refused)
            }
        };
        let doubt = |doubt: Finding| {
            let message = format!("the CRD cannot be judged: {} {}", doubt.path, doubt.message);
            whole("crd-unknown", message, new, Assessment::Unproven("the server may refuse it"))
        };
        let outcome = World::new(self.cluster.clone()).judge(request);
        outcome.causes.into_iter().map(refusal).chain(outcome.doubts.into_iter().map(doubt)).collect()
    }

    fn settings(&self, old: &Edition<'_>, new: &Edition<'_>) -> Vec<Difference> {
        let mut found = Vec::new();
        let mut compare = |change, names: &[&str], usual: Value, assess: &dyn Fn() -> Assessment| {
            let [before, after] = [old, new].map(|it| names.iter().fold(it.spec(), |value, name| value.get(name)));
            if before.if_set().unwrap_or(&usual) != after.if_set().unwrap_or(&usual) {
                let message = describe(&names.join("."), before, after);
                found.push(whole(change, message, after.if_set().unwrap_or(new.spec()), assess()));
            }
        };
        let lost = || old.lost(None, None);
        compare("scope", &["scope"], Value::null(), &lost);
        compare("group", &["group"], Value::null(), &lost);
        compare("kind", &["names", "kind"], Value::null(), &lost);
        let doubt = "objects that are read in another version than they are stored in may come out differently";
        compare("conversion", &["conversion", "strategy"], "None".into(), &|| Assessment::Unproven(doubt));
        let doubt = "clients that decode lists by their kind fail";
        let usual = format!("{}List", new.definition.kind());
        if old.definition.kind() == new.definition.kind() {
            compare("listKind", &["names", "listKind"], usual.into(), &|| Assessment::Unproven(doubt));
        }
        let doubt = "fields that the schema does not have are now treated differently";
        compare("preserveUnknownFields", &["preserveUnknownFields"], false.into(), &|| Assessment::Unproven(doubt));
        found.extend(lost_names(old, new));
        found.extend(self.storage(old, new));
        found
    }

    /// Every object passes through the storage version's schema, even if that version is not served.
    fn storage(&self, old: &Edition<'_>, new: &Edition<'_>) -> Option<Difference> {
        let (before, after) = old.storage().zip(new.storage())?;
        let message = match before.name() == after.name() {
            false => format!("the storage version changed from {} to {}", before.name(), after.name()),
            true if before.is_served() && after.is_served() => return None,
            true if before.source().get("schema") == after.source().get("schema") => return None,
            true => "the schema of the storage version changed".into(),
        };
        let was_converted = old.definition.converts_by_webhook() && old.served().any(|it| it.name() == after.name());
        let assessment = match new.definition.converts_by_webhook() {
            false => loss::in_storage(old, before, after).unwrap_or(Assessment::Safe),
            true if was_converted && before.name() != after.name() => {
                Assessment::Notice("the conversion webhook now decides what is stored of a write in another version")
            }
            true => Assessment::Unproven("what the conversion webhook does not carry over is lost at the next write"),
        };
        Some(of_version(after, "storage-version", message, after.source().get("storage"), assessment))
    }

    fn versions(&self, old: &Edition<'_>, new: &Edition<'_>) -> Vec<Difference> {
        let mut found = Vec::new();
        for before in old.served().filter(|before| new.served().all(|after| after.name() != before.name())) {
            let kept = new.definition.versions().iter().find(|after| after.name() == before.name());
            let (message, written) = match kept {
                Some(after) => ("the version is no longer served", after.source().get("served")),
                None => ("the version was removed", new.spec().get("versions")),
            };
            found.push(of_version(
                before,
                "version-removed",
                message.into(),
                written,
                old.lost(Some(before), Some(new)),
            ));
        }
        let is_kept = |before: &Version| new.definition.versions().iter().any(|after| after.name() == before.name());
        for before in old.definition.versions().iter().filter(|before| !before.is_served() && !is_kept(before)) {
            let message = "the version, which was not served, was removed".into();
            let doubt = Assessment::Unproven("a cluster that has it in status.storedVersions refuses the new CRD");
            found.push(of_version(before, "version-removed", message, new.spec().get("versions"), doubt));
        }
        for after in new.served() {
            let before = old.served().find(|before| before.name() == after.name());
            if before.is_none() {
                let message = "the version is now served".into();
                found.push(of_version(after, "version-added", message, after.source().get("name"), Assessment::Safe));
            }
            found.extend(self.version(before.map(|before| (old, before)), (new, after)));
        }
        found
    }

    fn version<'c>(
        &self,
        old: Option<(&Edition<'_>, &'c Version)>,
        (new, after): (&Edition<'_>, &'c Version),
    ) -> Vec<Difference> {
        let before = old.map(|(_, before)| before);
        let mut changes = schema::changes(before, after, self.cluster.release, self.has_all_rules);
        changes.extend(before.map(|before| endpoints(before, after)).unwrap_or_default());
        let new_generator = new.generator(after);
        let old_generator = old.map(|(old, before)| old.generator(before));
        let source = old_generator.as_ref().unwrap_or(&new_generator);
        let mut objects = Vec::new();
        if changes.iter().any(|change| !matches!(change.outlook, Outlook::Safe)) {
            let own = self.objects.par_iter().filter_map(|object| as_manifest(object, new.definition, after));
            objects = own.filter(|object| source.accepts(object)).collect();
        }
        let search = Search::new(source, &new_generator, objects, self.has_all_rules);
        let assess = |change: Change<'c>| match change.id {
            STATUS if source.has_status() => vec![(change, lost_status(source, &new_generator))],
            _ => search.assess(change),
        };
        let mut assessed: Vec<_> = changes.into_par_iter().flat_map_iter(assess).collect();
        let blocking = assessed.iter_mut().filter_map(|(change, assessment)| match assessment {
            Assessment::Breaking(proof) if ratchet::may_help(change, proof) => Some((&*change, proof)),
            _ => None,
        });
        blocking.take(ratchet::MOST).collect::<Vec<_>>().into_par_iter().for_each(|(change, proof)| {
            proof.ratchet = ratchet::proven(new, after, source, change, proof);
        });
        let difference = |(Change { path, id, message, position, .. }, assessment)| {
            let (version, field) = (Some(after.name().into()), pattern::display(&path));
            Difference { version, field, change: id, message, assessment, position }
        };
        assessed.into_iter().map(difference).collect()
    }
}

impl<'a> Edition<'a> {
    fn of(world: &'a World, crd: Option<&Value>) -> Result<Option<Self>, DefinitionError> {
        let Some(crd) = crd else { return Ok(None) };
        let (group, kind) = (crd.get("spec").get("group").str(), crd.get("spec").get("names").get("kind").str());
        let malformed = || DefinitionError::Malformed(crd.get("metadata").get("name").str().into());
        Ok(Some(Self { world, definition: world.definitions.definition(group, kind).ok_or_else(malformed)? }))
    }

    pub fn spec(&self) -> &'a Value {
        self.definition.source().get("spec")
    }

    pub fn storage(&self) -> Option<&'a Version> {
        self.definition.versions().iter().find(|version| version.is_storage())
    }

    pub fn served(&self) -> impl Iterator<Item = &'a Version> {
        self.definition.versions().iter().filter(|version| version.is_served())
    }

    pub fn generator<'v>(&self, version: &'v Version) -> Generator<'v>
    where
        'a: 'v,
    {
        Generator::new(self.world, self.definition, version)
    }

    /// For a change after which the address of an object, in this version or in any, is not served.
    fn lost(&self, version: Option<&'a Version>, new: Option<&Edition<'_>>) -> Assessment {
        let Some(witness) =
            version.into_iter().chain(self.served()).take(1).find_map(|it| self.generator(it).minimal())
        else {
            return Assessment::Unproven("its manifests are refused, but no object that it accepted was found");
        };
        let request = || Request { new: witness.clone(), old: None, way: Way::Replace, subresource: Subresource::None };
        let cause = new.and_then(|new| new.world.judge(request()).causes.into_iter().next());
        breaking(witness, cause, [Operation::Create, Operation::Apply].into_iter().collect())
    }
}

pub(super) fn breaking(witness: Value, cause: Option<Finding>, blocked: Operations) -> Assessment {
    let proof =
        Proof { witness, stored: None, blocked, cause, has_other_causes: false, freezes_list: false, ratchet: None };
    Assessment::Breaking(Box::new(proof))
}

pub(super) fn whole(change: &'static str, message: String, written: &Value, assessment: Assessment) -> Difference {
    Difference { version: None, field: String::new(), change, message, assessment, position: written.position }
}

pub(super) fn of_version(
    version: &Version,
    change: &'static str,
    message: String,
    written: &Value,
    assessment: Assessment,
) -> Difference {
    Difference { version: Some(version.name().into()), ..whole(change, message, written, assessment) }
}

/// A user's object of this CRD, in this version and without what a server has added.
fn as_manifest(object: &Value, definition: &Definition, version: &Version) -> Option<Value> {
    let (group, _) = object.get("apiVersion").str().split_once('/')?;
    let mut manifest =
        (group == definition.group() && object.get("kind").str() == definition.kind()).then(|| object.clone())?;
    manifest.detach();
    manifest.set("apiVersion", format!("{group}/{}", version.name()));
    manifest.set("metadata", Value::from([("name", "example".into())]));
    let metadata = manifest.child("metadata");
    object.get("metadata").get("name").as_str().inspect(|name| metadata.set("name", *name));
    if definition.is_namespaced() {
        metadata.set("namespace", "default");
    }
    Some(manifest)
}
