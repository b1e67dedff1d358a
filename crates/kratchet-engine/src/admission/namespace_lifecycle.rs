//! NamespaceLifecycle: nothing is made in a namespace that is not there, or is on its way out.

use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};
use crate::context::{Lookup, NAMESPACE};

kratchet_core::rules! {
    /// An object's namespace exists, and is not being deleted when the object is created.
    LIFECYCLE = "namespace-lifecycle";
}

pub(super) static STEP: Step = Step::new("NamespaceLifecycle", |request| fault(request).is_some()).mutates(refuse);

fn fault(request: &Attributes<'_>) -> Option<&'static str> {
    // A stored old object shows that its namespace is there.
    let is_proven = request.old.is_some() && !request.is_old_made_up;
    if request.namespace.is_empty() || is_proven || request.target.kind == "LocalSubjectAccessReview" {
        return None;
    }
    let is_ending = |namespace: &Value| namespace.get("status").get("phase").str() == "Terminating";
    let editions = || request.context().editions(NAMESPACE, "", request.namespace);
    match request.context().get(NAMESPACE, "", request.namespace) {
        Lookup::Missing if !request.world.admission.is_on("NamespaceAutoProvision") => Some("does not exist"),
        Lookup::Found(_) if request.is_create() && editions().any(|it| is_ending(&it.object)) => {
            Some("is being deleted")
        }
        _ => None,
    }
}

fn refuse(object: &mut Value, request: &Attributes<'_>, _: &mut Round, outcome: &mut Outcome) {
    request.inspect(object, outcome, &LIFECYCLE, |object| {
        let (name, fault) = (request.namespace, fault(request).unwrap_or_default());
        object.field("metadata").field("namespace").forbidden(format_args!("is {name:?}, which {fault}"));
    });
}
