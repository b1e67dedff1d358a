//! What admission policies add. The authorizer needs a cluster, so its calls are checked and priced but have no value.

use super::{Body, Cost, Function, function};
use crate::environment::{Feature, Library};
use crate::value::Fault;
use crate::value::Val::Str;

const fn authorizer(name: &'static str, signatures: &'static str) -> Function {
    function(name, signatures, Body::Plain(|_, _| Err(Fault::Failed("only a cluster has an authorizer"))))
        .needs(Feature::Since(27))
}

const NARROWING: &str = "resource.(string) resource";

pub(super) static FUNCTIONS: &[Function] = &[
    authorizer("path", "authorizer.(string) path"),
    authorizer("group", "authorizer.(string) group"),
    authorizer("serviceAccount", "authorizer.(string, string) authorizer"),
    authorizer("resource", "group.(string) resource"),
    authorizer("subresource", NARROWING),
    authorizer("namespace", NARROWING),
    authorizer("name", NARROWING),
    authorizer("fieldSelector", NARROWING).costs(Cost::Selector).needs(Feature::Selectors),
    authorizer("labelSelector", NARROWING).costs(Cost::Selector).needs(Feature::Selectors),
    authorizer("check", "path.(string) decision; resource.(string) decision").costs(Cost::Authorize),
    authorizer("allowed", "decision.() bool"),
    authorizer("reason", "decision.() string"),
    authorizer("errored", "decision.() bool").needs(Feature::OnServer(28)),
    authorizer("error", "decision.() string").needs(Feature::OnServer(28)),
    function(
        "jsonpatch.escapeKey",
        "(string) string",
        body!(run, [Str(key)] => run.string(&key.replace('~', "~0").replace('/', "~1"))?),
    )
    .costs(Cost::Rewrite)
    .needs(Feature::In(Library::Mutation)),
];
