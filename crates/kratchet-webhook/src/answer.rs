//! Writes the response of an AdmissionReview.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use kratchet_core::{Finding, Outcome};
use kratchet_syntax::Value;
use serde::Serialize;

use crate::patch;
use crate::request::{API_VERSION, KIND, Request};

/// An object can have a fault in every item of a long list, and the answer must not grow with it.
const MOST_CAUSES: usize = 100;
const MOST_WARNINGS: usize = 32;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Envelope<'a> {
    api_version: &'static str,
    kind: &'static str,
    response: &'a Answer<'a>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Answer<'a> {
    uid: &'a str,
    allowed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch_type: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patch: Option<String>,
}

impl<'a> Answer<'a> {
    pub fn allowing(request: &'a Request) -> Self {
        Self { uid: request.uid(), allowed: true, ..Self::default() }
    }

    pub fn patching(request: &'a Request, sent: &Value, wanted: &Value) -> Self {
        let patch = serde_json::to_vec(&patch::between(sent, wanted)).unwrap_or_default();
        Self { patch_type: Some("JSONPatch"), patch: Some(BASE64_STANDARD.encode(patch)), ..Self::allowing(request) }
    }

    /// What could not be judged counts as a cause.
    pub fn judging(request: &'a Request, outcome: &Outcome, warns_only: bool) -> Self {
        let causes: Vec<&Finding> = outcome.causes.iter().chain(&outcome.doubts).collect();
        let spared = causes.iter().filter(|_| warns_only).map(|cause| ("would be denied: ", *cause));
        let notes: Vec<_> = spared
            .chain(outcome.warnings.iter().map(|warning| ("", warning)))
            .chain(outcome.forgiven.iter().map(|fault| ("forgiven, since it is not new: ", fault)))
            .collect();
        // The API server drops a warning that has a control character.
        let warning = |(lead, it): &(&str, &Finding)| format!("{lead}{}", line(it)).replace(char::is_control, " ");
        let status = (!causes.is_empty() && !warns_only).then(|| invalid(request, &causes));
        Self {
            allowed: status.is_none(),
            status,
            warnings: at_most(MOST_WARNINGS, &notes, warning),
            ..Self::allowing(request)
        }
    }

    pub fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(&Envelope { api_version: API_VERSION, kind: KIND, response: self }).unwrap_or_default()
    }
}

/// The Status with which the API server itself refuses an invalid object.
fn invalid(request: &Request, causes: &[&Finding]) -> serde_json::Value {
    let (kind, name) = (request.kind(), request.name());
    let message = format!("{kind} {name:?} is invalid: {}", at_most(MOST_CAUSES, causes, |it| line(it)).join("; "));
    let cause =
        |it: &&Finding| serde_json::json!({"reason": it.reason.as_str(), "field": it.field, "message": with_rule(it)});
    let causes: Vec<_> = causes.iter().take(MOST_CAUSES).map(cause).collect();
    serde_json::json!({
        "status": "Failure",
        "code": 422,
        "reason": "Invalid",
        "message": message,
        "details": {"group": request.group(), "kind": kind, "name": name, "causes": causes},
    })
}

fn line(finding: &Finding) -> String {
    let place = if finding.field.is_empty() { "the object" } else { &finding.field };
    format!("{place}: {}", with_rule(finding))
}

fn with_rule(finding: &Finding) -> String {
    format!("{} [{}]", finding.message, finding.rule.id)
}

fn at_most<T>(most: usize, items: &[T], text: impl Fn(&T) -> String) -> Vec<String> {
    let rest = (items.len() > most).then(|| format!("and {} more", items.len() - most));
    items.iter().take(most).map(text).chain(rest).collect()
}
