//! The most that an expression can cost. It decides whether a CRD is accepted, so it keeps the server's blind spots.

use std::cell::RefCell;

use super::path::{Path, Step};
use super::{Estimate, LIST_COST, MAP_COST, MissingBound, OBJECT_COST};
use crate::environment::Environment;
use crate::library::Access;
use crate::syntax::{Bind, Binding, Expr, Fold, Kind, Literal, Loop};
use crate::types::{Schema, Type};

/// From this release the server follows sizes through literals, loops and bound names.
const TRACKS_SIZES: u8 = 33;
/// The size that a missing bound is given, to learn whether it would help.
const TRIAL_SIZE: u64 = 4;
const MAX_TRIALS: usize = 20;

/// In characters, bytes, items or entries.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub min: u64,
    pub max: u64,
}

impl Size {
    pub const UNKNOWN: Self = Self::up_to(u64::MAX);

    pub const fn exactly(size: u64) -> Self {
        Self { min: size, max: size }
    }

    pub const fn up_to(max: u64) -> Self {
        Self { min: 0, max }
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }

    pub fn times(self, other: Self) -> Self {
        Self { min: self.min.saturating_mul(other.min), max: self.max.saturating_mul(other.max) }
    }
}

/// The sizes of what a built list or map holds.
#[derive(Clone, Copy)]
pub(super) struct Contents {
    is_list: bool,
    keys: Size,
    pub values: Size,
}

impl Contents {
    fn of_list(values: Size) -> Self {
        Self { is_list: true, keys: Size::exactly(1), values }
    }

    pub fn union(left: Option<Self>, right: Option<Self>) -> Option<Self> {
        let (left, right) = left.zip(right)?;
        Some(Self { keys: left.keys.union(right.keys), values: left.values.union(right.values), ..left })
    }
}

/// What is known of an expression.
#[derive(Clone, Default)]
pub(super) struct Facts<'e> {
    pub cost: u64,
    pub path: Path<'e>,
    pub size: Option<Size>,
    /// Counts only if neither `size` nor the path tells.
    pub last_resort: Option<Size>,
    pub contents: Option<Contents>,
}

impl Facts<'_> {
    pub fn costing(costs: impl IntoIterator<Item = u64>) -> Self {
        Self { cost: costs.into_iter().fold(0, u64::saturating_add), ..Self::default() }
    }
}

pub(super) struct Estimator<'e> {
    pub environment: &'e Environment,
    /// Each with the range that it runs over, for older releases, which derive its path anew at each use.
    locals: Vec<(Facts<'e>, Option<Step<'e>>)>,
    on_trial: Option<&'e Schema>,
    /// The schemas without a bound whose size was asked for.
    unbounded: RefCell<Vec<(&'e Schema, MissingBound)>>,
}

pub(crate) fn most(environment: &Environment, root: &Expr) -> u64 {
    Estimator::new(environment, None).visit(root).cost
}

pub(crate) fn estimate(environment: &Environment, root: &Expr) -> Estimate {
    let mut estimator = Estimator::new(environment, None);
    let cost = estimator.visit(root).cost;
    let tried = |(schema, bound)| (Estimator::new(environment, Some(schema)).visit(root).cost, bound);
    let mut trials: Vec<_> = estimator.unbounded.take().into_iter().map(tried).collect();
    trials.retain(|(lowered, _)| *lowered < cost);
    trials.sort_by_key(|(lowered, _)| *lowered);
    Estimate { cost, missing_bounds: trials.into_iter().map(|(_, bound)| bound).collect() }
}

impl<'e> Estimator<'e> {
    fn new(environment: &'e Environment, on_trial: Option<&'e Schema>) -> Self {
        Self { environment, on_trial, locals: Vec::new(), unbounded: RefCell::default() }
    }

    pub fn tracks_sizes(&self) -> bool {
        self.environment.server >= TRACKS_SIZES
    }

    pub fn size_at(&self, path: &Path<'e>) -> Option<Size> {
        let (schema, server) = (path.schema(self.environment)?, self.environment.server);
        if self.on_trial.is_some_and(|it| it.is(schema)) {
            return Some(Size::up_to(TRIAL_SIZE));
        }
        let mut unbounded = self.unbounded.borrow_mut();
        if let Some(keyword) = schema.missing_bound(server)
            && unbounded.len() < MAX_TRIALS
            && !unbounded.iter().any(|(known, _)| known.is(schema))
        {
            unbounded.push((schema, MissingBound { path: path.describe(self.environment), keyword }));
        }
        Some(Size::up_to(schema.max_size(server)))
    }

