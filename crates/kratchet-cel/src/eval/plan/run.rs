//! Runs a plan. `None` anywhere means that it gives up.

use std::cell::OnceCell;

use kratchet_syntax::{Value, is_same_name};

use super::{Application, Argument, Loop, Number, Place, Plan, SLOTS, Step, Test, Word};
use crate::budget::Budget;
use crate::cost;
use crate::environment::Environment;
use crate::eval::call::MAX_ARGUMENTS;
use crate::eval::{Arena, Evaluator};
use crate::syntax::Fold;
use crate::types::Schema;
use crate::value::{Outcome, Val};

/// Items can be visited at no cost, so they are counted too.
const MOST_VISITS: usize = 1_000_000;

struct Runner<'a> {
    slots: [&'a Value; SLOTS],
    cost: u64,
    visits: usize,
    environment: &'a Environment,
    arena: &'a OnceCell<Arena>,
    /// Made at the first call of the library.
    evaluator: Option<Evaluator<'a, 'a>>,
}

impl Plan {
    /// The result and its cost.
    pub fn run(&self, environment: &Environment, bindings: &[(&str, &Value)]) -> Option<(bool, u64)> {
        let (arena, slots) = (OnceCell::new(), [Value::absent(); SLOTS]);
        let mut runner = Runner { slots, cost: 0, visits: 0, environment, arena: &arena, evaluator: None };
        for (slot, variable) in runner.slots.iter_mut().zip(&self.variables) {
            *slot = bindings.iter().find(|(name, _)| is_same_name(name, variable)).map_or(*slot, |(_, value)| value);
        }
        let result = runner.test(&self.root)?;
        (runner.cost <= Budget::PER_CALL).then_some((result, runner.cost))
    }
}

