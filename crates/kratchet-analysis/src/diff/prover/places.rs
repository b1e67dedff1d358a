//! The places of a write that a case has looked at, and what each edition shows a rule there.

use kratchet_cel::Sort;
use kratchet_crd::{Schema, Type};
use kratchet_syntax::{Text, Value, View};

use super::Prover;
use super::alike::{element, has_same_shape, is_open, is_parsed};
use super::case::{Case, Edition, Key, Outcome, Stop, Val, caught};

pub type PlaceId = usize;

pub const SENT: PlaceId = 0;
pub const STORED: PlaceId = 1;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Step {
    Root,
    Field(Text),
    Index(i64),
    /// Some item or entry, which may be the same as another.
    Any(usize),
    /// The stored item or entry that the server pairs with this one.
    Partner(PlaceId, Option<Edition>),
}

#[derive(Clone, Copy)]
pub struct Place<'a> {
    /// Where an edition has no node, the other's stands in.
    pub old: &'a Schema,
    pub new: &'a Schema,
    /// The old edition has no node here.
    is_new: bool,
    pub is_stored: bool,
    /// The old edition keeps members that it does not declare.
    is_open: bool,
}

/// What the client wrote.
#[derive(Clone, Copy, PartialEq)]
enum Written {
    Value,
    Nothing,
    Null,
}

pub enum Found {
    Missing,
    Null,
    /// `None` if reading it is an error.
    Value(Option<Val>),
}

impl<'a> Place<'a> {
    pub fn roots(prover: &Prover<'a>) -> [((PlaceId, Step), Self); 2] {
        let (old, new) = (prover.old, prover.new);
        let root = |id| Self { old, new, is_new: false, is_stored: id == STORED, is_open: is_open(old) };
        [SENT, STORED].map(|id| ((id, Step::Root), root(id)))
    }

    pub fn node(self, edition: Edition) -> &'a Schema {
        if edition == Edition::Old { self.old } else { self.new }
    }

    pub fn has_old_node(self) -> bool {
        !self.is_new
    }
}

