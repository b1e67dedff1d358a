//! The resource claims of a pod, and their use by its containers.

use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cursor, Unique};

use super::annotations::MIRROR;
use super::is_in_pod;

kratchet_core::rules! {
    /// A pod's resource claim has a unique name that is a DNS label, and names either a claim or a template.
    POD_CLAIM = "pod-claim".since(26).new_field();
    /// The claim or template that a pod names is named like a DNS subdomain.
    SOURCE_NAME = "pod-claim-source-name".since(27);
    /// The names of the pod and of its claim together make a valid name for the claim that comes from a template.
    JOINED_NAME = "pod-claim-joined-name".since(27).until(30);
    /// A pod's resource claim has its source under `source`.
    NESTED_SOURCE = "pod-claim-nested-source".since(26).until(30).restates();
    /// A static pod has no resource claims.
    NOT_IN_MIRROR = "pod-claim-static".since(32);
    /// A container uses only claims of its pod, and each claim or request of one only once.
    USED_CLAIM = "container-claim".since(26).new_field();
}

pub(super) type ClaimNames<'a> = Unique<&'a str>;

pub(super) fn pod_claims(spec: Cursor<'_>) -> ClaimNames<'_> {
    let mut names = Unique::new();
    let Some(claims) = spec.optional("resourceClaims") else { return names };
    let pod = is_in_pod(spec).then(|| spec.object().value().get("metadata"));
    if pod.is_some_and(|it| it.get("annotations").has(MIRROR)) && claims.holds(&NOT_IN_MIRROR) {
        claims.spelled_from_root("[]").rule(&NOT_IN_MIRROR, |it| it.forbidden("cannot be set on a static pod"));
        return claims.items().map(|claim| claim.field("name").str()).collect();
    }
    claims.rule(&POD_CLAIM, |claims| {
        for claim in claims.items() {
            let name = claim.field("name");
            let source = if claim.holds(&NESTED_SOURCE) { claim.field("source") } else { claim };
            let is_named = name.required() && names.check(name, name.str()) && name.check(&DNS_LABEL);
            if let Some(pod) = pod.filter(|_| is_named && source.has("resourceClaimTemplateName")) {
                name.rule(&JOINED_NAME, |it| {
                    it.check_text(&format!("{}-{}", pod.get("name").str(), it.str()), &DNS_SUBDOMAIN);
                });
            }
            claim_source(source);
        }
    });
    names
}

fn claim_source(source: Cursor) {
    let names = source.set_fields(&["resourceClaimName", "resourceClaimTemplateName"]);
    if names.inspect(|(_, name)| name.rule(&SOURCE_NAME, |it| _ = it.check(&DNS_SUBDOMAIN))).count() != 1 {
        source.invalid("must have exactly one of resourceClaimName and resourceClaimTemplateName");
    }
}

pub(super) fn used_claims(claims: Cursor, known: &ClaimNames) {
    claims.rule(&USED_CLAIM, |claims| {
        let (mut uses, mut names) = (Unique::new(), Unique::new());
        for claim in claims.items() {
            let (name, request) = (claim.field("name").unspelled(), claim.field("request"));
            if !name.required() {
                continue;
            }
            // A whole claim overlaps with each of its requests.
            let is_first_use = names.insert(name.str());
            if uses.contains(&(name.str(), "")) {
                name.duplicate();
            } else {
                request.check_if_set(&DNS_LABEL);
                if !uses.insert((name.str(), request.str())) || (request.is_empty() && !is_first_use) {
                    name.duplicate();
                }
            }
            if !known.contains(&name.str()) {
                name.not_found("must name one of the pod's resourceClaims");
            }
        }
    });
}
