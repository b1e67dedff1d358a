//! What a case knows of numbers: an interval for each, and their order among each other.

use kratchet_cel::{Form, Sort, Term};
use kratchet_crd::{Bound, Schema};

use super::case::{Case, Edition, Key, Outcome, Stop, SymbolId, Val, require};
use super::places::PlaceId;
use super::terms::Scope;

/// Up to here a float holds each whole number, and the sum of any two.
const LARGEST: f64 = (1u64 << 52) as f64;
/// No request has room for more characters or items.
const LARGEST_SIZE: f64 = u32::MAX as f64;

/// A number, and whether the end lies just below it (-1), on it, or just above.
type End = (f64, i8);

#[derive(Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: End,
    pub high: End,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Relation {
    low: SymbolId,
    high: SymbolId,
    is_strict: bool,
}

impl Interval {
    pub const ALL: Self = Self::of(f64::NEG_INFINITY, f64::INFINITY);

    pub const fn of(low: f64, high: f64) -> Self {
        Self { low: (low, 0), high: (high, 0) }
    }

    fn is_small(self) -> bool {
        self.low.0.abs() < LARGEST && self.high.0.abs() < LARGEST
    }

    fn of_whole_numbers(self) -> Self {
        let low = if self.low.1 > 0 { self.low.0.floor() + 1.0 } else { self.low.0.ceil() };
        Self::of(low, if self.high.1 < 0 { self.high.0.ceil() - 1.0 } else { self.high.0.floor() })
    }
}

