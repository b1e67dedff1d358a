//! Turns the body of a review into the body of its answer, and counts and logs it.

use std::collections::BTreeSet;

use kratchet_core::{Finding, Outcome, Verdict};
use kratchet_engine::World;

use crate::answer::Answer;
use crate::metrics::Metrics;
use crate::request::{Refusal, Request};

#[derive(Clone, Copy)]
pub enum Endpoint {
    Validate,
    Mutate,
}

impl Endpoint {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Mutate => "mutate",
        }
    }
}

pub struct Admission {
    pub world: World,
    pub metrics: Metrics,
    pub warns_only: bool,
    pub logs_every_review: bool,
}

impl Admission {
    pub fn answer(&self, endpoint: Endpoint, body: &[u8]) -> Result<Vec<u8>, Refusal> {
        let request = Request::parse(body)?;
        let (answer, result, outcome) = match (endpoint, request.write()) {
            (Endpoint::Validate, Some(write)) => {
                let outcome = self.world.review(write);
                let result = match outcome.verdict() {
                    Verdict::Allowed => "allowed",
                    _ if self.warns_only => "would_deny",
                    _ => "denied",
                };
                (Answer::judging(&request, &outcome, self.warns_only), result, outcome)
            }
            (Endpoint::Mutate, Some(write)) if let Some(wanted) = self.world.mutate(write) => {
                (Answer::patching(&request, write.object, &wanted), "patched", Outcome::default())
            }
            _ => (Answer::allowing(&request), "allowed", Outcome::default()),
        };
        self.metrics.count_review(endpoint, result, &outcome);
        if self.logs_every_review || outcome.verdict() != Verdict::Allowed || has_notes(&outcome) {
            log(endpoint, &request, result, &outcome);
        }
        Ok(answer.to_json())
    }
}

fn has_notes(outcome: &Outcome) -> bool {
    !(outcome.warnings.is_empty() && outcome.forgiven.is_empty())
}

/// Messages quote values and fields can hold a map's keys, so findings are logged by rule alone.
fn log(endpoint: Endpoint, request: &Request, result: &str, outcome: &Outcome) {
    tracing::info!(
        endpoint = endpoint.as_str(),
        uid = short(request.uid()),
        operation = request.operation(),
        group = short(request.group()),
        kind = short(request.kind()),
        subresource = short(request.subresource()),
        namespace = short(request.namespace()),
        name = short(request.name()),
        result,
        causes = rule_ids(outcome.causes.iter().chain(&outcome.doubts)),
        warnings = rule_ids(&outcome.warnings),
        forgiven = rule_ids(&outcome.forgiven),
        "review"
    );
}

fn rule_ids<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let ids: BTreeSet<&str> = findings.into_iter().map(|finding| &*finding.rule.id).collect();
    Vec::from_iter(ids).join(",")
}

fn short(name: &str) -> &str {
    const LONGEST_NAME: usize = 253;
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}