impl Case<'_> {
    /// The parent of a place, and the step from there.
    pub fn way(&self, place: PlaceId) -> (PlaceId, Step) {
        self.places.keys()[place].clone()
    }

    /// `None` where the schemas do not say what a client can write.
    pub fn below(&mut self, parent: PlaceId, step: Step) -> Option<PlaceId> {
        let above = self.places[parent];
        let [old, new] = [above.old, above.new].map(|node| match &step {
            Step::Field(name) => node.child(name).filter(|_| !node.is_implicit(name)),
            _ => element(node),
        });
        let is_new = old.is_none();
        let (old, new) = (old.or(new).filter(|_| !(is_new && above.is_open))?, new.or(old)?);
        let is_open = is_open(old) || above.is_open && above.old.items.is_some();
        Some(self.places.insert_full((parent, step), Place { old, new, is_new, is_stored: above.is_stored, is_open }).0)
    }

    /// In a case that goes on only if there is one.
    pub fn some_item(&mut self, container: PlaceId) -> Outcome<Option<PlaceId>> {
        let size = self.size_of_place(container)?;
        self.assume_less(&Val::Int(0), &size, true)?;
        Ok(self.below(container, Step::Any(self.places.len())))
    }

    fn written(&mut self, id: PlaceId) -> Written {
        let ((parent, step), place) = (self.way(id), self.places[id]);
        let parent = self.places[parent].old;
        let may_lack = match &step {
            _ if place.is_new => return Written::Nothing,
            Step::Field(_) if parent.values().is_some() => true,
            // A default that both editions have is as good as written.
            Step::Field(_) if place.old.default.is_some() => place.old.default != place.new.default,
            Step::Field(name) => !parent.required.contains(name),
            _ => false,
        };
        let may_be_null = step != Step::Root && (place.old.is_nullable || place.new.is_nullable);
        let answers = [(true, Written::Value), (may_lack, Written::Nothing), (may_be_null, Written::Null)];
        let answers: Vec<_> = answers.into_iter().filter_map(|(is_possible, it)| is_possible.then_some(it)).collect();
        self.choose(Key::Of("written", id, None), &answers)
    }

    pub fn found(&mut self, id: PlaceId, edition: Edition) -> Outcome<Found> {
        let (place, is_entry) = (self.places[id], self.places[self.way(id).0].old.values().is_some());
        let node = place.node(edition);
        let value = match (self.written(id), &node.default) {
            _ if place.is_new && edition == Edition::Old => return Ok(Found::Missing),
            (Written::Null, _) if node.is_nullable => return Ok(Found::Null),
            (Written::Value, _) if has_same_shape(place.old, place.new) => self.written_value(id),
            (Written::Value, _) => self.unknown(Key::Of("value", id, Some(edition)), Sort::Other),
            (Written::Nothing, _) if is_entry => return Ok(Found::Missing),
            (_, None) => return Ok(Found::Missing),
            (_, Some(default)) => match constant(default, node) {
                Some(constant) => Ok(constant),
                None => Ok(Val::Symbol(self.symbol(Key::Of("default", id, Some(edition)), Sort::Other))),
            },
        };
        caught(value).map(Found::Value)
    }

    fn written_value(&mut self, id: PlaceId) -> Outcome {
        let (node, key) = (self.places[id].old, Key::Of("value", id, None));
        let sort = match node.kind {
            _ if node.is_int_or_string => Sort::Other,
            Some(Type::Array | Type::Object) if node.format.is_empty() => return Ok(Val::Place(id)),
            Some(Type::Integer) => Sort::Int,
            Some(Type::Number) => Sort::Double,
            Some(Type::Boolean) if node.format.is_empty() => Sort::Bool,
            Some(Type::String) if node.format == "duration" => return self.unknown(key, Sort::Duration),
            Some(Type::String) if !is_parsed(node) => Sort::String,
            _ => return self.unknown(key, Sort::Other),
        };
        // With a format the server also takes a list for a string, which CEL cannot read.
        if sort == Sort::String && !node.format.is_empty() {
            self.unknown(key.clone(), sort)?;
        }
        let symbol = self.symbol(key, sort);
        self.symbols[symbol].node = Some(node);
        self.assume_bounds(symbol, node)?;
        Ok(Val::Symbol(symbol))
    }

    /// What a rule gets for a member or an item.
    pub fn read(&mut self, place: PlaceId, edition: Edition) -> Outcome<Option<Val>> {
        match self.found(place, edition)? {
            Found::Missing => Ok(None),
            Found::Value(value) => value.ok_or(Stop::Error).map(Some),
            Found::Null if self.decide(Key::Of("null counts", place, None)) => Ok(Some(Val::Null)),
            Found::Null => Ok(None),
        }
    }

    /// What the stored object has at the place that the server pairs with this one. `None` if that is not known.
    pub fn partner(&mut self, place: PlaceId, edition: Edition) -> Outcome<Option<Found>> {
        let (parent, step) = self.way(place);
        if step == Step::Root {
            let is_update = self.decide(Key::Of("is there", STORED, None));
            return if is_update { self.found(STORED, edition).map(Some) } else { Ok(Some(Found::Missing)) };
        }
        let stored = match self.partner(parent, edition)? {
            Some(Found::Missing | Found::Null) => return Ok(Some(Found::Missing)),
            Some(Found::Value(Some(Val::Place(stored)))) => stored,
            _ => return Ok(None),
        };
        let pairing = (self.places[parent].old.list_type != self.places[parent].new.list_type).then_some(edition);
        let step = match step {
            Step::Field(_) => step,
            _ if self.decide(Key::Of("has a partner", place, pairing)) => Step::Partner(place, pairing),
            _ => return Ok(Some(Found::Missing)),
        };
        self.below(stored, step).map(|partner| self.found(partner, edition)).transpose()
    }
}

fn constant(value: &Value, node: &Schema) -> Option<Val> {
    match (value.view(), node.kind.filter(|_| !node.is_int_or_string && !is_parsed(node))?) {
        (View::Bool(it), Type::Boolean) => Some(Val::Bool(it)),
        (View::Int(it), Type::Integer) => Some(Val::Int(it)),
        (View::Str(it), Type::String) => Some(Val::Text(it.into())),
        (_, Type::Number) => value.as_float().map(|it| Val::Double(it.to_bits())),
        _ => None,
    }
}
