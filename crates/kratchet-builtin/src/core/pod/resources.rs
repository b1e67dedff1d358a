//! The requests and limits of a container or a whole pod.

use kratchet_core::{Cursor, Quantity};
use kratchet_syntax::Step;

use super::claims::{self, ClaimNames};
use crate::shared::resources::{container_resource_name, is_huge_pages, is_overcommit_allowed, quantity_of};

kratchet_core::rules! {
    /// Resources have known names and amounts that are not negative. A request is at most its limit, and equals it for
    /// huge pages and extended resources. Huge pages come with `cpu` or `memory`.
    pub(super) RESOURCES = "container-resources";
    /// An amount of huge pages is a multiple of the page size.
    WHOLE_PAGES = "huge-pages-divisible".forgive(OldViolates);
}

pub(super) fn container_resources(resources: Cursor, claims: &ClaimNames) {
    resources.rule(&RESOURCES, |it| requirements(it, container_resource_name, claims));
}

/// The server checks the overhead as the limits of a container.
pub(crate) fn overhead(overhead: Cursor) {
    overhead.rule(&RESOURCES, |it| {
        amounts(it.spelled_with(Step::Field("limits")), container_resource_name);
        huge_pages_have_company(it, it.value().entries().map(|(name, _)| name));
    });
}

pub(super) fn requirements(resources: Cursor, check_name: fn(Cursor, &str), claims: &ClaimNames) {
    let (limits, requests) = (resources.field("limits"), resources.field("requests"));
    amounts(limits, check_name);
    amounts(requests, check_name);
    for (name, request) in requests.value().entries() {
        if limits.value().get(name) != request {
            request_below_limit(requests, limits, name);
        }
    }
    huge_pages_have_company(resources, limits.value().entries().chain(requests.value().entries()).map(|it| it.0));
    if let Some(used) = resources.optional("claims") {
        claims::used_claims(used, claims);
    }
}

fn amounts(list: Cursor, check_name: fn(Cursor, &str)) {
    for (name, amount) in list.value().entries() {
        if matches!(name, "cpu" | "memory") && !amount.str().starts_with('-') {
            continue;
        }
        let amount = list.key(name);
        check_name(amount, name);
        quantity_of(amount, name);
        if let Some(page) = name.strip_prefix("hugepages-") {
            amount.rule(&WHOLE_PAGES, |it| whole_pages(it, page));
        }
    }
}

fn whole_pages(amount: Cursor, page: &str) {
    match Quantity::parse(page).filter(|size| *size > Quantity::ZERO && size.millis() % 1000 == 0) {
        Some(size) if amount.quantity().units() % size.units() == 0 => {}
        Some(_) => amount.invalid(format_args!("must be a multiple of the page size, {page}")),
        None => amount.invalid("must be for a page size in whole bytes, like hugepages-2Mi"),
    }
}

/// For a request that differs from its limit.
fn request_below_limit(requests: Cursor, limits: Cursor, name: &str) {
    let (request, limit) = (requests.key(name), limits.key(name));
    match (limit.is_set(), is_overcommit_allowed(name)) {
        (false, true) => {}
        (false, false) => limit.unspelled().missing("is required, and must equal the request for this resource"),
        (true, false) => request.unspelled().invalid(format_args!("must equal the limit, {}", limit.str())),
        (true, true) if request.quantity() > limit.quantity() => {
            request.unspelled().invalid(format_args!("must be at most the limit, {}", limit.str()));
        }
        (true, true) => {}
    }
}

fn huge_pages_have_company<'a>(place: Cursor, names: impl Iterator<Item = &'a str>) {
    let mut has_huge_pages = false;
    for name in names {
        if matches!(name, "cpu" | "memory") {
            return;
        }
        has_huge_pages |= is_huge_pages(name);
    }
    if has_huge_pages {
        place.forbidden("must have cpu or memory beside the huge pages");
    }
}
