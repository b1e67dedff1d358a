//! What a claim asks for.

use kratchet_catalog::gates::DRAConsumableCapacity;
use kratchet_core::formats::{DNS_LABEL, DNS_SUBDOMAIN};
use kratchet_core::{Cluster, Cursor, Releases, Unique};
use kratchet_syntax::Value;
use rustc_hash::FxHashMap;

use super::configuration::{DATA_SIZE, configuration};
use super::lists::{bounded, keyed, set};
use super::names::{driver, full_attribute_name};
use super::selector::selectors;
use super::taints::{toleration, toleration_defaults};
use super::versions::{has_early_shape, requests_mut};
use crate::shared::expression::NEW_EXPRESSION;

kratchet_core::rules! {
    /// A request has a name of its own, and either one way to meet it or up to 8, each with a class and a count.
    REQUESTS = "dra-requests";
    /// Constraints, configurations and allocations name only the requests and subrequests that the claim has.
    REFERENCES = "dra-request-references";
    /// Admin access to devices is refused unless the namespace has a label that grants it.
    pub ADMIN_ACCESS = "dra-admin-access".since(33).warning();
}

/// Where a request has no alternatives, so that the server knows no `exactly`.
const ONLY_EXACT: Releases = Releases::until(32);
/// Where the server also looks inside a request that has both of its forms.
const CHECKS_BOTH_FORMS: Releases = Releases::until(34);

pub(super) const MOST_REQUESTS: usize = 32;

/// `path` leads from the object to the spec of its claim.
pub(super) fn spec_defaults(object: &mut Value, path: &[&str], cluster: &Cluster) {
    let is_flat = has_early_shape(object.get("apiVersion").str());
    for request in requests_mut(object, path) {
        request.items_mut("firstAvailable").iter_mut().for_each(demand_defaults);
        request.get_mut("exactly").map(demand_defaults);
        if is_flat && (request.has("deviceClassName") || ONLY_EXACT.contains(cluster.release)) {
            demand_defaults(request);
        } else {
            toleration_defaults(request);
        }
    }
}

fn demand_defaults(demand: &mut Value) {
    demand.default("allocationMode", "ExactCount");
    if demand.get("allocationMode").str() == "ExactCount" {
        demand.default("count", 1);
    }
    toleration_defaults(demand);
}

pub(super) fn claim_spec(spec: Cursor) {
    spec.member("controller").if_set().map(driver);
    let devices = spec.field("devices");
    let requests = devices.field("requests");
    requests.rule(&REQUESTS, |list| keyed(list, MOST_REQUESTS, "name").for_each(request));
    if spec.is_create() {
        requests.items().for_each(|request| admin_access(request.field("exactly")));
    }
    let names = RequestNames::of(spec);
    for item in bounded(devices.field("constraints"), 32) {
        names.check_list(item.field("requests"));
        constraint(item);
    }
    for entry in bounded(devices.field("config"), 32) {
        names.check_list(entry.field("requests"));
        configuration(entry, &DATA_SIZE);
    }
}

fn request(request: Cursor) {
    request.field("name").check(&DNS_LABEL);
    let (exactly, alternatives) = (request.field("exactly"), request.field("firstAvailable"));
    if exactly.is_set() && alternatives.is_set() {
        request.invalid("must have either exactly or firstAvailable, not both");
        if !CHECKS_BOTH_FORMS.contains(request.cluster().release) {
            return;
        }
    }
    if exactly.is_set() {
        demand(if ONLY_EXACT.contains(request.cluster().release) { exactly.unspelled() } else { exactly });
    } else if !alternatives.is_set() {
        request.missing("needs a device class, under exactly or in the entries of firstAvailable");
    }
    for alternative in keyed(alternatives, 8, "name") {
        alternative.field("name").check(&DNS_LABEL);
        demand(alternative);
    }
}

/// What an exact request and a subrequest share.
fn demand(demand: Cursor) {
    demand.field("deviceClassName").required_as(&DNS_SUBDOMAIN);
    selectors(demand.field("selectors"), &NEW_EXPRESSION);
    let (mode, count) = (demand.field("allocationMode"), demand.field("count"));
    match mode.str() {
        "All" if count.is_set() => count.invalid("must not be set when allocationMode is All"),
        "ExactCount" => _ = count.positive(),
        _ => _ = mode.one_of(&["All", "ExactCount"]),
    }
    demand.field("tolerations").items().for_each(toleration);
}

pub(super) fn admin_access(holder: Cursor) {
    if let Some(flag) = holder.optional("adminAccess").filter(|flag| flag.bool()) {
        flag.rule(&ADMIN_ACCESS, |it| {
            it.warn("is refused unless the namespace has the label resource.kubernetes.io/admin-access: \"true\"");
        });
    }
}

fn constraint(constraint: Cursor) {
    match constraint.set_fields(&["matchAttribute", "distinctAttribute"]).next() {
        Some((_, name)) => full_attribute_name(name),
        None if constraint.is_on(&DRAConsumableCapacity) => {
            constraint.missing("needs matchAttribute or distinctAttribute");
        }
        None => _ = constraint.field("matchAttribute").required(),
    }
}

/// The requests of a claim, and their subrequests.
pub(super) struct RequestNames<'a>(Unique<(&'a str, Option<&'a str>)>);

impl<'a> RequestNames<'a> {
    pub fn of(spec: Cursor<'a>) -> Self {
        let name = |item: &'a Value| item.get("name").str();
        let requests = spec.field("devices").field("requests").value().items();
        let last_by_name: FxHashMap<_, _> = requests.iter().map(|request| (name(request), request)).collect();
        let names = last_by_name.into_iter().flat_map(|(outer, request)| {
            let inner = request.get("firstAvailable").items().iter().map(name).map(Some);
            inner.chain([None]).map(move |inner| (outer, inner))
        });
        Self(names.collect())
    }

    pub fn check_list(&self, references: Cursor<'a>) {
        set(references, MOST_REQUESTS).for_each(|reference| self.check(reference));
    }

    pub fn check(&self, reference: Cursor<'a>) {
        let text = reference.str();
        let (outer, inner) = text.split_once('/').map_or((text, None), |(outer, inner)| (outer, Some(inner)));
        let is_well_formed = DNS_LABEL.accepts(outer) && inner.is_none_or(|inner| DNS_LABEL.accepts(inner));
        if !is_well_formed || !self.0.contains(&(outer, inner)) {
            reference.rule(&REFERENCES, |it| it.invalid("must name a request of this claim, or REQUEST/SUBREQUEST"));
        }
    }
}
