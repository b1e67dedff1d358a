//! ValidatingWebhookConfiguration and MutatingWebhookConfiguration.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::selector::label_selector_with;
use kratchet_core::{Cluster, Cursor, Format, Unique};
use kratchet_syntax::Value;

use super::environment::Scope;
use super::match_conditions::match_conditions;
use super::{FAILURE_POLICIES, HUB, MATCH_POLICIES, REINVOCATION_POLICIES, matching, metadata};
use crate::Kind;
use crate::shared::webhook::{client_config, client_config_defaults, review_versions};

kratchet_core::rules! {
    /// An admission webhook has a qualified name, known policies, and a timeout of 1 to 30 seconds.
    WEBHOOK = "webhook";
    /// The webhooks of one configuration have different names.
    UNIQUE_NAMES = "webhook-unique-names".forgive(OldViolates);
    /// A webhook has no side effects, at least on a dry run.
    SIDE_EFFECTS = "webhook-side-effects".forgive(OldViolates);
    /// A webhook takes a version of AdmissionReview that the server can send.
    REVIEW_VERSION = "webhook-review-version".forgive(OldViolates);
    /// Each value in the `matchExpressions` of a webhook's selectors is a valid label value.
    SELECTOR_VALUES = "webhook-selector-values".since(26).forgive(OldViolates);
}

pub(super) static VALIDATING: Kind =
    Kind::new(HUB, "ValidatingWebhookConfiguration", &WEBHOOK, validate).defaults(defaults).counts_generations();

pub(super) static MUTATING: Kind = Kind::new(HUB, "MutatingWebhookConfiguration", &WEBHOOK, validate_mutating)
    .defaults(mutating_defaults)
    .counts_generations();

static NAME: Format = Format {
    description: "a lower-case DNS name of at least three parts, like check.example.com",
    test: |text| DNS_SUBDOMAIN.accepts(text) && text.split('.').count() >= 3,
};

fn defaults(configuration: &mut Value, _: &Cluster) {
    for webhook in configuration.items_mut("webhooks") {
        webhook.default("failurePolicy", "Fail");
        webhook.default("timeoutSeconds", 10);
        matching::defaults(webhook, &["rules"]);
        webhook.get_mut("clientConfig").map(client_config_defaults);
    }
}

fn mutating_defaults(configuration: &mut Value, cluster: &Cluster) {
    defaults(configuration, cluster);
    configuration.items_mut("webhooks").iter_mut().for_each(|webhook| webhook.default("reinvocationPolicy", "Never"));
}

fn validate(configuration: Cursor) {
    metadata(configuration);
    let webhooks = configuration.field("webhooks");
    let keeps_all_conditions = webhooks.len() == webhooks.old_value().len()
        && webhooks.items().all(|webhook| webhook.field("matchConditions").is_unchanged());
    let mut names = Unique::new();
    for item in webhooks.items() {
        if let Some(name) = item.optional("name") {
            name.rule(&UNIQUE_NAMES, |_| _ = names.check(name, name.str()));
        }
        webhook(item);
        match_conditions(item.field("matchConditions"), &Scope::default(), keeps_all_conditions);
    }
}

fn validate_mutating(configuration: Cursor) {
    validate(configuration);
    for webhook in configuration.field("webhooks").items() {
        webhook.field("reinvocationPolicy").one_of(REINVOCATION_POLICIES);
    }
}

fn webhook(webhook: Cursor) {
    webhook.field("name").required_as(&NAME);
    webhook.field("rules").items().for_each(matching::rule);
    webhook.field("failurePolicy").one_of(FAILURE_POLICIES);
    webhook.field("matchPolicy").one_of(MATCH_POLICIES);
    webhook.field("timeoutSeconds").in_range(1..=30);
    label_selector_with(webhook.field("namespaceSelector"), &SELECTOR_VALUES);
    label_selector_with(webhook.field("objectSelector"), &SELECTOR_VALUES);
    client_config(webhook.field("clientConfig"));
    side_effects(webhook.field("sideEffects"));
    review_versions(webhook.field("admissionReviewVersions"), &REVIEW_VERSION);
}

fn side_effects(class: Cursor) {
    const HARMLESS: &[&str] = &["None", "NoneOnDryRun"];
    match class.str() {
        _ if !class.is_set() => _ = class.required_one_of(HARMLESS),
        "Some" | "Unknown" => class.rule(&SIDE_EFFECTS, |it| it.not_supported(HARMLESS)),
        _ => _ = class.one_of(HARMLESS),
    }
}
