//! The type checker. It resolves names and calls, and writes the type of each node into the tree.

mod call;
mod literals;
mod names;
mod unify;

use kratchet_syntax::Text;
use unify::{Inference, more_general};

use crate::environment::Environment;
use crate::error::CompileError;
use crate::syntax::{Bind, Binding, Expr, Fold, Item, Kind, Literal, Loop};
use crate::types::Type;

/// Each `map(x, {x: x})` doubles a type, so without a limit checking might not end.
const MAX_TYPE_PARTS: usize = 2000;

type Checked<T = Type> = Result<T, CompileError>;

struct Checker<'e> {
    environment: &'e Environment,
    inference: Inference,
    locals: Vec<(Text, Type)>,
    is_used: Vec<bool>,
}

/// Tells for each variable of the environment whether the expression uses it.
pub(crate) fn check(environment: &Environment, root: &mut Expr) -> Checked<Vec<bool>> {
    let is_used = vec![false; environment.variables.len()];
    let mut checker = Checker { environment, inference: Inference::default(), locals: Vec::new(), is_used };
    checker.check(root)?;
    checker.finish(root, false)?;
    Ok(checker.is_used)
}

impl Checker<'_> {
    fn check(&mut self, expr: &mut Expr) -> Checked {
        let ty = match self.resolve_name(expr)? {
            Some(ty) => ty,
            None => self.infer(&mut expr.kind, expr.offset)?,
        };
        self.limit_size(&ty, expr.offset)?;
        expr.ty = ty.clone();
        Ok(ty)
    }

    fn limit_size(&self, ty: &Type, offset: usize) -> Checked<()> {
        if self.inference.is_small(ty, &mut { MAX_TYPE_PARTS }) {
            return Ok(());
        }
        Err(CompileError::new(offset, format!("the type of this value has more than {MAX_TYPE_PARTS} parts")))
    }

    fn infer(&mut self, kind: &mut Kind, offset: usize) -> Checked {
        match kind {
            Kind::Literal(literal) => Ok(type_of(literal)),
            Kind::Name(_) | Kind::Variable(_) | Kind::Local(_) | Kind::TypeName(_) => Ok(Type::Dyn),
            Kind::Select(operand, field, access) => self.select(operand, field, *access, offset),
            Kind::Call(call) => self.call(call, offset),
            Kind::Logic { terms, .. } => terms.iter_mut().try_for_each(|it| self.condition(it)).map(|()| Type::Bool),
            Kind::Conditional(parts) => self.conditional(parts, offset),
            Kind::List(items) => self.list(items),
            Kind::Map(entries) => self.map(entries),
            Kind::Construct(name, fields) => self.construct(name, fields, offset),
            Kind::Loop(it) => self.looped(it),
            Kind::Bind(it) => self.bind(it),
        }
    }

    fn expect(&mut self, found: &Type, wanted: &Type, offset: usize) -> Checked<()> {
        if self.inference.unify(found, wanted) { Ok(()) } else { Err(self.mismatch(found, wanted, offset)) }
    }

    fn mismatch(&self, found: &Type, wanted: &Type, offset: usize) -> CompileError {
        let (found, wanted) = (self.inference.settle(found), self.inference.settle(wanted));
        CompileError::new(offset, format!("expected {wanted}, found {found}"))
    }

    fn condition(&mut self, expr: &mut Expr) -> Checked<()> {
        self.check(expr).and_then(|found| self.expect(&found, &Type::Bool, expr.offset))
    }

    fn conditional(&mut self, [condition, then, otherwise]: &mut [Expr; 3], offset: usize) -> Checked {
        self.condition(condition)?;
        let branches = [self.check(then)?, self.check(otherwise)?];
        let result = self.inference.fresh();
        if self.inference.unify_all(branches.iter().map(|branch| (branch, result.clone()))) {
            return Ok(self.inference.resolve(&result));
        }
        let [then, otherwise] = branches.map(|branch| self.inference.settle(&branch));
        Err(CompileError::new(offset, format!("the branches of `? :` must have one type, not {then} and {otherwise}")))
    }

    /// The type that an item adds to its list, map or object.
    fn item(&mut self, item: &mut Item) -> Checked {
        match self.check(&mut item.value)? {
            Type::Optional(inner) if item.is_optional => Ok(Type::clone(&inner)),
            ty if !item.is_optional || ty.is_dynamic() => Ok(ty),
            ty => Err(self.mismatch(&ty, &Type::optional(ty.clone()), item.value.offset)),
        }
    }

    /// The type of the items so far and one more. From 1.29 a mix is `dyn` here and is judged in `finish`.
    fn join(&mut self, earlier: Option<Type>, next: Type, offset: usize) -> Checked<Option<Type>> {
        Ok(Some(match earlier {
            None => next,
            Some(earlier) if self.inference.unify(&earlier, &next) => more_general(&earlier, &next).clone(),
            Some(earlier) if self.environment.server < 29 => return Err(self.mismatch(&next, &earlier, offset)),
            Some(_) => Type::Dyn,
        }))
    }

    fn list(&mut self, items: &mut [Item]) -> Checked {
        let mut joined = None;
        for item in items {
            joined = self.item(item).and_then(|ty| self.join(joined, ty, item.value.offset))?;
        }
        Ok(Type::list(joined.unwrap_or_else(|| self.inference.fresh())))
    }

    fn map(&mut self, entries: &mut [(Expr, Item)]) -> Checked {
        let (mut keys, mut values) = (None, None);
        for (key, item) in entries {
            keys = self.check(key).and_then(|ty| self.join(keys, ty, key.offset))?;
            values = self.item(item).and_then(|ty| self.join(values, ty, item.value.offset))?;
        }
        let [keys, values] = [keys, values].map(|joined| joined.unwrap_or_else(|| self.inference.fresh()));
        Ok(Type::map(keys, values))
    }

    fn looped(&mut self, it: &mut Loop) -> Checked {
        let range = self.check(&mut it.range)?;
        let types = match self.inference.resolve(&range) {
            Type::List(item) if it.names.len() == 1 => [Type::clone(&item), Type::Dyn],
            Type::List(item) => [Type::Int, Type::clone(&item)],
            Type::Map(key, value) => [Type::clone(&key), Type::clone(&value)],
            unknown @ (Type::Dyn | Type::Parameter(_)) => {
                self.inference.unify(&Type::Dyn, &unknown);
                [Type::Dyn, Type::Dyn]
            }
            other => {
                return Err(CompileError::new(it.range.offset, format!("expected a list or a map, found {other}")));
            }
        };
        let (outer, key) = (self.locals.len(), types[0].clone());
        self.locals.extend(it.names.iter().cloned().zip(types));
        it.filter.iter_mut().try_for_each(|filter| self.condition(filter))?;
        let body = self.check(&mut it.body)?;
        self.locals.truncate(outer);
        let result = match it.fold {
            Fold::All | Fold::Exists | Fold::ExistsOne => {
                self.expect(&body, &Type::Bool, it.body.offset)?;
                Type::Bool
            }
            Fold::List => Type::list(body),
            Fold::MapValues => Type::map(key, body),
            Fold::MapEntries => {
                let entries = Type::map(self.inference.fresh(), self.inference.fresh());
                self.expect(&body, &entries, it.body.offset)?;
                entries
            }
        };
        Ok(self.inference.resolve(&result))
    }

    fn bind(&mut self, it: &mut Bind) -> Checked {
        let mut value = self.check(&mut it.value)?;
        if it.binding != Binding::Plain {
            value = self.expect_optional(&value, it.value.offset)?;
        }
        self.locals.push((it.name.clone(), value));
        let body = self.check(&mut it.body)?;
        self.locals.pop();
        let result = match it.binding {
            Binding::Plain => body,
            Binding::OptMap => Type::optional(body),
            Binding::OptFlatMap => self.expect_optional(&body, it.body.offset).map(|_| body)?,
        };
        Ok(self.inference.resolve(&result))
    }

    /// The type inside.
    fn expect_optional(&mut self, found: &Type, offset: usize) -> Checked {
        let inner = self.inference.fresh();
        self.expect(found, &Type::optional(inner.clone()), offset).map(|()| self.inference.resolve(&inner))
    }
}

fn type_of(literal: &Literal) -> Type {
    match literal {
        Literal::Null => Type::Null,
        Literal::Bool(_) => Type::Bool,
        Literal::Int(_) => Type::Int,
        Literal::Uint(_) => Type::Uint,
        Literal::Double(_) => Type::Double,
        Literal::String(_) => Type::String,
        Literal::Bytes(_) => Type::Bytes,
    }
}
