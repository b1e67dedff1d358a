//! How a CRD's versions are converted.

use kratchet_core::{Cursor, Expected, Reason};
use kratchet_syntax::Value;

use super::definition::was_established;
use crate::certificates::has_certificate;
use crate::shared::webhook;

kratchet_core::rules! {
    /// A CRD has a conversion webhook, and the review versions that it takes, exactly if its strategy is `Webhook`.
    CONVERSION = "crd-conversion";
    /// A conversion webhook takes the review version `v1` or `v1beta1`.
    REVIEW_VERSION = "crd-conversion-review-version".forgive(OldViolates);
    /// In an update of an established CRD, the conversion webhook's `caBundle` holds a certificate. A placeholder
    /// such as `Cg==` passes a create, and fails once a real bundle has been injected.
    CA_BUNDLE = "crd-conversion-ca-bundle".since(31).forgive(OldViolates);
}

pub(super) fn conversion(spec: Cursor) {
    spec.field("conversion").rule(&CONVERSION, |conversion| {
        let (strategy, hook) = (conversion.field("strategy"), conversion.field("webhook").unspelled());
        let config = hook.field("clientConfig").spelled("webhookClientConfig");
        let review_versions = hook.field("conversionReviewVersions");
        strategy.required_one_of(&["None", "Webhook"]);
        if strategy.str() != "None" && spec.field("preserveUnknownFields").bool() {
            strategy.expecting(
                || Expected::choices(&["None"]),
                |it| it.invalid("must be \"None\" while spec.preserveUnknownFields is true"),
            );
        }
        if strategy.str() != "Webhook" {
            for place in [config, review_versions] {
                place.forbidden_if_set("may only be set if the strategy is \"Webhook\"");
            }
            return;
        }
        if config.required() {
            webhook::client_config(config);
        }
        webhook::review_versions(review_versions, &REVIEW_VERSION);
        if let Some(bundle) = config.optional("caBundle").filter(|_| was_established(spec.object())) {
            ca_bundle(bundle);
        }
    });
}

fn ca_bundle(bundle: Cursor) {
    let is_broken = |bundle: &Value| bundle.is_set() && !has_certificate(bundle);
    bundle.rule_forgiven_if(
        &CA_BUNDLE,
        || is_broken(bundle.old_value()),
        |bundle| {
            if is_broken(bundle.value()) {
                bundle.fail(Reason::Invalid, "must hold a PEM certificate; leave it out if a controller injects it");
            }
        },
    );
}
