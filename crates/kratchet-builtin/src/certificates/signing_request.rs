use kratchet_core::{Cursor, Expected, Format, Reason, Subresource, Unique, Write};
use kratchet_syntax::Value;

use super::{pem, signature, x509};
use crate::Kind;
use crate::shared::metadata::metadata;
use crate::shared::signer::signer_name;

kratchet_core::rules! {
    /// A CertificateSigningRequest holds a signed PEM request, names a signer, and asks for at least ten minutes.
    SIGNING_REQUEST = "csr";
    /// The usages of a CertificateSigningRequest are known ones, each named once.
    USAGES = "csr-usages".forgive(Unchanged);
    /// The signer is not `kubernetes.io/legacy-unknown`.
    LEGACY_SIGNER = "csr-legacy-signer".forgive(Unchanged);
    /// No client certificate for the API server is requested for the group `system:masters`.
    MASTERS = "csr-system-masters";
    /// Each condition of a CertificateSigningRequest has a type.
    CONDITION_TYPE = "csr-condition-type".forgive(OldViolates);
    /// No two conditions of a CertificateSigningRequest have one type.
    REPEATED_CONDITION = "csr-repeated-condition".forgive(OldViolates);
    /// A CertificateSigningRequest is not both approved and denied.
    ONE_DECISION = "csr-one-decision".forgive(OldViolates);
    /// A second decision on a CertificateSigningRequest is reported at the list of conditions, and not at its type.
    DECISION_AT_LIST = "csr-decision-at-list".since(34).restates();
    /// The issued certificate is one or more PEM blocks of certificates.
    CERTIFICATE = "csr-certificate".forgive(OldViolates);
    /// A write to the status neither makes nor takes back a decision, keeps a failure, and sets the certificate once.
    STATUS_CHANGE = "csr-status-change";
}

pub(super) static KIND: Kind =
    Kind::new("certificates.k8s.io/v1", "CertificateSigningRequest", &SIGNING_REQUEST, validate)
        .status(validate)
        .prepare(prepare);

static ANY_NAME: Format = Format { description: "any text", test: |_| true };

const KNOWN_USAGES: &[&str] = &[
    "any",
    "cert sign",
    "client auth",
    "code signing",
    "content commitment",
    "crl sign",
    "data encipherment",
    "decipher only",
    "digital signature",
    "email protection",
    "encipher only",
    "ipsec end system",
    "ipsec tunnel",
    "ipsec user",
    "key agreement",
    "key encipherment",
    "microsoft sgc",
    "netscape sgc",
    "ocsp signing",
    "s/mime",
    "server auth",
    "signing",
    "timestamping",
];

/// The conditions that only `/approval` writes.
const DECISIONS: [&str; 2] = ["Approved", "Denied"];

fn of_type<'a>(conditions: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> {
    conditions.items().iter().filter(move |condition| condition.get("type").str() == name)
}

/// The server ignores a change of the spec, and an edit of a decision.
fn prepare(request: &mut Value, write: Write) {
    let Some(old) = write.old else { return };
    request.copy_field("spec", old);
    if write.subresource != Subresource::Status {
        return;
    }
    let (status, old_conditions) = (request.child("status"), old.get("status").get("conditions"));
    for name in DECISIONS {
        if of_type(status.get("conditions"), name).count() == of_type(old_conditions, name).count() {
            let decisions = status.items_mut("conditions").iter_mut().filter(|it| it.get("type").str() == name);
            decisions.zip(of_type(old_conditions, name)).for_each(|(new, old)| new.clone_from(old));
        }
    }
}

