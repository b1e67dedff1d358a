//! The operators and functions that the prover understands. Of any other it knows only that it is a function.

use kratchet_cel::{Form, Quantifier, Sort, Term};
use kratchet_core::openapi_formats::parse_go_duration;

use super::alike::element;
use super::case::{Case, Edition, Key, Outcome, Stop, Val};
use super::terms::Scope;

impl Case<'_> {
    pub fn call(&mut self, name: &str, sort: Sort, terms: &[Term], scope: &Scope, edition: Edition) -> Outcome {
        let arguments = match (name, terms) {
            ("[]" | "[?]", [operand, key]) => {
                return match self.container(operand, scope, edition)? {
                    none @ Val::Optional(None) => Ok(none),
                    // An empty optional spares the key, which may be an error.
                    Val::Symbol(_) if !key.parts.is_empty() => self.unknown_call_of(name, sort, terms, scope, edition),
                    operand => {
                        self.value(key, scope, edition).and_then(|key| self.take(operand, key, name == "[?]", edition))
                    }
                };
            }
            ("or" | "orValue", [first, second]) => {
                return match self.value(first, scope, edition)? {
                    Val::Optional(None) => self.value(second, scope, edition),
                    Val::Optional(Some(inner)) if name == "orValue" => Ok(*inner),
                    present @ Val::Optional(_) => Ok(present),
                    _ => self.unknown_call_of(name, sort, terms, scope, edition),
                };
            }
            ("+", _) => terms.iter().map(|it| self.summand(it, scope, edition)).collect::<Outcome<Vec<_>>>()?,
            _ => terms.iter().map(|it| self.value(it, scope, edition)).collect::<Outcome<Vec<_>>>()?,
        };
        match self.understood(name, &arguments, scope, edition)? {
            Some(value) => Ok(value),
            None => {
                // What comes out of a collection can be null, whatever its type says.
                let sort = if matches!(name, "value" | "min" | "max") { Sort::Other } else { sort };
                self.unknown_call(name, arguments, sort, edition)
            }
        }
    }

    fn understood(&mut self, name: &str, arguments: &[Val], scope: &Scope, edition: Edition) -> Outcome<Option<Val>> {
        let truth = match (name, arguments) {
            ("!", [it]) => Some(!self.truth(it.clone())?),
            ("==", [left, right]) => Some(self.equal(left, right, edition)?),
            ("!=", [left, right]) => self.surely_equal(left, right, edition)?.map(|is_equal| !is_equal),
            ("<", [low, high]) | (">", [high, low]) => self.less(low, high)?,
            (">=", [high, low]) | ("<=", [low, high]) => self.less(high, low)?.map(|is_less| !is_less),
            ("in", [sought, container]) => self.contains(container, sought, scope, edition)?,
            ("hasValue", [Val::Optional(it)]) => Some(it.is_some()),
            ("matches" | "startsWith" | "endsWith" | "contains", [text, Val::Text(part)]) => {
                self.has_costly_call = true;
                self.finds(name, text, part)?
            }
            ("value", [Val::Optional(it)]) => return it.as_deref().cloned().ok_or(Stop::Error).map(Some),
            ("optional.of", [it]) => return Ok(Some(Val::Optional(Some(it.clone().into())))),
            ("optional.none", []) => return Ok(Some(Val::Optional(None))),
            ("size", [it]) => return self.size(it),
            ("+" | "-", [left, right]) => return self.sum(left, name, right),
            ("duration", [Val::Text(text)]) => {
                let nanoseconds = parse_go_duration(text).filter(|it| it % 1000 == 0);
                return Ok(nanoseconds.map(|it| Val::Microseconds(it / 1000)));
            }
            _ => None,
        };
        Ok(truth.map(Val::Bool))
    }

    pub fn unknown_call(&mut self, name: &str, arguments: Vec<Val>, sort: Sort, edition: Edition) -> Outcome {
        self.has_costly_call = true;
        self.unknown(self.call_key(name, arguments, edition), sort)
    }

    /// For a call that may not run all its arguments.
    fn unknown_call_of(&mut self, name: &str, sort: Sort, terms: &[Term], scope: &Scope, edition: Edition) -> Outcome {
        self.unknown_term(&Term { form: Form::Call(name.into(), sort), parts: terms.into() }, scope, edition)
    }

    pub fn call_key(&self, name: &str, mut arguments: Vec<Val>, edition: Edition) -> Key {
        if arguments.iter().any(|it| self.is_altered(it)) {
            arguments.push(Val::Bool(edition == Edition::New));
            return Key::call(&format!("{name} by edition"), arguments);
        }
        Key::call(name, arguments)
    }

    pub fn equal(&mut self, left: &Val, right: &Val, edition: Edition) -> Outcome<bool> {
        match self.surely_equal(left, right, edition)? {
            Some(is_equal) => Ok(is_equal),
            None => self
                .unknown_call("==", vec![left.clone(), right.clone()], Sort::Bool, edition)
                .and_then(|it| self.truth(it)),
        }
    }

    /// `None` for values whose comparison could be an error.
    pub fn surely_equal(&mut self, left: &Val, right: &Val, edition: Edition) -> Outcome<Option<bool>> {
        match (left, right) {
            (Val::Optional(Some(left)), Val::Optional(Some(right))) => return self.surely_equal(left, right, edition),
            (Val::Optional(left), Val::Optional(right)) => return Ok(Some(left.is_none() && right.is_none())),
            (Val::Null, Val::Null) => return Ok(Some(true)),
            (Val::Place(one), Val::Place(other)) if std::ptr::eq(self.places[*one].new, self.places[*other].new) => {
                self.has_costly_call = true;
                let pair = [*one.min(other), *one.max(other)];
                let is_equal = one == other || self.decide(self.call_key("is", pair.map(Val::Place).into(), edition));
                if is_equal && one != other {
                    self.duties.note_equal(pair, edition);
                }
                return Ok(Some(is_equal));
            }
            _ => {}
        }
        Ok(match (self.sort(left), self.sort(right)) {
            (Sort::Bool, Sort::Bool) => Some(self.truth(left.clone())? == self.truth(right.clone())?),
            (Sort::String, Sort::String) => Some(self.is_same_text(left, right)?),
            (one, other) if one != other => None,
            _ => match self.less(left, right)? {
                Some(false) => self.less(right, left)?.map(|is_less| !is_less),
                is_less => is_less.map(|_| false),
            },
        })
    }

    fn contains(&mut self, container: &Val, sought: &Val, scope: &Scope, edition: Edition) -> Outcome<Option<bool>> {
        let sort = self.sort(sought);
        let is_scalar = matches!(sort, Sort::Bool | Sort::Int | Sort::String);
        Ok(match container {
            Val::List(items) if is_scalar && items.iter().all(|it| self.sort(it) == sort) => {
                Some(self.logic(true, items, |case, item| case.equal(item, sought, edition))?)
            }
            Val::Place(place) if is_scalar => {
                let node = self.places[*place].node(edition);
                match sought {
                    _ if element(node).is_none_or(|it| it.is_nullable || !it.format.is_empty()) => None,
                    Val::Text(_) if node.items.is_none() => {
                        Some(self.find(container.clone(), sought.clone(), edition)?.is_some())
                    }
                    _ if node.items.is_none() => None,
                    _ => {
                        let locals = vec![Some(container.clone()), Some(sought.clone())];
                        Some(self.holds(&membership(), &Scope { locals, ..scope.clone() }, edition)?)
                    }
                }
            }
            _ => None,
        })
    }
}

/// `list.exists(item, item == sought)`, for the locals `list` and `sought`.
fn membership() -> Term {
    let local = |index| Term { form: Form::Local(index), parts: [].into() };
    let is_sought = Term { form: Form::Call("==".into(), Sort::Bool), parts: [local(2), local(1)].into() };
    Term { form: Form::Loop(Quantifier::Exists, 1), parts: [local(0), is_sought].into() }
}
