//! What a change of a CRD breaks.
//!
//! Comparing two schemas yields changes. Those that are not plainly safe go to the prover, and to a search for an
//! object that the engines of the two CRDs judge differently.

mod assess;
mod change;
mod definition;
mod endpoints;
mod keywords;
mod limits;
mod loss;
mod pattern;
mod proof;
mod prover;
mod ratchet;
mod required;
mod rewrites;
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
    /// Every write that was accepted still is, but users may see a difference.
    Notice,
    /// No witness was found, and there is no certainty that none exists.
    Unproven,
    Breaking,
}

impl Severity {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Notice => "notice",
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
    /// With the difference.
    Notice(&'static str),
    /// With what can go wrong although no witness shows it.
    Unproven(&'static str),
    /// The server does not take the new CRD, so no object can be a witness.
    Refused,
    Breaking(Box<Proof>),
    /// The witness is accepted, and loses a value.
    Loss {
        witness: Box<Value>,
        effect: String,
    },
    /// What stops working, whatever the objects.
    Unserved(String),
}

#[derive(Clone, Debug)]
pub struct Proof {
    pub witness: Value,
    /// If only an update is refused: the object that the witness replaces.
    pub stored: Option<Value>,
    pub blocked: Operations,
    /// What the new CRD says of the witness on account of this change.
    pub cause: Option<Finding>,
    /// Whether other changes refuse the witness too, and so may block more.
    pub has_other_causes: bool,
    /// Whether the witness, once stored, has a list that takes no further item.
    pub freezes_list: bool,
    pub ratchet: Option<Ratchet>,
}

/// A rule to write in the change's place, under which the stored witness can be edited.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Ratchet {
    /// Where it belongs.
    pub field: String,
    pub replaces: &'static str,
    /// As YAML.
    pub crd: String,
    /// As a comment for controller-gen.
    pub marker: String,
}

impl Difference {
    pub fn severity(&self) -> Severity {
        match self.assessment {
            Assessment::Safe => Severity::Safe,
            Assessment::Notice(_) => Severity::Notice,
            Assessment::Unproven(_) | Assessment::Refused => Severity::Unproven,
            Assessment::Breaking(_) | Assessment::Loss { .. } | Assessment::Unserved(_) => Severity::Breaking,
        }
    }

    /// `least` is the least severity that fails a run.
    pub fn fails(&self, least: Severity) -> bool {
        self.severity() >= least || matches!(self.assessment, Assessment::Refused)
    }

    pub fn witness(&self) -> Option<&Value> {
        if let Assessment::Loss { witness, .. } = &self.assessment {
            Some(witness)
        } else {
            Some(&self.proof()?.witness)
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
