//! What a case must agree with: the old edition's rules, and what it has claimed of loops and of equal objects.

use std::sync::Arc;

use kratchet_cel::Term;
use kratchet_core::Release;
use kratchet_crd::{CelRule, Expression, Schema};
use kratchet_syntax::Text;
use rustc_hash::FxHashSet;

use super::case::{Case, Edition, Outcome, Stop, Val, caught, require};
use super::loops::{Claim, Loop};
use super::places::{Found, PlaceId, STORED, Step};
use super::terms::Scope;
use super::{Prover, address};

/// How many items a case may make up for its claims.
const MOST_ITEMS: usize = 6;

#[derive(Clone)]
pub struct Premise {
    pub term: Term,
    is_transition: bool,
    has_optional_old: bool,
    /// The new edition lacks it.
    is_gone: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Premises {
    /// The rules that are gone, and the one that is to be proven.
    Replaced,
    All,
}

#[derive(Clone, Default)]
pub struct Duties {
    loops: Vec<Val>,
    claims: Vec<(Arc<Loop>, Claim)>,
    /// Items that are known not to be the same.
    pairs: Vec<[PlaceId; 2]>,
    equals: Vec<([PlaceId; 2], Edition)>,
    items: usize,
    done: FxHashSet<Duty>,
}

/// The numbers are indices into the lists above, or places.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Duty {
    Example { claim: usize },
    Pair { claim: usize, pair: usize },
    Item { claim: usize, item: PlaceId },
    Member { equal: usize, name: Text },
    Rules { place: PlaceId, are_replaced: bool },
}

impl Premise {
    pub fn of(rule: &CelRule, node: &Schema, release: Release) -> Option<Self> {
        let program = rule.program(Expression::Rule, node, release).ok()?;
        let is_transition = program.uses("oldSelf");
        let has_optional_old = is_transition && rule.has_optional_old_self;
        Some(Self { term: program.term(), is_transition, has_optional_old, is_gone: false })
    }

    pub fn about_self(term: Term) -> Self {
        Self { term, is_transition: false, has_optional_old: false, is_gone: false }
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.has_optional_old == other.has_optional_old && self.term == other.term
    }
}

impl Prover<'_> {
    pub(super) fn premises(&self, old: &Schema, new: &Schema) -> Arc<[Premise]> {
        let of = |node: &Schema| -> Vec<_> {
            node.rules.iter().filter_map(|it| Premise::of(it, node, self.cluster.release)).collect()
        };
        self.premises.recall(address(old), || {
            let kept = of(new);
            of(old)
                .into_iter()
                .map(|it| Premise { is_gone: !kept.iter().any(|other| it.is_same(other)), ..it })
                .collect()
        })
    }
}

impl Duties {
    pub fn note_claims(&mut self, result: &Val, it: Loop, claims: &[Claim]) {
        if !self.loops.contains(result) {
            self.loops.push(result.clone());
            let it = Arc::new(it);
            self.claims.extend(claims.iter().map(|claim| (Arc::clone(&it), *claim)));
        }
    }

    pub fn note_equal(&mut self, pair: [PlaceId; 2], edition: Edition) {
        self.equals.extend((!self.equals.contains(&(pair, edition))).then_some((pair, edition)));
    }
}

