//! DefaultIngressClass: an Ingress that names no class gets the cluster's default.

use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::default_class::defaults;
use super::{Attributes, Round, Step};
use crate::context::INGRESS_CLASS;

pub(super) static STEP: Step = Step::new("DefaultIngressClass", handles).mutates(give_class);

fn handles(request: &Attributes<'_>) -> bool {
    request.creates("networking.k8s.io", "Ingress") && request.context().has_any(INGRESS_CLASS, "")
}

fn give_class(ingress: &mut Value, request: &Attributes<'_>, _: &mut Round, _: &mut Outcome) {
    let is_annotated = ingress.get("metadata").get("annotations").has("kubernetes.io/ingress.class");
    let classes = defaults(request.context(), INGRESS_CLASS, &["ingressclass.kubernetes.io/is-default-class"]);
    if let Some(class) = classes.first().filter(|_| !is_annotated) {
        ingress.child("spec").default("ingressClassName", class.name());
    }
}