    pub fn known_size(&self, facts: &Facts<'e>) -> Option<Size> {
        facts.size.or_else(|| self.size_at(&facts.path)).or(facts.last_resort)
    }

    pub fn size(&self, facts: &Facts<'e>) -> Size {
        self.known_size(facts).unwrap_or(Size::UNKNOWN)
    }

    /// Newer releases look up the size of an argument at once, before anything can overwrite its path.
    pub fn argument(&mut self, expr: &'e Expr) -> Facts<'e> {
        let facts = self.visit(expr);
        if self.tracks_sizes() { Facts { size: self.known_size(&facts), ..facts } } else { facts }
    }

    fn visit(&mut self, expr: &'e Expr) -> Facts<'e> {
        let named = |step| Facts { path: Path::start(step), ..Facts::costing([1]) };
        let mut facts = match &expr.kind {
            Kind::Literal(it) => Facts { size: Some(Size::exactly(self.length(it))), ..Facts::default() },
            Kind::Variable(index) => named(Step::Variable(*index)),
            Kind::Name(_) | Kind::TypeName(_) => named(Step::Other),
            Kind::Local(index) => self.local(*index),
            Kind::Select(operand, field, access) => self.select(operand, field, *access),
            Kind::Call(call) => self.call(call),
            Kind::Logic { terms, .. } => Facts::costing(terms.iter().map(|term| self.visit(term).cost)),
            Kind::Conditional(parts) => self.conditional(parts),
            Kind::List(items) => self.collection(true, items.iter().map(|item| (None, &item.value))),
            Kind::Map(entries) => self.collection(false, entries.iter().map(|(key, item)| (Some(key), &item.value))),
            Kind::Construct(_, fields) => {
                Facts::costing(fields.iter().map(|(_, item)| self.visit(&item.value).cost).chain([OBJECT_COST]))
            }
            Kind::Loop(it) => self.looped(it),
            Kind::Bind(it) => self.bind(it),
        };
        if self.is_scalar(&expr.ty) {
            facts.last_resort = Some(Size::exactly(1));
        }
        facts
    }

    fn length(&self, literal: &Literal) -> u64 {
        match literal {
            Literal::String(text) if self.environment.server < 28 => text.len() as u64,
            _ => literal.value().size(),
        }
    }

    fn is_scalar(&self, ty: &Type) -> bool {
        matches!(ty, Type::Bool | Type::Int | Type::Uint | Type::Double | Type::Duration | Type::Timestamp)
            || self.tracks_sizes() && ty.inside_optional().is_some_and(|inner| self.is_scalar(inner))
    }

    fn local(&self, index: usize) -> Facts<'e> {
        let (facts, step) = self.locals.get(index).cloned().unwrap_or_default();
        Facts { cost: 1, path: step.map_or_else(|| facts.path.clone(), |step| facts.path.join(step)), ..facts }
    }

    fn select(&mut self, operand: &'e Expr, field: &'e str, access: Access) -> Facts<'e> {
        let Facts { cost, path, .. } = self.visit(operand);
        match access {
            Access::Presence if self.environment.server < 28 => Facts::default(),
            Access::Presence => Facts::costing([cost, (self.environment.server == 28).into()]),
            Access::Optional => Facts::costing([cost, 1]),
            Access::Value => {
                let own = matches!(operand.ty, Type::Map(..) | Type::Object(_)).into();
                Facts { path: path.join(Step::Field(field)), ..Facts::costing([cost, own]) }
            }
        }
    }

    fn conditional(&mut self, parts: &'e [Expr; 3]) -> Facts<'e> {
        let [condition, then, otherwise] = parts.each_ref().map(|part| self.argument(part));
        Facts {
            size: Some(self.size(&then).union(self.size(&otherwise))),
            contents: Contents::union(then.contents, otherwise.contents),
            ..Facts::costing([condition.cost, then.cost.max(otherwise.cost)])
        }
    }

    fn collection(&mut self, is_list: bool, parts: impl Iterator<Item = (Option<&'e Expr>, &'e Expr)>) -> Facts<'e> {
        let (mut cost, mut count, mut contents) = (if is_list { LIST_COST } else { MAP_COST }, 0, None);
        for (key, value) in parts {
            let (key, value) = (key.map(|key| self.visit(key)), self.visit(value));
            cost = cost.saturating_add(key.as_ref().map_or(0, |key| key.cost)).saturating_add(value.cost);
            let keys = key.map_or(Size::exactly(1), |key| self.size(&key));
            let own = Some(Contents { is_list, keys, values: self.size(&value) });
            (count, contents) = (count + 1, Contents::union(contents, own).or(own));
        }
        let empty = Contents { is_list, keys: Size::exactly(is_list.into()), values: Size::exactly(0) };
        let contents = contents.or(Some(empty)).filter(|_| self.tracks_sizes());
        Facts { cost, size: Some(Size::exactly(count)), contents, ..Facts::default() }
    }

