//! The names of certificate signers, such as `example.com/serving`.

use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Reason};

const LONGEST_DOMAIN: usize = 253;
/// Room for a namespace, a dot and an object's name after the domain.
const LONGEST_NAME: usize = LONGEST_DOMAIN + 1 + 63 + 1 + 253;

pub fn signer_name(name: Cursor) {
    if !name.required() {
        return;
    }
    let Some((domain, path)) = name.str().split_once('/').filter(|(_, path)| !path.contains('/')) else {
        return name.invalid("must be a domain and a name with one '/' between them, like example.com/serving");
    };
    if domain.len() > LONGEST_DOMAIN {
        name.fail(Reason::TooLong, format_args!("must have a domain of at most {LONGEST_DOMAIN} characters"));
    }
    if !domain.contains('.') || !domain.split('.').all(|part| DNS_LABEL.accepts(part)) {
        name.invalid("must start with a lower-case domain that has at least two parts, like example.com");
    }
    if !path.split('.').all(|part| DNS_SUBDOMAIN.accepts(part)) {
        name.invalid(
            "must end with lower-case letters, digits, '-' and '.', with a letter or digit at both ends of each part",
        );
    }
    name.max_length(LONGEST_NAME);
}

pub fn is_kubernetes_signer(name: &str) -> bool {
    let domain = name.split('/').next().unwrap_or_default();
    domain == "kubernetes.io" || domain.ends_with(".kubernetes.io")
}
