//! What the server checks once types are known: mixed literals, patterns, format strings and constant conversions.

use kratchet_pattern::Pattern;

use super::{Checked, Checker};
use crate::environment::Feature;
use crate::error::CompileError;
use crate::eval;
use crate::library::{compile_pattern, template};
use crate::syntax::{Binding, Call, Expr, Fold, Item, Kind, Literal, Operator};
use crate::types::{Object, Type};

const CONVERSIONS: [&str; 10] =
    ["bool", "bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"];

impl Checker<'_> {
    /// Settles the types from the leaves up. Below a call of `format`, literals may mix types.
    pub(super) fn finish(&self, expr: &mut Expr, may_mix: bool) -> Checked<()> {
        let may_mix = match &expr.kind {
            Kind::Call(call) if call.name == "format" => true,
            Kind::List(_) | Kind::Map(_) => may_mix,
            _ => may_mix && self.environment.server >= 31,
        };
        expr.try_for_each_child_mut(|child| self.finish(child, may_mix))?;
        self.limit_size(&expr.ty, expr.offset)?;
        expr.ty = self.inference.settle(&expr.ty);
        if !may_mix && self.environment.server >= 29 {
            unmixed(&expr.kind)?;
        }
        self.prepare(expr)
    }

    /// Does what the server does ahead of any run, where a failure refuses the expression.
    fn prepare(&self, expr: &mut Expr) -> Checked<()> {
        let mut has_constant_parts = true;
        expr.for_each_child(|child| has_constant_parts &= child.is_constant);
        match &mut expr.kind {
            Kind::Literal(_) | Kind::TypeName(_) => expr.is_constant = true,
            Kind::List(_) | Kind::Map(_) => expr.is_constant = has_constant_parts,
            Kind::Select(operand, field, _) => {
                if let Type::Object(Object::Declared(schema)) = operand.ty.inside_optional().unwrap_or(&operand.ty) {
                    let property = schema.properties().and_then(|properties| properties.get(field));
                    expr.property = property.map(|(name, schema)| Box::new((name.into(), schema.clone())));
                }
            }
            Kind::Bind(it)
                if it.binding != Binding::Plain && self.environment.server < 32 && needs_inference(&it.value) =>
            {
                let message = "before Kubernetes 1.32, `optMap` and `optFlatMap` cannot follow `map`, `filter`, \
                               each other or an empty literal";
                return Err(CompileError::new(expr.offset, message));
            }
            Kind::Local(_) if matches!(expr.ty, Type::Meta(_)) => {
                return Err(CompileError::new(expr.offset, "the server cannot keep a type in a variable"));
            }
            Kind::Call(call) if has_constant_parts && CONVERSIONS.contains(&call.name.as_str()) => {
                (call.is_free, expr.is_constant) = (true, true);
                let (result, _) = eval::evaluate(self.environment, expr, &[]);
                result.map_err(|error| CompileError::new(expr.offset, error.to_string()))?;
            }
            Kind::Call(call)
                if call.name == "format"
                    && self.environment.server == 31
                    && call.arguments.first().is_some_and(|it| it.literal().is_none()) =>
            {
                return Err(CompileError::new(expr.offset, "Kubernetes 1.31 can only `format` a literal string"));
            }
            Kind::Call(call) if call.name == "format" && self.environment.server >= 31 => format_arguments(call)?,
            Kind::Call(call) if call.name.starts_with('[') => call.arguments.last().map_or(Ok(()), constant_index)?,
            Kind::Call(call) if matches!(call.name.as_str(), "matches" | "find" | "findAll") => {
                call.pattern = self.pattern(call.arguments.get(1))?.map(Into::into);
                // The server's check of patterns looks at the first argument in the parentheses, whichever that is.
                if !call.is_method && self.environment.has(Feature::Since(29)) {
                    self.pattern(call.arguments.first())?;
                }
            }
            Kind::Call(call) => call.operator = Operator::of(call),
            _ => {}
        }
        Ok(())
    }

    fn pattern(&self, argument: Option<&Expr>) -> Checked<Option<Pattern>> {
        let Some(Expr { kind: Kind::Literal(Literal::String(source)), offset, .. }) = argument.map(Expr::unconverted)
        else {
            return Ok(None);
        };
        compile_pattern(source, self.environment.server).map(Some).map_err(|it| CompileError::new(*offset, it))
    }
}

/// Older servers check the target of `optMap` twice, and stumble if it has a type that is left open at first.
fn needs_inference(target: &Expr) -> bool {
    let mut is_open = false;
    target.walk(&mut |expr| {
        is_open |= match &expr.kind {
            Kind::List(items) => items.is_empty(),
            Kind::Map(entries) => entries.is_empty(),
            Kind::Call(call) => call.name == "optional.none",
            Kind::Loop(it) => it.fold == Fold::List,
            kind => matches!(kind, Kind::Bind(_)),
        }
    });
    is_open
}

fn constant_index(index: &Expr) -> Checked<()> {
    match &index.unconverted().ty {
        Type::Bool | Type::Int | Type::Uint | Type::Double | Type::String | Type::Meta(_) => Ok(()),
        other if index.is_constant => Err(CompileError::new(index.offset, format!("{other} cannot be an index"))),
        _ => Ok(()),
    }
}

fn unmixed(kind: &Kind) -> Checked<()> {
    fn typed(Item { value, is_optional }: &Item) -> (&Type, usize) {
        (value.ty.inside_optional().filter(|_| *is_optional).unwrap_or(&value.ty), value.offset)
    }
    match kind {
        Kind::List(items) => of_one_type("items of a list", items.iter().map(typed)),
        Kind::Map(entries) => of_one_type("keys of a map", entries.iter().map(|(key, _)| (&key.ty, key.offset)))
            .and_then(|()| of_one_type("values of a map", entries.iter().map(|(_, item)| typed(item)))),
        _ => Ok(()),
    }
}

fn of_one_type<'t>(what: &str, mut types: impl Iterator<Item = (&'t Type, usize)>) -> Checked<()> {
    let Some((first, _)) = types.next() else { return Ok(()) };
    types.find(|(ty, _)| *ty != first).map_or(Ok(()), |(other, offset)| {
        let message = format!("the {what} must have one type, not {first} and {other}; wrap each in `dyn(…)` to mix");
        Err(CompileError::new(offset, message))
    })
}

/// A literal format string must fit a literal list of arguments.
fn format_arguments(call: &Call) -> Checked<()> {
    let [target, Expr { kind: Kind::List(items), offset, .. }] = call.arguments.as_slice() else { return Ok(()) };
    let Some(Literal::String(text)) = target.literal() else { return Ok(()) };
    let (clauses, _) = template::parse(text).map_err(|message| CompileError::new(target.offset, message))?;
    if clauses.len() != items.len() {
        let message = format!("the format string takes {} arguments, but {} are given", clauses.len(), items.len());
        return Err(CompileError::new(*offset, message));
    }
    clauses.iter().zip(items).try_for_each(|(clause, item)| formattable(clause.verb, &item.value))
}

fn formattable(verb: char, argument: &Expr) -> Checked<()> {
    if !template::takes(verb, &argument.ty) {
        return Err(CompileError::new(argument.offset, format!("`%{verb}` cannot format {}", argument.ty)));
    }
    let mut result = Ok(());
    if matches!(argument.kind, Kind::List(_) | Kind::Map(_)) {
        argument.for_each_child(|part| result = result.clone().and_then(|()| formattable(verb, part)));
    }
    result
}
