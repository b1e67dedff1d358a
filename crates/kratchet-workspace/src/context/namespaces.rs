//! A stored Namespace keeps the labels that others put on it, such as its level of Pod Security.

use kratchet_core::Subresource;
use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_engine::{Request, Way, World};
use kratchet_syntax::{Text, Value};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Content, Found};
use crate::pairing::{Old, OldObjects};

/// What is known of a Namespace that is stored.
struct Past {
    stored: Value,
    /// The labels of its old manifests.
    sent: FxHashSet<Text>,
}

pub(crate) fn keep_labels_of_others(found: &mut [Found<'_>], old: &OldObjects, has_base: bool, world: &World) {
    let (mut pasts, world) =
        (FxHashMap::default(), world.clone().with_admission(world.admission().clone().returning_objects()));
    for Found { identity, content, .. } in found.iter_mut().filter(|it| it.identity.is_namespace() && !old.is_empty()) {
        let past = pasts.entry(identity.clone()).or_insert_with(|| Past::of(old.namesakes(identity), has_base));
        let Some(Past { stored, sent }) = &*past else { continue };
        let mut object = content.object().into_owned();
        let request =
            Request { new: object.clone(), old: Some(stored), way: Way::AnyApply, subresource: Subresource::None };
        let applied = world.judge(request).admitted;
        for (key, value) in applied.iter().flat_map(|it| labels(it).entries()).filter(|(key, _)| !sent.contains(*key)) {
            object.child("metadata").child("labels").default(key, value.clone());
        }
        *content = Content::Parsed(object.into());
    }
}

impl Past {
    /// Where nothing tells who wrote a label that the manifest lacks, the change may be the one that removes it.
    fn of(namesakes: &[Old], has_base: bool) -> Option<Self> {
        let editions =
            |is_stored| namesakes.iter().filter(move |it| it.is_stored() == is_stored).filter_map(Old::object);
        let stored = editions(true).next_back()?;
        let earlier: Vec<_> = editions(false).collect();
        let sent = earlier.iter().flat_map(|it| labels(it).entries()).map(|(key, _)| key.into()).collect();
        (has_base || !earlier.is_empty() || tells_its_writers(&stored)).then_some(Self { stored, sent })
    }
}

fn labels(object: &Value) -> &Value {
    object.get("metadata").get("labels")
}

fn tells_its_writers(stored: &Value) -> bool {
    let metadata = stored.get("metadata");
    metadata.has("managedFields") || metadata.get("annotations").has(LAST_APPLIED)
}
