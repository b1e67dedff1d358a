//! TaintNodesByCondition: a new node takes no pods until it has reported that it is ready.

use kratchet_core::Outcome;
use kratchet_syntax::Value;

use super::tolerations::NOT_READY;
use super::{Attributes, Round, Step};

pub(super) static STEP: Step = Step::new("TaintNodesByCondition", |request| request.creates("", "Node")).mutates(taint);

fn taint(node: &mut Value, _: &Attributes<'_>, _: &mut Round, _: &mut Outcome) {
    let is_it = |taint: &Value| taint.get("key").str() == NOT_READY && taint.get("effect").str() == "NoSchedule";
    if !node.get("spec").get("taints").items().iter().any(is_it) {
        node.child("spec").push("taints", [("key", NOT_READY.into()), ("effect", "NoSchedule".into())]);
    }
}
