//! How a pod resolves names, and the name that it has itself.

use kratchet_catalog::gates::{ExpandedDNSConfig, RelaxedDNSSearchValidation};
use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cursor, Format};
use kratchet_syntax::Value;

use super::security::is_word_with_underscores;
use super::{eras, items_of};
use crate::shared::ip::legacy_ip;

kratchet_core::rules! {
    /// A pod has at most 3 name servers, and at least one with `dnsPolicy: None`. It has at most 32 search domains, of
    /// 2048 characters in all, and each option has a name.
    DNS_CONFIG = "dns-config";
    /// A pod has at most 6 search domains, of 256 characters in all.
    SHORT_SEARCH_LIST = "dns-search-short".without_gate(&ExpandedDNSConfig).forgive(Unchanged);
    /// A search domain has no '_' and is not '.'.
    PLAIN_SEARCH = "dns-search-plain".until(31);
    /// Like `dns-search-plain`, until a gate allows both.
    GATED_SEARCH = "dns-search-gated".since(32).without_gate(&RelaxedDNSSearchValidation).forgive(OldViolates)
        .restates();
    /// A host alias has an IP address and valid host names.
    HOST_ALIAS = "host-alias";
    /// `hostnameOverride` is a DNS name of at most 64 characters, on a pod without `hostNetwork` and
    /// `setHostnameAsFQDN`.
    HOSTNAME_OVERRIDE = "hostname-override".since(34).new_field();
}

static SEARCH_DOMAIN: Format = Format {
    description: "a DNS name: at most 253 lower-case letters, digits, '-', '_' and '.', with a letter or digit at both ends of each part, or '_' before it",
    test: |text| {
        text.len() <= 253 && text.split('.').all(|it| is_word_with_underscores(it.strip_prefix('_').unwrap_or(it)))
    },
};

pub(super) fn resolver(spec: Cursor) {
    let has_no_policy = spec.value().get("dnsPolicy").str() == "None";
    if !has_no_policy && !spec.has("dnsConfig") {
        return;
    }
    spec.field("dnsConfig").rule(&DNS_CONFIG, |config| {
        let servers = config.field("nameservers");
        if has_no_policy && servers.is_empty() {
            let place = if config.is_set() { servers } else { config };
            return place.missing("needs at least one name server with `dnsPolicy: None`");
        }
        if servers.len() > 3 {
            servers.invalid(format_args!("must have at most 3 entries, but has {}", servers.len()));
        }
        servers.items().for_each(legacy_ip);
        searches(config.field("searches"));
        for option in items_of(config, "options") {
            option.field("name").unspelled().required();
        }
    });
}

fn searches(searches: Cursor) {
    if searches.passes(|it| it.rule(&SHORT_SEARCH_LIST, |it| search_limits(it, 6, 256))) {
        search_limits(searches, 32, 2048);
    }
    for search in searches.items() {
        let domain = search.str().strip_suffix('.').unwrap_or(search.str());
        if search.str() == "." || search.check_text(domain, &SEARCH_DOMAIN) {
            for rule in [&PLAIN_SEARCH, &GATED_SEARCH] {
                search.rule(rule, |it| _ = it.check_text(domain, &DNS_SUBDOMAIN));
            }
        }
    }
}

fn search_limits(searches: Cursor, most: usize, longest: usize) {
    let length = searches.value().items().iter().map(|it| it.len() + 1).sum::<usize>().saturating_sub(1);
    if searches.len() > most || length > longest {
        searches
            .invalid(format_args!("must have at most {most} domains, of {longest} characters with the spaces between"));
    }
}

pub(super) fn host_aliases(aliases: Cursor) {
    let omits_index = eras::HOST_ALIASES_WITHOUT_INDEX.contains(aliases.cluster().release);
    aliases.rule(&HOST_ALIAS, |aliases| {
        let spelled = |item| if omits_index { Cursor::unspelled(item) } else { item };
        for alias in aliases.items().map(spelled) {
            legacy_ip(alias.field("ip"));
            items_of(alias, "hostnames").for_each(|name| _ = spelled(name).check(&DNS_SUBDOMAIN));
        }
    });
}

pub(super) fn hostname_override(name: Cursor, spec: &Value) {
    name.rule(&HOSTNAME_OVERRIDE, |name| {
        for switch in ["setHostnameAsFQDN", "hostNetwork"].into_iter().filter(|switch| spec.get(switch).bool()) {
            name.forbidden(format_args!("cannot be set in a pod with `{switch}: true`"));
        }
        name.max_length(64);
        name.check(&DNS_SUBDOMAIN);
    });
}
