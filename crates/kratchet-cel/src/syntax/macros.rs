//! The calls that are syntax: they declare names, or do not evaluate their arguments.

use kratchet_syntax::Text;

use super::{Access, Bind, Binding, Expr, Fold, Kind, Loop};
use crate::environment::{Environment, Feature, Library};
use crate::error::CompileError;

#[derive(Clone, Copy)]
enum Macro {
    /// With the number of names that it declares.
    Loop(Fold, usize),
    Filter,
    SortBy,
    Bind(Binding),
}

const TWO_VARIABLES: Feature = Feature::Since(32);

/// By name and number of arguments.
fn lookup(target: &Expr, name: &str, arguments: usize) -> Option<(Macro, Feature)> {
    Some(match (name, arguments) {
        ("all", 2) => (Macro::Loop(Fold::All, 1), Feature::ALWAYS),
        ("exists", 2) => (Macro::Loop(Fold::Exists, 1), Feature::ALWAYS),
        ("exists_one", 2) => (Macro::Loop(Fold::ExistsOne, 1), Feature::ALWAYS),
        ("map", 2 | 3) => (Macro::Loop(Fold::List, 1), Feature::ALWAYS),
        ("filter", 2) => (Macro::Filter, Feature::ALWAYS),
        ("optMap", 2) => (Macro::Bind(Binding::OptMap), Feature::OPTIONALS),
        ("optFlatMap", 2) => (Macro::Bind(Binding::OptFlatMap), Feature::OnServer(29)),
        ("all", 3) => (Macro::Loop(Fold::All, 2), TWO_VARIABLES),
        ("exists", 3) => (Macro::Loop(Fold::Exists, 2), TWO_VARIABLES),
        ("exists_one" | "existsOne", 3) => (Macro::Loop(Fold::ExistsOne, 2), TWO_VARIABLES),
        ("transformList", 3 | 4) => (Macro::Loop(Fold::List, 2), TWO_VARIABLES),
        ("transformMap", 3 | 4) => (Macro::Loop(Fold::MapValues, 2), TWO_VARIABLES),
        ("transformMapEntry", 3 | 4) => (Macro::Loop(Fold::MapEntries, 2), TWO_VARIABLES),
        ("sortBy", 2) => (Macro::SortBy, Feature::MORE_LISTS),
        ("bind", 3) if target.name() == Some("cel") => (Macro::Bind(Binding::Plain), Feature::In(Library::Bindings)),
        _ => return None,
    })
}

pub(super) fn function(name: &str, mut arguments: Vec<Expr>, offset: usize) -> Result<Expr, CompileError> {
    let is_macro = name == "has" && arguments.len() == 1;
    let Some(mut tested) = arguments.pop_if(|_| is_macro) else {
        return Ok(Expr::call(name, false, arguments, offset));
    };
    let Kind::Select(_, _, access @ (Access::Value | Access::Presence)) = &mut tested.kind else {
        return Err(CompileError::new(offset, "`has` takes a field, as in `has(self.name)`; for a key use `in`"));
    };
    *access = Access::Presence;
    Ok(tested)
}

pub(super) fn method(
    environment: &Environment,
    target: Expr,
    name: &str,
    mut arguments: Vec<Expr>,
    offset: usize,
) -> Result<Expr, CompileError> {
    let count = arguments.len();
    let Some(((found, feature), last)) = lookup(&target, name, count).and_then(|it| Some((it, arguments.pop()?)))
    else {
        arguments.insert(0, target);
        return Ok(Expr::call(name, true, arguments, offset));
    };
    environment.require(feature, format_args!("`{name}` with {count} arguments"), offset)?;
    let names = declared_names(name, &arguments, if let Macro::Loop(_, names) = found { names } else { 1 })?;
    // The filter of a loop, or the value of `cel.bind`.
    let middle = arguments.into_iter().nth(names.len());
    let first = names.first().cloned().unwrap_or_default();
    let named = |name: &str| Expr::new(Kind::Name(name.into()), offset);
    let looped =
        |fold, range, filter, body| Expr::new(Kind::Loop(Box::new(Loop { fold, range, names, filter, body })), offset);
    let bound =
        |binding, name, value, body| Expr::new(Kind::Bind(Box::new(Bind { binding, name, value, body })), offset);
    Ok(match found {
        Macro::Loop(fold, _) => looped(fold, target, middle, last),
        Macro::Filter => looped(Fold::List, target, Some(last), named(&first)),
        Macro::Bind(binding) => bound(binding, first, middle.unwrap_or(target), last),
        Macro::SortBy if matches!(target.kind, Kind::Map(_)) => {
            return Err(CompileError::new(offset, "`sortBy` sorts a list, not a map"));
        }
        Macro::SortBy => {
            const INPUT: &str = "@input";
            let keys = looped(Fold::List, named(INPUT), None, last);
            bound(Binding::Plain, INPUT.into(), target, Expr::call("@sortBy", true, vec![named(INPUT), keys], offset))
        }
    })
}

fn declared_names(of: &str, arguments: &[Expr], count: usize) -> Result<Vec<Text>, CompileError> {
    let mut names: Vec<Text> = Vec::new();
    for argument in arguments.iter().take(count) {
        let name = argument.name().filter(|name| *name != "__result__" && !names.iter().any(|other| other == name));
        let message = || format!("`{of}` needs a new name for a variable here");
        names.push(name.ok_or_else(|| CompileError::new(argument.offset, message()))?.into());
    }
    Ok(names)
}
