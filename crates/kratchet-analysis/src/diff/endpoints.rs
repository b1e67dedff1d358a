//! Changes in what the server serves besides the objects: names, subresources and field selectors.

use kratchet_core::Subresource;
use kratchet_crd::{Version, rules};
use kratchet_engine::{Request, Way};
use kratchet_syntax::{Segment, Value};

use super::change::{Change, Outlook, Sign, describe};
use super::definition::{Edition, breaking, whole};
use super::{Assessment, Difference};
use crate::trial::Operation;
use crate::witness::Generator;

/// The names that `kubectl` knew the objects by, and no longer does.
pub(super) fn lost_names(old: &Edition<'_>, new: &Edition<'_>) -> Vec<Difference> {
    let names = |edition: &Edition<'_>, key| -> Vec<String> {
        match edition.spec().get("names").get(key) {
            usual if key == "singular" && usual.str().is_empty() => vec![edition.definition.kind().to_lowercase()],
            written => written.items().iter().chain([written]).filter_map(Value::as_str).map(Into::into).collect(),
        }
    };
    let keys = [("shortNames", "short name"), ("singular", "singular"), ("categories", "category")];
    let mut working: Vec<_> = keys.iter().flat_map(|(key, _)| names(new, *key)).collect();
    working.push(new.definition.kind().to_lowercase());
    let lost = keys.iter().flat_map(|(key, noun)| names(old, *key).into_iter().map(move |name| (*key, noun, name)));
    let report = |(key, noun, name)| {
        let effect = format!("`kubectl get {name}` no longer finds these objects");
        whole(key, format!("the {noun} {name} was removed"), new.spec().get("names"), Assessment::Unserved(effect))
    };
    let is_renamed = old.definition.kind() != new.definition.kind();
    lost.filter(|(_, _, name)| !is_renamed && !working.contains(name)).map(report).collect()
}

pub(super) const STATUS: &str = "status-subresource";

/// Changes in the subresources and field selectors of a version.
pub(super) fn endpoints<'a>(old: &Version, new: &Version) -> Vec<Change<'a>> {
    let mut changes = Vec::new();
    let mut note = |id, path: Vec<Segment>, message: String, written: &Value, outlook| {
        changes.push(Change { path, id, message, position: written.position.or(new.source().position), outlook });
    };
    let subresource = |name| [old, new].map(|version| version.source().get("subresources").get(name));
    let [before, after] = subresource("status");
    if before.is_null() != after.is_null() {
        let message = format!("the status subresource was {}", if after.is_null() { "removed" } else { "added" });
        let outlook = Outlook::Doubt("a create or an update now ignores the status that it is sent");
        note(STATUS, vec![Segment::member("status")], message, after, outlook);
    }
    let [before, after] = subresource("scale");
    if !before.is_null() && after.is_null() {
        let outlook = Outlook::Doubt("kubectl scale and autoscalers no longer work");
        note("scale-subresource", Vec::new(), "the scale subresource was removed".into(), after, outlook);
    }
    for name in ["specReplicasPath", "statusReplicasPath", "labelSelectorPath"] {
        let Some(target) = after.get(name).as_str().filter(|_| before.get(name) != after.get(name)) else { continue };
        let path = target.split('.').filter(|it| !it.is_empty()).map(|it| Segment::Field(it.into())).collect();
        let values = [(-1).into(), (1i64 << 31).into(), "a".into()];
        let message = describe(&format!("scale.{name}"), before.get(name), after.get(name));
        note(
            "scale-subresource",
            path,
            message,
            after.get(name),
            Outlook::values(Sign::of(const { &[&rules::SCALE] }), values),
        );
    }
    let [before, after] = [old, new].map(|version| version.source().get("selectableFields"));
    for field in before.items().iter().filter(|field| !after.items().contains(field)) {
        let message = format!("{} is no longer a selectable field", field.get("jsonPath").str());
        note(
            "selectableFields",
            Vec::new(),
            message,
            after,
            Outlook::Doubt("a list or watch that selects by it fails"),
        );
    }
    changes
}

pub(super) fn lost_status(old: &Generator<'_>, new: &Generator<'_>) -> Assessment {
    let Some(witness) = old.reaching(&[Segment::member("status")]).or_else(|| old.minimal()) else {
        return Assessment::Unproven("writes to /status fail, but no object that the CRD accepted was found");
    };
    let request =
        Request { new: witness.clone(), old: Some(&witness), way: Way::Replace, subresource: Subresource::Status };
    let cause = new.world.judge(request).causes.into_iter().next();
    breaking(witness, cause, [Operation::Status].into_iter().collect())
}
