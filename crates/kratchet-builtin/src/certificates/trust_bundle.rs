use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Format, Reason, Unique};

use super::{pem, x509};
use crate::Kind;
use crate::shared::metadata::metadata;
use crate::shared::signer::signer_name;

kratchet_core::rules! {
    /// A ClusterTrustBundle is named after its signer, which never changes.
    TRUST_BUNDLE = "trust-bundle";
    /// A trust bundle is at most 1 MiB of PEM blocks, each with the certificate of another authority.
    ANCHORS = "trust-bundle-anchors".forgive(Unchanged);
}

pub(super) static KIND: Kind = Kind::new("certificates.k8s.io/v1", "ClusterTrustBundle", &TRUST_BUNDLE, validate);

static AFTER_SIGNER: Format = Format {
    description: "the signer's name with ':' for its '/', then ':' and a lower-case DNS name",
    test: |text| text.rsplit_once(':').is_some_and(|(_, name)| DNS_SUBDOMAIN.accepts(name)),
};

fn validate(bundle: Cursor) {
    let signer = bundle.field("spec").field("signerName");
    signer.immutable();
    metadata(bundle, if signer.is_set() { &AFTER_SIGNER } else { &DNS_SUBDOMAIN });
    if signer.is_set() {
        signer_name(signer);
        let prefix = signer.str().replace('/', ":");
        for (_, name) in bundle.field("metadata").set_fields(&["name", "generateName"]) {
            if name.str().rsplit_once(':').is_some_and(|(start, _)| start != prefix) {
                name.invalid(format_args!("must be \"{prefix}:\" followed by a DNS name"));
            }
        }
    }
    bundle.field("spec").field("trustBundle").rule(&ANCHORS, anchors);
}

fn anchors(bundle: Cursor) {
    if !bundle.max_length(1024 * 1024) {
        return;
    }
    let mut blocks = pem::blocks(bundle.str()).peekable();
    if blocks.peek().is_none() {
        bundle.fail(Reason::Invalid, "needs at least one certificate in a PEM block");
    }
    let mut seen = Unique::new();
    for (block, number) in blocks.zip(1..) {
        let fault = match x509::certificate(&block.der).map(|certificate| certificate.extensions.is_ca) {
            _ if block.label != "CERTIFICATE" || block.has_headers => "be labelled CERTIFICATE and have no headers",
            None => "hold an X.509 certificate",
            Some(false) => "hold the certificate of an authority, with CA:TRUE",
            Some(true) if seen.insert(block.der) => continue,
            Some(true) => "not repeat an earlier one",
        };
        bundle.fail(Reason::Invalid, format_args!("has a PEM block, number {number}, that must {fault}"));
    }
}
