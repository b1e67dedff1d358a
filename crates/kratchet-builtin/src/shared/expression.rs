//! CEL expressions inside built-in kinds.

use kratchet_cel::{Environment, Program};
use kratchet_core::{Cursor, Reason, Rule};

kratchet_core::rules! {
    /// A CEL expression uses only the libraries that the release before had, so that the cluster can be rolled back.
    pub NEW_EXPRESSION = "expression-libraries";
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
