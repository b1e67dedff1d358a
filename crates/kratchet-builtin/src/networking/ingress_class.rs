use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Cursor, Format};
use kratchet_syntax::Value;

use crate::Kind;
use crate::shared::ingress::object_reference;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// An IngressClass names a controller, which never changes, and its parameters have a namespace if they need one.
    INGRESS_CLASS = "ingress-class";
}

pub(super) static KIND: Kind =
    Kind::new("networking.k8s.io/v1", "IngressClass", &INGRESS_CLASS, validate).defaults(defaults).counts_generations();

static DOMAIN_AND_PATH: Format = Format {
    description: "a lower-case DNS name, '/' and a URL path, like example.com/ingress-controller",
    test: |text| {
        let is_path_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~%!$&'()*+,;=:".contains(&byte);
        let (domain, path) = text.split_once('/').unwrap_or_default();
        DNS_SUBDOMAIN.accepts(domain) && !path.is_empty() && path.bytes().all(is_path_byte)
    },
};

fn defaults(class: &mut Value, _: &Cluster) {
    if let Some(parameters) = class.get_mut("spec").and_then(|spec| spec.get_mut("parameters")) {
        parameters.default("scope", "Cluster");
    }
}

fn validate(class: Cursor) {
    metadata(class, &DNS_SUBDOMAIN);
    let controller = class.field("spec").field("controller");
    controller.required_as(&DOMAIN_AND_PATH);
    controller.max_length(250);
    controller.immutable();
    class.field("spec").optional("parameters").into_iter().for_each(parameters);
}

fn parameters(parameters: Cursor) {
    object_reference(parameters);
    let (scope, namespace) = (parameters.field("scope"), parameters.field("namespace"));
    match scope.str() {
        "Cluster" => _ = namespace.forbidden_if_set("must not be set unless `scope` is Namespace"),
        "Namespace" if namespace.is_set() => _ = namespace.check(&DNS_LABEL),
        "Namespace" => namespace.missing("is required when `scope` is Namespace"),
        _ => scope.not_supported(&["Cluster", "Namespace"]),
    }
}
