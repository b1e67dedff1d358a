//! The two old annotations of a Node that hold JSON.

use kratchet_core::Cursor;
use kratchet_syntax::{Map, Step, Value, read};

kratchet_core::rules! {
    /// The annotations `taints` and `preferAvoidPods` of `scheduler.alpha.kubernetes.io` hold JSON of the right shape.
    ANNOTATIONS = "node-annotations";
}

const TAINTS: &str = "scheduler.alpha.kubernetes.io/taints";
const AVOIDED_PODS: &str = "scheduler.alpha.kubernetes.io/preferAvoidPods";

pub(super) fn check(annotations: Cursor) {
    for (key, check) in [(TAINTS, taints as fn(Cursor)), (AVOIDED_PODS, avoided_pods)] {
        if !annotations.value().get(key).is_empty() {
            annotations.key(key).rule(&ANNOTATIONS, check);
        }
    }
}

fn taints(annotation: Cursor) {
    let taint = |item: &Value| {
        let text =
            |name| Some((name, member(item, name).filter(|it| it.is_null() || it.as_str().is_some())?.str().into()));
        ["key", "value", "effect"].map(text).into_iter().collect::<Option<Map>>().map(Value::from)
    };
    let parsed = read::parse_json(annotation.str()).ok();
    match parsed.and_then(|list| items(&list)?.iter().map(taint).collect::<Option<Vec<_>>>()) {
        Some(list) => super::taints(annotation.spelled(TAINTS).with_value(&list.into())),
        None => annotation.unspelled().invalid("must be a JSON list of taints"),
    }
}

fn avoided_pods(annotation: Cursor) {
    let parsed = read::parse_json(annotation.str()).ok();
    let Some(controllers) = parsed.as_ref().and_then(controllers) else {
        return annotation.spelled("AvoidPods").invalid("must be a JSON object with the list `preferAvoidPods`");
    };
    for (index, is_controller) in controllers.into_iter().enumerate() {
        let entry = annotation.spelled(AVOIDED_PODS).spelled_with(Step::Index(index));
        let signature = entry.spelled_with(Step::Field("PodSignature"));
        match is_controller {
            None => signature.missing(format_args!("needs a `podSignature.podController` in entry {index}")),
            Some(false) => signature
                .spelled_with(Step::Field("PodController.Controller"))
                .invalid(format_args!("must have `controller: true` in the `podController` of entry {index}")),
            Some(true) => {}
        }
    }
}

/// For each entry, whether the owner that it names is a controller. `None` if the JSON has another shape.
fn controllers(avoided: &Value) -> Option<Vec<Option<bool>>> {
    let of_entry = |entry| {
        let owner = member(member(entry, "podSignature")?, "podController")?;
        let flag = member(owner, "controller").filter(|it| it.is_null() || it.as_bool().is_some())?;
        Some((!owner.is_null()).then(|| flag.bool()))
    };
    items(member(avoided, "preferAvoidPods")?)?.iter().map(of_entry).collect()
}

/// Go's JSON decoder ignores the case of a name, and reads `null` as an empty struct.
fn member<'a>(object: &'a Value, name: &str) -> Option<&'a Value> {
    let found = object.entries().filter(|(key, _)| key.eq_ignore_ascii_case(name)).last();
    (object.is_null() || object.as_map().is_some()).then(|| found.map_or(Value::absent(), |(_, value)| value))
}

fn items(list: &Value) -> Option<&[Value]> {
    (list.is_null() || list.as_list().is_some()).then(|| list.items())
}