fn validate(request: Cursor) {
    let (spec, status) = (request.field("spec"), request.field("status"));
    metadata(request, &ANY_NAME);
    spec.field("usages").required();
    spec.field("usages").rule(&USAGES, usages);
    signer(spec.field("signerName"));
    if let Some(seconds) = spec.optional("expirationSeconds").filter(|it| it.int() < 600) {
        seconds.expecting(|| Expected::at_least(600), |it| it.invalid("must be at least 600"));
    }
    conditions(status.field("conditions"));
    if status.field("certificate").is_set() && !status.field("certificate").is_unchanged() {
        status.field("certificate").rule(&CERTIFICATE, certificate);
    }
    // An update cannot change the request, which the server has verified before.
    if request.is_create() { signed_request(spec) } else { status.rule(&STATUS_CHANGE, status_change) }
}

fn signed_request(spec: Cursor) {
    let field = spec.field("request");
    let bytes = pem::bytes(field.value());
    let text = String::from_utf8_lossy(&bytes);
    let Some(block) = pem::blocks(&text).next().filter(|block| block.label == "CERTIFICATE REQUEST") else {
        return field.fail(Reason::Invalid, "must be the base64 of a PEM block labelled CERTIFICATE REQUEST");
    };
    let Some(request) = x509::request(&block.der) else {
        return field.fail(Reason::Invalid, "must hold a PKCS #10 certificate request whose names are well formed");
    };
    signature::self_signed(field, &request);
    // This one is an admission plugin, which runs last, is on by default and looks only at the request.
    if spec.is_clean()
        && spec.field("signerName").str() == "kubernetes.io/kube-apiserver-client"
        && request.has_organization("system:masters")
    {
        field.rule(&MASTERS, |it| it.forbidden("must not ask this signer for the group system:masters"));
    }
}

fn usages(usages: Cursor) {
    let mut seen = Unique::new();
    for usage in usages.items() {
        usage.one_of(KNOWN_USAGES);
        seen.check(usage, usage.str());
    }
}

fn signer(name: Cursor) {
    signer_name(name);
    if name.str() == "kubernetes.io/legacy-unknown" {
        name.rule(&LEGACY_SIGNER, |it| it.invalid("must name a real signer in this API version"));
    }
}

fn conditions(list: Cursor) {
    let mut seen = Unique::new();
    for condition in list.items() {
        let name = condition.field("type");
        name.rule(&CONDITION_TYPE, |it| _ = it.required());
        name.rule(&REPEATED_CONDITION, |it| _ = seen.check(it, name.str()));
        let is_final = matches!(name.str(), "Approved" | "Denied" | "Failed");
        condition.field("status").required_one_of(if is_final { &["True"] } else { &["True", "False", "Unknown"] });
        if DECISIONS.contains(&name.str()) && DECISIONS.iter().all(|decision| seen.contains(decision)) {
            let place = if name.holds(&DECISION_AT_LIST) { name.spelled_like(list) } else { name };
            place.rule(&ONE_DECISION, |it| it.invalid("must not both approve and deny the request"));
        }
    }
}

fn certificate(field: Cursor) {
    let bytes = pem::bytes(field.value());
    let text = String::from_utf8_lossy(&bytes);
    let mut blocks = pem::blocks(&text).peekable();
    let is_valid = |it: pem::Block| it.label == "CERTIFICATE" && !it.has_headers && x509::are_certificates(&it.der);
    if blocks.peek().is_none() || !blocks.all(is_valid) {
        field.fail(Reason::Invalid, "must be the base64 of PEM blocks that each hold a CERTIFICATE, without headers");
    }
}

fn status_change(status: Cursor) {
    let (list, certificate) = (status.field("conditions"), status.field("certificate"));
    for name in ["Approved", "Denied", "Failed"] {
        let (old, new) = (of_type(list.old_value(), name).count(), of_type(list.value(), name).count());
        if new < old {
            list.forbidden(format_args!("must keep the condition {name}"));
        } else if new > old && DECISIONS.contains(&name) {
            list.forbidden(format_args!("can gain the condition {name} only through /approval"));
        }
    }
    if certificate.old_value().is_set() && certificate.is_changed() {
        certificate.forbidden("cannot be changed once it is set");
    }
}
