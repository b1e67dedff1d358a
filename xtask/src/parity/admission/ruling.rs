//! What each side made of a request: the verdict, who refused, and the admitted object.

use kratchet_core::{Outcome, Verdict};
use kratchet_testbed::Response;
use serde_json::Value as Json;

use crate::parity::answer::{Answer, gist};

const VALIDATION: &str = "validation";

/// The server does not name the plugin that refuses, so its words have to tell. The first that fits counts.
const PLUGINS: [(&str, &[&str]); 10] = [
    ("ValidatingAdmissionPolicy", &["ValidatingAdmissionPolicy '"]),
    ("MutatingAdmissionPolicy", &["denied request"]),
    ("PodSecurity", &["violates PodSecurity"]),
    ("ResourceQuota", &["exceeded quota", "failed quota"]),
    ("LimitRanger", &[" usage per ", " ratio per "]),
    ("ServiceAccount", &["service account"]),
    ("Priority", &["no PriorityClass", "priority admission controller"]),
    ("RuntimeClass", &["pod rejected: ", "conflict: runtimeClass"]),
    ("PersistentVolumeClaimResize", &["can be resized", "can be expanded"]),
    ("NamespaceLifecycle", &["is being terminated", "namespaces \""]),
];

/// The fields whose values the server draws, or that only tell who wrote what.
const DRAWN: [&str; 8] = [
    "uid",
    "creationTimestamp",
    "resourceVersion",
    "managedFields",
    "clusterIP",
    "clusterIPs",
    "nodePort",
    "healthCheckNodePort",
];
const TOKEN_VOLUME: &str = "kube-api-access-";

pub struct Ruling {
    pub answer: Answer,
    /// The server stops at the first. kratchet names all that would refuse.
    pub plugins: Vec<&'static str>,
    pub admitted: Json,
}

impl Ruling {
    /// `None` if the server was too busy to judge.
    pub fn of_server(response: Response) -> Option<Self> {
        if [429, 503, 504].contains(&response.status) {
            return None;
        }
        let (verdict, message) =
            if response.is_success() { (Verdict::Allowed, "") } else { (Verdict::Denied, response.message()) };
        let answer = Answer { verdict, causes: [].into(), message: message.into() };
        if verdict == Verdict::Allowed {
            return Some(Self { answer, plugins: Vec::new(), admitted: settled(response.body) });
        }
        let named = PLUGINS.iter().find(|(_, words)| words.iter().any(|it| message.contains(it)));
        let otherwise = if response.status == 422 { VALIDATION } else { "another refusal" };
        Some(Self { answer, plugins: vec![named.map_or(otherwise, |(plugin, _)| plugin)], admitted: Json::Null })
    }

    pub fn of_engine(outcome: Result<Outcome, Answer>) -> Self {
        match outcome {
            Ok(outcome) => Self {
                answer: Answer::of_engine(&outcome),
                plugins: outcome.causes.iter().map(|cause| cause.plugin.unwrap_or(VALIDATION)).collect(),
                admitted: outcome.admitted.map_or(Json::Null, |object| settled(object.to_json())),
            },
            Err(answer) => Self { answer, plugins: Vec::new(), admitted: Json::Null },
        }
    }

    /// How `engine` differs from this ruling of the server, in words that are the same wherever one fault shows.
    pub fn difference(&self, engine: &Self) -> Option<String> {
        match (self.plugins.first(), engine.plugins.first()) {
            _ if engine.answer.verdict == Verdict::Unknown => {
                Some(format!("no verdict: {}", gist(&engine.answer.message)))
            }
            (Some(plugin), _) if engine.plugins.contains(plugin) => None,
            (Some(plugin), None) => {
                Some(format!("only the server refuses, by {plugin}: {}", gist(&self.answer.message)))
            }
            (Some(plugin), Some(other)) => Some(format!("the server refuses by {plugin}, and kratchet by {other}")),
            (None, Some(plugin)) => {
                Some(format!("only kratchet refuses, by {plugin}: {}", gist(&engine.answer.message)))
            }
            (None, None) => parting(&self.admitted, &engine.admitted)
                .map(|(path, ..)| format!("the admitted objects differ at {path}")),
        }
    }
}

/// The first place at which two values differ, without its indexes, and what each has there.
pub fn parting<'a>(left: &'a Json, right: &'a Json) -> Option<(String, &'a Json, &'a Json)> {
    let under = |step: &str, left, right| parting(left, right).map(|(path, a, b)| (format!("{step}{path}"), a, b));
    match (left, right) {
        _ if left == right => None,
        (Json::Object(one), Json::Object(other)) => {
            let found = one.keys().chain(other.keys()).find_map(|it| under(&format!(".{it}"), &left[it], &right[it]));
            found.or(Some((String::new(), left, right)))
        }
        (Json::Array(one), Json::Array(other)) if one.len() == other.len() => {
            one.iter().zip(other).find_map(|(left, right)| under("[]", left, right))
        }
        _ => Some((String::new(), left, right)),
    }
}

/// Without what the server draws at random.
fn settled(mut object: Json) -> Json {
    let uid = object["metadata"]["uid"].as_str().map(str::to_owned);
    settle(&mut object, uid.as_deref());
    object
}

fn settle(value: &mut Json, uid: Option<&str>) {
    match value {
        Json::Object(fields) => {
            fields.retain(|name, _| !DRAWN.contains(&name.as_str()));
            fields.values_mut().for_each(|field| settle(field, uid));
        }
        Json::Array(items) => items.iter_mut().for_each(|item| settle(item, uid)),
        Json::String(text) if text.starts_with(TOKEN_VOLUME) => *text = TOKEN_VOLUME.into(),
        // A Job has it in its labels.
        Json::String(text) if Some(text.as_str()) == uid => *text = "uid".into(),
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn server(status: u16, body: Json) -> Ruling {
        Ruling::of_server(Response { status, body, warnings: Vec::new() }).unwrap()
    }

    #[test]
    fn objects_differ_only_in_what_is_not_drawn() {
        let pod = |uid: &str, priority: i64| {
            let spec = json!({"volumes": [{"name": format!("kube-api-access-{uid}")}], "priority": priority});
            server(201, json!({"metadata": {"uid": uid, "labels": {"job": uid}}, "spec": spec}))
        };
        assert_eq!(pod("a", 1).difference(&pod("b", 1)), None);
        assert_eq!(pod("a", 1).difference(&pod("b", 2)).unwrap(), "the admitted objects differ at .spec.priority");
    }

    #[test]
    fn a_refusal_by_another_plugin_is_a_difference() {
        let [quota, invalid] = [(403, "exceeded quota: a"), (422, "is invalid")]
            .map(|(status, message)| server(status, json!({"message": message})));
        assert_eq!(quota.difference(&quota), None);
        let difference = quota.difference(&invalid).unwrap();
        assert_eq!(difference, "the server refuses by ResourceQuota, and kratchet by validation");
    }
}
