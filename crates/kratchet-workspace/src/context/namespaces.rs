//! A stored Namespace keeps the labels that others put on it, such as its level of Pod Security.

use kratchet_core::Subresource;
use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::Value;

use super::Found;
use crate::pairing::OldObjects;

impl Found<'_> {
    /// Where nothing tells who wrote a label that the manifest lacks, the change may be the one that removes it.
    pub(crate) fn keep_labels_of_others(&mut self, old: &OldObjects, has_base: bool, world: &World) {
        if !self.identity.is_namespace() {
            return;
        }
        let editions = |is_stored| {
            old.namesakes(&self.identity)
                .iter()
                .filter(move |it| it.is_stored() == is_stored)
                .filter_map(|it| it.object())
        };
        let Some(stored) = editions(true).next_back() else { return };
        let earlier: Vec<_> = editions(false).collect();
        if !has_base && earlier.is_empty() && !tells_its_writers(&stored) {
            return;
        }
        let world = world.clone().with_admission(world.admission().clone().returning_objects());
        let (new, old) = (self.object.clone(), Some(&stored));
        let applied = world.judge(Request { new, old, way: Way::AnyApply, subresource: Subresource::None }).admitted;
        let was_sent = |key: &str| earlier.iter().any(|it| labels(it).has(key));
        for (key, value) in applied.iter().flat_map(|it| labels(it).entries()).filter(|(key, _)| !was_sent(key)) {
            self.object.child("metadata").child("labels").default(key, value.clone());
        }
    }
}

fn labels(object: &Value) -> &Value {
    object.get("metadata").get("labels")
}

fn tells_its_writers(stored: &Value) -> bool {
    let metadata = stored.get("metadata");
    metadata.has("managedFields") || metadata.get("annotations").has(LAST_APPLIED)
}
