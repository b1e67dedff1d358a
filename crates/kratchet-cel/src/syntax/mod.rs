//! From text to a tree. Macros stay nodes of their own, so that each later stage treats them directly.

mod lexer;
mod macros;
mod parser;

use std::sync::Arc;

use kratchet_pattern::Pattern;
use kratchet_syntax::Text;
pub(crate) use parser::{PRECEDENCE, parse};

use crate::library::{Access, Body, Function};
use crate::types::{Schema, Type};
use crate::value::Val;

#[derive(Debug)]
pub(crate) struct Expr {
    pub kind: Kind,
    /// In bytes from the start of the source.
    pub offset: usize,
    /// How many operators, selections and method calls lie on the longest way down. The server limits it.
    height: u16,
    /// How many nodes of any kind do.
    pub levels: u16,
    /// `Dyn` until the checker has run.
    pub ty: Type,
    /// Whether the server computes it once, when it compiles the expression, so that running it is free.
    pub is_constant: bool,
    /// The JSON name and the schema of the property that it selects, if the checker knows them.
    pub property: Option<Box<(Text, Schema)>>,
}

#[derive(Debug)]
pub(crate) enum Kind {
    Literal(Literal),
    /// The checker turns each name into one of the next three.
    Name(Text),
    /// An index into the environment's variables.
    Variable(usize),
    /// An index into the names that enclosing macros declare, from the outermost.
    Local(usize),
    TypeName(&'static str),
    Select(Box<Expr>, Text, Access),
    Call(Box<Call>),
    /// A chain of `||` (`decisive` is true) or `&&` (false).
    Logic {
        decisive: bool,
        terms: Vec<Expr>,
    },
    /// The condition and the two branches.
    Conditional(Box<[Expr; 3]>),
    List(Vec<Item>),
    Map(Vec<(Expr, Item)>),
    /// `Name{field: value}`
    Construct(Text, Vec<(Text, Item)>),
    Loop(Box<Loop>),
    Bind(Box<Bind>),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Literal {
    Null,
    Bool(bool),
    Int(i64),
    Uint(u64),
    Double(f64),
    String(Text),
    Bytes(Vec<u8>),
}

impl Literal {
    #[inline]
    pub fn value(&self) -> Val<'_> {
        match self {
            Self::Null => Val::Null,
            Self::Bool(it) => Val::Bool(*it),
            Self::Int(it) => Val::Int(*it),
            Self::Uint(it) => Val::Uint(*it),
            Self::Double(it) => Val::Double(*it),
            Self::String(it) => Val::Str(it),
            Self::Bytes(it) => Val::Bytes(it),
        }
    }
}

/// A value in a list, map or object; `?value` is left out when it is `optional.none()`.
#[derive(Debug)]
pub(crate) struct Item {
    pub value: Expr,
    pub is_optional: bool,
}

/// A function, a method or an operator, which has its symbol for a name.
#[derive(Debug)]
pub(crate) struct Call {
    pub name: Text,
    /// Whether the first argument stands before the name.
    pub is_method: bool,
    pub arguments: Vec<Expr>,
    /// What the checker found to fit, once for each signature. Only dynamic arguments leave several.
    pub candidates: Vec<&'static Function>,
    /// The second argument, where that is a constant pattern.
    pub pattern: Option<Arc<Pattern>>,
    /// Whether it converts a constant, which the server does only once.
    pub is_free: bool,
    /// Where the evaluator has a short way for the usual arguments.
    pub operator: Option<Operator>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operator {
    Not,
    Size,
    Equal { is_wanted: bool },
    Order(fn(std::cmp::Ordering) -> bool),
}

impl Call {
    pub fn without_arguments(&self) -> Self {
        let (name, candidates, pattern) = (self.name.clone(), self.candidates.clone(), self.pattern.clone());
        Self { name, arguments: Vec::new(), candidates, pattern, ..*self }
    }

