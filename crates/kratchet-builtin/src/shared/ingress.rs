//! The spec of an Ingress, which custom resources embed too.

use kratchet_core::formats::{DNS_SUBDOMAIN, PATH_SEGMENT, PORT_NAME, WILDCARD_SUBDOMAIN};
use kratchet_core::{Cursor, Rule};

use super::ip::port_number;
use super::load_balancer::is_no_ip;

/// What differs between the kinds that have an Ingress spec.
pub struct IngressSpec {
    /// The rule for the `secretName` of each TLS entry.
    pub secret_name: &'static Rule,
    /// The rule for the paths under a wildcard host.
    pub wildcard_paths: &'static Rule,
    /// Checks the name of a backend's Service, which is not empty.
    pub service_name: fn(Cursor),
}

impl IngressSpec {
    pub fn check(&self, spec: Cursor) {
        match spec.optional("defaultBackend") {
            Some(backend) => self.backend(backend),
            None if spec.field("rules").is_empty() => spec.invalid("needs `rules` or a `defaultBackend`"),
            None => {}
        }
        spec.field("rules").items().for_each(|rule| self.rule(rule));
        for tls in spec.field("tls").items() {
            tls.field("hosts").items().for_each(host);
            if !tls.field("secretName").is_empty() {
                tls.field("secretName").rule(self.secret_name, |name| _ = name.check(&DNS_SUBDOMAIN));
            }
        }
        spec.field("ingressClassName").check_if_set(&DNS_SUBDOMAIN);
    }

    fn rule(&self, rule: Cursor) {
        let name = rule.field("host");
        if !name.is_empty() && is_no_ip(name) {
            host(name);
        }
        match rule.optional("http") {
            Some(http) if name.str().contains('*') => http.rule(self.wildcard_paths, |http| self.paths(http)),
            Some(http) => self.paths(http),
            None => {}
        }
    }

    fn paths(&self, http: Cursor) {
        http.field("paths").required();
        for route in http.field("paths").items() {
            let (path_type, path) = (route.field("pathType"), route.field("path"));
            match path_type.str() {
                _ if !path_type.is_set() => {
                    path_type.missing("is required: \"Prefix\", \"Exact\" or \"ImplementationSpecific\"");
                    continue;
                }
                "Exact" | "Prefix" => plain_path(path),
                "ImplementationSpecific" if path.is_empty() => {}
                "ImplementationSpecific" => absolute_path(path),
                _ => path_type.not_supported(&["Exact", "ImplementationSpecific", "Prefix"]),
            }
            self.backend(route.field("backend"));
        }
    }

    fn backend(&self, backend: Cursor) {
        match (backend.optional("service"), backend.optional("resource")) {
            (Some(service), None) => self.service(service, backend),
            (None, Some(resource)) => object_reference(resource),
            _ => backend.invalid("must have exactly one of `service` and `resource`"),
        }
    }

    fn service(&self, service: Cursor, backend: Cursor) {
        if service.field("name").required() {
            (self.service_name)(service.field("name"));
        }
        let port = service.field("port");
        let (name, number) = (port.field("name"), port.field("number"));
        match (name.str(), number.int()) {
            ("", 0) => port.spelled_like(backend).missing("needs a `name` or a `number`"),
            ("", _) => _ = port_number(number),
            (_, 0) => _ = name.check(&PORT_NAME),
            _ => port.spelled_like(backend).invalid("must have a `name` or a `number`, but not both"),
        }
    }
}

/// A reference by `apiGroup`, `kind` and `name`.
pub(crate) fn object_reference(reference: Cursor) {
    reference.field("apiGroup").check_if_set(&DNS_SUBDOMAIN);
    reference.field("kind").required_as(&PATH_SEGMENT);
    reference.field("name").required_as(&PATH_SEGMENT);
}

fn host(name: Cursor) {
    name.check(if name.str().contains('*') { &WILDCARD_SUBDOMAIN } else { &DNS_SUBDOMAIN });
}

fn absolute_path(path: Cursor) {
    if !path.str().starts_with('/') {
        path.invalid("must start with '/'");
    }
}

fn plain_path(path: Cursor) {
    absolute_path(path);
    if let Some(part) = ["//", "/./", "/../", "%2f", "%2F"].iter().find(|part| path.str().contains(**part)) {
        path.invalid(format_args!("must not contain '{part}' with the path types Exact and Prefix"));
    } else if let Some(end) = ["/.", "/.."].iter().find(|end| path.str().ends_with(**end)) {
        path.invalid(format_args!("must not end with '{end}' with the path types Exact and Prefix"));
    }
}