impl Case<'_> {
    /// `None` for what is no number, or could be one that has no order.
    fn interval(&self, value: &Val) -> Option<Interval> {
        let exact = |number: f64| Some(Interval::of(number, number)).filter(|it| it.is_small());
        match value {
            Val::Int(it) | Val::Microseconds(it) => exact(*it as f64),
            Val::Double(bits) => exact(f64::from_bits(*bits)),
            Val::Symbol(id) => match &self.symbols[*id] {
                it if matches!(it.sort, Sort::Int | Sort::Duration) => Some(it.interval),
                it => (it.sort == Sort::Double && it.node.is_some()).then_some(it.interval),
            },
            _ => None,
        }
    }

    pub fn less(&mut self, left: &Val, right: &Val) -> Outcome<Option<bool>> {
        let is_constant = |it: &Val| !matches!(it, Val::Symbol(_));
        let is_comparable = match (self.sort(left), self.sort(right)) {
            (Sort::Int, Sort::Double) | (Sort::Double, Sort::Int) => is_constant(left) || is_constant(right),
            (one, other) => one == other,
        };
        self.pick_choice(left)?;
        self.pick_choice(right)?;
        let Some((one, other)) = self.interval(left).zip(self.interval(right)).filter(|_| is_comparable) else {
            return Ok(None);
        };
        if left == right || one.high < other.low || one.low >= other.high {
            return Ok(Some(one.high < other.low));
        }
        let is_less = self.decide(Key::call("is less", [left.clone(), right.clone()]));
        if is_less { self.assume_less(left, right, true) } else { self.assume_less(right, left, false) }?;
        Ok(Some(is_less))
    }

    /// Each value of an `enum` of whole numbers is a case.
    fn pick_choice(&mut self, value: &Val) -> Outcome<()> {
        let Val::Symbol(id) = *value else { return Ok(()) };
        let choices = self.symbols[id].node.filter(|_| self.sort(value) == Sort::Int).map_or(&[][..], |it| &it.choices);
        let numbers = choices.iter().map(|it| it.as_int().map(|it| it as f64).filter(|it| it.abs() < LARGEST));
        let Some(numbers) = numbers.collect::<Option<Vec<f64>>>().filter(|it| !it.is_empty()) else { return Ok(()) };
        let number = self.choose(Key::call("choice", [value.clone()]), &numbers);
        self.narrow(id, Interval::of(number, number))
    }

    pub fn assume_less(&mut self, low: &Val, high: &Val, is_strict: bool) -> Outcome<()> {
        let Some((lower, higher)) = self.interval(low).zip(self.interval(high)) else { return Ok(()) };
        let step = i8::from(is_strict);
        if let (Val::Symbol(low), Val::Symbol(high)) = (low, high)
            && let relation = (Relation { low: *low, high: *high, is_strict })
            && !self.relations.contains(&relation)
        {
            require(self.chain(*high, *low).is_none_or(|has_strict_link| !has_strict_link && !is_strict))?;
            self.relations.push(relation);
        }
        if let Val::Symbol(id) = high {
            self.narrow(*id, Interval { low: (lower.low.0, lower.low.1.max(step)), ..Interval::ALL })?;
        }
        if let Val::Symbol(id) = low {
            self.narrow(*id, Interval { high: (higher.high.0, higher.high.1.min(-step)), ..Interval::ALL })?;
        }
        Ok(())
    }

    /// If relations lead up from one symbol to the other: whether a strict one can be among them.
    fn chain(&self, from: SymbolId, to: SymbolId) -> Option<bool> {
        let (mut reached, mut next) = (vec![(from, false)], 0);
        while let Some((at, is_strict)) = reached.get(next).copied() {
            for relation in self.relations.iter().filter(|it| it.low == at) {
                let arrival = (relation.high, is_strict || relation.is_strict);
                reached.extend((!reached.contains(&arrival)).then_some(arrival));
            }
            next += 1;
        }
        reached.into_iter().filter(|(at, _)| *at == to).map(|(_, is_strict)| is_strict).max()
    }

    pub fn narrow(&mut self, id: SymbolId, limit: Interval) -> Outcome<()> {
        let before = self.symbols[id].interval;
        let low = if limit.low > before.low && limit.low.0.abs() < LARGEST { limit.low } else { before.low };
        let high = if limit.high < before.high && limit.high.0.abs() < LARGEST { limit.high } else { before.high };
        let after = Interval { low, high };
        let after = if self.symbols[id].sort == Sort::Int { after.of_whole_numbers() } else { after };
        require(after.low <= after.high)?;
        self.symbols[id].interval = after;
        if after != before {
            self.spend()?;
            let touched: Vec<Relation> =
                self.relations.iter().filter(|it| it.low == id || it.high == id).copied().collect();
            touched
                .iter()
                .try_for_each(|it| self.assume_less(&Val::Symbol(it.low), &Val::Symbol(it.high), it.is_strict))?;
        }
        Ok(())
    }

    /// The server cuts off the fraction of a bound for a whole value, so such a bound says less than it seems to.
    pub fn assume_bounds(&mut self, id: SymbolId, node: &Schema) -> Outcome<()> {
        let end = |bound: Option<Bound>, inwards: i8, otherwise: End| match bound {
            Some(it) if it.limit.fract() == 0.0 => (it.limit, inwards * i8::from(it.is_exclusive)),
            Some(it) => (if inwards > 0 { it.limit.floor() } else { it.limit.ceil() }, 0),
            None => otherwise,
        };
        self.narrow(
            id,
            Interval { low: end(node.minimum, 1, Interval::ALL.low), high: end(node.maximum, -1, Interval::ALL.high) },
        )
    }

    pub fn size_of_place(&mut self, place: PlaceId) -> Outcome {
        let node = self.places[place].old;
        self.size_within(Val::Place(place), if node.items.is_some() { node.item_count } else { node.property_count })
    }

    pub fn size_within(&mut self, sized: Val, bounds: kratchet_crd::Bounds) -> Outcome {
        let id = self.symbol(Key::call("length", [sized]), Sort::Int);
        let most = bounds.max.map_or(LARGEST_SIZE, |most| LARGEST_SIZE.min(most as f64));
        self.narrow(id, Interval::of(bounds.min.unwrap_or(0).max(0) as f64, most))?;
        Ok(Val::Symbol(id))
    }

    /// `None` where it could overflow.
    pub fn sum(&mut self, left: &Val, operator: &str, right: &Val) -> Outcome<Option<Val>> {
        let small = |it| self.interval(it).filter(|interval| interval.is_small() && self.sort(it) == Sort::Int);
        let Some((one, other)) = small(left).zip(small(right)) else { return Ok(None) };
        let (low, high) = match operator {
            "+" => (one.low.0 + other.low.0, one.high.0 + other.high.0),
            _ => (one.low.0 - other.high.0, one.high.0 - other.low.0),
        };
        if low == high {
            return Ok(Some(Val::Int(low as i64)));
        }
        let id = self.symbol(Key::call(operator, [left.clone(), right.clone()]), Sort::Int);
        self.narrow(id, Interval::of(low, high)).map(|()| Some(Val::Symbol(id)))
    }

    /// A long sum of choices would have too many cases.
    pub fn summand(&mut self, term: &Term, scope: &Scope, edition: Edition) -> Outcome {
        let mut hull = Interval::of(f64::INFINITY, f64::NEG_INFINITY);
        let widen = |case: &mut Self| {
            let value = case.value(term, scope, edition)?;
            let interval = case.interval(&value).filter(|_| case.sort(&value) == Sort::Int).ok_or(Stop::GiveUp)?;
            hull = Interval::of(hull.low.0.min(interval.low.0), hull.high.0.max(interval.high.0));
            Ok(())
        };
        if !(self.attempt.blurs_sums && term.form == Form::Conditional && self.in_every_case(widen)) {
            return self.value(term, scope, edition);
        }
        self.has_costly_call = true;
        let id = self.symbol(self.key_of(term, scope, edition), Sort::Int);
        self.narrow(id, hull).map(|()| Val::Symbol(id))
    }
}
