//! CEL expressions inside built-in kinds.

use kratchet_cel::{CompileError, Environment, Program};
use kratchet_core::{Cursor, Reason, Rule};
use kratchet_syntax::Position;

kratchet_core::rules! {
    /// A CEL expression uses only the libraries that the release before had, so that the cluster can be rolled back.
    pub NEW_EXPRESSION = "expression-libraries";
}

/// An expression in an object, with the most that it can cost.
pub struct Estimated {
    pub position: Position,
    pub source: String,
    pub cost: Result<Cost, CompileError>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cost {
    /// Of a CRD's rule. The server refuses the CRD if all runs in one object may cost more than the limit.
    Estimated { each: u64, runs: u64, limit: u64 },
    /// Of a policy's expression. The server takes it, and stops a run that passes the limit.
    Metered { each: u64, limit: u64 },
}

/// Compiles the expression at a place, in the environment that `declare` completes. One that compiles only with the
/// newest libraries breaks the rule `libraries`, whose policy says when it counts as stored.
pub fn compile(
    place: Cursor,
    source: &str,
    libraries: &'static Rule,
    declare: impl Fn(Environment) -> Environment,
) -> Option<Program> {
    let release = place.cluster().release;
    let error = match declare(Environment::for_new(release)).compile(source) {
        Ok(program) => return Some(program),
        Err(error) => error,
    };
    let (line, column) = error.line_and_column(source);
    let Ok(program) = declare(Environment::for_stored(release)).compile(source) else {
        place.fail(Reason::Invalid, format_args!("does not compile, at {line}:{column}: {error}"));
        return None;
    };
    let message = format_args!("uses what {release} takes only in stored expressions, at {line}:{column}: {error}");
    place.passes(|it| it.rule(libraries, |it| it.fail(Reason::Invalid, message))).then_some(program)
}
