//! DefaultTolerationSeconds: a pod stays for five minutes on a node that is not ready or not reachable.

use kratchet_core::Outcome;
use kratchet_syntax::{Map, Value};

use super::{Attributes, Round, Step};

pub(crate) const NOT_READY: &str = "node.kubernetes.io/not-ready";
pub(crate) const UNREACHABLE: &str = "node.kubernetes.io/unreachable";

pub(super) static STEP: Step =
    Step::new("DefaultTolerationSeconds", |request| request.writes("", "Pod")).mutates(tolerate).minds(|_, _| false);

fn tolerate(pod: &mut Value, _: &Attributes<'_>, _: &mut Round, _: &mut Outcome) {
    let spec = pod.child("spec");
    for taint in [NOT_READY, UNREACHABLE] {
        let is_about_it = |it: &Value| {
            [taint, ""].contains(&it.get("key").str()) && matches!(it.get("effect").str(), "NoExecute" | "")
        };
        if !spec.get("tolerations").items().iter().any(is_about_it) {
            let mut toleration = toleration(taint, "NoExecute");
            toleration.set("tolerationSeconds", 300);
            spec.push("tolerations", toleration);
        }
    }
}

pub(crate) fn toleration(key: &str, effect: &str) -> Value {
    let fields = [("key", key.into()), ("operator", "Exists".into()), ("effect", effect.into())];
    Map::of_distinct(fields.len() + 1, fields.into_iter()).into()
}
