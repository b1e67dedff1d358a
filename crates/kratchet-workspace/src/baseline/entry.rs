//! One accepted finding, as it is stored.

use serde::{Deserialize, Serialize};

/// Entries sort by their fields, in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Entry {
    #[serde(default, skip_serializing_if = "is_default")]
    pub command: Command,
    /// Where its subject is written. For a rendered object that is the place of its bundle.
    #[serde(default, skip_serializing_if = "is_default")]
    pub file: String,
    /// What sends the object, unless only its folder does.
    #[serde(default, skip_serializing_if = "is_default")]
    pub bundle: String,
    /// The running cluster that it was judged against. Without one it holds for any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cluster: String,
    /// Of an object, a CRD or a declaration.
    pub name: String,
    /// Of a stored object.
    #[serde(default, skip_serializing_if = "is_default")]
    pub uid: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub field: String,
    /// The id of the rule.
    pub finding: String,
    pub fingerprint: String,
    /// Tells equal entries apart, from 2 on, so that a line that a merge has doubled accepts no more.
    #[serde(default, skip_serializing_if = "is_default")]
    pub instance: usize,
    #[serde(default, skip_serializing_if = "is_default")]
    pub run: Run,
    /// The reader's reason.
    #[serde(default)]
    pub note: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Command {
    Audit,
    Check,
    Diff,
    /// The only one that version 1 has.
    #[default]
    Lifted,
    Roundtrip,
}

/// The run that found it. A run that looks at less cannot tell that it is stale.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(default)]
pub struct Run {
    #[serde(skip_serializing_if = "is_default")]
    pub release: String,
    #[serde(skip_serializing_if = "is_default")]
    pub inputs: Vec<String>,
    #[serde(skip_serializing_if = "is_default")]
    pub without: Vec<String>,
    /// The conditions of that run without which the finding would not be there.
    #[serde(skip_serializing_if = "is_default")]
    pub needs: Vec<String>,
}

/// What is wrong with what.
pub(super) type Key = [String; 5];

/// The file and the bundle.
pub(super) type Home = (String, String);

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Entry {
    pub fn needing(self, needs: Vec<String>) -> Self {
        Self { run: Run { needs, ..self.run }, ..self }
    }

    pub(super) fn key(&self) -> Key {
        [&self.name, &self.uid, &self.field, &self.finding, &self.fingerprint].map(String::clone)
    }

    pub(super) fn home(&self) -> Home {
        (self.file.clone(), self.bundle.clone())
    }

    /// Whether they differ at most in their `instance`, `run` and `note`.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        (self.command, &self.cluster, self.home(), self.key())
            == (other.command, &other.cluster, other.home(), other.key())
    }

    pub(super) fn no_longer_applies(&self) -> String {
        let after = |word: &str, text: &String| if text.is_empty() { String::new() } else { format!(" {word} {text}") };
        let (file, bundle, field) = (after("in", &self.file), after("of", &self.bundle), after("at", &self.field));
        format!("the baseline's entry for {}{file}{bundle} no longer applies: {}{field}", self.name, self.finding)
    }
}
