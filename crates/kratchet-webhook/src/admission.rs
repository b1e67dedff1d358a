//! Turns the body of a review into the body of its answer, and counts and logs it.

use std::collections::BTreeSet;

use hyper::StatusCode;
use kratchet_core::{Finding, Outcome, Reason, Verdict};
use kratchet_engine::{Pack, World};
use kratchet_syntax::{Path, Value};

use crate::answer::Answer;
use crate::log;
use crate::metrics::Metrics;
use crate::request::{Refusal, Request};
use crate::weight::{HEAVIEST, HEAVIEST_TREE, Weight, Work};

kratchet_core::rules! {
    /// `serve` can only judge a review whose values leave room for its rules within 320 MiB.
    TOO_HEAVY = "review-too-heavy";
}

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
    pub fn answer(&self, endpoint: Endpoint, body: &[u8], weight: Weight) -> Result<Vec<u8>, Refusal> {
        if weight.bytes(Work::Reading) > HEAVIEST_TREE {
            let message = format_args!("the review has too many values to be read within {} MiB", HEAVIEST_TREE >> 20);
            return Err(Refusal::new(StatusCode::PAYLOAD_TOO_LARGE, message));
        }
        let request = Request::parse(body)?;
        let fits =
            |object| weight.bytes(Work::RulesFromFile) <= HEAVIEST || weight.bytes(self.work_for(object)) <= HEAVIEST;
        let (answer, result, outcome) = match (endpoint, request.write()) {
            (Endpoint::Validate, Some(write)) => {
                let outcome = if fits(write.object) { self.world.review(write) } else { too_heavy(write.object) };
                let result = match outcome.verdict() {
                    Verdict::Allowed => "allowed",
                    _ if self.warns_only => "would_deny",
                    _ => "denied",
                };
                (Answer::judging(&request, &outcome, self.warns_only), result, outcome)
            }
            (Endpoint::Mutate, Some(write))
                if fits(write.object)
                    && let Some(wanted) = self.world.mutate(write) =>
            {
                (Answer::patching(&request, write.object, &wanted), "patched", Outcome::default())
            }
            _ => (Answer::allowing(&request), "allowed", Outcome::default()),
        };
        self.metrics.count_review(endpoint, result, &outcome);
        if self.logs_every_review || outcome.verdict() != Verdict::Allowed || has_notes(&outcome) {
            log_review(endpoint, &request, result, &outcome);
        }
        Ok(answer.to_json())
    }

    fn work_for(&self, object: &Value) -> Work {
        let group = object.get("apiVersion").str().split_once('/').map_or("", |(group, _)| group);
        let covering = self.world.packs().iter().filter(|pack| pack.covers(group, object.get("kind").str()));
        let is_built_in = |pack: &Pack| Pack::built_in().iter().any(|it| it.name() == pack.name());
        let works = covering.map(|pack| if is_built_in(pack) { Work::BuiltInRules } else { Work::RulesFromFile });
        works.max().unwrap_or(Work::Reading)
    }
}

fn too_heavy(object: &Value) -> Outcome {
    let message = format_args!("has too many values to be judged within {} MiB", HEAVIEST >> 20);
    Outcome::unknown(Finding::new(&TOO_HEAVY, Reason::TooMany, Path::default(), object.position, message))
}

fn has_notes(outcome: &Outcome) -> bool {
    !(outcome.warnings.is_empty() && outcome.forgiven.is_empty())
}

/// Messages quote values and fields can hold a map's keys, so findings are logged by rule alone.
fn log_review(endpoint: Endpoint, request: &Request, result: &str, outcome: &Outcome) {
    let fields = [
        ("endpoint", endpoint.as_str()),
        ("uid", short(request.uid())),
        ("operation", request.operation()),
        ("group", short(request.group())),
        ("kind", short(request.kind())),
        ("subresource", short(request.subresource())),
        ("namespace", short(request.namespace())),
        ("name", short(request.name())),
        ("result", result),
        ("causes", &rule_ids(outcome.causes.iter().chain(&outcome.doubts))),
        ("warnings", &rule_ids(&outcome.warnings)),
        ("forgiven", &rule_ids(&outcome.forgiven)),
    ];
    log::info("review", &fields.map(|(name, text)| (name, text.into())));
}

fn rule_ids<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> String {
    let ids: BTreeSet<&str> = findings.into_iter().map(|finding| &*finding.rule.id).collect();
    Vec::from_iter(ids).join(",")
}

fn short(name: &str) -> &str {
    const LONGEST_NAME: usize = 253;
    &name[..name.floor_char_boundary(LONGEST_NAME)]
}
