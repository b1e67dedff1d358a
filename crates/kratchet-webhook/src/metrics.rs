//! What `/metrics` shows. No label takes its value from a request, so their number is bounded.

use std::borrow::Cow;
use std::time::Duration;

use hyper::StatusCode;
use kratchet_core::Outcome;
use prometheus_client::encoding::text;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use crate::admission::Endpoint;

pub const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";
const SECONDS: [f64; 11] = [0.0001, 0.00025, 0.0005, 0.001, 0.0025, 0.005, 0.01, 0.05, 0.25, 1.0, 5.0];

type Labels<const N: usize> = [(&'static str, &'static str); N];

pub struct Metrics {
    registry: Registry,
    reviews: Family<Labels<2>, Counter>,
    findings: Family<[(&'static str, Cow<'static, str>); 2], Counter>,
    durations: Family<Labels<1>, Histogram>,
    refusals: Family<[(&'static str, u16); 1], Counter>,
    reloads: Family<Labels<1>, Counter>,
    pub broken_connections: Counter,
    pub certificate_expiry: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        fn add<M: Metric + Clone + Default>(registry: &mut Registry, name: &str, help: &str) -> M {
            let metric = M::default();
            registry.register(name, help, metric.clone());
            metric
        }
        let mut registry = Registry::with_prefix("kratchet");
        let durations: Family<_, Histogram> = Family::new_with_constructor(|| Histogram::new(SECONDS));
        registry.register("review_duration_seconds", "From a review's head to its answer", durations.clone());
        Self {
            durations,
            reviews: add(&mut registry, "reviews", "Answered reviews"),
            findings: add(&mut registry, "findings", "Causes, warnings and forgiven faults, by rule"),
            refusals: add(&mut registry, "refused_requests", "Requests that got an HTTP error"),
            reloads: add(&mut registry, "certificate_reloads", "Changes of the certificate's files"),
            broken_connections: add(&mut registry, "broken_connections", "Connections that failed or stalled"),
            certificate_expiry: add(&mut registry, "certificate_expiry_timestamp_seconds", "The certificate's end"),
            registry,
        }
    }

    pub fn count_review(&self, endpoint: Endpoint, result: &'static str, outcome: &Outcome) {
        self.reviews.get_or_create(&[("endpoint", endpoint.as_str()), ("result", result)]).inc();
        let Outcome { causes, doubts, warnings, forgiven, .. } = outcome;
        for (sort, findings) in [("cause", causes), ("cause", doubts), ("warning", warnings), ("forgiven", forgiven)] {
            for finding in findings {
                self.findings.get_or_create(&[("rule", finding.rule.id.clone()), ("type", sort.into())]).inc();
            }
        }
    }

    pub fn time_review(&self, endpoint: Endpoint, duration: Duration) {
        self.durations.get_or_create(&[("endpoint", endpoint.as_str())]).observe(duration.as_secs_f64());
    }

    pub fn count_refusal(&self, status: StatusCode) {
        self.refusals.get_or_create(&[("code", status.as_u16())]).inc();
    }

    pub fn count_reload(&self, has_worked: bool) {
        self.reloads.get_or_create(&[("result", if has_worked { "loaded" } else { "failed" })]).inc();
    }

    pub fn to_text(&self) -> String {
        let mut page = String::new();
        // Writing to a string does not fail.
        let _ = text::encode(&mut page, &self.registry);
        page
    }
}
