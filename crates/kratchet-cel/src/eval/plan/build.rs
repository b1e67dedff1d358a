//! Makes a plan of a checked tree. `None` anywhere means that the expression has none.

use std::cmp::Ordering;

use super::{Application, Argument, Loop, Number, Place, Plan, SLOTS, Step, Test, Word};
use crate::environment::Environment;
use crate::library::{Access, Body};
use crate::syntax::{self, Call, Expr, Fold, Kind, Literal, Operator};
use crate::types::{Schema, Shape, Type};

/// The server charges 1 for starting a chain of fields, but not where the chain is a branch of `? :`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Operand,
    Branch,
}

struct Builder<'a> {
    environment: &'a Environment,
    /// Those of the items of the loops around the expression, from the outermost.
    locals: Vec<Schema>,
}

impl Plan {
    pub fn of(environment: &Environment, root: &Expr) -> Option<Self> {
        let root = Builder { environment, locals: Vec::new() }.test(root, Use::Operand)?;
        Some(Self { variables: environment.variables.iter().map(|it| it.name.clone()).collect(), root })
    }
}

impl Builder<'_> {
    fn test(&mut self, expr: &Expr, used: Use) -> Option<Test> {
        Some(match &expr.kind {
            _ if expr.ty != Type::Bool => return None,
            Kind::Literal(Literal::Bool(flag)) => Test::Literal(*flag),
            Kind::Select(operand, field, Access::Presence) => {
                let holder = self.place(operand, Use::Branch)?;
                let (name, schema) = holder.schema.properties()?.get(field)?;
                let (name, schema) = (name.into(), schema.clone());
                let own_cost = 1 + u64::from(used == Use::Operand && self.environment.server == 28);
                Test::Has(Place { cost: holder.cost + own_cost, ..holder }, name, schema)
            }
            Kind::Logic { decisive, terms } => {
                let terms = terms.iter().map(|term| self.test(term, Use::Operand)).collect::<Option<_>>()?;
                Test::Logic { decisive: *decisive, terms }
            }
            Kind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let condition = self.test(condition, Use::Operand)?;
                Test::Conditional([condition, self.test(then, Use::Branch)?, self.test(otherwise, Use::Branch)?].into())
            }
            Kind::Loop(it) if it.filter.is_none() && matches!(it.fold, Fold::All | Fold::Exists | Fold::ExistsOne) => {
                Test::Quantifier(self.looped(it, &it.body)?)
            }
            Kind::Call(call) if !expr.is_step() => match call.arguments.as_slice() {
                [sought, Expr { kind: Kind::List(items), is_constant: true, .. }] if call.name == "in" => {
                    let text = |item: &syntax::Item| match item.value.literal() {
                        Some(Literal::String(text)) => Some(text.clone()),
                        _ => None,
                    };
                    let choices: Box<[_]> = items.iter().map(text).collect::<Option<_>>()?;
                    Test::Among(self.word(sought).filter(|_| !choices.is_empty())?, choices)
                }
                _ => self.operation(call)?,
            },
            _ => Test::Read(self.place_of_type(expr, used, &Type::Bool)?),
        })
    }

    /// The types choose the form, so that no part is built twice.
    fn operation(&mut self, call: &Call) -> Option<Test> {
        let both_are = |ty: Type| matches!(call.arguments.as_slice(), [left, right] if left.ty == ty && right.ty == ty);
        let words = || Some([self.word(call.arguments.first()?)?, self.word(call.arguments.get(1)?)?].into());
        Some(match (call.operator, call.arguments.as_slice()) {
            (Some(Operator::Not), [operand]) => Test::Not(self.test(operand, Use::Operand)?.into()),
            (Some(Operator::Equal { is_wanted }), _) if let Some(words) = words() => {
                Test::SameWords { words, is_wanted }
            }
            (Some(Operator::Equal { is_wanted }), [left, right]) if both_are(Type::Bool) => {
                let tests = [self.test(left, Use::Operand)?, self.test(right, Use::Operand)?].into();
                Test::SameTests { tests, is_wanted }
            }
            (Some(Operator::Equal { is_wanted }), [left, right]) if both_are(Type::Int) => {
                Test::Order { numbers: self.numbers(left, right)?, holds: [!is_wanted, is_wanted, !is_wanted] }
            }
            (Some(Operator::Order(holds)), [left, right]) if both_are(Type::Int) => {
                let holds = [Ordering::Less, Ordering::Equal, Ordering::Greater].map(holds);
                Test::Order { numbers: self.numbers(left, right)?, holds }
            }
            _ => Test::Call(self.application(call)?),
        })
    }

    fn numbers(&mut self, left: &Expr, right: &Expr) -> Option<Box<[Number; 2]>> {
        Some([self.number(left, Use::Operand)?, self.number(right, Use::Operand)?].into())
    }

    fn number(&mut self, expr: &Expr, used: Use) -> Option<Number> {
        Some(match &expr.kind {
            _ if expr.ty != Type::Int => return None,
            Kind::Literal(Literal::Int(number)) => Number::Literal(*number),
            Kind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                let branches = [self.number(then, Use::Branch)?, self.number(otherwise, Use::Branch)?];
                Number::Conditional((self.test(condition, Use::Operand)?, branches).into())
            }
            Kind::Call(call) if !expr.is_step() => match (call.operator, call.arguments.as_slice()) {
                (Some(Operator::Size), [operand]) if let Some(size) = self.size(operand) => size,
                (None, [left, right]) if call.name == "+" && call.candidates.len() == 1 && !call.is_free => {
                    Number::Sum(self.numbers(left, right)?)
                }
                _ => Number::Call(self.application(call)?),
            },
            _ => Number::Read(self.place_of_type(expr, used, &Type::Int)?),
        })
    }

    fn size(&mut self, operand: &Expr) -> Option<Number> {
        match &operand.kind {
            Kind::Loop(it) => {
                let keeps_items = matches!(it.body.kind, Kind::Local(index) if index == self.locals.len());
                let filter = it.filter.as_ref().filter(|_| it.fold == Fold::List && keeps_items)?;
                self.looped(it, filter).map(Number::Matches)
            }
            _ if operand.ty == Type::String => self.word(operand).map(Number::Characters),
            _ => self.list(operand).map(Number::Items),
        }
    }

    fn word(&self, expr: &Expr) -> Option<Word> {
        match &expr.kind {
            Kind::Literal(Literal::String(text)) => Some(Word::Literal(text.clone())),
            _ => self.place_of_type(expr, Use::Operand, &Type::String).map(Word::Read),
        }
    }

    fn looped(&mut self, it: &syntax::Loop, condition: &Expr) -> Option<Box<Loop>> {
        let (range, slot) = (self.list(&it.range)?, self.environment.variables.len() + self.locals.len());
        (it.names.len() == 1 && slot < SLOTS).then_some(())?;
        self.locals.push(range.schema.element().clone());
        let condition = self.test(condition, Use::Operand);
        self.locals.pop();
        Some(Loop { fold: it.fold, range, slot, condition: condition? }.into())
    }

    fn application(&mut self, call: &Call) -> Option<Box<Application>> {
        let is_eager = matches!(call.body()?, Body::Plain(_) | Body::Search(_));
        let arguments = call.arguments.iter().map(|argument| self.argument(argument).filter(|_| is_eager));
        Some(Application { arguments: arguments.collect::<Option<_>>()?, call: call.without_arguments() }.into())
    }

    fn argument(&mut self, expr: &Expr) -> Option<Argument> {
        match (&expr.kind, &expr.ty) {
            (Kind::Literal(literal), _) => Some(Argument::Literal(literal.clone())),
            _ if let Some(place) = self.place(expr, Use::Operand) => Some(Argument::Read(place)),
            (_, Type::Bool) => self.test(expr, Use::Operand).map(Argument::Test),
            (_, Type::Int) => self.number(expr, Use::Operand).map(Argument::Number),
            (Kind::Call(call), _) => self.application(call).map(Argument::Call),
            _ => None,
        }
    }

    fn list(&self, expr: &Expr) -> Option<Place> {
        self.place(expr, Use::Operand).filter(|it| matches!(it.schema.shape(), Shape::List(..)))
    }

    fn place_of_type(&self, expr: &Expr, used: Use, wanted: &Type) -> Option<Place> {
        self.place(expr, used).filter(|it| matches!(it.schema.shape(), Shape::Plain(ty) if ty == wanted))
    }

    fn place(&self, expr: &Expr, used: Use) -> Option<Place> {
        let mut steps = Vec::new();
        let (slot, schema) = self.follow(expr, &mut steps).filter(|(slot, _)| *slot < SLOTS)?;
        let cost = steps.len() as u64 + u64::from(used == Use::Operand);
        Some(Place { slot, steps: steps.into(), schema: schema.clone(), cost })
    }

    /// The slot at which a chain starts, and the schema at which it ends.
    fn follow(&self, expr: &Expr, steps: &mut Vec<Step>) -> Option<(usize, &Schema)> {
        let variables = &self.environment.variables;
        match &expr.kind {
            Kind::Variable(index) => Some((*index, &variables.get(*index).filter(|it| !it.is_optional)?.schema)),
            Kind::Local(index) => Some((variables.len() + index, self.locals.get(*index)?)),
            Kind::Select(operand, field, Access::Value) => {
                let (slot, holder) = self.follow(operand, steps)?;
                let (name, schema) = holder.properties()?.get(field)?;
                steps.push(Step::Field(name.into()));
                Some((slot, schema))
            }
            Kind::Call(call) if matches!(call.body(), Some(Body::Index(Access::Value))) => {
                let [list, Expr { kind: Kind::Literal(Literal::Int(index)), .. }] = call.arguments.as_slice() else {
                    return None;
                };
                let (slot, holder) = self.follow(list, steps)?;
                let Shape::List(item, _) = holder.shape() else { return None };
                steps.push(Step::Item(usize::try_from(*index).ok()?));
                Some((slot, item))
            }
            _ => None,
        }
    }
}