impl<'a> Runner<'a> {
    fn test(&mut self, test: &'a Test) -> Option<bool> {
        match test {
            Test::Literal(flag) => Some(*flag),
            Test::Read(place) => self.read(place)?.as_bool(),
            Test::Has(holder, name, schema) => {
                let value = self.read(holder)?.as_map()?.get(name).filter(|value| !value.is_null());
                value.map_or(Some(false), |value| self.fits(value, schema).then_some(true))
            }
            Test::Not(operand) => self.test(operand).map(|flag| self.costing(1, !flag)),
            Test::Logic { decisive, terms } => {
                for term in terms {
                    if self.test(term)? == *decisive {
                        return Some(*decisive);
                    }
                }
                Some(!decisive)
            }
            Test::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branch = if self.test(condition)? { then } else { otherwise };
                self.test(branch)
            }
            Test::SameWords { words, is_wanted } => {
                let (left, right) = (self.word(&words[0])?, self.word(&words[1])?);
                Some(self.costing(cost::of_comparing(left, right), is_same_name(left, right) == *is_wanted))
            }
            Test::SameTests { tests, is_wanted } => {
                let is_same = self.test(&tests[0])? == self.test(&tests[1])?;
                Some(self.costing(1, is_same == *is_wanted))
            }
            Test::Order { numbers, holds } => {
                let order = self.number(&numbers[0])?.cmp(&self.number(&numbers[1])?);
                Some(self.costing(1, holds[(order as i8 + 1) as usize]))
            }
            Test::Among(word, choices) => self.word(word).map(|word| choices.iter().any(|it| is_same_name(it, word))),
            Test::Quantifier(it) => self.quantifier(it),
            Test::Call(application) => self.apply(application)?.as_bool().ok(),
        }
    }

    #[inline]
    fn number(&mut self, number: &'a Number) -> Option<i64> {
        if let Number::Literal(number) = number { Some(*number) } else { self.computed_number(number) }
    }

    fn computed_number(&mut self, number: &'a Number) -> Option<i64> {
        match number {
            Number::Literal(number) => Some(*number),
            Number::Read(place) => self.read(place)?.as_int(),
            Number::Items(list) => self.read(list)?.as_list().map(|items| self.costing(1, items.len() as i64)),
            Number::Characters(word) => self.word(word).map(|text| self.costing(1, Val::Str(text).size() as i64)),
            Number::Matches(it) => self.matches(it).map(|count| self.costing(1, count)),
            Number::Sum(terms) => {
                let sum = self.number(&terms[0])?.checked_add(self.number(&terms[1])?)?;
                Some(self.costing(1, sum))
            }
            Number::Conditional(parts) => {
                let (condition, [then, otherwise]) = &**parts;
                let branch = if self.test(condition)? { then } else { otherwise };
                self.number(branch)
            }
            Number::Call(application) => {
                if let Val::Int(number) = self.apply(application)? {
                    Some(number)
                } else {
                    None
                }
            }
        }
    }

    #[inline]
    fn word(&mut self, word: &'a Word) -> Option<&'a str> {
        match word {
            Word::Literal(text) => Some(text),
            Word::Read(place) => self.read(place)?.as_str(),
        }
    }

    #[inline]
    fn read(&mut self, place: &Place) -> Option<&'a Value> {
        self.cost += place.cost;
        place.steps.iter().try_fold(self.slots[place.slot % SLOTS], |holder, step| match step {
            Step::Field(name) => holder.as_map()?.get(name),
            Step::Item(index) => holder.as_list()?.get(*index),
        })
    }

    #[inline(always)]
    fn costing<T>(&mut self, cost: u64, result: T) -> T {
        self.cost += cost;
        result
    }

    #[inline(never)]
    fn quantifier(&mut self, it: &'a Loop) -> Option<bool> {
        if it.fold == Fold::ExistsOne {
            return self.matches(it).map(|count| count == 1);
        }
        let (decisive, mut is_decided) = (it.fold == Fold::Exists, false);
        for item in self.items(it)? {
            self.cost += it.fold.cost_to_go_on();
            if is_decided {
                break;
            }
            is_decided = self.holds_for(item, it)? == decisive;
            self.cost += it.fold.cost_to_gather();
        }
        Some(self.costing(it.fold.cost_to_finish(), is_decided == decisive))
    }

    fn matches(&mut self, it: &'a Loop) -> Option<i64> {
        let mut count = 0;
        for item in self.items(it)? {
            if self.holds_for(item, it)? {
                // A filter reads the item that it keeps.
                let is_read = it.fold == Fold::List;
                (!is_read || self.fits(item, it.range.schema.element())).then_some(())?;
                count += self.costing(u64::from(is_read) + it.fold.cost_to_gather(), 1);
            }
        }
        Some(self.costing(it.fold.cost_to_finish(), count))
    }

    #[inline]
    fn items(&mut self, it: &Loop) -> Option<&'a [Value]> {
        let items = self.read(&it.range)?.as_list()?;
        self.visits += items.len();
        (self.visits <= MOST_VISITS).then_some(items)
    }

    #[inline]
    fn holds_for(&mut self, item: &'a Value, it: &'a Loop) -> Option<bool> {
        self.slots[it.slot % SLOTS] = item;
        self.test(&it.condition).filter(|_| self.cost <= Budget::PER_CALL)
    }

    /// Whether the value can be read as its schema says.
    #[inline]
    fn fits(&mut self, value: &'a Value, schema: &'a Schema) -> bool {
        Val::of_plain_input(value, schema).is_some() || self.convert(value, schema).is_some()
    }

    #[inline(never)]
    fn convert(&mut self, value: &'a Value, schema: &'a Schema) -> Option<Val<'a>> {
        self.with_evaluator(|evaluator| Val::of_input(&evaluator.run, value, schema))
    }

    #[inline(never)]
    fn apply(&mut self, Application { call, arguments }: &'a Application) -> Option<Val<'a>> {
        let mut values = [Val::Null; MAX_ARGUMENTS];
        for (value, argument) in values.iter_mut().zip(arguments) {
            *value = match argument {
                Argument::Literal(literal) => literal.value(),
                Argument::Read(place) => {
                    let value = self.read(place).filter(|value| !value.is_null())?;
                    Val::of_plain_input(value, &place.schema).or_else(|| self.convert(value, &place.schema))?
                }
                Argument::Test(test) => Val::Bool(self.test(test)?),
                Argument::Number(number) => Val::Int(self.number(number)?),
                Argument::Call(inner) => self.apply(inner)?,
            };
        }
        let values = values.get(..arguments.len())?;
        self.with_evaluator(|evaluator| evaluator.dispatch(call, values))
    }

    #[inline]
    fn with_evaluator(&mut self, work: impl FnOnce(&mut Evaluator<'a, 'a>) -> Outcome<'a>) -> Option<Val<'a>> {
        let new = || Evaluator::new(self.environment, &[], self.arena.get_or_init(Arena::default));
        let evaluator = self.evaluator.get_or_insert_with(new);
        evaluator.run.cost.set(self.cost);
        let result = work(evaluator);
        self.cost = evaluator.run.cost.get();
        result.ok()
    }
}
