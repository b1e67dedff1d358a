//! authorization.k8s.io. The server answers these requests and stores nothing.

use kratchet_core::formats::{LABEL_VALUE, QUALIFIED_NAME};
use kratchet_core::{Cursor, Reason};

use crate::Kind;

kratchet_core::rules! {
    /// An access review has no metadata, and asks about either a resource or a URL path.
    ACCESS_REVIEW = "access-review";
    /// A selector in an access review is either raw text or a list of complete requirements.
    SELECTORS = "access-review-selectors".since(31).new_field();
    /// A SelfSubjectRulesReview names a namespace in its spec.
    RULES_REVIEW = "rules-review";
}

pub(crate) static KINDS: &[&Kind] = &[
    &Kind::new(HUB, "SubjectAccessReview", &ACCESS_REVIEW, subject_review),
    &Kind::new(HUB, "LocalSubjectAccessReview", &ACCESS_REVIEW, local_review),
    &Kind::new(HUB, "SelfSubjectAccessReview", &ACCESS_REVIEW, access_review),
    &Kind::new(HUB, "SelfSubjectRulesReview", &RULES_REVIEW, rules_review),
];

const HUB: &str = "authorization.k8s.io/v1";

/// The server sets or wipes these before it looks at the metadata.
const SERVER_METADATA: [&str; 4] = ["namespace", "uid", "creationTimestamp", "selfLink"];

fn access_review(review: Cursor) {
    review.skip_shared_checks();
    let metadata = review.field("metadata");
    if let Some((name, _)) = metadata.value().entries().find(|(name, _)| !SERVER_METADATA.contains(name)) {
        metadata.member(name).unspelled().fail(Reason::Invalid, "must not be set, since a review is never stored");
    }
    let spec = review.field("spec");
    let (resource, path) = (spec.field("resourceAttributes"), spec.field("nonResourceAttributes"));
    match (resource.is_set(), path.is_set()) {
        (true, true) => path.invalid("must not be set next to `resourceAttributes`"),
        (false, false) => resource.invalid("is required, unless `nonResourceAttributes` is set"),
        _ => {}
    }
    resource.rule(&SELECTORS, |resource| {
        selector(resource.field("fieldSelector"), |requirement| _ = requirement.field("key").required());
        selector(resource.field("labelSelector"), label_requirement);
    });
}

fn subject_review(review: Cursor) {
    access_review(review);
    let spec = review.field("spec");
    if !spec.has("user") && !spec.has("groups") {
        spec.field("user").invalid("is required, unless `groups` is set");
    }
}

fn local_review(review: Cursor) {
    subject_review(review);
    let (spec, own) = (review.field("spec"), review.field("metadata").field("namespace").str());
    if let Some(resource) = spec.optional("resourceAttributes").filter(|it| it.field("namespace").str() != own) {
        resource.field("namespace").invalid(format_args!("must be {own:?}, the namespace of the review"));
    }
    if let Some(path) = spec.optional("nonResourceAttributes") {
        path.invalid("must not be set in a namespace; use a SubjectAccessReview");
    }
}

fn rules_review(review: Cursor) {
    review.skip_shared_checks();
    review.field("spec").field("namespace").required();
}

/// An unknown operator passes, since it may come from a newer client.
fn selector(selector: Cursor, check_requirement: fn(Cursor)) {
    let (raw, requirements) = (selector.field("rawSelector"), selector.field("requirements"));
    match (raw.is_set(), requirements.is_set()) {
        (true, true) => raw.invalid("must not be set next to `requirements`"),
        (false, false) if selector.is_set() => requirements.missing("is required, unless `rawSelector` is set"),
        _ => {}
    }
    for requirement in requirements.items() {
        let (operator, values) = (requirement.field("operator").str(), requirement.field("values"));
        match operator {
            "In" | "NotIn" => _ = values.required(),
            "Exists" | "DoesNotExist" => _ = values.forbidden_if_set(format_args!("must be empty with {operator}")),
            _ => {}
        }
        check_requirement(requirement);
    }
}

fn label_requirement(requirement: Cursor) {
    requirement.field("key").check(&QUALIFIED_NAME);
    requirement.field("values").items().for_each(|value| _ = value.check(&LABEL_VALUE));
}
