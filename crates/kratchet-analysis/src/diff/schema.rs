//! Walks two schemas side by side, and notes the fields that come and go.

use std::sync::LazyLock;

use kratchet_core::Release;
use kratchet_crd::{Additional, ListType, Schema, Version, rules};
use kratchet_syntax::{Segment, Value};
use rustc_hash::FxHashSet;

use super::change::{Change, Node, Outlook, Sign, Trigger, describe};
use super::pattern::{ITEM, entry};
use super::required::MISSING;
use super::rules::uses_old;
use crate::witness::{sample, seems_to_fit};

/// What the server knows of `apiVersion`, `kind` and `metadata` where a schema leaves them out.
static IMPLICIT: LazyLock<[Schema; 2]> = LazyLock::new(|| {
    ["string", "object"].map(|kind| {
        let mut schema = Schema::of_resource(&Value::from([("type", kind.into())]));
        schema.is_resource = false;
        schema
    })
});

pub(super) const NEW_DEFAULT: &str = "stored objects that lack the field now read as if they had the default";

pub(super) struct Walk<'a> {
    pub release: Release,
    pub has_all_rules: bool,
    pub path: Vec<Segment>,
    /// The new nodes above the current one.
    above: Vec<Node<'a>>,
    pub changes: Vec<Change<'a>>,
}

/// `old` is `None` for a version that is new.
pub(super) fn changes<'a>(
    old: Option<&'a Version>,
    new: &'a Version,
    release: Release,
    has_all_rules: bool,
) -> Vec<Change<'a>> {
    let mut walk = Walk { release, has_all_rules, path: Vec::new(), above: Vec::new(), changes: Vec::new() };
    match old {
        Some(old) => walk.node(Node::root(old), Node::root(new), false),
        None => walk.fresh(Node::root(new)),
    }
    walk.changes
}

impl<'a> Node<'a> {
    fn new(schema: &'a Schema, source: &'a Value) -> Self {
        Self { schema, source, keeps_unknown: schema.preserves_unknown_fields }
    }

    pub fn root(version: &'a Version) -> Self {
        Self::new(version.schema(), version.source().get("schema").get("openAPIV3Schema"))
    }

    pub fn property(self, name: &str) -> Option<Self> {
        Some(Self::new(self.schema.properties.get(name)?, self.source.get("properties").get(name)))
    }

    pub fn values(self) -> Option<Self> {
        Some(Self::new(self.schema.values()?, self.source.get("additionalProperties")))
    }

    pub fn items(self) -> Option<Self> {
        let items = Self::new(self.schema.items.as_deref()?, self.source.get("items"));
        Some(Self { keeps_unknown: items.keeps_unknown || self.keeps_unknown, ..items })
    }

    pub fn is_open(self) -> bool {
        self.keeps_unknown || matches!(self.schema.additional, Additional::Flag(true))
    }
}

impl<'a> Walk<'a> {
    /// Notes a change at the current path, and points at a keyword of `new`.
    pub fn note(&mut self, id: &'static str, message: String, written: &Value, outlook: Outlook<'a>) {
        let position = self.above.iter().rev().fold(written.position, |found, node| found.or(node.source.position));
        self.changes.push(Change { path: self.path.clone(), id, message, position, outlook });
    }

    pub fn keyword(&mut self, keyword: &'static str, old: Node<'a>, new: Node<'a>, outlook: Outlook<'a>) {
        let (before, after) = (old.source.get(keyword), new.source.get(keyword));
        let id = keyword.trim_start_matches("x-kubernetes-");
        self.note(id, describe(keyword, before, after), after.if_set().unwrap_or(new.source), outlook);
    }

    /// Whether a keyword above can tell if the current field is there, or what it holds.
    pub fn sees_presence(&self) -> bool {
        let is_counted = self.above.last().is_some_and(|parent| parent.schema.property_count.max.is_some());
        is_counted
            || self.above.iter().any(|Node { schema, .. }| {
                !(schema.all_of.is_empty() && schema.any_of.is_empty() && schema.one_of.is_empty())
                    || schema.not.is_some()
                    || !schema.choices.is_empty()
                    || schema.list_type == ListType::Set
            })
    }

    /// Whether anything but the rules at and above the current field can tell that it has another default.
    pub fn sees_default(&self, new: Node<'a>) -> bool {
        fn has_transition(node: &Schema) -> bool {
            node.rules.iter().any(uses_old) || node.children().any(has_transition)
        }
        let (Some(Segment::Field(name)), [higher @ .., parent]) = (self.path.last(), &self.above[..]) else {
            return true;
        };
        let is_key =
            higher.last().is_some_and(|it| matches!(&it.schema.list_type, ListType::Map(keys) if keys.contains(name)));
        let is_missed = || parent.schema.required.contains(name) || parent.schema.property_count.min.is_some();
        self.sees_presence()
            || is_key
            || new.schema.default.is_none() && is_missed()
            || new.schema.children().any(has_transition)
    }

    /// Whether a rule could see that the current value has another type in CEL, or compares in another way.
    pub fn is_seen_by_rules(&self, new: Node<'a>) -> bool {
        self.above.iter().chain([&new]).any(|node| !node.schema.rules.is_empty())
    }

