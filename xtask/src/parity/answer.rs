//! The two sides' answers in one form, and how they differ.

use std::collections::BTreeMap;

use kratchet_core::{Outcome, Verdict};
use kratchet_testbed::Response;

/// Parts of the server's messages that show an answer to depend on its state or its flags. docs/parity.md lists them.
const STATEFUL: [(&str, &str); 10] = [
    ("the object has been modified", "a write that raced with the server's controllers"),
    ("already allocated", "a node port or cluster IP that is taken"),
    ("not in the valid range", "a node port or cluster IP outside the server's range"),
    ("failed to allocate", "a node port or cluster IP outside the server's range"),
    ("not configured on this cluster", "an IP family that the server lacks"),
    ("not configured for dual-stack", "an IP family that the server lacks"),
    ("to verify admin access", "admin access to devices, which a label of the namespace grants"),
    ("admin access to devices requires", "admin access to devices, which a label of the namespace grants"),
    ("is being terminated", "a namespace or CRD that is being deleted"),
    ("custom resource definition is terminating", "a namespace or CRD that is being deleted"),
];

/// Server-side apply reports these faults of a manifest with status 500.
const REFUSED_APPLY: [&str; 4] = [
    "failed to create typed patch object",
    "failed to create typed live object",
    "failed to prune fields",
    "failed to convert",
];

#[derive(Clone, Debug)]
pub struct Answer {
    pub verdict: Verdict,
    /// Such as `Invalid spec.replicas`, each with a message. The server names none for a request that it cannot decode.
    pub causes: BTreeMap<String, String>,
    pub message: String,
}

/// One way in which the engine's answer is not the server's.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    /// The engine panicked or could not judge.
    NoVerdict(String),
    Missing(String),
    Extra(String),
}

impl Answer {
    /// The error says why the answer tells nothing about the request.
    pub fn of_server(response: &Response) -> Result<Self, &'static str> {
        if response.is_success() {
            return Ok(Self { verdict: Verdict::Allowed, causes: BTreeMap::new(), message: String::new() });
        }
        let message = response.message();
        if response.body["reason"] == "AlreadyExists" {
            return Err("a name that is taken");
        }
        if let Some((_, why)) = STATEFUL.iter().find(|(part, _)| message.contains(part)) {
            return Err(why);
        }
        if (response.status >= 500 || response.status == 429)
            && !REFUSED_APPLY.iter().any(|part| message.contains(part))
        {
            return Err("a failure of the server");
        }
        let causes =
            response.body["details"]["causes"].as_array().into_iter().flatten().filter(|_| response.status == 422);
        let text = |value: &serde_json::Value| value.as_str().unwrap_or_default().to_owned();
        let causes =
            causes.map(|it| (cause(&text(&it["reason"]), &text(&it["field"])), text(&it["message"]))).collect();
        Ok(Self { verdict: Verdict::Denied, causes, message: message.into() })
    }

    pub fn of_engine(outcome: &Outcome) -> Self {
        let findings = if outcome.causes.is_empty() { &outcome.doubts } else { &outcome.causes };
        let messages: Vec<String> =
            findings.iter().map(|it| format!("[{}] {} {}", it.rule.id, it.field, it.message)).collect();
        let causes = findings
            .iter()
            .map(|it| (cause(it.reason.as_str(), &it.field), format!("[{}] {}", it.rule.id, it.message)))
            .collect();
        Self { verdict: outcome.verdict(), causes, message: messages.join("; ") }
    }

    /// How `engine` differs from this answer of the server, in a form that is the same wherever one fault shows.
    /// Where field names are drawn at random, messages tell faults apart better than paths.
    pub fn differences(&self, engine: &Self, by_message: bool) -> Vec<Difference> {
        match (self.verdict, engine.verdict) {
            (_, Verdict::Unknown) => vec![Difference::NoVerdict(gist(&engine.message))],
            (Verdict::Denied, Verdict::Denied) if self.causes.is_empty() => Vec::new(),
            (Verdict::Denied, _) if self.causes.is_empty() => vec![Difference::Missing(gist(&self.message))],
            _ => {
                let only_in = |one: &Self, other: &Self| -> Vec<String> {
                    let causes = one.causes.iter().filter(|(cause, _)| !other.causes.contains_key(*cause));
                    causes
                        .map(|(cause, message)| if by_message { gist(message) } else { without_subscripts(cause) })
                        .collect()
                };
                let missing = only_in(self, engine).into_iter().map(Difference::Missing);
                let extra = only_in(engine, self).into_iter().map(Difference::Extra);
                missing.chain(extra).collect()
            }
        }
    }
}

fn cause(reason: &str, field: &str) -> String {
    format!("{} {field}", reason.trim_start_matches("FieldValue")).trim().into()
}

/// A pod's rules fail alike in every template, so the path to the template goes too.
fn without_subscripts(cause: &str) -> String {
    let parts: Vec<&str> = cause.split(['[', ']']).step_by(2).collect();
    parts
        .join("[]")
        .replace("spec.jobTemplate.", "")
        .replace("spec.template.spec", "spec")
        .replace("template.spec", "spec")
}

/// The start of a message, without what it quotes or counts.
pub fn gist(message: &str) -> String {
    let words = message.split('"').step_by(2).flat_map(str::split_whitespace);
    let plain = words.filter(|word| !word.contains(|c: char| c.is_ascii_digit() || "/=.".contains(c)));
    plain.take(12).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn server(status: u16, message: &str, fields: &[&str]) -> Result<Answer, &'static str> {
        let causes: Vec<_> =
            fields.iter().map(|field| json!({"reason": "FieldValueInvalid", "field": field})).collect();
        let body = json!({"message": message, "details": {"causes": causes}});
        Answer::of_server(&Response { status, body, warnings: Vec::new() })
    }

    #[test]
    fn one_fault_of_a_pod_spec_is_one_difference() {
        let allowed = Answer::of_engine(&Outcome::default());
        for field in ["spec.containers[0].name", "spec.jobTemplate.spec.template.spec.containers[3].name"] {
            let differences = server(422, "", &[field]).unwrap().differences(&allowed, false);
            assert_eq!(differences, [Difference::Missing("Invalid spec.containers[].name".into())]);
        }
    }

    #[test]
    fn a_refusal_without_causes_agrees_with_any_denial() {
        let undecodable = server(400, "cannot unmarshal", &[]).unwrap();
        assert_eq!(undecodable.differences(&server(422, "", &["spec"]).unwrap(), false), []);
        assert_eq!(undecodable.differences(&Answer::of_engine(&Outcome::default()), false).len(), 1);
    }

    #[test]
    fn state_and_crashes_are_set_apart_but_a_refused_apply_is_not() {
        assert!(server(422, "provided port is already allocated", &["spec"]).is_err());
        assert!(server(500, "runtime error", &[]).is_err());
        assert_eq!(server(500, "failed to create typed patch object", &[]).unwrap().verdict, Verdict::Denied);
    }
}
