//! The parts of a subject that kratchet made up, on which no verdict may rest.

use std::borrow::Cow;

use kratchet_builtin::is_allocation_stand_in;
use kratchet_cel::{Knowledge, Unknown};
use kratchet_core::Subresource;
use kratchet_core::apply::client_side::LAST_APPLIED;
use kratchet_core::pipeline::{CREATED, NAME_SUFFIX, UID};
use kratchet_syntax::{Position, Value, View};

use super::matching::NAME_LABEL;
use super::subject::Subject;
use crate::admission::Attributes;
use crate::admission::admitted::TEMPLATE_GENERATION;
use crate::children::made_up_from;
use crate::context::{Kind, Lookup, PRIORITY_CLASS, RUNTIME_CLASS};

pub(super) const UNSEEN_NAMESPACE: &str = "a namespace that was not seen; give it among the inputs, or a --snapshot";
const USER_NAME: &str = "who sends the request; say so with --as";
const USER_GROUPS: &str = "the groups of who sends the request; say so with --as and --as-group";
const CREDENTIALS: &str = "the credentials of who sends the request";
const OPTIONS: &str = "the options that the client sends";
const MANAGERS: &str = "the managedFields that the server keeps";
const HISTORY: &str = "what the stored object has beyond its manifest; give it with --old or --cluster";
const DRAWN: &str = "a name, hash, uid or time that the cluster draws";
const RECORDED: &str = "an annotation that kubectl or the server writes";
const SELECTOR: &str = "the selector of a Scale";
const UNSEEN_CLASS: &str = "a class that was not seen; give it among the inputs, or a --snapshot";
const ALLOCATED: &str = "an address or port that the cluster allocates";

/// The field of a pod that names a class, and those that the class fills in.
const CLASSES: [(&str, Kind<'_>, &[&str]); 2] = [
    ("priorityClassName", PRIORITY_CLASS, &["priority", "preemptionPolicy"]),
    ("runtimeClassName", RUNTIME_CLASS, &["overhead"]),
];

/// What the server would have, and kratchet lacks, needs a place in the tree before it can be unknown.
pub(super) fn add_stand_ins(object: &mut Value, request: &Attributes<'_>) {
    if request.subresource == Subresource::Scale {
        return;
    }
    object.child("metadata").default("managedFields", Value::null());
    match request.target.built_in.map(|resource| resource.kind) {
        Some("DaemonSet") => object.child("metadata").child("annotations").default(TEMPLATE_GENERATION, "1"),
        Some("Pod") => {
            for (class, kind, fields) in CLASSES {
                let (spec, context) = (object.child("spec"), request.context());
                if spec.has(class) && matches!(context.get(kind, "", spec.get(class).str()), Lookup::Unseen) {
                    fields.iter().for_each(|field| spec.default(field, Value::null()));
                }
            }
        }
        _ => {}
    }
    if request.is_old_made_up && request.target.model.has_status(request.cluster()) {
        object.default("status", Value::null());
    }
}

pub(super) fn namespace(name: &str) -> Value {
    let metadata = [
        ("name", name.into()),
        ("labels", [(NAME_LABEL, name.into())].into()),
        ("annotations", Value::null()),
        ("finalizers", Value::null()),
        ("resourceVersion", "1".into()),
        ("creationTimestamp", CREATED.into()),
    ];
    let spec = [("finalizers", vec!["kubernetes".into()].into())];
    [("metadata", metadata.into()), ("spec", spec.into()), ("status", [("phase", "Active".into())].into())].into()
}

#[derive(Clone)]
pub(super) struct Unknowns<'a> {
    pub all: Vec<Unknown<'a>>,
    is_of_child: bool,
}

