//! Priority: gives a pod the number and the preemption policy of its class.

use kratchet_core::{Claim, Outcome, Quantity, Reason, Supply};
use kratchet_syntax::Value;

use super::{Attributes, Round, Step};
use crate::context::{Entry, Lookup, PRIORITY_CLASS};
use crate::finding_at;

kratchet_core::rules! {
    /// A pod's priority class exists.
    EXISTS = "priority-class-exists";
    /// A pod's `priority` and `preemptionPolicy` are left out, or are those of its class.
    COMPUTED = "priority-from-class";
    /// At most one PriorityClass is the global default.
    ONE_DEFAULT = "priority-class-one-default";
}

pub(super) static STEP: Step = Step::new("Priority", handles).mutates(mutate).validates(claim_default).minds(minds);

const FIELDS: [&str; 2] = ["priority", "preemptionPolicy"];
const USUAL_PREEMPTION: &str = "PreemptLowerPriority";

fn handles(request: &Attributes<'_>) -> bool {
    request.writes("", "Pod") || request.writes(PRIORITY_CLASS.0, PRIORITY_CLASS.1)
}

fn minds(template: &Value, request: &Attributes<'_>) -> bool {
    let spec = template.get("spec");
    let is_missing = |name: &Value| matches!(request.context().get(PRIORITY_CLASS, "", name.str()), Lookup::Missing);
    FIELDS.iter().any(|field| spec.has(field)) || spec.get("priorityClassName").if_set().is_some_and(is_missing)
}

fn mutate(pod: &mut Value, request: &Attributes<'_>, _: &mut Round, outcome: &mut Outcome) {
    match request.old {
        _ if request.target.kind != "Pod" => {}
        None => resolve(pod, request, outcome),
        Some(old) => {
            for field in FIELDS {
                old.get("spec").get(field).if_set().inspect(|&it| pod.child("spec").default(field, it.clone()));
            }
        }
    }
}

fn resolve(pod: &mut Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let (context, name) = (request.context(), pod.get("spec").get("priorityClassName").str());
    let class = match name {
        "" => {
            defaults(request).min_by_key(|class| class.object.get("value").int()).map_or(Lookup::Unseen, Lookup::Found)
        }
        named => context.get(PRIORITY_CLASS, "", named),
    };
    let (priority, preemption) = match (name, class) {
        (_, Lookup::Found(class)) => (class.object.get("value").int(), class.object.get("preemptionPolicy").str()),
        ("system-cluster-critical", _) => (2_000_000_000, USUAL_PREEMPTION),
        ("system-node-critical", _) => (2_000_001_000, USUAL_PREEMPTION),
        ("", _) if context.is_complete(PRIORITY_CLASS, "") => (0, USUAL_PREEMPTION),
        // A default class that is not seen may account for what the pod says, or may have given an old pod anything.
        ("", _) if !request.is_recalled && !FIELDS.iter().any(|field| pod.get("spec").has(field)) => {
            (0, USUAL_PREEMPTION)
        }
        (_, Lookup::Unseen) => return,
        (_, Lookup::Missing) => {
            return request.inspect(pod, outcome, &EXISTS, |pod| {
                pod.field("spec").field("priorityClassName").not_found("must name a PriorityClass that exists");
            });
        }
    };
    for (field, computed) in FIELDS.into_iter().zip([Value::from(priority), preemption.into()]) {
        if pod.get("spec").get(field).if_set().is_some_and(|own| *own != computed) {
            request.inspect(pod, outcome, &COMPUTED, |pod| {
                let message = format_args!("must be left out, since priorityClassName makes it {computed}");
                pod.field("spec").field(field).fail_with_value(Reason::Forbidden, message);
            });
        }
        pod.child("spec").set(field, computed);
    }
    if let Lookup::Found(class) = class {
        pod.child("spec").default("priorityClassName", class.name());
    }
}

fn defaults<'a>(request: &Attributes<'a>) -> impl Iterator<Item = &'a Entry> {
    request.context().search(PRIORITY_CLASS, "", &"default".into(), |class| is_default(&class.object)).into_iter()
}

fn is_default(class: &Value) -> bool {
    class.get("globalDefault").bool()
}

fn claim_default(class: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let (is_now, was) = (is_default(class), request.old.is_some_and(is_default));
    if !is_now && !was {
        return;
    }
    // A default among the inputs has its own turn in the ledger.
    let name = class.get("metadata").get("name").str();
    let other = defaults(request).find(|other| other.is_stored && other.name() != name);
    let supply = other.map_or(Supply::Free, |other| Supply::Taken(other.identity.to_string()));
    let finding = finding_at(class, &["globalDefault"], &ONE_DEFAULT, Reason::Forbidden, "");
    let [amount, held] = [is_now, was].map(|flag| Quantity::from_int(flag.into()));
    outcome.claims.push(Claim::new("the place of the default PriorityClass".into(), supply, amount, held, finding));
}
