//! authentication.k8s.io. The server answers these requests and stores nothing, so their metadata is never judged.

use kratchet_core::Cursor;

use crate::Kind;

kratchet_core::rules! {
    /// A TokenReview has a token, and a SelfSubjectReview needs nothing.
    REVIEW = "identity-review";
}

pub(crate) static KINDS: &[&Kind] = &[
    &Kind::new(HUB, "TokenReview", &REVIEW, token_review).hides_values(),
    &Kind::new(HUB, "SelfSubjectReview", &REVIEW, |review| review.skip_shared_checks()),
];

const HUB: &str = "authentication.k8s.io/v1";

fn token_review(review: Cursor) {
    review.skip_shared_checks();
    review.field("spec").field("token").required();
}
