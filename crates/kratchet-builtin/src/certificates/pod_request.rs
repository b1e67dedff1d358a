use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;

use super::signature::{Key, Scheme, report_signature, self_signed};
use super::x509::{self, PublicKey};
use super::{pem, pod_request_status};
use crate::Kind;
use crate::core::volume::projected::user_annotations;
use crate::shared::metadata::{keep_on_status_write, metadata_named_once};
use crate::shared::signer::{is_kubernetes_signer, signer_name};

kratchet_core::rules! {
    /// A PodCertificateRequest names a signer, a pod, its account and its node, proves a strong key, and never changes.
    POD_REQUEST = "pod-certificate-request";
    /// A PodCertificateRequest has either `stubPKCS10Request`, or `pkixPublicKey` and `proofOfPossession`.
    ONE_KEY_FORM = "pod-certificate-key-form".since(36).restates();
}

/// The hub is the one version that has both forms of a key.
pub(super) static KIND: Kind =
    Kind::new("certificates.k8s.io/v1beta1", "PodCertificateRequest", &POD_REQUEST, validate)
        .status(pod_request_status::validate)
        .defaults(defaults)
        .prepare(keep_on_status_write);

const HOUR: i64 = 60 * 60;
const DAY: i64 = 24 * HOUR;

fn defaults(request: &mut Value, _: &Cluster) {
    request.child("spec").default("maxExpirationSeconds", DAY);
}

fn validate(request: Cursor) {
    let spec = request.field("spec");
    metadata_named_once(request, &DNS_SUBDOMAIN);
    if request.is_update() {
        spec.immutable();
        return;
    }
    signer_name(spec.field("signerName"));
    for (name, uid) in [("podName", "podUID"), ("serviceAccountName", "serviceAccountUID"), ("nodeName", "nodeUID")] {
        spec.field(name).check(&DNS_SUBDOMAIN);
        spec.field(uid).max_length(128);
        if !spec.has(uid) {
            spec.field(uid).invalid("must not be empty");
        }
    }
    let longest = if is_kubernetes_signer(spec.field("signerName").str()) { DAY } else { 91 * DAY };
    spec.field("maxExpirationSeconds").in_range(HOUR..=longest);
    user_annotations(spec.field("unverifiedUserAnnotations"));
    match ["stubPKCS10Request", "pkixPublicKey", "proofOfPossession"].map(|name| spec.has(name)) {
        [true, false, false] => stub_request(spec.field("stubPKCS10Request")),
        [false, true, true] => proven_key(spec),
        _ if !spec.holds(&ONE_KEY_FORM) => proven_key(spec),
        _ => {
            spec.rule(&ONE_KEY_FORM, |it| it.invalid("needs a `stubPKCS10Request`, and then no other form of the key"))
        }
    }
}

/// The bytes of a key or a signature, unless there are too many.
fn bounded_bytes(field: Cursor) -> Option<Vec<u8>> {
    const MOST: usize = 10 * 1024;
    let bytes = Some(pem::bytes(field.value())).filter(|bytes| bytes.len() <= MOST);
    if bytes.is_none() {
        field.fail(Reason::TooLong, format_args!("must hold at most {MOST} bytes"));
    }
    bytes
}

/// The scheme in which such a key proves itself, if it is strong enough.
fn strong_key(place: Cursor, key: &PublicKey) -> Option<Scheme> {
    match Key::of(key) {
        Key::Rsa(3072 | 4096) => return Some(Scheme::Pss(256)),
        Key::Ecdsa(256..) => return Some(Scheme::Ecdsa(256)),
        Key::Ed25519 => return Some(Scheme::Ed25519),
        _ => place.fail(Reason::Invalid, "must have a key of Ed25519, P-256, P-384, P-521, RSA 3072 or RSA 4096"),
    }
    None
}

fn stub_request(field: Cursor) {
    let Some(der) = bounded_bytes(field) else { return };
    let Some(request) = x509::request(&der) else {
        return field.fail(Reason::Invalid, "must be the base64 of a PKCS #10 certificate request in DER");
    };
    if strong_key(field, &request.key).is_some() {
        self_signed(field, &request);
    }
}

fn proven_key(spec: Cursor) {
    let (key_field, proof) = (spec.field("pkixPublicKey"), spec.field("proofOfPossession"));
    let Some((der, signature)) = bounded_bytes(key_field).and_then(|der| Some((der, bounded_bytes(proof)?))) else {
        return;
    };
    let Some(key) = x509::public_key(&der) else {
        return key_field.fail(Reason::Invalid, "must be the base64 of a PKIX public key in DER");
    };
    if let Some(scheme) = strong_key(key_field, &key) {
        let is_valid = scheme.verifies(&key, spec.field("podUID").str().as_bytes(), &signature);
        // The server takes a PSS salt of any length, and the verifier here only the usual one.
        report_signature(proof, is_valid.filter(|is_valid| *is_valid || !matches!(scheme, Scheme::Pss(_))));
    }
}
