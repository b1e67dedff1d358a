//! What admission policies add. The authorizer has a value only for a user who may do anything.

use super::{Body, Cost, Function, function};
use crate::environment::{Feature, Library};
use crate::value::Val::{Bool, Permit, Str};

const fn authorizer(name: &'static str, signatures: &'static str, body: Body) -> Function {
    function(name, signatures, body).needs(Feature::Since(27))
}

const NARROWING: &str = "resource.(string) resource";
const PERMIT: Body = body!(_, [Permit, Str(_)] => Permit);
const NO_TEXT: Body = body!(_, [Permit] => Str(""));
const OF_ACCOUNT: Body = Body::Plain(|run, _| Err(run.unknown("what a service account is authorized to do")));

pub(super) static FUNCTIONS: &[Function] = &[
    authorizer("path", "authorizer.(string) path", PERMIT),
    authorizer("group", "authorizer.(string) group", PERMIT),
    authorizer("serviceAccount", "authorizer.(string, string) authorizer", OF_ACCOUNT),
    authorizer("resource", "group.(string) resource", PERMIT),
    authorizer("subresource", NARROWING, PERMIT),
    authorizer("namespace", NARROWING, PERMIT),
    authorizer("name", NARROWING, PERMIT),
    authorizer("fieldSelector", NARROWING, PERMIT).costs(Cost::Selector).needs(Feature::Selectors),
    authorizer("labelSelector", NARROWING, PERMIT).costs(Cost::Selector).needs(Feature::Selectors),
    authorizer("check", "path.(string) decision; resource.(string) decision", PERMIT).costs(Cost::Authorize),
    authorizer("allowed", "decision.() bool", body!(_, [Permit] => Bool(true))),
    authorizer("reason", "decision.() string", NO_TEXT),
    authorizer("errored", "decision.() bool", body!(_, [Permit] => Bool(false))).needs(Feature::OnServer(28)),
    authorizer("error", "decision.() string", NO_TEXT).needs(Feature::OnServer(28)),
    function(
        "jsonpatch.escapeKey",
        "(string) string",
        body!(run, [Str(key)] => run.string(&key.replace('~', "~0").replace('/', "~1"))?),
    )
    .costs(Cost::Rewrite)
    .needs(Feature::In(Library::Mutation)),
];