    fn node(&mut self, old: Node<'a>, new: Node<'a>, is_metadata: bool) {
        let before = self.changes.len();
        if !self.keywords(old, new) {
            return self.fresh(new);
        }
        self.above.push(new);
        self.required(old, new);
        let gone = old.schema.properties.keys().filter(|name| !new.schema.properties.contains_key(*name));
        for name in new.schema.properties.keys().chain(gone) {
            let is_implicit = is_metadata || (old.schema.is_implicit(name) && new.schema.is_implicit(name));
            let is_object = !is_metadata && name == "metadata";
            let implicit = is_implicit.then(|| Node::new(&IMPLICIT[usize::from(is_object)], Value::absent()));
            let child = |node: Node<'a>| node.property(name).or(implicit).or_else(|| node.values());
            self.child(Segment::Field(name.clone()), [old, new], [child(old), child(new)], is_implicit && is_object);
        }
        self.child(entry(), [old, new], [old.values(), new.values()], false);
        self.child(ITEM, [old, new], [old.items(), new.items()], false);
        self.above.pop();
        self.rules(old, new, self.changes.len() > before);
    }

    fn child(&mut self, step: Segment, parents: [Node<'a>; 2], children: [Option<Node<'a>>; 2], is_metadata: bool) {
        let noun = if matches!(step, Segment::Field(_)) { "the field" } else { "the schema of these values" };
        self.path.push(step);
        match children {
            [None, None] => {}
            [Some(old), Some(new)] => self.node(old, new, is_metadata),
            [Some(old), None] if parents[1].keeps_unknown => {
                let doubt = Outlook::Doubt("its defaults and its way of merging are gone");
                let is_plain = old.schema.default.is_none() && old.schema.children().next().is_none();
                let outlook = if is_plain && !self.sees_presence() { Outlook::Safe } else { doubt };
                self.note(
                    "field-removed",
                    format!("{noun} was removed, and any value is kept"),
                    Value::absent(),
                    outlook,
                );
            }
            [Some(old), None] => {
                let sign = Sign::of(const { &[&rules::UNKNOWN_FIELD, &rules::FIELDS] }).within(usize::MAX);
                let message = format!("{noun} was removed, so stored values are dropped and manifests are refused");
                self.note("field-removed", message, Value::absent(), Outlook::values(sign, [sample(old.schema)]));
            }
            [None, Some(new)] => {
                let (message, outlook) = self.addition(parents[0], new);
                self.note("field-added", format!("{noun} was added{message}"), new.source, outlook);
                self.fresh(new);
            }
        }
        self.path.pop();
    }

    fn addition(&self, old_parent: Node<'a>, new: Node<'a>) -> (&'static str, Outlook<'a>) {
        if old_parent.is_open() {
            let values = ["a".into(), 1.into(), Value::from([("unknown", "a".into())])];
            let (unfit, fit): (Vec<_>, Vec<_>) = values.into_iter().partition(|it| !seems_to_fit(new.schema, it));
            let sign = Sign::of(&[]).within(usize::MAX);
            return (" where any value was allowed", Outlook::values(sign, unfit.into_iter().chain(fit)));
        }
        if new.schema.default.is_none() {
            return ("", Outlook::Safe);
        }
        let doubt = Outlook::Meaning(Trigger::Absent, "the keywords above it see the default");
        (" with a default", if self.sees_presence() { doubt } else { Outlook::Notice(NEW_DEFAULT) })
    }

    fn required(&mut self, old: Node<'a>, new: Node<'a>) {
        let written = new.source.get("required");
        let [before, after] = [old, new].map(|it| it.schema.required.iter().collect::<FxHashSet<_>>());
        for (index, name) in new.schema.required.iter().enumerate().filter(|(_, it)| !before.contains(it)) {
            let is_filled = new.schema.is_implicit(name) && self.path.is_empty()
                || new.schema.properties.get(name).is_some_and(|field| field.default.is_some());

            let (message, outlook) = match is_filled {
                true => ("the field is now required, and the server fills it in", Outlook::Safe),
                false => ("the field is now required", Outlook::Values(MISSING, vec![None])),
            };
            self.path.push(Segment::Field(name.clone()));
            self.note("required", message.into(), written.items().get(index).unwrap_or(written), outlook);
            self.path.pop();
        }
        let is_optional = |name: &&_| !after.contains(name) && new.schema.child(name).is_some();
        for name in old.schema.required.iter().filter(is_optional) {
            self.path.push(Segment::Field(name.clone()));
            self.note("required", "the field is no longer required".into(), written, Outlook::Safe);
            self.path.pop();
        }
    }

    /// Visits a part of the new schema that has no partner.
    fn fresh(&mut self, new: Node<'a>) {
        (0..new.schema.rules.len()).for_each(|index| self.standing(new, index));
        let fields = new.schema.properties.keys().map(|name| (Segment::Field(name.clone()), new.property(name)));
        for (step, child) in fields.chain([(entry(), new.values()), (ITEM, new.items())]) {
            self.path.push(step);
            child.inspect(|child| self.fresh(*child));
            self.path.pop();
        }
    }
}
