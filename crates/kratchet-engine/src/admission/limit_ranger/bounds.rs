//! The minimum, the maximum and the ratio of a LimitRange.

use std::fmt::Display;

use kratchet_core::{Cursor, Outcome, Quantity, Releases};
use kratchet_syntax::Value;

use crate::admission::Attributes;
use crate::admission::resources::{self, amount, containers, quantity};
use crate::context::{Entry, LIMIT_RANGE};

kratchet_core::rules! {
    /// A container, a pod and a claim stay within the `min`, `max` and `maxLimitRequestRatio` of each LimitRange in
    /// their namespace, and state the requests and limits that these are about.
    BOUNDS = "limit-range-bounds";
}

/// Here a pod has a total only if each of its containers names the resource, or an init container does.
const TOTAL_NEEDS_ALL: Releases = Releases::until(26);

pub(super) fn validate(object: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let is_pod = request.target.kind == "Pod";
    request.inspect(object, outcome, &BOUNDS, |object| {
        let spec = object.field("spec");
        for range in request.context().list(LIMIT_RANGE, request.namespace) {
            for limit in range.object.get("spec").get("limits").items() {
                let bounds = Bounds { range, limit };
                match limit.get("type").str() {
                    "Container" if is_pod => {
                        containers(spec).for_each(|it| bounds.hold(&|list, name| own(it, list, name)))
                    }
                    "Pod" if is_pod => bounds.hold(&|list, name| total(spec, list, name)),
                    "PersistentVolumeClaim" if !is_pod => bounds.hold_claim(spec),
                    _ => {}
                }
            }
        }
    });
}

/// A request or a limit, with the place to change it.
type Stated<'a> = (Option<Quantity>, Cursor<'a>);

fn own<'a>(holder: Cursor<'a>, list: &'a str, resource: &'a str) -> Stated<'a> {
    (amount(holder.value(), list, resource), holder.field("resources").field(list).key(resource))
}

fn total<'a>(spec: Cursor<'a>, list: &'a str, resource: &'a str) -> Stated<'a> {
    let amounts = |name| spec.value().get(name).items().iter().map(|container| amount(container, list, resource));
    let lacks_one = TOTAL_NEEDS_ALL.contains(spec.cluster().release) && amounts("containers").any(|it| it.is_none());
    let total = match lacks_one {
        true => amounts("initContainers").max().flatten(),
        false => resources::of_pod(spec.value(), list, resource, spec.cluster()),
    };
    (total, resources::largest(spec, list, resource))
}

/// One item of a LimitRange.
struct Bounds<'a> {
    range: &'a Entry,
    limit: &'a Value,
}

impl<'a> Bounds<'a> {
    fn hold(&self, stated: &dyn Fn(&'a str, &'a str) -> Stated<'a>) {
        for (resource, least) in self.of("min") {
            self.at_least(stated("requests", resource), least, true);
            self.at_least(stated("limits", resource), least, false);
        }
        for (resource, most) in self.of("max") {
            self.at_most(stated("limits", resource), most, true);
            self.at_most(stated("requests", resource), most, false);
        }
        for (resource, ratio) in self.of("maxLimitRequestRatio") {
            self.in_ratio(stated("requests", resource), stated("limits", resource), ratio);
        }
    }

    fn hold_claim(&self, spec: Cursor<'a>) {
        self.of("min").for_each(|(resource, least)| self.at_least(own(spec, "requests", resource), least, true));
        self.of("max").for_each(|(resource, most)| self.at_most(own(spec, "requests", resource), most, true));
    }

    fn of(&self, bound: &str) -> impl Iterator<Item = (&'a str, Quantity)> {
        self.limit.get(bound).entries().filter_map(|(resource, value)| Some((resource, quantity(value)?)))
    }

    fn at_least(&self, (amount, place): Stated<'_>, least: Quantity, is_required: bool) {
        if amount.map_or(is_required, |amount| amount.millis() < least.millis()) {
            self.refuse((amount, place), format_args!("at least {least}"));
        }
    }

    fn at_most(&self, (amount, place): Stated<'_>, most: Quantity, is_required: bool) {
        if amount.map_or(is_required, |amount| amount.millis() > most.millis()) {
            self.refuse((amount, place), format_args!("at most {most}"));
        }
    }

    fn in_ratio(&self, request: Stated<'_>, limit: Stated<'_>, ratio: Quantity) {
        let millis = |(amount, _): Stated<'_>| amount.unwrap_or_default().millis() as f64;
        let times = ratio.millis() as f64 / 1000.0;
        if let Some(lacking) = [request, limit].into_iter().find(|it| millis(*it) == 0.0) {
            self.refuse(lacking, format_args!("above 0, with a limit of at most {times} times the request,"));
        // The server's own rounding decides a ratio that is just met.
        } else if millis(limit) / millis(request) * 1000.0 > ratio.millis() as f64 {
            let request = request.0.unwrap_or_default();
            self.refuse(limit, format_args!("at most {times} times the request of {request}"));
        }
    }

    fn refuse(&self, (amount, place): Stated<'_>, bound: impl Display) {
        let Entry { identity, origin, .. } = self.range;
        let scope = if self.limit.get("type").str() == "Pod" { " for the whole pod" } else { "" };
        let got = amount.map_or_else(|| "is not set".into(), |amount| format!("is {amount}"));
        place.forbidden(format_args!("must be {bound}{scope} by {identity} at {origin}, but {got}"));
    }
}
