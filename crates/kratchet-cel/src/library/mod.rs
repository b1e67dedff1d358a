//! All functions and operators: their signatures, releases, costs and bodies, in one table for each library.

/// A [`Body::Plain`] from patterns over its arguments. Arguments that match none are a [`Fault::Mismatch`].
macro_rules! body {
    ($run:pat, $($pattern:pat $(if $guard:expr)? => $value:expr),+ $(,)?) => {
        $crate::library::Body::Plain(|$run, arguments| match *arguments {
            $($pattern $(if $guard)? => Ok($value),)+
            _ => Err($crate::value::Fault::Mismatch),
        })
    };
}

mod admission;
mod conversions;
mod cost;
mod formats;
mod lists;
mod net;
mod operators;
mod optionals;
mod quantity;
mod regex;
mod semver;
mod signature;
mod strings;
pub(crate) mod template;
mod time;
mod url;

use std::fmt;
use std::sync::{LazyLock, OnceLock};

pub(crate) use conversions::to_text;
pub(crate) use cost::{Cost, scaled, scan};
use kratchet_pattern::Pattern;
pub(crate) use regex::compile_pattern;
use rustc_hash::FxHashMap;
pub(crate) use signature::Overload;
pub(crate) use strings::quote;

use crate::environment::Feature;
use crate::value::{Outcome, Run, Val};

pub(crate) struct Function {
    pub name: &'static str,
    /// In the notation of [`signature`].
    signatures: &'static str,
    pub feature: Feature,
    pub cost: Cost,
    pub body: Body,
}

#[derive(Clone, Copy)]
pub(crate) enum Body {
    Plain(for<'a> fn(&Run<'a>, &[Val<'a>]) -> Outcome<'a>),
    /// Takes the compiled pattern, the text and any further arguments.
    Search(for<'a> fn(&Run<'a>, &Pattern, &'a str, &[Val<'a>]) -> Outcome<'a>),
    Index(Access),
    /// `or` and `orValue`, which evaluate their argument only if they need it.
    Fallback {
        unwraps: bool,
    },
}

/// How a field or an index is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    /// `a.b`
    Value,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

/// One that every release has and that costs 1.
const fn function(name: &'static str, signatures: &'static str, body: Body) -> Function {
    Function { name, signatures, feature: Feature::ALWAYS, cost: Cost::Unit, body }
}

impl Function {
    const fn costs(self, cost: Cost) -> Self {
        Self { cost, ..self }
    }

    const fn needs(self, feature: Feature) -> Self {
        Self { feature, ..self }
    }
}

impl fmt::Debug for Function {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{} {}", self.name, self.signatures)
    }
}

/// The functions of one name. Their signatures are read when an expression first calls it.
#[derive(Default)]
struct Family {
    functions: Vec<&'static Function>,
    overloads: OnceLock<Vec<Overload>>,
}

static FAMILIES: LazyLock<FxHashMap<&str, Family>> = LazyLock::new(|| {
    let tables = [
        operators::FUNCTIONS,
        conversions::FUNCTIONS,
        time::FUNCTIONS,
        strings::FUNCTIONS,
        regex::FUNCTIONS,
        lists::FUNCTIONS,
        optionals::FUNCTIONS,
        url::FUNCTIONS,
        quantity::FUNCTIONS,
        net::FUNCTIONS,
        formats::FUNCTIONS,
        semver::FUNCTIONS,
        admission::FUNCTIONS,
    ];
    let mut families = FxHashMap::<_, Family>::default();
    tables.into_iter().flatten().for_each(|it| families.entry(it.name).or_default().functions.push(it));
    families
});

/// Of all releases.
pub(crate) fn overloads(name: &str) -> &'static [Overload] {
    let Some(family) = FAMILIES.get(name) else { return &[] };
    family.overloads.get_or_init(|| family.functions.iter().flat_map(|it| signature::read(it)).flatten().collect())
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FAMILIES.keys().copied().filter(|name| name.starts_with(char::is_alphabetic))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_signature_can_be_read() {
        for function in FAMILIES.values().flat_map(|family| &family.functions) {
            assert!(signature::read(function).iter().all(Option::is_some), "{function:?}");
        }
    }
}
