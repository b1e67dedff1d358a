//! What a change of a CRD breaks.
//!
//! Comparing two schemas yields changes, each either certainly safe or with a goal. A search then looks for an
//! object that meets the goal, and the engines of the two CRDs judge it.

mod change;
mod definition;
mod explore;
mod keywords;
mod limits;
mod pattern;
mod proof;
mod rules;
mod schema;
mod search;
#[cfg(test)]
mod tests;
mod transition;

use kratchet_core::{Cluster, Finding};
use kratchet_syntax::{Position, Text, Value};

use crate::trial::Operations;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Severity {
    /// Every write that was accepted still is, and has the same result.
    Safe,
    /// No witness was found, and there is no certainty that none exists.
    Unproven,
    Breaking,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unproven => "unproven",
            Self::Breaking => "breaking",
        }
    }
}

/// One change between two editions of a CRD.
#[derive(Clone, Debug)]
pub struct Difference {
    /// `None` if it concerns the whole CRD.
    pub version: Option<Text>,
    /// Such as `spec.rules[*].name`. It is empty for the whole object.
    pub field: String,
    /// The keyword that changed, or a word such as `field-removed`.
    pub change: &'static str,
    pub message: String,
    pub assessment: Assessment,
    /// In the new CRD, unless there is none.
    pub position: Position,
}

#[derive(Clone, Debug)]
pub enum Assessment {
    Safe,
    /// With what can go wrong although no witness shows it.
    Unproven(&'static str),
    /// The server does not take the new CRD, so no object can be a witness.
    Refused,
    Breaking(Box<Proof>),
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub witness: Value,
    /// If only an update is refused: the object that the witness replaces.
    pub stored: Option<Value>,
    pub blocked: Operations,
    /// What the new CRD says of the witness on account of this change.
    pub cause: Option<Finding>,
    /// Whether other changes refuse the witness too, and so may add to `blocked`.
    pub has_other_causes: bool,
    /// Whether the witness, once stored, has a list that takes no further item.
    pub freezes_list: bool,
}

impl Difference {
    pub fn severity(&self) -> Severity {
        match self.assessment {
            Assessment::Safe => Severity::Safe,
            Assessment::Unproven(_) | Assessment::Refused => Severity::Unproven,
            Assessment::Breaking(_) => Severity::Breaking,
        }
    }

    pub fn proof(&self) -> Option<&Proof> {
        if let Assessment::Breaking(proof) = &self.assessment { Some(proof) } else { None }
    }
}

/// The settings of a comparison.
#[derive(Clone, Copy)]
pub struct Comparison<'a> {
    pub cluster: &'a Cluster,
    /// Objects of any kinds, among which to look for witnesses and for places to start from.
    pub objects: &'a [Value],
    /// Whether to report a rule that refuses an unchanged object even if it did so before.
    pub has_all_rules: bool,
}
