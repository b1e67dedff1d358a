//! Patterns.

use kratchet_pattern::Pattern;

use super::strings::limit;
use super::{Body, Cost, Function, function};
use crate::environment::Feature;
use crate::value::Fault;
use crate::value::Val::{Bool, Int, Str};

const MATCHES: Body = Body::Search(|_, pattern, text, _| Ok(Bool(pattern.is_match(text))));

pub(super) static FUNCTIONS: &[Function] = &[
    function("matches", "string.(string) bool", MATCHES).costs(Cost::Match),
    function("matches", "(string, string) bool", MATCHES).needs(Feature::OnServer(28)),
    function(
        "find",
        "string.(string) string",
        Body::Search(|_, pattern, text, _| Ok(Str(pattern.find(text).unwrap_or_default()))),
    )
    .costs(Cost::Find),
    function(
        "findAll",
        "string.(string) list(string); string.(string, int) list(string)",
        Body::Search(|run, pattern, text, rest| match *rest {
            [] => run.list(pattern.find_all(text).map(Str)),
            [Int(most)] => run.list(pattern.find_all(text).take(limit(most)).map(Str)),
            _ => Err(Fault::Mismatch),
        }),
    )
    .costs(Cost::Find),
];

pub(crate) fn compile_pattern(source: &str, server: u8) -> Result<Pattern, String> {
    let pattern = Pattern::new(source).map_err(|error| format!("the pattern is invalid: {error}"))?;
    match pattern.first_release() {
        first if first > server => Err(format!("the pattern needs Kubernetes 1.{first}")),
        _ => Ok(pattern),
    }
}
