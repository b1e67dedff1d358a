//! An expression's tree, for reasoning about it. Layout, brackets and the names of locals leave no trace in it.

use std::sync::Arc;

use kratchet_syntax::Text;

use super::Program;
use crate::library::Access;
use crate::syntax::{Expr, Fold, Kind, Literal};
use crate::types::Type;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Term {
    pub form: Form,
    /// In source order.
    pub parts: Arc<[Term]>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Null,
    Bool(bool),
    Int(i64),
    /// By its bits.
    Double(u64),
    String(Text),
    Variable(Text),
    /// Counted from the outermost macro's first name.
    Local(usize),
    /// `a.b`, by the field's JSON name.
    Field(Text),
    /// `a.?b`
    OptionalField(Text),
    /// `has(a.b)`
    Has(Text),
    /// A function, a method, or an operator by its symbol; and what it yields.
    Call(Text, Sort),
    And,
    Or,
    Conditional,
    List,
    /// Its keys and values in turn.
    Map,
    /// A range and a condition, which has this many new names.
    Loop(Quantifier, usize),
    /// Anything else. Two that are equal compute the same.
    Other(Text),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Quantifier {
    All,
    Exists,
    ExistsOne,
    /// Also `filter`'s own body, as a third part.
    Filter,
}

/// As much of a type as tells how its values compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    Double,
    String,
    Duration,
    Other,
}

impl Program {
    pub fn term(&self) -> Term {
        self.term_of(&self.root, 0)
    }

    /// `locals` is how many names the macros around it declare.
    fn term_of(&self, expr: &Expr, locals: usize) -> Term {
        let mut parts = Vec::new();
        expr.for_each_child(|child| {
            let declared = match &expr.kind {
                Kind::Loop(it) if !parts.is_empty() => it.names.len(),
                Kind::Bind(_) => parts.len(),
                _ => 0,
            };
            parts.push(self.term_of(child, locals + declared));
        });
        Term { form: self.form(expr, locals), parts: parts.into() }
    }

    fn form(&self, expr: &Expr, locals: usize) -> Form {
        let other = |what: &dyn std::fmt::Debug| Form::Other(format!("{what:?}").into());
        match &expr.kind {
            Kind::Literal(Literal::Null) => Form::Null,
            Kind::Literal(Literal::Bool(it)) => Form::Bool(*it),
            Kind::Literal(Literal::Int(it)) => Form::Int(*it),
            Kind::Literal(Literal::Double(it)) => Form::Double(it.to_bits()),
            Kind::Literal(Literal::String(it)) => Form::String(it.clone()),
            Kind::Variable(index) => Form::Variable(self.environment.variables[*index].name.as_str().into()),
            Kind::Local(index) => Form::Local(*index),
            Kind::Select(_, written, access) => {
                let name = expr.property.as_ref().map_or(written, |property| &property.0).clone();
                match access {
                    Access::Value => Form::Field(name),
                    Access::Optional => Form::OptionalField(name),
                    Access::Presence => Form::Has(name),
                }
            }
            Kind::Call(call) => Form::Call(call.name.clone(), Sort::of(&expr.ty)),
            Kind::Logic { decisive: true, .. } => Form::Or,
            Kind::Logic { decisive: false, .. } => Form::And,
            Kind::Conditional(_) => Form::Conditional,
            Kind::List(items) if items.iter().all(|item| !item.is_optional) => Form::List,
            Kind::List(items) => other(&("list", items.iter().map(|item| item.is_optional).collect::<Vec<_>>())),
            Kind::Map(entries) if entries.iter().all(|(_, item)| !item.is_optional) => Form::Map,
            Kind::Map(entries) => other(&("map", entries.iter().map(|(_, it)| it.is_optional).collect::<Vec<_>>())),
            Kind::Loop(it) => match (it.fold, it.names.len(), &it.body.kind) {
                (Fold::All, names, _) => Form::Loop(Quantifier::All, names),
                (Fold::Exists, names, _) => Form::Loop(Quantifier::Exists, names),
                (Fold::ExistsOne, names, _) => Form::Loop(Quantifier::ExistsOne, names),
                (Fold::List, 1, Kind::Local(index)) if *index == locals && it.filter.is_some() => {
                    Form::Loop(Quantifier::Filter, 1)
                }
                (fold, names, _) => other(&(fold, names)),
            },
            Kind::Bind(it) => other(&it.binding),
            rest => other(rest),
        }
    }
}

impl Sort {
    fn of(kind: &Type) -> Self {
        match kind {
            Type::Bool => Self::Bool,
            Type::Int => Self::Int,
            Type::Double => Self::Double,
            Type::String => Self::String,
            Type::Duration => Self::Duration,
            _ => Self::Other,
        }
    }
}
