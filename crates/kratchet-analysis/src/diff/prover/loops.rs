//! `all`, `exists`, `exists_one` and `filter`. A loop over a list of the write gets each result in turn, and that
//! result becomes a claim about its items, which is checked only if the case is not settled without it.

use kratchet_cel::{Form, Quantifier, Sort, Term};
use kratchet_crd::Bounds;

use super::alike::element;
use super::case::{Case, Edition, Key, Outcome, Stop, Val, caught};
use super::places::PlaceId;
use super::terms::Scope;

/// The result of a loop's condition; `None` for an error.
pub type Verdict = Option<bool>;

#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Some(Verdict),
    No(Verdict),
    TwoAreTrue,
    AtMostOneIsTrue,
}

#[derive(Clone)]
pub struct Loop {
    pub range: PlaceId,
    term: Term,
    scope: Scope,
    edition: Edition,
}

impl Case<'_> {
    pub fn looped(&mut self, quantifier: Quantifier, term: &Term, scope: &Scope, edition: Edition) -> Outcome {
        let range = match (self.value(&term.parts[0], scope, edition)?, &term.form) {
            (Val::List(items), Form::Loop(_, 1)) => {
                return self.unrolled(quantifier, items, &term.parts[1], scope, edition);
            }
            (Val::Place(range), _) if element(self.places[range].old).is_some() => range,
            _ => return self.unknown_term(term, scope, edition),
        };
        self.has_costly_call = true;
        let (key, it) =
            (self.key_of(term, scope, edition), Loop { range, term: term.clone(), scope: scope.clone(), edition });
        let result = Val::Symbol(self.symbol(key, Sort::Other));
        let question = Key::call("tally", [result.clone()]);
        if let Quantifier::All | Quantifier::Exists = quantifier {
            let decisive = quantifier == Quantifier::Exists;
            let verdict = self.choose(question, &[Some(!decisive), Some(decisive), None]);
            let claims: &[Claim] = match verdict {
                Some(it) if it == decisive => &[Claim::Some(verdict)],
                Some(_) => &[Claim::No(Some(decisive)), Claim::No(None)],
                None => &[Claim::Some(None), Claim::No(Some(decisive))],
            };
            self.duties.note_claims(&result, it, claims);
            return verdict.map(Val::Bool).ok_or(Stop::Error);
        }
        let count = self.choose(question, &[Some(1), Some(0), Some(2), None]);
        let claims: &[Claim] = match count {
            None => &[Claim::Some(None)],
            Some(0) => &[Claim::No(Some(true)), Claim::No(None)],
            Some(1) => &[Claim::Some(Some(true)), Claim::AtMostOneIsTrue, Claim::No(None)],
            Some(_) => &[Claim::TwoAreTrue, Claim::No(None)],
        };
        self.duties.note_claims(&result, it, claims);
        let count = count.ok_or(Stop::Error)?;
        let length =
            self.size_within(result.clone(), Bounds { min: Some(count), max: (count < 2).then_some(count) })?;
        let size = self.size_of_place(range)?;
        self.assume_less(&length, &size, false)?;
        Ok(if quantifier == Quantifier::Filter { result } else { Val::Bool(count == 1) })
    }

    fn unrolled(
        &mut self,
        quantifier: Quantifier,
        items: Vec<Val>,
        body: &Term,
        scope: &Scope,
        edition: Edition,
    ) -> Outcome {
        let holds = |case: &mut Self, item: &Val| {
            let locals = scope.locals.iter().cloned().chain([Some(item.clone())]).collect();
            case.holds(body, &Scope { locals, ..scope.clone() }, edition)
        };
        if let Quantifier::All | Quantifier::Exists = quantifier {
            return self.logic(quantifier == Quantifier::Exists, &items, holds).map(Val::Bool);
        }
        let mut kept = Vec::new();
        for item in items {
            kept.extend(holds(self, &item)?.then_some(item));
        }
        Ok(if quantifier == Quantifier::Filter { Val::List(kept) } else { Val::Bool(kept.len() == 1) })
    }

    /// What the loop's condition gives for one of its items.
    pub fn verdict(&mut self, it: &Loop, item: PlaceId) -> Outcome<Verdict> {
        let is_list = self.places[it.range].old.items.is_some();
        let (aspect, sort) = if is_list { ("index", Sort::Int) } else { ("key", Sort::String) };
        let key = Some(Val::Symbol(self.symbol(Key::Of(aspect, item, None), sort)));
        let mut value = || caught(self.read(item, it.edition)).map(|read| read.map(|it| it.unwrap_or(Val::Null)));
        let names = match it.term.form {
            Form::Loop(_, 1) if is_list => vec![value()?],
            Form::Loop(_, 1) => vec![key],
            _ => vec![key, value()?],
        };
        let scope = Scope { locals: [it.scope.locals.clone(), names].concat(), ..it.scope.clone() };
        caught(self.holds(&it.term.parts[1], &scope, it.edition))
    }
}
