//! The fields of a tool that writes by POST, PUT or a patch of its own, as Helm 3 does.
//!
//! Such a tool leaves no previous manifest in the object. The server enters it in `managedFields` for all that it
//! wrote, and for the defaults that came with that.

use std::borrow::Cow;

use kratchet_syntax::{Map, Value};

use super::Ownership;
use super::ownership::{main_manager, of_manager};
use crate::Layout;

/// The manager that has most of a manifest's fields, if it is no applier.
pub struct Updater<'a> {
    pub name: &'a str,
    pub ownership: Ownership<'static>,
}

impl<'a> Updater<'a> {
    pub fn of(layout: &dyn Layout, stored: &'a Value, manifest: &Value) -> Option<Self> {
        let entries = stored.get("metadata").get("managedFields").items();
        let is_update = |entry: &Value| entry.get("operation").str() == "Update";
        // kubectl's own entry stands for its annotation, which is exact.
        let is_updater = |entry: &Value| is_update(entry) && entry.get("manager").str() != "kubectl-client-side-apply";
        entries.iter().any(|entry| is_updater(entry) && !entry.has("subresource")).then_some(())?;
        let manager = main_manager(stored, manifest, |_| true).filter(|entry| is_updater(entry))?;
        Some(Self { name: manager.get("manager").str(), ownership: of_manager(layout, stored, manager) })
    }

    /// Its fields without those that may be mere defaults: `manifest` lacks them, and has them once `defaulted`.
    pub fn without_defaults(&self, layout: &dyn Layout, manifest: &Value, defaulted: &Value) -> Ownership<'static> {
        let own = written(Some(layout), &self.ownership.own, manifest, defaulted);
        Ownership { own: Cow::Owned(own), others: self.ownership.others.clone() }
    }
}

fn written(layout: Option<&dyn Layout>, own: &Value, manifest: &Value, defaulted: &Value) -> Value {
    if own.as_map().is_some() {
        // Go writes an empty struct, such as `resources`, whether the manifest had it or not.
        let is_hollow = |value: &Value| value.as_map().is_some() && value.is_empty();
        let may_be_default = |name: &str| !manifest.has(name) && (defaulted.has(name) || is_hollow(own.get(name)));
        let member = |(name, value)| {
            let layout = layout.and_then(|layout| layout.member(name));
            (name, written(layout, value, manifest.get(name), defaulted.get(name)))
        };
        return own.entries().filter(|(name, _)| !may_be_default(name)).map(member).collect::<Map>().into();
    }
    let Some((layout, key)) = layout.and_then(|layout| Some((layout.item(), layout.patch().key?))) else {
        return own.clone();
    };
    let pairs = manifest.items().iter().zip(defaulted.items());
    let by_key: rustc_hash::FxHashMap<_, _> = pairs.map(|pair| (pair.0.get(key), pair)).collect();
    let item = |item: &Value| match by_key.get(item.get(key)) {
        Some((manifest, defaulted)) => written(layout, item, manifest, defaulted),
        None => item.clone(),
    };
    own.items().iter().map(item).collect::<Vec<_>>().into()
}
