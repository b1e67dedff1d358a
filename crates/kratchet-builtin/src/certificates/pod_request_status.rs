//! The answer of a signer to a PodCertificateRequest. That it starts near the server's time is not judged.

use kratchet_core::time::parse_rfc3339;
use kratchet_core::{Cursor, Reason, openapi_formats};
use kratchet_syntax::{Step, Value};

use super::pem;
use super::x509::{self, Certificate};
use crate::shared::conditions::conditions;

kratchet_core::rules! {
    /// The DNS names and email addresses in a certificate for a pod are well formed.
    SUBJECT_NAMES = "pod-certificate-names".since(35);
}

const OUTCOMES: &[&str] = &["Issued", "Denied", "Failed"];

pub(super) fn validate(request: Cursor) {
    let status = request.field("status");
    let list = status.field("conditions");
    if !list.passes(one_outcome) {
        return;
    }
    match list.item(0).field("type").str() {
        _ if status.is_unchanged() => {}
        _ if list.old_value().is_set() || list.is_empty() => {
            status.fail_difference(Reason::Invalid, "can change only once, to Issued, Denied or Failed", None);
        }
        "Issued" => _ = issued(status, request.field("spec").value()),
        _ if status.len() > 1 => status.invalid("must have only conditions when the request is denied or has failed"),
        _ => {}
    }
}

fn one_outcome(list: Cursor) {
    conditions(list);
    let mut has_outcome = false;
    for (index, condition) in list.items().enumerate() {
        let condition = condition.unspelled().spelled_with(Step::Field("")).spelled_with(Step::Index(index));
        if condition.field("type").one_of(OUTCOMES) {
            condition.field("status").one_of(&["True"]);
            if std::mem::replace(&mut has_outcome, true) {
                condition.field("type").invalid("is a second outcome, but a request has only one");
            }
        }
    }
}

/// The server stops at the first fault, as `None` does here.
fn issued(status: Cursor, spec: &Value) -> Option<()> {
    let ensure = |holds: bool, place: Cursor, message: &str| {
        holds.then_some(()).ok_or_else(|| place.fail(Reason::Invalid, message)).ok()
    };
    let chain = status.field("certificateChain");
    chain.max_length(100 * 1024).then_some(())?;
    let blocks: Vec<_> = pem::blocks(chain.str()).collect();
    let leaf = blocks.first().and_then(certificate);
    ensure(leaf.is_some(), chain, "must start with a PEM block that holds a certificate")?;
    let leaf = leaf?;
    chain.rule(&SUBJECT_NAMES, |chain| subject_names(chain, &leaf));
    ensure(leaf.key.as_written == requested_key(spec), chain, "must be issued to the key of the request")?;

    let fields = ["notBefore", "notAfter", "beginRefreshAt"].map(|name| status.field(name));
    fields.iter().for_each(|field| _ = field.required());
    status.is_clean().then_some(())?;
    let [start, end, refresh] = fields.map(|field| parse_rfc3339(field.str()).map_or(0, |time| time.as_second()));
    ensure(start == leaf.not_before, fields[0], "must be the start of the certificate")?;
    ensure(end == leaf.not_after, fields[1], "must be the end of the certificate")?;
    let is_long_enough = (60 * 60..=spec.get("maxExpirationSeconds").int()).contains(&(end - start));
    ensure(is_long_enough, chain, "must last at least an hour, and at most `spec.maxExpirationSeconds`")?;
    let is_inside = (start + 10 * 60..=end - 10 * 60).contains(&refresh);
    ensure(is_inside, fields[2], "must be at least ten minutes after `notBefore` and before `notAfter`")?;
    ensure(blocks.iter().all(|block| certificate(block).is_some()), chain, "must hold nothing but certificates")
}

fn certificate<'a>(block: &'a pem::Block) -> Option<Certificate<'a>> {
    x509::certificate(&block.der).filter(|_| block.label == "CERTIFICATE")
}

fn requested_key(spec: &Value) -> Vec<u8> {
    match x509::request(&pem::bytes(spec.get("stubPKCS10Request"))) {
        Some(request) => request.key.as_written.to_vec(),
        None => pem::bytes(spec.get("pkixPublicKey")),
    }
}

fn subject_names(chain: Cursor, leaf: &Certificate) {
    let is_email = |address| openapi_formats::named("email").is_some_and(|format| format.accepts(address));
    for name in leaf.extensions.dns_names.iter().filter(|name| name.split('.').any(str::is_empty)) {
        chain.fail(Reason::Invalid, format_args!("must not be issued to {name:?}, which has an empty part"));
    }
    for address in leaf.extensions.emails.iter().filter(|address| !is_email(address)) {
        chain.fail(Reason::Invalid, format_args!("must not be issued to {address:?}, which is no email address"));
    }
}