    fn declare(&mut self, it: &Loop, range: &Facts<'e>) {
        let is_list = range.contents.map_or(matches!(it.range.ty, Type::List(_)), |contents| contents.is_list);
        let at = |path, last_resort| Facts { path, last_resort, ..Facts::default() };
        if !self.tracks_sizes() {
            self.locals.push(match it.range.ty {
                Type::List(_) => (at(range.path.clone(), None), Some(Step::Element)),
                Type::Map(..) => (at(range.path.clone(), None), Some(Step::Key)),
                _ => Default::default(),
            });
            self.locals.extend(it.names.iter().skip(1).map(|_| (at(Path::start(Step::Other), None), None)));
            return;
        }
        if !is_list || it.names.len() == 2 {
            let path = range.path.join(if is_list { Step::Other } else { Step::Key });
            self.locals.push((at(path, range.contents.map(|contents| contents.keys)), None));
        }
        if is_list || it.names.len() == 2 {
            let path = range.path.join(Step::Element);
            self.locals.push((at(path, range.contents.map(|contents| contents.values)), None));
        }
    }

    fn looped(&mut self, it: &'e Loop) -> Facts<'e> {
        let (range, outer) = (self.visit(&it.range), self.locals.len());
        self.declare(it, &range);
        let filter = it.filter.as_ref().map_or(0, |filter| self.visit(filter).cost);
        let body = self.argument(&it.body);
        self.locals.truncate(outer);
        let count = self.size(&range);
        let each = Facts::costing([it.fold.cost_to_go_on(), filter, body.cost, it.fold.cost_to_gather()]).cost;
        let start = match it.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => 0,
            Fold::List => LIST_COST,
            Fold::MapValues | Fold::MapEntries => MAP_COST,
        };
        let is_collected = it.fold == Fold::List && self.tracks_sizes();
        Facts {
            size: Some(count).filter(|_| self.environment.server >= 30 && (start > 0 || !self.tracks_sizes())),
            contents: is_collected.then(|| Contents::of_list(Size::up_to(self.size(&body).max))),
            ..Facts::costing([range.cost, start, count.max.saturating_mul(each), it.fold.cost_to_finish()])
        }
    }

    /// The server expands it to a loop over an empty list.
    fn bind(&mut self, it: &'e Bind) -> Facts<'e> {
        let value = self.visit(&it.value);
        let local = match it.binding {
            _ if !self.tracks_sizes() => Facts { path: Path::start(Step::Other), ..Facts::default() },
            Binding::Plain => Facts { last_resort: self.known_size(&value), size: None, ..value.clone() },
            Binding::OptMap | Binding::OptFlatMap => Facts::default(),
        };
        self.locals.push((local, None));
        let body = self.visit(&it.body);
        self.locals.pop();
        let plain = Facts::costing([LIST_COST, value.cost, body.cost]);
        match it.binding {
            Binding::Plain if self.tracks_sizes() => {
                Facts { size: self.known_size(&body), contents: body.contents, ..plain }
            }
            Binding::Plain => Facts { size: (self.environment.server >= 30).then_some(Size::exactly(0)), ..plain },
            Binding::OptMap | Binding::OptFlatMap => {
                // It is a condition whose other branch is `optional.none()`.
                let inner =
                    if it.binding == Binding::OptMap { Some(&it.body.ty) } else { it.body.ty.inside_optional() };
                let is_small = self.tracks_sizes() && inner.is_some_and(|inner| self.is_scalar(inner));
                let own = 2 + u64::from(it.binding == Binding::OptMap);
                let size = Some(if is_small { Size::exactly(1) } else { Size::UNKNOWN });
                Facts { size, ..Facts::costing([plain.cost, value.cost, own]) }
            }
        }
    }
}
