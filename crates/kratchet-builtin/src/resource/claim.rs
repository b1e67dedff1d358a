//! ResourceClaim and ResourceClaimTemplate.

use kratchet_core::Cursor;
use kratchet_core::formats::DNS_SUBDOMAIN;

use super::claim_spec::{claim_spec, spec_defaults};
use super::{HUB, claim_status, versions};
use crate::Kind;
use crate::core::volume::template_metadata;
use crate::shared::metadata::metadata;

kratchet_core::rules! {
    /// A ResourceClaim has at most 32 requests, constraints and configurations, and its spec never changes.
    RESOURCE_CLAIM = "resource-claim";
    /// Every update of a ResourceClaim checks its spec as if it were new, although the spec cannot change.
    SPEC_ON_UPDATE = "resource-claim-spec-on-update".until(34);
    /// A ResourceClaimTemplate holds a valid claim with no metadata but labels and annotations, and never changes.
    CLAIM_TEMPLATE = "resource-claim-template";
}

pub(super) static CLAIM: Kind = Kind::new(HUB, "ResourceClaim", &RESOURCE_CLAIM, validate_claim)
    .defaults(|claim, cluster| {
        spec_defaults(claim, &["spec"], cluster);
        claim_status::defaults(claim);
    })
    .convert(|claim, conversion| versions::convert_requests(claim, &["spec"], conversion))
    .prepare(claim_status::prepare)
    .status(claim_status::validate);

pub(super) static TEMPLATE: Kind = Kind::new(HUB, "ResourceClaimTemplate", &CLAIM_TEMPLATE, validate_template)
    .defaults(|template, cluster| spec_defaults(template, &["spec", "spec"], cluster))
    .convert(|template, conversion| versions::convert_requests(template, &["spec", "spec"], conversion));

fn validate_claim(claim: Cursor) {
    metadata(claim, &DNS_SUBDOMAIN);
    let spec = claim.field("spec");
    spec.immutable();
    if claim.is_create() || claim.holds(&SPEC_ON_UPDATE) {
        claim_spec(spec);
    }
}

fn validate_template(template: Cursor) {
    metadata(template, &DNS_SUBDOMAIN);
    let spec = template.field("spec");
    spec.immutable();
    template_metadata(spec.field("metadata"));
    claim_spec(spec.field("spec"));
}
