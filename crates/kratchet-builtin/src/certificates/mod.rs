//! certificates.k8s.io. Whether the writer may use a signer depends on the cluster.

mod der;
mod pem;
mod pod_request;
mod pod_request_status;
mod signature;
mod signing_request;
mod trust_bundle;
mod x509;

pub use x509::certificate_expiry;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&pod_request::KIND, &signing_request::KIND, &trust_bundle::KIND];

/// Whether a field of bytes holds at least one certificate that a TLS client could trust.
pub(crate) fn has_certificate(bundle: &kratchet_syntax::Value) -> bool {
    let is_certificate =
        |block: pem::Block| block.label == "CERTIFICATE" && !block.has_headers && x509::are_certificates(&block.der);
    pem::blocks(&String::from_utf8_lossy(&pem::bytes(bundle))).any(is_certificate)
}
