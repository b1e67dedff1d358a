//! What admission and the scheduler may have added to a Pod's manifest. A later manifest may spell that out.

use kratchet_core::{Alternative, Manifests};
use kratchet_syntax::Value;

const LISTS: [&str; 2] = ["initContainers", "containers"];
const TOKEN_PREFIX: &str = "kube-api-access-";

/// A field of the spec that the cluster fills in where a manifest lacks it.
struct Filled {
    path: [&'static str; 2],
    condition: &'static str,
    /// Whether the cluster can have given it the value in this new spec.
    is_possible: fn(&Value) -> bool,
}

const fn filled(name: &'static str, condition: &'static str, is_possible: fn(&Value) -> bool) -> Filled {
    Filled { path: ["spec", name], condition, is_possible }
}

const DEFAULT_ACCOUNT: &str = "admission gave the pod the default service account, as it usually does";
const RUNTIME: &str = "the pod's RuntimeClass gave it this very value";

static FILLED: [Filled; 9] = [
    filled("nodeName", "the pod was scheduled to this very node", |_| true),
    filled("serviceAccountName", DEFAULT_ACCOUNT, |spec| spec.get("serviceAccountName").str() == "default"),
    filled("serviceAccount", DEFAULT_ACCOUNT, |spec| spec.get("serviceAccount").str() == "default"),
    filled("imagePullSecrets", "the pod got these very secrets from its service account", |_| true),
    filled("priorityClassName", "this is the cluster's default PriorityClass", |_| true),
    filled("priority", "the pod got this very priority from its class", |_| true),
    filled("preemptionPolicy", "the pod got this very policy from its class", |_| true),
    filled("overhead", RUNTIME, |spec| spec.has("runtimeClassName")),
    filled("nodeSelector", RUNTIME, |spec| spec.has("runtimeClassName")),
];

pub(super) fn alternatives(Manifests { stored, old, new, is_put }: Manifests) -> Vec<Alternative> {
    let (stored, old, new) = (stored.get("spec"), old.get("spec"), new.get("spec"));
    let mut found = Vec::new();
    for Filled { path, condition, is_possible } in &FILLED {
        if new.has(path[1]) && !stored.has(path[1]) && is_possible(new) {
            found.push(Alternative::kinder(path, condition, |pod| pod.child("spec").copy_field(path[1], new)));
        }
    }
    if tokens(new, "volumes").next().is_some() && tokens(old, "volumes").next().is_none() {
        let condition = "admission gave the pod this very volume for its token";
        found.push(Alternative::kinder(&["spec", "volumes"], condition, |pod| mount_token(pod.child("spec"), new)));
    }
    let mut containers = LISTS.iter().flat_map(|list| old.get(list).items().iter().zip(new.get(list).items()));
    if containers.any(|(old, new)| old.get("resources") != new.get("resources")) {
        let condition = "a LimitRange gave the pod the very resources that are added here";
        found.push(Alternative::kinder(&["spec", "containers"], condition, |pod| {
            each_container(pod.child("spec"), new, default_resources);
        }));
    }
    if is_put && !new.has("nodeName") && !stored.has("nodeName") {
        let schedule = |pod: &mut Value| pod.child("spec").set("nodeName", "chosen-by-the-scheduler");
        found.push(Alternative::harsher(&["spec", "nodeName"], "the pod has been given a node", schedule));
    }
    found
}

fn each_container(stored: &mut Value, new: &Value, change: fn(&mut Value, &Value)) {
    for list in LISTS {
        stored.items_mut(list).iter_mut().zip(new.get(list).items()).for_each(|(stored, new)| change(stored, new));
    }
}

fn tokens<'a>(holder: &'a Value, list: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    holder.get(list).items().iter().filter(|item| item.get("name").str().starts_with(TOKEN_PREFIX))
}

fn mount_token(stored: &mut Value, new: &Value) {
    fn adopt(stored: &mut Value, new: &Value, list: &str) {
        let is_token = |item: &Value| item.get("name").str().starts_with(TOKEN_PREFIX);
        stored
            .get_mut(list)
            .and_then(Value::as_list_mut)
            .into_iter()
            .for_each(|items| items.retain(|it| !is_token(it)));
        tokens(new, list).for_each(|token| stored.push(list, token.clone()));
    }
    adopt(stored, new, "volumes");
    each_container(stored, new, |stored, new| adopt(stored, new, "volumeMounts"));
}

/// A LimitRange only fills in what is missing.
fn default_resources(stored: &mut Value, new: &Value) {
    for list in ["limits", "requests"] {
        for (name, amount) in new.get("resources").get(list).entries() {
            stored.child("resources").child(list).default(name, amount.clone());
        }
    }
}