impl Case<'_> {
    /// Whether a rule passes or does not run. `None` if that is not known.
    pub fn run(&mut self, rule: &Premise, place: PlaceId, edition: Edition) -> Outcome<Option<bool>> {
        let Found::Value(this) = self.found(place, edition)? else { return Ok(Some(true)) };
        let old = match rule.is_transition.then(|| self.partner(place, edition)).transpose()? {
            None => None,
            Some(None) => return Ok(None),
            Some(Some(Found::Value(old))) if rule.has_optional_old => {
                old.map(|old| Val::Optional(Some(self.schemaless(old, edition).into())))
            }
            Some(Some(Found::Value(old))) => old,
            Some(Some(_)) if rule.has_optional_old && self.prover.has_optional_old_self() => Some(Val::Optional(None)),
            Some(Some(_)) => return Ok(Some(true)),
        };
        let scope = Scope { place, this, old, locals: Vec::new() };
        Ok(Some(caught(self.holds(&rule.term, &scope, edition))? == Some(true)))
    }

    /// It is `Ok` if all duties are met, so that a write may be like this case.
    pub fn seek_contradiction(&mut self, goal: &Premise) -> Outcome<()> {
        while let Some(duty) = self.next_duty() {
            self.spend()?;
            self.duties.done.insert(duty.clone());
            caught(self.meet(duty, goal))?;
        }
        self.check_texts()
    }

    /// The likeliest to contradict come first.
    fn next_duty(&self) -> Option<Duty> {
        let Duties { claims, pairs, equals, items, done, .. } = &self.duties;
        let claimed = |is_wanted: fn(Claim) -> bool| claims.iter().enumerate().filter(move |(_, it)| is_wanted(it.1));
        let below = |parent| self.places.keys().enumerate().filter(move |(id, (it, _))| *id > STORED && *it == parent);
        let examples = claimed(|it| matches!(it, Claim::Some(_) | Claim::TwoAreTrue)).filter(|_| *items < MOST_ITEMS);
        let paired = claimed(|it| it == Claim::AtMostOneIsTrue).flat_map(|(claim, (it, _))| {
            (0..pairs.len())
                .filter(|pair| self.way(pairs[*pair][0]).0 == it.range)
                .map(move |pair| Duty::Pair { claim, pair })
        });
        let elements =
            self.places.keys().enumerate().filter(|(_, (_, step))| !matches!(step, Step::Root | Step::Field(_)));
        let each = elements.flat_map(|(item, (parent, _))| {
            claimed(|it| matches!(it, Claim::No(_)))
                .filter(move |(_, (it, _))| it.range == *parent)
                .map(move |(claim, _)| Duty::Item { claim, item })
        });
        let members = equals.iter().enumerate().flat_map(|(equal, (pair, _))| {
            pair.iter().flat_map(move |it| below(*it)).filter_map(move |(_, (_, step))| match step {
                Step::Field(name) => Some(Duty::Member { equal, name: name.clone() }),
                _ => None,
            })
        });
        let is_update = self.is_known_update();
        let rules = |are_replaced| {
            let places = [self.goal_place].into_iter().chain((0..self.places.len()).rev());
            places.filter(move |it| *it != STORED || is_update).map(move |place| Duty::Rules { place, are_replaced })
        };
        let others = rules(false).filter(|_| self.attempt.premises == Premises::All);
        let examples = examples.map(|(claim, _)| Duty::Example { claim });
        paired.chain(examples).chain(rules(true)).chain(each).chain(members).chain(others).find(|it| !done.contains(it))
    }

    fn is_known_update(&self) -> bool {
        self.places.keys().skip(STORED + 1).any(|(parent, _)| *parent == STORED)
    }

    fn meet(&mut self, duty: Duty, goal: &Premise) -> Outcome<()> {
        match duty {
            Duty::Example { claim } => {
                let (it, claim) = self.duties.claims[claim].clone();
                let verdict = if let Claim::Some(verdict) = claim { verdict } else { Some(true) };
                let first = self.example(&it, verdict)?;
                if claim == Claim::TwoAreTrue {
                    let second = self.example(&it, verdict)?;
                    self.duties.pairs.push([first, second]);
                }
                Ok(())
            }
            Duty::Pair { claim, pair } => {
                let (it, [first, second]) = (Arc::clone(&self.duties.claims[claim].0), self.duties.pairs[pair]);
                require(self.verdict(&it, first)? != Some(true) || self.verdict(&it, second)? != Some(true))
            }
            Duty::Item { claim, item } => {
                let (it, claim) = self.duties.claims[claim].clone();
                require(claim != Claim::No(self.verdict(&it, item)?))
            }
            Duty::Member { equal, name } => self.have_equal_member(self.duties.equals[equal], name),
            Duty::Rules { place, are_replaced } => {
                self.obey(place, |it| (it.is_gone || it.is_same(goal)) == are_replaced)
            }
        }
    }

    fn example(&mut self, it: &Loop, verdict: Option<bool>) -> Outcome<PlaceId> {
        let item = self.some_item(it.range)?.ok_or(Stop::GiveUp)?;
        self.duties.items += 1;
        require(self.verdict(it, item)? == verdict).map(|()| item)
    }

    fn have_equal_member(&mut self, (pair, edition): ([PlaceId; 2], Edition), name: Text) -> Outcome<()> {
        let is_declared = self.places[pair[0]].node(edition).child(&name).is_some();
        let [Some(one), Some(other)] = pair.map(|it| self.below(it, Step::Field(name.clone())).filter(|_| is_declared))
        else {
            return Ok(());
        };
        match (self.found(one, edition)?, self.found(other, edition)?) {
            (Found::Value(Some(one)), Found::Value(Some(other))) => {
                require(self.surely_equal(&one, &other, edition)? != Some(false))
            }
            (Found::Missing, Found::Value(_)) | (Found::Value(_), Found::Missing) => Err(Stop::Contradiction),
            _ => Ok(()),
        }
    }

    /// The stored object passed the rules too, but nothing is known of the one before it.
    fn obey(&mut self, id: PlaceId, is_wanted: impl Fn(&Premise) -> bool) -> Outcome<()> {
        let place = self.places[id];
        if place.has_old_node() && !place.old.rules.is_empty() {
            let premises = self.prover.premises(place.old, place.new);
            for premise in premises.iter().filter(|it| is_wanted(it) && !(place.is_stored && it.is_transition)) {
                require(self.run(premise, id, Edition::Old)? != Some(false))?;
            }
        }
        Ok(())
    }
}
