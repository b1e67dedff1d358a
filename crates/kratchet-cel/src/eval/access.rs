//! Fields and indexes. Once a value is optional, so is whatever is taken from it.

use super::Evaluator;
use crate::library::Access;
use crate::syntax::Expr;
use crate::value::{Fault, Key, List, Map, Outcome, PLAIN_JSON, Run, Val, property};

impl<'a> Evaluator<'a, '_> {
    /// Before 1.37, an optional variable and a chain that starts at an optional read plain JSON: names are not
    /// unescaped, formats are not parsed, and lists are atomic.
    pub(super) fn content(&self, optional: Val<'a>) -> Val<'a> {
        match optional {
            _ if self.is_policy() => optional,
            Val::Map(Map::Input(map, _)) if self.run.server < 37 => Val::Map(Map::Input(map, &PLAIN_JSON)),
            Val::List(List::Input(list, _)) if self.run.server < 37 => Val::List(List::Input(list, &PLAIN_JSON)),
            other => other,
        }
    }

    #[inline]
    fn container(&mut self, operand: &'a Expr) -> Outcome<'a> {
        Ok(match self.part(operand)? {
            Val::Optional(Some(inner)) if !operand.is_step() => self.run.optional(Some(self.content(*inner))),
            other => other,
        })
    }

    /// What is known of an unknown container or key is not known of what they lead to.
    #[inline]
    fn part(&mut self, expr: &'a Expr) -> Outcome<'a> {
        match self.resolve(expr) {
            Err(Fault::Unknown(unknown)) => Err(self.run.unknown(unknown.what)),
            other => other,
        }
    }

    pub(super) fn select(&mut self, expr: &'a Expr, operand: &'a Expr, field: &'a str, access: Access) -> Outcome<'a> {
        if self.is_composition(operand) {
            return self.composed(field, access);
        }
        let (operand, run) = (self.container(operand)?, &self.run);
        take(run, operand, Val::Str(field), access, |container| match (container, expr.property.as_deref()) {
            (Val::Map(Map::Input(object, owner)), Some((name, schema))) if owner.properties().is_some() => {
                property(run, object, (name, schema))
            }
            (Val::Map(map) | Val::Constructed(&(_, map)), _) => map.get(run, Val::Str(field)),
            (Val::List(list), _) if !list.is_wrapped() => Err(run.fail(format_args!("a list has no field `{field}`"))),
            _ if run.server < 28 => Err(missing(run, container, Val::Str(field))),
            _ => Ok(None),
        })
    }

    pub(super) fn index(&mut self, operand: &'a Expr, key: &'a Expr, access: Access) -> Outcome<'a> {
        let operand = self.container(operand)?;
        if matches!(operand, Val::Optional(None)) {
            return Ok(operand);
        }
        let (key, run) = (self.part(key)?, &self.run);
        take(run, operand, key, access, |container| match (container, Key::of(key)) {
            (Val::Map(map), _) => map.get(run, key),
            (Val::List(list), Some(Key::Integer(index))) if !list.is_wrapped() || matches!(key, Val::Int(_)) => {
                let index = usize::try_from(index).ok().filter(|index| *index < list.len());
                index.map(|index| list.get(run, index)).transpose()
            }
            (Val::List(_), _) => Err(Fault::Failed("the index of a list must be an int")),
            _ => Ok(None),
        })
    }
}

#[inline]
fn take<'a>(
    run: &Run<'a>,
    operand: Val<'a>,
    key: Val<'a>,
    access: Access,
    find: impl FnOnce(Val<'a>) -> Outcome<'a, Option<Val<'a>>>,
) -> Outcome<'a> {
    let (container, is_optional) = match operand {
        Val::Optional(inner) => (inner.copied(), true),
        plain => (Some(plain), access == Access::Optional),
    };
    let found = match container.map_or(Ok(None), find) {
        Err(Fault::Unknown(unknown)) if access == Access::Presence && unknown.is_present() => Some(Val::Null),
        found => found?,
    };
    run.charge(u64::from(found.is_some() || !is_optional))?;
    match access {
        Access::Presence => Ok(Val::Bool(found.is_some())),
        _ if is_optional => Ok(run.optional(found)),
        _ => found.ok_or_else(|| missing(run, operand, key)),
    }
}

#[cold]
fn missing<'a>(run: &Run<'a>, container: Val<'a>, key: Val<'a>) -> Fault<'a> {
    match (container, key) {
        (Val::List(list), Val::Int(index)) => Fault::NoItem { length: list.len() as u32, index },
        (Val::Map(_), Val::Str(name)) => Fault::NoKey(name),
        (Val::Map(_), _) => Fault::Failed("the map has no such key"),
        _ => run.fail(format_args!("a value of type {} has no such field or item", container.type_name())),
    }
}
