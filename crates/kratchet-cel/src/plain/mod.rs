//! Rewrites an expression over typed variables for a reader of plain JSON, such as an admission policy.
//!
//! What a schema does for an expression is spelled out: names are unescaped, a `number` or a time is converted, and a
//! null property counts as missing.

mod comparison;
mod source;

use kratchet_syntax::Text;
use source::{Source, joined};
pub use source::{is_identifier, quote};

use crate::library::Access;
use crate::program::Program;
use crate::session::Variables;
use crate::syntax::{Bind, Binding, Call, Expr, Fold, Item, Kind, Loop};
use crate::types::{Schema, Shape, Type};

/// Why an expression would mean something else without its schema. It continues "the expression".
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NeedsSchema {
    #[error("reads a field of the format `duration` or `byte`, which only a schema can parse")]
    Format,
    #[error("compares or joins values that hold a set, a keyed list or a time, which only a schema makes equal")]
    Comparison,
    #[error("hides the type of a field with `dyn`")]
    HiddenType,
    #[error("uses syntax that only some kinds of expression have")]
    Syntax,
}

type Written<T = Source> = Result<T, NeedsSchema>;

impl Program {
    /// The same expression on one line. `rename` gives the text for a variable, or for `variables.name`; a field can
    /// be selected from that text as it stands.
    pub fn for_plain_json(&self, variables: &Variables, rename: &dyn Fn(&str) -> String) -> Written<String> {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let texts: Vec<_> = self.environment.variables.iter().map(|variable| rename(&variable.name)).collect();
        let taken = texts.iter().flat_map(|text| text.split(|it| !is_in_word(it))).map(Into::into).collect();
        let mut writer = Writer { program: self, variables, rename, taken, locals: Vec::new() };
        writer.write(&self.root).map(Source::into_operand)
    }
}

struct Writer<'a> {
    program: &'a Program,
    variables: &'a Variables,
    rename: &'a dyn Fn(&str) -> String,
    /// The words in the texts of the variables, which no local name may hide.
    taken: Vec<String>,
    locals: Vec<String>,
}

