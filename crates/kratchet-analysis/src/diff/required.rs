//! Many fields of one object that become required at once.
//!
//! A witness that lacks only one of them would have all the others, so one that lacks them all stands for each.

use std::sync::{Arc, Mutex, PoisonError};

use kratchet_core::{Finding, Reason};
use kratchet_crd::rules;
use kratchet_syntax::{Segment, Text};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Proof;
use super::change::Sign;
use super::search::{Search, is_signed};
use crate::edit::child_path;
use crate::witness::schema_at;

pub(super) const MISSING: Sign = Sign::of(const { &[&rules::FIELDS] }).with(Reason::Required);

/// By the place of the object. `None` if few of its fields are newly required.
#[derive(Default)]
pub(super) struct Omissions(Mutex<FxHashMap<Vec<Segment>, Option<Arc<Omission>>>>);

struct Omission {
    /// For the first of the fields.
    proof: Proof,
    /// By the field. The engine tells only so many.
    causes: FxHashMap<Text, Finding>,
}

impl Search<'_> {
    pub fn by_omission(&self, path: &[Segment]) -> Option<Proof> {
        // At the top, `spec` and `status` block different writes.
        let (field, parent) = path.split_last().filter(|(_, parent)| !parent.is_empty())?;
        let mut known = self.omissions.0.lock().unwrap_or_else(PoisonError::into_inner);
        let omission = known.entry(parent.to_vec()).or_insert_with(|| self.omission(parent).map(Arc::new)).as_ref()?;
        let (proof, cause) = (&omission.proof, omission.causes.get(field.name()?).cloned());
        (!proof.witness.follow(path).is_set()).then(|| Proof { cause, ..proof.clone() })
    }

    fn omission(&self, parent: &[Segment]) -> Option<Omission> {
        let (old, new) = (schema_at(self.old.schema(), parent)?, schema_at(self.new.schema(), parent)?);
        let earlier: FxHashSet<_> = old.required.iter().collect();
        let is_filled = |name: &Text| new.properties.get(name).is_some_and(|field| field.default.is_some());
        let added: Vec<_> = new.required.iter().filter(|name| !earlier.contains(name) && !is_filled(name)).collect();
        (added.len() > Self::MOST_OTHER_CAUSES + 1).then_some(())?;
        let place_of = |name: &Text| child_path(parent, Segment::Field(name.clone()));
        let proof = self.by_values(&place_of(added.first()?), MISSING, &[None])?;
        let by_field = |cause: Finding| {
            let name = Text::from(cause.path.0.last()?.name()?);
            is_signed(&cause, &place_of(&name), MISSING).then_some((name, cause))
        };
        Some(Omission { causes: self.causes(&proof.witness).into_iter().filter_map(by_field).collect(), proof })
    }
}
