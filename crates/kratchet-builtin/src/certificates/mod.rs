//! certificates.k8s.io. Whether the writer may use a signer depends on the cluster.

mod pem;
mod pod_request;
mod pod_request_status;
mod signing_request;
mod trust_bundle;
mod x509;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&pod_request::KIND, &signing_request::KIND, &trust_bundle::KIND];
