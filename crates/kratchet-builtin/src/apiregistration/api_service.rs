use kratchet_core::formats::{DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN, PATH_SEGMENT};
use kratchet_core::{Cluster, Cursor, Reason, Subresource, Write, meta};
use kratchet_syntax::Value;

use crate::Kind;

kratchet_core::rules! {
    /// An APIService has a group, a version and priorities, and TLS settings only along with a service.
    API_SERVICE = "api-service";
    /// An APIService is named `VERSION.GROUP`.
    NAME = "api-service-name";
}

pub(super) static KIND: Kind = Kind::new("apiregistration.k8s.io/v1", "APIService", &API_SERVICE, validate)
    .defaults(defaults)
    .prepare(prepare)
    .status(validate_status);

fn defaults(api: &mut Value, _: &Cluster) {
    if let Some(service) = api.child("spec").get_mut("service") {
        service.default("port", 443);
    }
}

fn prepare(api: &mut Value, write: Write) {
    if let (Some(old), Subresource::Status) = (write.old, write.subresource) {
        for name in ["labels", "annotations", "finalizers", "ownerReferences"] {
            api.child("metadata").copy_field(name, old.get("metadata"));
        }
    }
}

fn validate(api: Cursor) {
    let (metadata, spec) = (api.field("metadata"), api.field("spec"));
    let (group, version) = (spec.field("group"), spec.field("version"));
    meta::metadata(metadata, &PATH_SEGMENT);
    for (_, name) in metadata.set_fields(&["name", "generateName"]) {
        if name.str().strip_prefix(version.str()).and_then(|rest| rest.strip_prefix('.')) != Some(group.str()) {
            name.rule(&NAME, |it| it.invalid(format_args!("must be \"{}.{}\"", version.str(), group.str())));
        }
    }
    if version.str() != "v1" {
        group.required();
    }
    group.check_if_set(&DNS_SUBDOMAIN);
    version.check(&DNS_LABEL_FROM_LETTER);
    spec.field("groupPriorityMinimum").in_range(1..=20_000);
    spec.field("versionPriority").in_range(1..=1000);
    backend(spec);
}

fn backend(spec: Cursor) {
    let Some(service) = spec.optional("service") else {
        for (_, setting) in spec.set_fields(&["caBundle", "insecureSkipTLSVerify"]) {
            setting.fail(Reason::Invalid, "must be left out when there is no spec.service");
        }
        return;
    };
    service.field("namespace").required();
    service.field("name").required();
    service.field("port").in_range(1..=65_535);
    if spec.has("caBundle") && spec.has("insecureSkipTLSVerify") {
        spec.field("insecureSkipTLSVerify").invalid("must be false when caBundle is set");
    }
}

fn validate_status(api: Cursor) {
    for condition in api.field("status").field("conditions").items() {
        condition.field("status").one_of(&["True", "False", "Unknown"]);
    }
}
