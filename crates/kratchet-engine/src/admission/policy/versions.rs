//! The API versions in which a policy may want to see an object.

use std::borrow::Cow;

use kratchet_builtin::BuiltIn;
use kratchet_catalog::Resource;
use kratchet_core::Model;
use kratchet_syntax::Value;

use crate::World;
use crate::admission::Attributes;
use crate::identity::group_and_version;
use crate::kinds::is_served;

pub(super) const INCONVERTIBLE: &str = "a conversion to another API version, which only the cluster can do";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Version<'a> {
    pub group: &'a str,
    pub name: &'a str,
}

impl<'a> Version<'a> {
    pub fn of(request: &Attributes<'a>) -> Self {
        Self { group: &request.target.group, name: &request.target.version }
    }

    pub fn parse(api_version: &'a str) -> Self {
        let (group, name) = kratchet_catalog::split_api_version(api_version);
        Self { group, name }
    }

    /// The versions under which the server keeps the same objects.
    pub fn equivalents(request: &Attributes<'a>) -> Vec<Self> {
        let (group, kind) = (request.target.group.as_str(), request.target.kind.as_str());
        if request.target.built_in.is_some() {
            // Events alone are served in two groups.
            let namesakes = Resource::of_kind(kind).iter().filter(|it| it.group() == group || kind == "Event");
            return namesakes
                .filter(|it| is_served(it, request.cluster()))
                .map(|it| Self::parse(it.api_version))
                .collect();
        }
        let versions = request.world.definitions.definition(group, kind).into_iter().flat_map(|it| it.versions());
        versions.map(|it| Self { group, name: it.name() }).collect()
    }

    fn api_version(self) -> String {
        if self.group.is_empty() { self.name.into() } else { format!("{}/{}", self.group, self.name) }
    }

    /// A decoded object in this version, unless that takes a webhook or a change of group.
    pub fn convert<'v>(self, object: &'v Value, world: &World) -> Option<Cow<'v, Value>> {
        let ((group, name), kind) = (group_and_version(object), object.get("kind").str());
        if group != self.group {
            return None;
        }
        if name == self.name {
            return Some(Cow::Borrowed(object));
        }
        let mut converted = object.clone();
        if let Some(from) = BuiltIn::find(object.get("apiVersion").str(), kind) {
            from.convert_to_hub(&mut converted, &world.cluster);
            BuiltIn::find(&self.api_version(), kind)?.convert_from_hub(&mut converted, &world.cluster);
        } else {
            world.definitions.definition(group, kind).filter(|it| !it.converts_by_webhook())?;
            converted.set("apiVersion", self.api_version());
        }
        Some(Cow::Owned(converted))
    }

    /// The model of a kind in this version, served or not.
    pub fn model<'w>(self, kind: &str, world: &'w World) -> Option<&'w dyn Model> {
        if let Some(resource) = Resource::of_kind(kind).iter().find(|it| Version::parse(it.api_version) == self) {
            return Some(BuiltIn::find(resource.api_version, kind)?);
        }
        let versions = world.definitions.definition(self.group, kind)?.versions();
        Some(versions.iter().find(|it| it.name() == self.name)?)
    }
}