impl<'a> Unknowns<'a> {
    pub fn of(subject: &'a Subject<'_>, request: &Attributes<'_>) -> Self {
        let mut unknowns = Self { all: Vec::with_capacity(8), is_of_child: request.is_child };
        for object in [&subject.object, &subject.old] {
            unknowns.add_drawn(object);
            unknowns.add_written_by_others(object, request);
            if request.is_old_made_up {
                unknowns.add_history(object);
            }
        }
        if request.is_old_made_up && request.target.model.has_status(request.cluster()) {
            let kept = Some(&subject.object).filter(|_| request.subresource != Subresource::Status);
            let knowledge = if request.target.built_in.is_some() { Knowledge::Presence } else { Knowledge::Nothing };
            kept.into_iter().chain([&subject.old]).for_each(|it| unknowns.add(it.get("status"), HISTORY, knowledge));
        }
        unknowns.add_sender(&subject.request, request);
        unknowns.add_drawn(subject.namespace.get("metadata"));
        if let Cow::Owned(namespace) = &subject.namespace {
            let metadata = namespace.get("metadata");
            unknowns.add(metadata.get("annotations"), UNSEEN_NAMESPACE, Knowledge::Nothing);
            unknowns.add(metadata.get("finalizers"), UNSEEN_NAMESPACE, Knowledge::Nothing);
            unknowns.add(metadata.get("labels"), UNSEEN_NAMESPACE, Knowledge::Presence);
            unknowns.add(metadata.get("resourceVersion"), UNSEEN_NAMESPACE, Knowledge::Presence);
        }
        unknowns
    }

    pub fn add(&mut self, stand_in: &'a Value, what: &'static str, knowledge: Knowledge) {
        if stand_in.is_set() {
            self.all.push(Unknown { stand_in, what, knowledge });
        }
    }

    /// Stand-ins are found by their values, since the server and the controllers copy them to other places.
    pub fn add_drawn(&mut self, value: &'a Value) {
        match value.view() {
            View::Map(map) => map.iter().for_each(|(_, member)| self.add_drawn(member)),
            View::List(items) => items.iter().for_each(|item| self.add_drawn(item)),
            View::Str(text) if let Some(start) = made_up_from(text).filter(|_| self.is_of_child) => {
                self.add(value, DRAWN, Knowledge::Start(start));
            }
            View::Str(text) if text.ends_with(NAME_SUFFIX) => {
                self.add(value, DRAWN, Knowledge::Start(text.len() - NAME_SUFFIX.len()));
            }
            View::Str(UID) => self.add(value, DRAWN, Knowledge::Start(0)),
            View::Str(CREATED) if value.position == Position::NONE => self.add(value, DRAWN, Knowledge::Presence),
            _ if is_allocation_stand_in(value) => self.add(value, ALLOCATED, Knowledge::Start(0)),
            _ => {}
        }
    }

    fn add_written_by_others(&mut self, object: &'a Value, request: &Attributes<'_>) {
        let (metadata, spec) = (object.get("metadata"), object.get("spec"));
        self.add(metadata.get("managedFields"), MANAGERS, Knowledge::Nothing);
        for key in [LAST_APPLIED, TEMPLATE_GENERATION] {
            self.add(metadata.get("annotations").get(key), RECORDED, Knowledge::Presence);
        }
        if request.subresource == Subresource::Scale {
            self.add(object.get("status").get("selector"), SELECTOR, Knowledge::Nothing);
        } else if request.writes("", "Pod") {
            let fields = CLASSES.iter().flat_map(|(_, _, fields)| *fields).map(|field| spec.get(field));
            fields.filter(|it| it.is_null()).for_each(|it| self.add(it, UNSEEN_CLASS, Knowledge::Nothing));
        } else if is_allocation_stand_in(spec.get("clusterIP")) && spec.get("ipFamilies").position == Position::NONE {
            self.add(spec.get("ipFamilies"), ALLOCATED, Knowledge::Presence);
        }
    }

    fn add_history(&mut self, object: &'a Value) {
        for name in ["generation", "resourceVersion"] {
            self.add(object.get("metadata").get(name), HISTORY, Knowledge::Presence);
        }
    }

    fn add_sender(&mut self, described: &'a Value, request: &Attributes<'_>) {
        let user = described.get("userInfo");
        if request.user.is_none() {
            self.add(user.get("username"), USER_NAME, Knowledge::Presence);
            self.add(user.get("groups"), USER_GROUPS, Knowledge::Presence);
        }
        self.add(user.get("uid"), CREDENTIALS, Knowledge::Nothing);
        self.add(user.get("extra"), CREDENTIALS, Knowledge::Nothing);
        self.add(described.get("options"), OPTIONS, Knowledge::Presence);
        self.add_drawn(described.get("name"));
    }
}
