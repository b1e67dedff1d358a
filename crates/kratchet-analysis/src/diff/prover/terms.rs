//! Runs a term in one case.

use kratchet_cel::{Form, Sort, Term};

use super::case::{Case, Edition, Key, Outcome, Stop, Val, caught};
use super::places::PlaceId;

/// What the names in a term stand for. `None` is an error that waits to be read.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scope {
    /// Of the rule.
    pub place: PlaceId,
    pub this: Option<Val>,
    pub old: Option<Val>,
    pub locals: Vec<Option<Val>>,
}

impl Case<'_> {
    pub fn holds(&mut self, term: &Term, scope: &Scope, edition: Edition) -> Outcome<bool> {
        self.value(term, scope, edition).and_then(|value| self.truth(value))
    }

    pub fn value(&mut self, term: &Term, scope: &Scope, edition: Edition) -> Outcome {
        self.spend()?;
        let mut values = || term.parts.iter().map(|it| self.value(it, scope, edition)).collect::<Outcome<Vec<_>>>();
        Ok(match (&term.form, &*term.parts) {
            (Form::Null, _) => Val::Null,
            (Form::Bool(it), _) => Val::Bool(*it),
            (Form::Int(it), _) => Val::Int(*it),
            (Form::Double(it), _) => Val::Double(*it),
            (Form::String(it), _) => Val::Text(it.clone()),
            (Form::List, _) => Val::List(values()?),
            (Form::Map, _) => Val::Map(values()?.as_chunks().0.iter().map(|it| <[Val; 2]>::clone(it).into()).collect()),
            (Form::Variable(name), _) => {
                if name == "self" { &scope.this } else { &scope.old }.clone().ok_or(Stop::Error)?
            }
            (Form::Local(index), _) => scope.locals.get(*index).ok_or(Stop::GiveUp)?.clone().ok_or(Stop::Error)?,
            (Form::Field(name) | Form::OptionalField(name) | Form::Has(name), [operand]) => {
                let (operand, key) = (self.container(operand, scope, edition)?, Val::Text(name.clone()));
                match term.form {
                    Form::Has(_) => Val::Bool(self.find(operand, key, edition)?.is_some()),
                    _ => self.take(operand, key, matches!(term.form, Form::OptionalField(_)), edition)?,
                }
            }
            (Form::And | Form::Or, terms) => {
                Val::Bool(self.logic(term.form == Form::Or, terms, |case, it| case.holds(it, scope, edition))?)
            }
            (Form::Conditional, [condition, then, otherwise]) => {
                let branch = if self.holds(condition, scope, edition)? { then } else { otherwise };
                self.value(branch, scope, edition)?
            }
            (Form::Call(name, sort), arguments) => self.call(name, *sort, arguments, scope, edition)?,
            (Form::Loop(quantifier, _), _) => self.looped(*quantifier, term, scope, edition)?,
            _ => self.unknown_term(term, scope, edition)?,
        })
    }

    /// `||` if `decisive` is true, and `&&` if it is false.
    pub fn logic<T>(
        &mut self,
        decisive: bool,
        items: &[T],
        mut holds: impl FnMut(&mut Self, &T) -> Outcome<bool>,
    ) -> Outcome<bool> {
        let mut otherwise = Ok(!decisive);
        for item in items {
            match caught(holds(self, item))? {
                Some(result) if result == decisive => return Ok(decisive),
                Some(_) => {}
                None => otherwise = Err(Stop::Error),
            }
        }
        otherwise
    }

    pub fn unknown_term(&mut self, term: &Term, scope: &Scope, edition: Edition) -> Outcome {
        self.has_costly_call = true;
        self.unknown(self.key_of(term, scope, edition), Sort::Other)
    }

    pub fn key_of(&self, term: &Term, scope: &Scope, edition: Edition) -> Key {
        let place = self.places[scope.place];
        let is_alike = self.prover.reads_alike(term, place.old, place.new)
            && scope.locals.iter().flatten().all(|local| !self.is_altered(local));
        // What the term does not read must not tell it from its like.
        let old = scope.old.clone().filter(|_| mentions_old(term));
        Key::Term(term.clone(), Box::new(Scope { old, ..scope.clone() }), (!is_alike).then_some(edition))
    }

    pub fn is_altered(&self, value: &Val) -> bool {
        match value {
            Val::Place(place) => self.prover.is_altered(self.places[*place].new),
            Val::Optional(inner) => inner.iter().any(|it| self.is_altered(it)),
            Val::List(items) => items.iter().any(|it| self.is_altered(it)),
            Val::Map(entries) => entries.iter().any(|(_, it)| self.is_altered(it)),
            _ => false,
        }
    }
}

fn mentions_old(term: &Term) -> bool {
    matches!(&term.form, Form::Variable(name) if name != "self") || term.parts.iter().any(mentions_old)
}
