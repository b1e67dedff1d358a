//! The objects that a binding hands to its policy as `params`.

use std::borrow::Cow;

use kratchet_core::selector;
use kratchet_syntax::Value;

use super::definition::{Binding, Policy};
use super::subject::{namespace_of, serialized_entry};
use super::versions::{INCONVERTIBLE, Version};
use crate::admission::Attributes;
use crate::context::{Entry, Lookup};

pub(super) const UNSEEN: &str = "parameters that were not seen; give them among the inputs, or a --snapshot";
const UNDEFINED: &str = "a kind of parameter whose CRD was not seen; give it among the inputs or with --crd";

pub(super) enum Parameter<'a> {
    Null,
    /// With its serialized form, in the version that the policy names.
    Seen(&'a Entry, Cow<'a, Value>),
    /// It may exist, with any content. If it does not, the policy is passed over.
    Unseen,
}

pub(super) enum Trouble {
    /// The server cannot run the policy, and its `failurePolicy` decides.
    Failure(String),
    /// What the server's answer hangs on.
    Doubt(&'static str),
}

/// A `paramKind` that the server does not know fails the policy, whatever its bindings match.
pub(super) fn trouble_with_kind(policy: &Policy, request: &Attributes<'_>) -> Option<Trouble> {
    let (context, wanted) = (request.context(), policy.spec.get("paramKind"));
    let (version, kind) = (Version::parse(wanted.get("apiVersion").str()), wanted.get("kind").str());
    if !policy.has_params || policy.ignores_failures || version.model(kind, request.world).is_some() {
        return None;
    }
    if !version.group.contains('.') || request.world.definitions.definition(version.group, kind).is_some() {
        return Some(Trouble::Failure(format!("its paramKind is no kind of {}", wanted.get("apiVersion").brief())));
    }
    // A dump of a cluster may well leave out the CRDs, so this is never sure.
    let kind = (version.group, kind);
    (context.is_complete(kind, "") && !context.has_kind(kind)).then_some(Trouble::Doubt(UNDEFINED))
}

/// The policy runs once for each.
pub(super) fn collect<'a>(
    policy: &Policy,
    binding: &Binding,
    object: &Value,
    request: &Attributes<'a>,
) -> Result<Vec<Parameter<'a>>, Trouble> {
    let (context, reference, wanted) = (request.context(), &binding.param_ref, policy.spec.get("paramKind"));
    let version = Version::parse(wanted.get("apiVersion").str());
    let kind = (version.group, wanted.get("kind").str());
    let is_namespaced = version.model(kind.1, request.world).map(|model| model.is_namespaced());
    let namespace = match (is_namespaced, reference.get("namespace").str()) {
        (Some(false), "") => "",
        (Some(false), _) => {
            return Err(Trouble::Failure(format!("paramRef has a namespace, but a {} has none", kind.1)));
        }
        (_, "") => namespace_of(object, request),
        (_, named) => named,
    };
    if namespace.is_empty() && is_namespaced == Some(true) {
        return Err(Trouble::Failure("paramRef needs a namespace, since this object is in none".into()));
    }

    let (entries, is_complete) = match reference.get("name").if_set() {
        Some(name) => {
            let lookup = context.get(kind, namespace, name.str());
            (Vec::from_iter(lookup.found()), matches!(lookup, Lookup::Missing))
        }
        None => {
            let selector = reference.get("selector");
            (
                context.search(kind, namespace, selector, |it| is_selected(it, selector)),
                context.is_complete(kind, namespace),
            )
        }
    };
    if !entries.is_empty() {
        return entries.into_iter().map(|entry| seen(entry, version, request)).collect();
    }

    // Before bindings could say so, a missing parameter was always a failure.
    let is_required = reference.get("parameterNotFoundAction").str() != "Allow" && !policy.ignores_failures;
    // Without the CRD, an object of a cluster-scoped kind is filed under the default namespace.
    let may_be_misfiled = is_namespaced.is_none() && context.has_any(kind, "default");
    match (is_complete && !may_be_misfiled, is_required) {
        (true, true) => Err(Trouble::Failure(not_found(kind.1, namespace, reference))),
        (true, false) => Ok(Vec::new()),
        (false, false) => Ok(vec![Parameter::Unseen]),
        (false, true) => Err(Trouble::Doubt(if may_be_misfiled { UNDEFINED } else { UNSEEN })),
    }
}

fn is_selected(entry: &Entry, selector: &Value) -> bool {
    selector::matches(selector, entry.object.get("metadata").get("labels")) == Some(true)
}

fn seen<'a>(entry: &'a Entry, version: Version<'_>, request: &Attributes<'a>) -> Result<Parameter<'a>, Trouble> {
    let serialized = match version.convert(&entry.object, request.world).ok_or(Trouble::Doubt(INCONVERTIBLE))? {
        Cow::Borrowed(_) => Cow::Borrowed(serialized_entry(entry, request)),
        Cow::Owned(converted) => Cow::Owned(request.serialize(&converted)),
    };
    Ok(Parameter::Seen(entry, serialized))
}

fn not_found(kind: &str, namespace: &str, reference: &Value) -> String {
    let which = reference.get("name").if_set().map_or("that its selector matches".into(), Value::brief);
    let place = if namespace.is_empty() { String::new() } else { format!(" in the namespace {namespace:?}") };
    format!("there is no {kind} {which}{place} to take parameters from")
}
