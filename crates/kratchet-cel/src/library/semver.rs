//! Semantic versions.

use ::semver::Version;

use super::{Body, Cost, Function, function};
use crate::environment::{Feature, Library};
use crate::value::Val::{Bool, Int, Semver, Str};
use crate::value::{Fault, Outcome, compare_versions};

const PARSE: Cost = Cost::Scan { since: 33 };
const NORMALIZING: Feature = Feature::Since(33);

const IS_VERSION: Body = body!(_,
    [Str(text)] | [Str(text), Bool(false)] => Bool(parse(text).is_ok()),
    [Str(text), Bool(true)] => Bool(parse(&normalized(text)).is_ok()),
);
const VERSION: Body = body!(run,
    [Str(text)] | [Str(text), Bool(false)] => parse(text).map(|_| Semver(text))?,
    [Str(text), Bool(true)] => Semver(run.keep_str(&parse(&normalized(text))?.to_string())?),
);

const fn semver(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::SinceOrIn(33, Library::Bindings))
}

pub(super) static FUNCTIONS: &[Function] = &[
    semver("isSemver", "(string) bool", IS_VERSION).costs(PARSE),
    semver("isSemver", "(string, bool) bool", IS_VERSION).costs(PARSE).needs(NORMALIZING),
    semver("semver", "(string) semver", VERSION).costs(PARSE),
    semver("semver", "(string, bool) semver", VERSION).costs(PARSE).needs(NORMALIZING),
    semver("major", "semver.() int", body!(_, [Semver(it)] => Int(parse(it)?.major as i64))),
    semver("minor", "semver.() int", body!(_, [Semver(it)] => Int(parse(it)?.minor as i64))),
    semver("patch", "semver.() int", body!(_, [Semver(it)] => Int(parse(it)?.patch as i64))),
    semver(
        "isLessThan",
        "semver.(semver) bool",
        body!(_, [Semver(a), Semver(b)] => Bool(compare_versions(a, b).is_lt())),
    ),
    semver(
        "isGreaterThan",
        "semver.(semver) bool",
        body!(_, [Semver(a), Semver(b)] => Bool(compare_versions(a, b).is_gt())),
    ),
    semver("compareTo", "semver.(semver) int", body!(_, [Semver(a), Semver(b)] => Int(compare_versions(a, b) as i64))),
];

/// The server also wants the numbers of a pre-release to fit in 64 bits.
fn parse<'a>(text: &str) -> Outcome<'a, Version> {
    let fits = |part: &str| part.parse::<u64>().is_ok() || !part.bytes().all(|byte| byte.is_ascii_digit());
    let version = Version::parse(text).ok().filter(|it| it.pre.split_terminator('.').all(fits));
    version.ok_or(Fault::Failed("the string is no semantic version such as 1.2.3"))
}

/// Drops a `v` and leading zeros, and adds the parts that are missing.
fn normalized(text: &str) -> String {
    let without_zeros = |part: &str| match part.trim_start_matches('0') {
        _ if part.len() <= 1 => part.to_owned(),
        rest if rest.starts_with(|c: char| c.is_ascii_digit()) => rest.to_owned(),
        rest => format!("0{rest}"),
    };
    let mut parts: Vec<_> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(without_zeros).collect();
    parts.resize(3, "0".into());
    parts.join(".")
}
