//! Fields, entries and items.

use kratchet_cel::{Form, Sort, Term};

use super::alike::is_plain;
use super::case::{Case, Edition, Key, Outcome, Stop, Val};
use super::places::{PlaceId, Step};
use super::terms::Scope;

impl Case<'_> {
    /// What a field or an index is taken from.
    pub fn container(&mut self, term: &Term, scope: &Scope, edition: Edition) -> Outcome {
        let is_step = match &term.form {
            Form::Call(name, _) => name.starts_with('['),
            form => matches!(form, Form::Field(_) | Form::OptionalField(_)),
        };
        match self.value(term, scope, edition)? {
            Val::Optional(Some(inner)) if !is_step => Ok(Val::Optional(Some(self.schemaless(*inner, edition).into()))),
            other => Ok(other),
        }
    }

    /// The server may read the content of an optional as plain JSON.
    pub fn schemaless(&mut self, value: Val, edition: Edition) -> Val {
        match value {
            Val::Place(place) if !is_plain(self.places[place].node(edition)) => {
                Val::Symbol(self.symbol(self.call_key("schemaless", vec![value], edition), Sort::Other))
            }
            other => other,
        }
    }

    pub fn take(&mut self, operand: Val, key: Val, is_optional: bool, edition: Edition) -> Outcome {
        // An unknown value may be an optional, and then so is what is taken from it.
        if let Val::Symbol(_) = operand {
            return self.unknown_call(if is_optional { "[?]" } else { "[]" }, vec![operand, key], Sort::Other, edition);
        }
        let is_optional = is_optional || matches!(operand, Val::Optional(_));
        let found = self.find(operand, key, edition)?;
        if is_optional { Ok(Val::Optional(found.map(Box::new))) } else { found.ok_or(Stop::Error) }
    }

    pub fn find(&mut self, container: Val, key: Val, edition: Edition) -> Outcome<Option<Val>> {
        match (&container, &key) {
            (Val::Optional(None), _) => return Ok(None),
            (Val::Optional(Some(inner)), _) => return self.find(Val::clone(inner), key, edition),
            (Val::List(items), Val::Int(index)) => {
                return Ok(usize::try_from(*index).ok().and_then(|it| items.get(it)).cloned());
            }
            (Val::Map(entries), _) if self.has_text_keys(entries, &key) => {
                for (known, value) in entries {
                    if self.equal(known, &key, edition)? {
                        return Ok(Some(value.clone()));
                    }
                }
                return Ok(None);
            }
            (Val::Place(place), _) => match self.place_under(*place, &key, edition)? {
                Under::Place(place) => return self.read(place, edition),
                Under::Nothing => return Ok(None),
                Under::Unknown => {}
            },
            _ => {}
        }
        // The server fills in the type and the metadata of the root alike in both.
        let is_implicit = matches!((&container, &key), (Val::Place(it), Val::Text(name))
            if self.way(*it).1 == Step::Root && self.places[*it].new.is_implicit(name));
        let arguments = vec![container, key];
        let key =
            if is_implicit { Key::call("member", arguments) } else { self.call_key("member", arguments, edition) };
        let member = self.unknown(key, Sort::Other)?;
        Ok(self.decide(Key::call("is there", [member.clone()])).then_some(member))
    }

    fn has_text_keys(&self, entries: &[(Val, Val)], key: &Val) -> bool {
        let is_first = |index, key| entries[..index].iter().all(|(other, _)| other != key);
        let mut keys = entries.iter().map(|(key, _)| key).enumerate();
        self.sort(key) == Sort::String && keys.all(|(index, key)| matches!(key, Val::Text(_)) && is_first(index, key))
    }

    fn place_under(&mut self, container: PlaceId, key: &Val, edition: Edition) -> Outcome<Under> {
        let node = self.places[container].node(edition);
        let step = match key {
            Val::Text(name) if node.child(name).is_some() => Step::Field(name.clone()),
            Val::Int(index @ 0..) if node.items.is_some() => {
                let size = self.size_of_place(container)?;
                if self.less(key, &size)? != Some(true) {
                    return Ok(if *index < i32::MAX.into() { Under::Nothing } else { Under::Unknown });
                }
                Step::Index(*index)
            }
            Val::Symbol(id) => match self.symbols.keys()[*id] {
                Key::Of("key", entry, _) if self.way(entry).0 == container => return Ok(Under::Place(entry)),
                _ => return Ok(Under::Unknown),
            },
            _ => return Ok(Under::Unknown),
        };
        Ok(self.below(container, step).map_or(Under::Unknown, Under::Place))
    }
}

enum Under {
    Place(PlaceId),
    Nothing,
    Unknown,
}
