//! A pack for a kind that does not exist matches nothing, which must not pass in silence.

use kratchet_catalog::Resource;
use kratchet_core::{Finding, Reason, closest, did_you_mean};
use kratchet_syntax::Value;

use super::Hook;
use crate::identity::group_and_version;
use crate::{World, finding_at};

kratchet_core::rules! {
    /// A pack has rules for the object's kind under a group that is nearly its own, so that they do not run.
    NEAR_GROUP = "pack-near-group".warning();
}

impl World {
    /// A line for each kind of a pack's file that neither a known CRD nor Kubernetes has.
    pub fn pack_notices(&self) -> Vec<String> {
        let mut notices = Vec::new();
        for pack in self.packs().iter().filter(|pack| pack.is_from_file()) {
            for hook in pack.hooks().iter().filter(|hook| !self.has_kind_of(hook)) {
                let (group, kind) = (hook.group(), hook.kind());
                let custom = self.definitions.kinds().filter(|it| it.1 == kind).map(|it| it.0);
                let hint = did_you_mean(group, custom.chain(Resource::of_kind(kind).iter().map(|it| it.group())));
                let notice =
                    format!("the pack {} has rules for {kind} of {group}, which has no known CRD{hint}", pack.name());
                if !notices.contains(&notice) {
                    notices.push(notice);
                }
            }
        }
        notices
    }

    /// A warning for each pack that misses the object by the spelling of its group.
    pub(crate) fn near_packs(&self, object: &Value) -> Vec<Finding> {
        if self.packs().is_empty() {
            return Vec::new();
        }
        let (group, kind) = (group_and_version(object).0, object.get("kind").str());
        let warnings = self.packs().iter().filter(|pack| !pack.covers(group, kind)).filter_map(|pack| {
            let strays = pack.hooks().iter().filter(|hook| hook.kind() == kind && !self.has_kind_of(hook));
            let near = closest(group, strays.map(Hook::group))?;
            let message = format!(
                "is not judged by the pack {}, which has {kind} in {near}; is one of the groups misspelled?",
                pack.name()
            );
            Some(finding_at(object, &["apiVersion"], &NEAR_GROUP, Reason::Invalid, message))
        });
        warnings.collect()
    }

    fn has_kind_of(&self, hook: &Hook) -> bool {
        Resource::of_kind(hook.kind()).iter().any(|resource| resource.group() == hook.group())
            || self.definitions.find(hook.group(), hook.kind()).is_some()
    }
}