    #[inline]
    pub fn body(&self) -> Option<Body> {
        self.candidates.first().map(|function| function.body)
    }
}

/// A macro that visits the items of a list or the entries of a map.
#[derive(Debug)]
pub(crate) struct Loop {
    pub fold: Fold,
    pub range: Expr,
    /// The item or key; or the index or key, and the value.
    pub names: Vec<Text>,
    pub filter: Option<Expr>,
    pub body: Expr,
}

/// What a loop makes of the values of its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fold {
    All,
    Exists,
    ExistsOne,
    List,
    MapValues,
    MapEntries,
}

/// A macro that gives one value a name.
#[derive(Debug)]
pub(crate) struct Bind {
    pub binding: Binding,
    pub name: Text,
    pub value: Expr,
    pub body: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Binding {
    Plain,
    OptMap,
    OptFlatMap,
}

/// Yields the children of a node, shared or mutable.
macro_rules! children {
    ($kind:expr, $visit:ident, $($reference:tt)+) => {
        match $kind {
            Kind::Literal(_) | Kind::Name(_) | Kind::Variable(_) | Kind::Local(_) | Kind::TypeName(_) => Ok(()),
            Kind::Select(operand, ..) => $visit(operand),
            Kind::Call(call) => ($($reference)+ call.arguments).into_iter().try_for_each($visit),
            Kind::Logic { terms, .. } => terms.into_iter().try_for_each($visit),
            Kind::Conditional(parts) => ($($reference)+ **parts).into_iter().try_for_each($visit),
            Kind::List(items) => items.into_iter().try_for_each(|item| $visit($($reference)+ item.value)),
            Kind::Map(entries) => entries
                .into_iter()
                .try_for_each(|(key, item)| $visit(key).and_then(|()| $visit($($reference)+ item.value))),
            Kind::Construct(_, fields) => {
                fields.into_iter().try_for_each(|(_, item)| $visit($($reference)+ item.value))
            }
            Kind::Loop(it) => {
                let Loop { range, filter, body, .. } = $($reference)+ **it;
                [range].into_iter().chain(filter).chain([body]).try_for_each($visit)
            }
            Kind::Bind(it) => $visit($($reference)+ it.value).and_then(|()| $visit($($reference)+ it.body)),
        }
    };
}

impl Expr {
    fn new(kind: Kind, offset: usize) -> Self {
        let mut expr = Self { kind, offset, height: 0, levels: 0, ty: Type::Dyn, is_constant: false, property: None };
        let (mut height, mut levels) = (0, 0);
        expr.for_each_child(|child| (height, levels) = (height.max(child.height), levels.max(child.levels)));
        (expr.height, expr.levels) = (height, levels + 1);
        expr
    }

    fn call(name: &str, is_method: bool, arguments: Vec<Self>, offset: usize) -> Self {
        let call = Call {
            name: name.into(),
            is_method,
            arguments,
            candidates: Vec::new(),
            pattern: None,
            is_free: false,
            operator: None,
        };
        Self::new(Kind::Call(Box::new(call)), offset)
    }

    pub fn literal(&self) -> Option<&Literal> {
        if let Kind::Literal(literal) = &self.kind { Some(literal) } else { None }
    }

    pub fn name(&self) -> Option<&str> {
        if let Kind::Name(name) = &self.kind { Some(name) } else { None }
    }

    /// Whether it takes a field or an index.
    #[inline]
    pub fn is_step(&self) -> bool {
        match &self.kind {
            Kind::Call(call) => matches!(call.body(), Some(Body::Index(_))),
            kind => matches!(kind, Kind::Select(..)),
        }
    }

    /// A constant without the conversions that leave it as it is, such as `dyn(…)`.
    pub fn unconverted(&self) -> &Self {
        match &self.kind {
            Kind::Call(call)
                if let [inner] = call.arguments.as_slice()
                    && call.is_free
                    && (call.name == "dyn" || inner.ty == self.ty) =>
            {
                inner.unconverted()
            }
            _ => self,
        }
    }

    /// In source order.
    pub fn for_each_child<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        let mut infallible = |child| {
            visit(child);
            Ok::<(), std::convert::Infallible>(())
        };
        let Ok(()) = children!(&self.kind, infallible, &);
    }

    pub fn try_for_each_child_mut<E>(&mut self, mut visit: impl FnMut(&mut Self) -> Result<(), E>) -> Result<(), E> {
        children!(&mut self.kind, visit, &mut)
    }

    /// Visits this node and all below it, parents first.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.for_each_child(|child| child.walk(visit));
    }
}
