//! One object that a controller makes, and where in its parent each part comes from.

use kratchet_core::pipeline::UID;
use kratchet_core::{Finding, Outcome};
use kratchet_syntax::{Path, Segment, Value};

/// What a controller draws at random, computes or reads off its clock. Only the lengths are the real ones.
pub(super) struct Draw {
    /// Of a template. Ten characters are the most, and what three hashes in four have.
    pub hash: &'static str,
    /// What ends a generated name, if the server is not left to draw it.
    pub suffix: Option<&'static str>,
    /// Since 1970.
    pub minutes: &'static str,
    pub node: &'static str,
}

impl Draw {
    pub const FIRST: Self = Self { hash: "7d4b9c6f58", suffix: None, minutes: "29000000", node: "node-1" };
    pub const SECOND: Self = Self { hash: "fcbdcbfdbc", suffix: Some("4qwzm"), minutes: "31415926", node: "worker" };
}

/// Where the part of a text starts that the first draw made up.
pub(crate) fn made_up_from(text: &str) -> Option<usize> {
    let Draw { hash, minutes, node, .. } = Draw::FIRST;
    // `contains` is ten times as quick as `find`.
    let of_hash = text.contains(hash).then(|| text.find(hash)).flatten();
    of_hash.or_else(|| text.strip_suffix(minutes).map(str::len)).or((text == node).then_some(0))
}

/// How many of a child there are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// A ReplicaSet or a Job, of which there is one at a time.
    Owner,
    /// A pod, or a claim that lives as long as one.
    Pod,
    /// A StatefulSet's claim, of which each ordinal has one for good.
    Claim,
}

pub(super) struct Child {
    pub manifest: Value,
    pub role: Role,
    /// The name of the controller's account.
    pub controller: &'static str,
    /// The last match counts.
    origins: Vec<Origin>,
}

struct Origin {
    own: Vec<Segment>,
    in_parent: Vec<Segment>,
    /// The child's field is made from the parent's, and is no copy of it.
    is_derived: bool,
}

pub(super) fn path(dotted: &str) -> Vec<Segment> {
    dotted.split_terminator('.').map(Segment::member).collect()
}

pub(super) fn below(dotted: &str, last: Segment) -> Vec<Segment> {
    path(dotted).into_iter().chain([last]).collect()
}

pub(super) fn name_of(object: &Value) -> &str {
    object.get("metadata").get("name").str()
}

impl Child {
    /// Takes the spec, the labels and the annotations of the template at `place`.
    pub fn new(kind: [&str; 2], role: Role, controller: &'static str, template: &Value, place: Vec<Segment>) -> Self {
        let mut manifest = Value::from([("apiVersion", kind[0].into()), ("kind", kind[1].into())]);
        let metadata = manifest.child("metadata");
        ["labels", "annotations"].iter().for_each(|name| metadata.copy_field(name, template.get("metadata")));
        manifest.copy_field("spec", template);
        Self {
            manifest,
            role,
            controller,
            origins: vec![Origin { own: Vec::new(), in_parent: place, is_derived: false }],
        }
    }

    pub fn owned_by(mut self, parent: &Value) -> Self {
        let uid = parent.get("metadata").get("uid").if_set().map_or(UID, Value::str);
        let reference = [
            ("apiVersion", parent.get("apiVersion").str().into()),
            ("kind", parent.get("kind").str().into()),
            ("name", name_of(parent).into()),
            ("uid", uid.into()),
            ("controller", true.into()),
            ("blockOwnerDeletion", true.into()),
        ];
        self.manifest.child("metadata").push("ownerReferences", reference);
        self
    }

    /// `field` is `name` or `generateName`.
    pub fn name_after_parent(&mut self, field: &str, name: String) {
        self.manifest.child("metadata").set(field, name);
        for field in ["metadata.name", "metadata.generateName"] {
            self.derives(path(field), path("metadata.name"));
        }
    }

    pub fn label(&mut self, key: &str, value: impl Into<Value>) {
        self.manifest.child("metadata").child("labels").set(key, value);
    }

    /// A label whose value holds the parent's name.
    pub fn label_after_parent(&mut self, key: &str, value: impl Into<Value>) {
        self.label(key, value);
        self.derives(below("metadata.labels", Segment::Key(key.into())), path("metadata.name"));
    }

    pub fn copies(&mut self, own: Vec<Segment>, in_parent: Vec<Segment>) {
        self.origins.push(Origin { own, in_parent, is_derived: false });
    }

    pub fn derives(&mut self, own: Vec<Segment>, in_parent: Vec<Segment>) {
        self.origins.push(Origin { own, in_parent, is_derived: true });
    }

    /// Moves findings about the child to the places in the parent that cause them.
    pub fn trace(&self, outcome: &mut Outcome) {
        outcome.claims.iter_mut().for_each(|claim| self.trace_finding(&mut claim.finding));
        outcome.lists_mut().into_iter().flatten().for_each(|finding| self.trace_finding(finding));
    }

    fn trace_finding(&self, finding: &mut Finding) {
        let Some(origin) = self.origins.iter().rfind(|origin| finding.path.0.starts_with(&origin.own)) else { return };
        if origin.is_derived {
            let kind = self.manifest.get("kind").str();
            finding.message = format!("goes into the {kind}'s {}, which {}", finding.path, finding.message);
            (finding.expected, finding.fix) = (None, None);
        }
        finding.path = Path([&origin.in_parent, &finding.path.0[origin.own.len()..]].concat());
        finding.field = finding.path.to_string();
    }
}
