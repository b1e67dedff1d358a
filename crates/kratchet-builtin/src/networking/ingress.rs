use kratchet_catalog::gates::RelaxedServiceNameValidation;
use kratchet_core::Cursor;
use kratchet_core::formats::{DNS_LABEL, DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN};

use crate::Kind;
use crate::shared::ingress::IngressSpec;
use crate::shared::load_balancer;
use crate::shared::metadata::{finalizer_domains, metadata};

kratchet_core::rules! {
    /// An Ingress has rules or a default backend, with valid hosts, absolute paths and complete backends.
    INGRESS = "ingress";
    /// The `secretName` of a TLS entry is a DNS name.
    SECRET_NAME = "ingress-secret-name".forgive(OldViolates);
    /// The paths under a wildcard host are as valid as any others.
    WILDCARD_PATHS = "ingress-wildcard-paths".forgive(OldViolates);
    /// The name of a backend's Service starts with a letter.
    SERVICE_NAME_LETTER = "ingress-service-name".without_gate(&RelaxedServiceNameValidation);
    /// The name of a backend's Service starts with a letter, unless the Ingress was stored without that rule.
    KEPT_SERVICE_NAME = "ingress-kept-service-name".since(34).without_gate(&RelaxedServiceNameValidation).forgive(OldViolates)
        .restates();
    /// The name of the default backend counts too when the old Ingress is searched for one that starts with a digit.
    DEFAULT_BACKEND_COUNTS = "ingress-kept-default-backend".since(35).restates();
    /// A new Ingress does not have both the class annotation and `ingressClassName`.
    ONE_CLASS = "ingress-one-class".until(26);
    /// In a new Ingress, the class annotation and `ingressClassName` agree.
    SAME_CLASS = "ingress-same-class".since(27).restates();
    /// The annotation `kubernetes.io/ingress.class` is deprecated.
    CLASS_ANNOTATION = "ingress-class-annotation".since(27).warning();
}

pub(super) static KIND: Kind =
    Kind::new("networking.k8s.io/v1", "Ingress", &INGRESS, validate).status(validate_status).counts_generations();

static SPEC: IngressSpec = IngressSpec { secret_name: &SECRET_NAME, wildcard_paths: &WILDCARD_PATHS, service_name };

fn validate(ingress: Cursor) {
    metadata(ingress, &DNS_SUBDOMAIN);
    SPEC.check(ingress.field("spec"));
    if ingress.is_create() {
        class(ingress);
    }
}

fn service_name(name: Cursor) {
    if name.check(&DNS_LABEL) {
        let is_kept = name.holds(&KEPT_SERVICE_NAME);
        let rule = if is_kept { &KEPT_SERVICE_NAME } else { &SERVICE_NAME_LETTER };
        let is_forgiven = || is_kept && had_relaxed_name(name.object().field("spec"));
        name.rule_forgiven_if(rule, is_forgiven, |it| _ = it.check(&DNS_LABEL_FROM_LETTER));
    }
}

fn had_relaxed_name(spec: Cursor) -> bool {
    let old = spec.old_value();
    let routes = old.get("rules").items().iter().flat_map(|rule| rule.get("http").get("paths").items());
    let default = spec.holds(&DEFAULT_BACKEND_COUNTS).then(|| old.get("defaultBackend"));
    let backends = routes.map(|route| route.get("backend")).chain(default);
    backends
        .map(|it| it.get("service").get("name").str())
        .any(|it| DNS_LABEL.accepts(it) && !DNS_LABEL_FROM_LETTER.accepts(it))
}

fn class(ingress: Cursor) {
    let annotations = ingress.field("metadata").field("annotations");
    let Some(annotation) = annotations.key("kubernetes.io/ingress.class").if_set() else { return };
    let Some(class) = ingress.field("spec").optional("ingressClassName") else {
        return annotation.rule(&CLASS_ANNOTATION, |it| it.warn("is deprecated; use `spec.ingressClassName`"));
    };
    let annotation = annotation.spelled_from_root("annotations.kubernetes.io/ingress.class");
    annotation.rule(&ONE_CLASS, |it| it.invalid("must not be set next to `spec.ingressClassName`"));
    if annotation.str() != class.str() {
        annotation.rule(&SAME_CLASS, |it| it.invalid("must equal `spec.ingressClassName`, or be left out"));
    }
}

fn validate_status(ingress: Cursor) {
    finalizer_domains(ingress);
    load_balancer::built_in_addresses(ingress.field("status").field("loadBalancer"));
}
