//! One case of a proof: the answers that it has given, and the unknown values that it has met.

use std::cell::Cell;

use indexmap::IndexMap;
use kratchet_cel::{Sort, Term};
use kratchet_crd::Schema;
use kratchet_syntax::Text;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::duties::Duties;
use super::numbers::{Interval, Relation};
use super::places::{Place, PlaceId, SENT, Step};
use super::terms::Scope;
use super::texts::TextFacts;
use super::{Attempt, Prover};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Edition {
    Old,
    New,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Val {
    Null,
    Bool(bool),
    Int(i64),
    /// By its bits.
    Double(u64),
    Microseconds(i64),
    Text(Text),
    List(Vec<Val>),
    Map(Vec<(Val, Val)>),
    Optional(Option<Box<Val>>),
    /// An object, a list or a map of the write.
    Place(PlaceId),
    Symbol(SymbolId),
}

pub type SymbolId = usize;

/// Names an unknown value or a question. It has an edition where the two could differ in it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// Something about a place, such as its size.
    Of(&'static str, PlaceId, Option<Edition>),
    Call(Text, Vec<Val>),
    Term(Term, Box<Scope>, Option<Edition>),
}

#[derive(Clone)]
pub struct Symbol<'a> {
    pub sort: Sort,
    /// The old node whose keywords it fits.
    pub node: Option<&'a Schema>,
    pub interval: Interval,
    pub text: TextFacts,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// CEL's own, which `&&`, `||`, `all` and `exists` can outweigh.
    Error,
    /// No write is like this case.
    Contradiction,
    GiveUp,
}

pub type Outcome<T = Val> = Result<T, Stop>;

#[derive(Clone)]
pub struct Case<'a> {
    pub prover: &'a Prover<'a>,
    pub attempt: Attempt,
    pub places: IndexMap<(PlaceId, Step), Place<'a>, FxBuildHasher>,
    pub goal_place: PlaceId,
    pub symbols: IndexMap<Key, Symbol<'a>, FxBuildHasher>,
    pub relations: Vec<Relation>,
    pub duties: Duties,
    /// Whether anything ran whose cost grows with the object.
    pub has_costly_call: bool,
    answers: FxHashMap<Key, usize>,
    /// Each question's answer and number of answers, in the order of asking; and how many were asked.
    script: Vec<(usize, usize)>,
    asked: usize,
    steps: &'a Cell<usize>,
}

impl<'a> Case<'a> {
    pub fn new(prover: &'a Prover<'a>, attempt: Attempt, steps: &'a Cell<usize>) -> Self {
        Self {
            prover,
            attempt,
            places: Place::roots(prover).into_iter().collect(),
            goal_place: SENT,
            symbols: IndexMap::default(),
            relations: Vec::new(),
            duties: Duties::default(),
            has_costly_call: false,
            answers: FxHashMap::default(),
            script: Vec::new(),
            asked: 0,
            steps,
        }
    }

    /// Whether `run` succeeds or meets a contradiction, however the questions that are still open are answered.
    pub fn in_every_case(&self, mut run: impl FnMut(&mut Self) -> Outcome<()>) -> bool {
        let mut script = Vec::new();
        loop {
            let mut case = Self { script, asked: 0, ..self.clone() };
            if !matches!(run(&mut case), Ok(()) | Err(Stop::Contradiction)) {
                return false;
            }
            script = case.script;
            while script.pop_if(|(answer, count)| *answer + 1 == *count).is_some() {}
            let Some((answer, _)) = script.last_mut() else { return true };
            *answer += 1;
        }
    }

    pub fn spend(&self) -> Outcome<()> {
        self.steps.set(self.steps.get().checked_sub(1).ok_or(Stop::GiveUp)?);
        Ok(())
    }

    /// One of the answers, and the same one whenever this case asks again.
    pub fn choose<T: Copy>(&mut self, question: Key, answers: &[T]) -> T {
        let index = *self.answers.entry(question).or_insert_with(|| {
            if self.asked == self.script.len() {
                self.script.push((0, answers.len()));
            }
            self.asked += 1;
            self.script[self.asked - 1].0
        });
        answers[index]
    }

    pub fn decide(&mut self, question: Key) -> bool {
        self.choose(question, &[true, false])
    }

    pub fn symbol(&mut self, key: Key, sort: Sort) -> SymbolId {
        let entry = self.symbols.entry(key);
        let id = entry.index();
        entry.or_insert(Symbol { sort, node: None, interval: Interval::ALL, text: TextFacts::default() });
        id
    }

    /// An error or some value.
    pub fn unknown(&mut self, key: Key, sort: Sort) -> Outcome {
        let id = self.symbol(key, sort);
        if self.decide(Key::call("succeeds", [Val::Symbol(id)])) { Ok(Val::Symbol(id)) } else { Err(Stop::Error) }
    }

    pub fn sort(&self, value: &Val) -> Sort {
        match value {
            Val::Bool(_) => Sort::Bool,
            Val::Int(_) => Sort::Int,
            Val::Double(_) => Sort::Double,
            Val::Microseconds(_) => Sort::Duration,
            Val::Text(_) => Sort::String,
            Val::Symbol(id) => self.symbols[*id].sort,
            _ => Sort::Other,
        }
    }

    pub fn truth(&mut self, value: Val) -> Outcome<bool> {
        let answers: &[_] = match (&value, self.sort(&value)) {
            (Val::Bool(it), _) => return Ok(*it),
            (_, Sort::Bool) => &[Ok(true), Ok(false)],
            _ => &[Ok(true), Ok(false), Err(Stop::Error)],
        };
        self.choose(Key::call("is true", [value]), answers)
    }
}

impl Key {
    pub fn call(name: &str, arguments: impl Into<Vec<Val>>) -> Self {
        Self::Call(name.into(), arguments.into())
    }
}

/// `None` for CEL's own error.
pub fn caught<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Stop::Error) => Ok(None),
        other => other.map(Some),
    }
}

pub fn require(holds: bool) -> Outcome<()> {
    if holds { Ok(()) } else { Err(Stop::Contradiction) }
}
