//! Admission webhooks and admission policies.

mod binding;
mod environment;
mod json_path;
mod match_conditions;
mod matching;
mod mutating_policy;
mod policy;
mod validating_policy;
mod webhook_configuration;

pub use environment::{LIBRARIES, Role, Scope};
use kratchet_catalog::gates::ManifestBasedAdmissionControlConfig;
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, meta};

use crate::Kind;

kratchet_core::rules! {
    /// Names that end in `.static.k8s.io` are kept for the admission configuration that the server reads from files.
    STATIC_NAME = "admission-static-name".with_gate(&ManifestBasedAdmissionControlConfig);
    /// A name that ends in `.static.k8s.io` will be refused once admission can be configured from files.
    FUTURE_STATIC_NAME = "admission-static-name-ahead".since(36).warning();
}

pub(crate) static KINDS: &[&Kind] = &[
    &binding::MUTATING,
    &binding::VALIDATING,
    &mutating_policy::KIND,
    &validating_policy::KIND,
    &webhook_configuration::MUTATING,
    &webhook_configuration::VALIDATING,
];

const HUB: &str = "admissionregistration.k8s.io/v1";
const FAILURE_POLICIES: &[&str] = &["Fail", "Ignore"];
const MATCH_POLICIES: &[&str] = &["Equivalent", "Exact"];
const REINVOCATION_POLICIES: &[&str] = &["IfNeeded", "Never"];

fn metadata(object: Cursor) {
    const RESERVED: &str =
        "ends in \".static.k8s.io\", which is kept for configuration that the server reads from files";
    meta::metadata(object.field("metadata"), &DNS_SUBDOMAIN);
    let name = object.field("metadata").field("name");
    if !name.str().ends_with(".static.k8s.io") {
        return;
    }
    if name.is_create() && name.holds(&STATIC_NAME) {
        name.rule(&STATIC_NAME, |it| it.invalid(RESERVED));
    } else {
        name.rule(&FUTURE_STATIC_NAME, |it| it.warn(RESERVED));
    }
}
