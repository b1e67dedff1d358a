//! How the server reaches a webhook, for admission and for the conversion of custom resources.

use std::net::Ipv6Addr;

use kratchet_core::formats::{DNS_LABEL_FROM_LETTER, DNS_SUBDOMAIN};
use kratchet_core::url::Url;
use kratchet_core::{Cursor, Reason, Rule, Unique};
use kratchet_syntax::Value;

kratchet_core::rules! {
    /// A webhook has either a plain `https` URL, or a Service with a name, a namespace, a port and a simple path.
    WEBHOOK_CLIENT = "webhook-client";
    /// Square brackets in the host of a webhook's URL hold an IPv6 address.
    URL_BRACKETS = "webhook-url-brackets".since(34);
    /// The host of a webhook's URL has at most one ':' outside of square brackets.
    URL_COLONS = "webhook-url-colons".since(36);
}

pub fn client_config_defaults(config: &mut Value) {
    if let Some(service) = config.get_mut("service") {
        service.default("port", 443);
    }
}

/// A `WebhookClientConfig`, but for its `caBundle`.
pub fn client_config(config: Cursor) {
    config.rule(&WEBHOOK_CLIENT, |config| match (config.optional("url"), config.optional("service")) {
        (Some(place), None) => url(place),
        (None, Some(place)) => service(place),
        _ => config.missing("must have exactly one of url and service"),
    });
}

fn url(place: Cursor) {
    let unreadable = |why: &str| place.fail_with_value(Reason::Required, format_args!("must be a URL, but {why}"));
    let url = match Url::parse(place.str()) {
        Ok(url) => url,
        Err(why) => return unreadable(why),
    };
    let is_https = url.scheme.eq_ignore_ascii_case("https");
    if let Some((_, bracketed)) = url.host.rsplit_once('[') {
        if place.holds(&URL_BRACKETS) && !starts_with_ipv6(bracketed) {
            return place.rule(&URL_BRACKETS, |_| unreadable("its square brackets hold no IPv6 address"));
        }
    } else if is_https && url.host.matches(':').count() > 1 && place.holds(&URL_COLONS) {
        return place.rule(&URL_COLONS, |_| unreadable("its host has more than one ':'"));
    }
    if url.user.is_some() {
        place.fail(Reason::Invalid, "must not have a user name or a password");
    } else if !is_https || url.host.is_empty() {
        place.invalid("must start with https:// and a host");
    } else if !url.query.is_empty() || !url.fragment.is_empty() {
        place.invalid("must not have a query or a fragment");
    }
}

fn starts_with_ipv6(bracketed: &str) -> bool {
    let Some((inside, _)) = bracketed.rsplit_once(']') else { return false };
    let address = inside.split_once("%25").filter(|(_, zone)| !zone.is_empty()).map_or(inside, |(address, _)| address);
    address.parse::<Ipv6Addr>().is_ok()
}

fn service(service: Cursor) {
    // The server has the two names the wrong way round.
    service.field("name").spelled("namespace").required();
    service.field("namespace").spelled("name").required();
    service.field("port").in_range(1..=65535);
    let path = service.field("path");
    let is_simple = |rest: &str| rest.strip_suffix('/').unwrap_or(rest).split('/').all(|it| DNS_SUBDOMAIN.accepts(it));
    if !matches!(path.str(), "" | "/") && !path.str().strip_prefix('/').is_some_and(is_simple) {
        path.invalid("must start with '/', and have a lower-case DNS name between each two slashes");
    }
}

/// The versions of the review that a webhook takes, with the rule under which the server must know one of them.
pub fn review_versions(versions: Cursor, known_rule: &'static Rule) {
    let mut seen = Unique::new();
    for version in versions.items() {
        if seen.insert(version.str()) {
            version.check(&DNS_LABEL_FROM_LETTER);
        } else {
            version.invalid("is listed twice");
        }
    }
    if versions.required() && !seen.contains(&"v1") && !seen.contains(&"v1beta1") {
        versions.rule(known_rule, |it| it.invalid("must have \"v1\" or \"v1beta1\""));
    }
}
