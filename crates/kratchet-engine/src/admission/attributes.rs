//! What a step knows of a request besides the new object.

use kratchet_catalog::{Resource, split_api_version};
use kratchet_core::server_text::Refused;
use kratchet_core::{Cluster, Cursor, Model, Outcome, Rule, Subresource, Write, pipeline};
use kratchet_syntax::{Text, Value, is_same_name};

use super::{User, serialize};
use crate::webhooks::Hooks;
use crate::{Context, World};

/// The kind and version that a request is for.
pub(crate) struct Target<'a> {
    pub model: &'a dyn Model,
    pub group: Text,
    pub version: Text,
    pub kind: Text,
    /// `None` for a custom kind.
    pub built_in: Option<&'static Resource>,
    pub hooks: Hooks<'a>,
}

#[derive(Clone, Copy)]
pub(crate) struct Attributes<'a> {
    pub world: &'a World,
    pub target: &'a Target<'a>,
    /// Empty for a cluster-scoped object, a Namespace included.
    pub namespace: &'a str,
    pub subresource: Subresource,
    /// The stored object, in the version of the request. A create has none.
    pub old: Option<&'a Value>,
    /// The old object was made from a manifest, so its status and what the server drew for it are made up.
    pub is_old_made_up: bool,
    /// Who sends the request, if that is known. A child is sent by its controller's account.
    pub user: Option<&'a User>,
    /// A controller sends it. Its name and the values of the labels that the controller adds may be made up.
    pub is_child: bool,
    /// It is the create of an old manifest, played again to learn what the server holds.
    pub is_recalled: bool,
}

impl<'a> Target<'a> {
    pub fn new(api_version: &str, kind: &str, model: &'a dyn Model, world: &'a World) -> Self {
        let (group, version) = split_api_version(api_version);
        let (built_in, hooks) = (Resource::find(api_version, kind), world.hooks_of(api_version, kind));
        Self { model, group: group.into(), version: version.into(), kind: kind.into(), built_in, hooks }
    }
}

impl<'a> Attributes<'a> {
    pub fn cluster(&self) -> &'a Cluster {
        &self.world.cluster
    }

    pub fn context(&self) -> &'a Context {
        &self.world.context
    }

    pub fn is_create(&self) -> bool {
        self.old.is_none()
    }

    /// Whether it is a write to the resource itself, of this kind.
    #[inline(always)]
    pub fn writes(&self, group: &str, kind: &str) -> bool {
        is_same_name(&self.target.kind, kind)
            && is_same_name(&self.target.group, group)
            && self.subresource == Subresource::None
    }

    #[inline(always)]
    pub fn creates(&self, group: &str, kind: &str) -> bool {
        self.is_create() && self.writes(group, kind)
    }

    /// Whether there are policies, or a pack has rules for the kind.
    pub fn may_meet_own_rules(&self) -> bool {
        !self.target.hooks.all.is_empty() || self.context().has_policies()
    }

    /// The name of the kind in a URL. It is empty for a kind that only a pack knows.
    pub fn resource(&self) -> &'a str {
        let Target { built_in, group, kind, .. } = self.target;
        let custom = || Some(self.world.definitions.definition(group, kind)?.plural());
        built_in.map(|it| it.plural).or_else(custom).unwrap_or_default()
    }

    /// What the server's refusal of the object names.
    #[cold]
    pub fn refused(&self, object: &Value) -> Refused {
        let Target { group, version, kind, built_in, .. } = self.target;
        Refused {
            release: self.cluster().release,
            group: group.clone(),
            version: version.clone(),
            kind: kind.clone(),
            resource: self.resource().into(),
            name: object.get("metadata").get("name").str().into(),
            is_custom: built_in.is_none(),
        }
    }

    /// The new or the old object as the server would serialize it. Positions are kept.
    pub fn serialize(&self, object: &Value) -> Value {
        serialize::serialized(object, self.cluster().release)
    }

    /// Runs a check that reports through a cursor at the object.
    pub fn inspect(&self, object: &Value, outcome: &mut Outcome, rule: &'static Rule, check: impl Fn(Cursor<'_>)) {
        let write = Write { cluster: self.cluster(), old: None, subresource: self.subresource };
        outcome.append(pipeline::review(object, write, self.target.model.hides_values(), &|it| it.rule(rule, &check)));
    }

    /// Fills in defaults, as the server does after a patch.
    pub fn redefault(&self, object: &mut Value) {
        self.target.model.default(object, self.cluster());
    }
}
