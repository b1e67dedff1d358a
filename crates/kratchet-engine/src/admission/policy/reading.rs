//! What the expressions of one invocation can read, which differs with what they are for.

use std::borrow::Cow;

use kratchet_cel::{Arena, Inputs, Knowledge, Session, Variables};
use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_syntax::Value;

use super::invocation::Invocation;
use super::made_up::Unknowns;
use super::parameters::{self, Parameter};
use super::subject::Subject;
use crate::admission::Attributes;

const AUTHORIZER: &str = "what the sender is authorized to do; only --as-group system:masters settles that";
const SECRET: &str = "the values of a Secret, which kratchet does not copy";

/// Only their addresses count.
static AUTHORIZER_STAND_IN: Value = Value::null();
static PARAMETER_STAND_IN: Value = Value::null();

/// What all invocations on one subject share.
pub(super) struct Scene<'a> {
    subject: &'a Subject<'a>,
    unknowns: Unknowns<'a>,
    is_secret: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Condition,
    Validation,
    Message,
    Annotation,
    Patch,
}

pub(super) struct Reading<'a> {
    bindings: [(&'static str, &'a Value); 7],
    has_authorizer: bool,
    unknowns: Cow<'a, Unknowns<'a>>,
    variables: &'a Variables,
    arena: Arena,
}

impl<'a> Scene<'a> {
    pub fn of(subject: &'a Subject<'a>, request: &Attributes<'_>) -> Self {
        let mut unknowns = Unknowns::of(subject, request);
        if !request.user.is_some_and(|user| user.groups.iter().any(|group| group == "system:masters")) {
            unknowns.add(&AUTHORIZER_STAND_IN, AUTHORIZER, Knowledge::Nothing);
        }
        Self { subject, unknowns, is_secret: request.target.model.hides_values() }
    }
}

impl<'a> Reading<'a> {
    pub fn new(scene: &'a Scene<'a>, invocation: &'a Invocation<'_>, purpose: Purpose) -> Self {
        let (subject, mut unknowns) = (scene.subject, Cow::Borrowed(&scene.unknowns));
        let is_shown = matches!(purpose, Purpose::Message | Purpose::Patch);
        let params = match &invocation.parameter {
            Parameter::Null => Value::absent(),
            Parameter::Unseen => {
                unknowns.to_mut().add(&PARAMETER_STAND_IN, parameters::UNSEEN, Knowledge::Presence);
                &PARAMETER_STAND_IN
            }
            Parameter::Seen(entry, params) => {
                if !entry.is_stored {
                    unknowns.to_mut().add_drawn(params.get("metadata"));
                }
                if entry.kind() == ("", "Secret") && is_shown {
                    hide(params, unknowns.to_mut());
                }
                params
            }
        };
        if purpose == Purpose::Message {
            // A message may well show a generated name.
            unknowns.to_mut().all.retain(|it| !matches!(it.knowledge, Knowledge::Start(1..)));
        }
        if scene.is_secret && is_shown {
            [&subject.object, &subject.old].into_iter().for_each(|secret| hide(secret, unknowns.to_mut()));
        }
        let bindings = [
            ("object", &subject.object),
            ("oldObject", &subject.old),
            ("params", params),
            ("request", &subject.request),
            ("namespaceObject", if purpose == Purpose::Condition { Value::absent() } else { &subject.namespace }),
            ("authorizer", &AUTHORIZER_STAND_IN),
            ("authorizer.requestResource", &AUTHORIZER_STAND_IN),
        ];
        let has_authorizer = !matches!(purpose, Purpose::Message | Purpose::Annotation);
        Self { bindings, has_authorizer, unknowns, variables: &invocation.programs.variables, arena: Arena::default() }
    }

    pub fn session(&self) -> Session<'_> {
        let bindings = &self.bindings[..if self.has_authorizer { 7 } else { 5 }];
        Session::new(Inputs { bindings, unknowns: &self.unknowns.all, variables: self.variables }, &self.arena)
    }
}

/// Its keys can still be read.
fn hide<'a>(secret: &'a Value, unknowns: &mut Unknowns<'a>) {
    let values = ["data", "stringData"].into_iter().flat_map(|name| secret.get(name).entries()).map(|(_, value)| value);
    for value in values.chain([secret.get("metadata").get("annotations").get(LAST_APPLIED)]) {
        unknowns.add(value, SECRET, Knowledge::Presence);
    }
}
