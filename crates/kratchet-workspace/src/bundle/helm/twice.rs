//! What a release has twice: an object, or a key. Flux passes every manifest through Kustomize, which takes neither.

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Path, Position, Value};

use super::Manner;
use super::output::Object;

kratchet_core::rules! {
    /// A release has each object once. Flux refuses a second, and so does Helm 3 when it creates the first.
    OBJECT_TWICE = "helm-object-twice";
    /// Flux refuses a release that has a key twice in one mapping, though Helm keeps the last.
    KEY_TWICE = "helm-key-twice";
}

#[derive(Clone, Copy)]
pub enum Twice {
    /// With whether Kustomize, too, takes the two for one.
    Object {
        is_spelled_alike: bool,
    },
    Key(Position),
}

impl Twice {
    pub fn between(earlier: &Object, later: &Object) -> Option<Self> {
        let [first, second] = [earlier, later].map(|it| it.value.get("metadata"));
        let is_spelled_alike = earlier.value.get("apiVersion") == later.value.get("apiVersion")
            && first.get("namespace").str() == second.get("namespace").str();
        (earlier.is_managed() && later.is_managed() && first.has("name")).then_some(Self::Object { is_spelled_alike })
    }

    /// `is_new` unless the last release had the object.
    pub fn review(self, object: &Value, manner: Manner, is_new: bool, outcome: &mut Outcome) {
        let finding = |rule: &'static kratchet_core::Rule, position, message: &str| {
            Finding::new(rule, Reason::Duplicate, Path::default(), position, message)
        };
        match (self, manner) {
            (Self::Key(position), Manner::Flux(_)) => {
                let message = "has this key twice in one mapping, so Flux refuses the release";
                outcome.causes.push(finding(&KEY_TWICE, position, message));
            }
            (Self::Object { is_spelled_alike: true }, Manner::Flux(_)) => {
                let message = "is twice in its release, which Flux refuses";
                outcome.causes.push(finding(&OBJECT_TWICE, object.position, message));
            }
            (Self::Object { .. }, _) if is_new => {
                let message = "is twice in its release; Helm 3 fails on the second, and Helm 4 overwrites the first";
                outcome.warnings.push(finding(&OBJECT_TWICE, object.position, message));
            }
            _ => {}
        }
    }
}