impl Writer<'_> {
    fn write(&mut self, expr: &Expr) -> Written {
        if let Some(name) = self.program.composed_name(expr) {
            return Ok(Source::member((self.rename)(&format!("variables.{name}"))));
        }
        Ok(match &expr.kind {
            Kind::Literal(literal) => Source::literal(literal),
            Kind::TypeName(name) => Source::member(*name),
            Kind::Local(index) => Source::member(self.locals.get(*index).ok_or(NeedsSchema::Syntax)?),
            Kind::Variable(index) => {
                let variable = self.program.environment.variables.get(*index).ok_or(NeedsSchema::Syntax)?;
                converted(Source::member((self.rename)(&variable.name)), &variable.schema, variable.is_optional)?
            }
            Kind::Select(operand, field, access) => self.select(expr, operand, field, *access)?,
            Kind::Call(call) => self.call(call)?,
            Kind::Logic { decisive, terms } => Source::binary(if *decisive { "||" } else { "&&" }, self.each(terms)?),
            Kind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                Source::conditional(self.write(condition)?, self.write(then)?, self.write(otherwise)?)
            }
            Kind::List(items) => {
                let is_mixed = !expr.is_constant && items.len() > 1;
                let item = |item: &Item| Ok(format!("{}{}", mark(item), self.element(&item.value, is_mixed)?));
                Source::member(format!("[{}]", items.iter().map(item).collect::<Written<Vec<_>>>()?.join(", ")))
            }
            Kind::Map(entries) => {
                let is_mixed = !expr.is_constant && entries.len() > 1;
                let entry = |(key, item): &(Expr, Item)| {
                    let (key, value) = (self.element(key, is_mixed)?, self.element(&item.value, is_mixed)?);
                    Ok(format!("{}{key}: {value}", mark(item)))
                };
                Source::member(format!("{{{}}}", entries.iter().map(entry).collect::<Written<Vec<_>>>()?.join(", ")))
            }
            Kind::Loop(it) => self.looped(it)?,
            Kind::Bind(it) => self.bind(it)?,
            Kind::Name(_) | Kind::Construct(..) => return Err(NeedsSchema::Syntax),
        })
    }

    fn each(&mut self, exprs: &[Expr]) -> Written<Vec<Source>> {
        exprs.iter().map(|expr| self.write(expr)).collect()
    }

    /// The elements of a literal must have one type, and without a schema a field has none.
    fn element(&mut self, expr: &Expr, is_mixed: bool) -> Written<String> {
        let source = self.write(expr)?;
        Ok(if is_mixed { format!("dyn({source})") } else { source.into_operand() })
    }

    fn select(&mut self, expr: &Expr, operand: &Expr, field: &str, access: Access) -> Written {
        let (name, schema) = expr.property.as_deref().map_or((field, None), |(name, it)| (name.as_str(), Some(it)));
        let holder = self.write(operand)?;
        let is_optional = access == Access::Optional || operand.ty.inside_optional().is_some();
        let selected = if schema.is_some_and(Schema::is_nullable) {
            let filled = holder.field(name, Access::Optional);
            let filled = filled.method("optFlatMap", "it, it == null ? optional.none() : optional.of(it)");
            match access {
                Access::Presence => filled.method("hasValue", ""),
                _ if is_optional => filled,
                _ => filled.method("value", ""),
            }
        } else {
            holder.field(name, access)
        };
        match schema.filter(|_| access != Access::Presence) {
            Some(schema) => converted(selected, schema, is_optional),
            None => Ok(selected),
        }
    }

    fn call(&mut self, call: &Call) -> Written {
        let ignores_order = self.ignores_order(call)?;
        let mut arguments = self.each(&call.arguments)?;
        let name = call.name.as_str();
        if ignores_order && let [left, right] = &arguments[..] {
            let same_size = Source::member(format!("size({left}) == size({right})"));
            let equal = Source::binary("&&", vec![same_size, Source::function("sets.equivalent", &arguments)]);
            return Ok(if name == "==" { equal } else { Source::unary("!", equal) });
        }
        if Source::is_binary(name) && arguments.len() == 2 {
            return Ok(Source::binary(name, arguments));
        }
        if !call.is_method && !matches!(name, "!" | "-" | "[]" | "[?]") {
            return Ok(Source::function(name, &arguments));
        }
        let first = arguments.drain(..arguments.len().min(1)).next().ok_or(NeedsSchema::Syntax)?;
        Ok(match name {
            "!" | "-" => Source::unary(name, first),
            "[]" => first.suffixed(format_args!("[{}]", joined(&arguments))),
            "[?]" => first.suffixed(format_args!("[?{}]", joined(&arguments))),
            _ => first.method(name, joined(&arguments)),
        })
    }

    fn looped(&mut self, it: &Loop) -> Written {
        let is_filter = it.filter.is_some()
            && it.names.len() == 1
            && matches!(it.body.kind, Kind::Local(index) if index == self.locals.len());
        let name = match (it.fold, it.names.len()) {
            _ if is_filter => "filter",
            (Fold::All, _) => "all",
            (Fold::Exists, _) => "exists",
            (Fold::ExistsOne, _) => "exists_one",
            (Fold::List, 1) => "map",
            (Fold::List, _) => "transformList",
            (Fold::MapValues, _) => "transformMap",
            (Fold::MapEntries, _) => "transformMapEntry",
        };
        let range = self.write(&it.range)?;
        let bodies = it.filter.iter().chain(Some(&it.body).filter(|_| !is_filter));
        Ok(range.method(name, self.macro_arguments(&it.names, bodies)?))
    }

    fn bind(&mut self, it: &Bind) -> Written {
        let value = self.write(&it.value)?;
        let name = match it.binding {
            Binding::OptMap => "optMap",
            Binding::OptFlatMap => "optFlatMap",
            Binding::Plain => return self.sort_by(value, &it.body),
        };
        Ok(value.method(name, self.macro_arguments(std::slice::from_ref(&it.name), [&it.body])?))
    }

    /// The parser names the list, and sorts it by what a loop makes of it.
    fn sort_by(&mut self, list: Source, body: &Expr) -> Written {
        let Kind::Call(call) = &body.kind else { return Err(NeedsSchema::Syntax) };
        let ("@sortBy", [_, Expr { kind: Kind::Loop(keys), .. }]) = (call.name.as_str(), &call.arguments[..]) else {
            return Err(NeedsSchema::Syntax);
        };
        self.locals.push(String::new());
        let arguments = self.macro_arguments(&keys.names, [&keys.body]);
        self.locals.pop();
        Ok(list.method("sortBy", arguments?))
    }

    /// The names that a macro declares, and then the expressions that see them.
    fn macro_arguments<'e>(&mut self, names: &[Text], bodies: impl IntoIterator<Item = &'e Expr>) -> Written<String> {
        let outer = self.locals.len();
        for name in names {
            let mut name = name.to_string();
            while self.taken.contains(&name) || self.locals.contains(&name) {
                name.push('_');
            }
            self.locals.push(name);
        }
        let bodies = bodies.into_iter().map(|body| self.write(body)).collect::<Written<Vec<_>>>();
        let names = self.locals.split_off(outer);
        Ok(format!("{}, {}", names.join(", "), joined(&bodies?)))
    }
}

fn mark(item: &Item) -> &'static str {
    if item.is_optional { "?" } else { "" }
}

/// What was read, as the type that its schema gives it. The fields of an object are converted when they are read.
fn converted(read: Source, schema: &Schema, is_optional: bool) -> Written {
    if !is_converted(schema) {
        return Ok(read);
    }
    let inner = |schema: &Schema| {
        let it = converted(Source::member("it"), schema, false)?;
        Ok(if schema.is_nullable() { format!("it == null ? dyn(null) : dyn({it})") } else { it.to_string() })
    };
    Ok(match schema.shape() {
        _ if is_optional => read.method("optMap", format_args!("it, {}", inner(schema)?)),
        Shape::List(items, _) => read.method("map", format_args!("it, {}", inner(items)?)),
        Shape::Map { values, .. } => read.method("transformMap", format_args!("key, it, {}", inner(values)?)),
        Shape::Plain(Type::Double) => Source::function("double", &[read]),
        Shape::Plain(Type::Timestamp) => Source::function("timestamp", &[read]),
        Shape::Date => {
            Source::function("timestamp", &[Source::binary("+", vec![read, Source::member(quote("T00:00:00Z"))])])
        }
        _ => return Err(NeedsSchema::Format),
    })
}

fn is_converted(schema: &Schema) -> bool {
    match schema.shape() {
        Shape::List(inner, _) | Shape::Map { values: inner, .. } => is_converted(inner),
        shape => is_parsed(shape) || matches!(shape, Shape::Plain(Type::Double)),
    }
}

/// It is a string in JSON, and several strings stand for one value.
fn is_parsed(shape: &Shape) -> bool {
    matches!(shape, Shape::Date | Shape::Plain(Type::Timestamp | Type::Duration | Type::Bytes))
}
