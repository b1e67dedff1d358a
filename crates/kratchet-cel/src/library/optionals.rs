//! Optional values.

use super::{Access, Body, Function, function};
use crate::environment::Feature;
use crate::value::Val::{self, Bool, Bytes, Double, Duration, Int, List, Map, Optional, Str, Timestamp, Uint};
use crate::value::{self, Fault, Outcome, Run};

const IN_LISTS: Feature = Feature::OnServer(33);
const UNWRAP: Body = body!(run, [List(list)] => unwrap(run, list)?);

const fn optional(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::OPTIONALS)
}

pub(super) static FUNCTIONS: &[Function] = &[
    optional("optional.of", "(A) optional(A)", body!(run, [it] => run.optional(Some(it)))),
    optional(
        "optional.ofNonZeroValue",
        "(A) optional(A)",
        body!(run, [it] => run.optional((!is_zero(it)).then_some(it))),
    ),
    optional("optional.none", "() optional(A)", body!(_, [] => Optional(None))),
    optional("hasValue", "optional(A).() bool", body!(_, [Optional(it)] => Bool(it.is_some()))),
    optional(
        "value",
        "optional(A).() A",
        body!(_, [Optional(it)] => *it.ok_or(Fault::Failed("the optional is empty"))?),
    ),
    optional("or", "optional(A).(optional(A)) optional(A)", Body::Fallback { unwraps: false }),
    optional("orValue", "optional(A).(A) A", Body::Fallback { unwraps: true }),
    optional(
        "[]",
        "(optional(list(A)), int) optional(A); (optional(map(A, B)), A) optional(B)",
        Body::Index(Access::Value),
    ),
    optional(
        "[?]",
        "(list(A), int) optional(A); (optional(list(A)), int) optional(A); \
         (map(A, B), A) optional(B); (optional(map(A, B)), A) optional(B)",
        Body::Index(Access::Optional),
    ),
    function(
        "first",
        "list(A).() optional(A)",
        body!(run, [List(it)] => run.optional(it.iter(run).next().transpose()?)),
    )
    .needs(IN_LISTS),
    function(
        "last",
        "list(A).() optional(A)",
        body!(run, [List(it)] => run.optional(it.iter(run).next_back().transpose()?)),
    )
    .needs(IN_LISTS),
    function("optional.unwrap", "(list(optional(A))) list(A)", UNWRAP).needs(IN_LISTS),
    function("unwrapOpt", "list(optional(A)).() list(A)", UNWRAP).needs(IN_LISTS),
];

/// To the server, no list or map that a schema wraps is zero, even an empty one.
fn is_zero(value: Val<'_>) -> bool {
    match value {
        Double(number) => number == 0.0,
        Timestamp(time) => time.nanos() == -62_135_596_800_000_000_000,
        List(list) => !list.is_wrapped() && list.len() == 0,
        Map(map) | Val::Constructed(&(_, map)) => !map.is_wrapped() && map.len() == 0,
        _ => matches!(value, Val::Null | Bool(false) | Int(0) | Uint(0) | Duration(0) | Str("") | Bytes([])),
    }
}

fn unwrap<'a>(run: &Run<'a>, list: value::List<'a>) -> Outcome<'a> {
    let inner = |item| if let Optional(inner) = item { Ok(inner) } else { Err(Fault::Mismatch) };
    let items = list.to_vec(run)?.into_iter().map(inner).collect::<Outcome<'a, Vec<_>>>()?;
    run.list(items.into_iter().flatten().copied())
}
