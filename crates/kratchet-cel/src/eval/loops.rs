//! The macros that declare names. The charges are those of the expressions that the server expands them to.

use super::Evaluator;
use crate::syntax::{Bind, Binding, Fold, Loop};
use crate::value::{Fault, Focus, Map, Outcome, Val};

/// What a loop has gathered.
#[derive(Default)]
struct Tally<'a> {
    is_decided: bool,
    /// `all` and `exists` report it only if no item decides.
    fault: Option<Fault<'a>>,
    matches: usize,
    /// What was read of the first item that a filter let through.
    culprit: Option<Focus<'a>>,
    items: Vec<Val<'a>>,
    entries: Vec<(Val<'a>, Val<'a>)>,
}

impl<'a> Evaluator<'a, '_> {
    pub(super) fn looped(&mut self, it: &'a Loop) -> Outcome<'a> {
        let (list, entries) = match self.value(&it.range)? {
            Val::List(list) => (Some(list), Vec::new()),
            Val::Map(map) => (None, map.entries(&self.run)?),
            _ => return Err(Fault::Failed("only lists and maps have items to visit")),
        };
        let (outer, mut tally, range) = (self.locals.len(), Tally::default(), self.run.focus.get());
        for index in 0..list.map_or(entries.len(), |list| list.len()) {
            self.run.work(8)?;
            self.run.charge(it.fold.cost_to_go_on())?;
            if tally.is_decided {
                break;
            }
            let item = list.map(|list| (Val::Int(index as i64), list.get(&self.run, index)));
            let Some((key, value)) = item.or_else(|| entries.get(index).copied()) else { break };
            match it.names.len() {
                1 => self.locals.push(if list.is_some() { value } else { Ok(key) }),
                _ => self.locals.extend([Ok(key), value]),
            }
            let step = self.step(it, key, &mut tally);
            self.locals.truncate(outer);
            match step {
                Err(fault) if !fault.is_fatal() && matches!(it.fold, Fold::All | Fold::Exists) => {
                    tally.culprit = tally.culprit.or(self.run.focus.get());
                    tally.fault = Some(fault.after(tally.fault));
                }
                other => other?,
            }
        }
        if !tally.is_decided {
            self.run.focus.set(tally.culprit.or(range));
        }
        self.finish(it.fold, tally)
    }

    fn step(&mut self, it: &'a Loop, key: Val<'a>, tally: &mut Tally<'a>) -> Outcome<'a, ()> {
        if let Some(filter) = &it.filter
            && !self.condition(filter)?
        {
            return Ok(());
        }
        if it.filter.is_some() {
            tally.culprit = tally.culprit.or(self.run.focus.get());
        }
        let value = match it.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => Val::Bool(self.condition(&it.body)?),
            _ => self.value(&it.body)?,
        };
        match (it.fold, value) {
            (Fold::All | Fold::Exists, _) => tally.is_decided = value.as_bool()? == (it.fold == Fold::Exists),
            (Fold::ExistsOne, _) if !value.as_bool()? => return Ok(()),
            (Fold::ExistsOne, _) => tally.matches += 1,
            (Fold::List, _) => tally.items.push(value),
            (Fold::MapValues, _) => tally.entries.push((key, value)),
            (Fold::MapEntries, Val::Map(map)) => {
                self.run.reserve(tally.entries.len() * 2 * size_of::<Val>())?;
                for (key, value) in map.entries(&self.run)? {
                    tally.entries.push((key, value?));
                }
            }
            (Fold::MapEntries, _) => return Err(Fault::NoOverload("`transformMapEntry` needs a map for each entry")),
        }
        self.run.charge(if it.fold == Fold::List && it.body.is_constant { 2 } else { it.fold.cost_to_gather() })
    }

    fn finish(&self, fold: Fold, tally: Tally<'a>) -> Outcome<'a> {
        self.run.charge(fold.cost_to_finish())?;
        match fold {
            Fold::All | Fold::Exists if tally.is_decided => Ok(Val::Bool(fold == Fold::Exists)),
            Fold::All | Fold::Exists => tally.fault.map_or(Ok(Val::Bool(fold == Fold::All)), Err),
            Fold::ExistsOne => Ok(Val::Bool(tally.matches == 1)),
            Fold::List => self.run.list(tally.items),
            Fold::MapValues | Fold::MapEntries => {
                let count = tally.entries.len();
                let map = Map::build(&self.run, tally.entries)?;
                if map.len() == count { Ok(Val::Map(map)) } else { Err(Fault::Failed("two entries have one key")) }
            }
        }
    }

    pub(super) fn bind(&mut self, it: &'a Bind) -> Outcome<'a> {
        let before = self.run.cost.get();
        let value = match (it.binding, self.value(&it.value)) {
            (Binding::Plain, value) if !value.is_err_and(Fault::is_fatal) => value,
            (_, Ok(Val::Optional(None))) => return self.run.charge(2).map(|()| Val::Optional(None)),
            (_, Ok(Val::Optional(Some(inner)))) => {
                // The server evaluates the target twice.
                self.run.charge(self.run.cost.get() - before + 2 + u64::from(it.binding == Binding::OptMap))?;
                Ok(*inner)
            }
            (_, other) => return other.and(Err(Fault::NoOverload("`optMap` and `optFlatMap` need an optional"))),
        };
        self.locals.push(value);
        let body = self.value(&it.body);
        self.locals.pop();
        if it.binding == Binding::OptMap { Ok(self.run.optional(Some(body?))) } else { body }
    }
}
