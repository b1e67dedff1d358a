//! The labels of nodes that are deprecated, wherever something selects by them.

use kratchet_core::Cursor;

kratchet_core::rules! {
    /// Nodes are selected by a beta label that has a stable successor.
    BETA_LABEL = "node-label-beta".warning();
    /// Nodes are selected by a label that Kubernetes no longer sets or reads.
    RETIRED_LABEL = "node-label-retired".since(31).warning();
}

/// The label that has taken the place of this beta label.
pub fn stable_name(key: &str) -> Option<&'static str> {
    Some(match key {
        "beta.kubernetes.io/arch" => "kubernetes.io/arch",
        "beta.kubernetes.io/os" => "kubernetes.io/os",
        "beta.kubernetes.io/instance-type" => "node.kubernetes.io/instance-type",
        "failure-domain.beta.kubernetes.io/region" => "topology.kubernetes.io/region",
        "failure-domain.beta.kubernetes.io/zone" => "topology.kubernetes.io/zone",
        _ => return None,
    })
}

pub fn warn_of_label(place: Cursor, key: &str) {
    let (rule, advice, successor) = match (key, stable_name(key)) {
        (_, Some(stable)) => (&BETA_LABEL, "; use ", stable),
        ("node-role.kubernetes.io/master", _) => (&RETIRED_LABEL, "; use ", "node-role.kubernetes.io/control-plane"),
        ("app.kubernetes.io/created-by" | "scheduler.alpha.kubernetes.io/preferAvoidPods", _) => {
            (&RETIRED_LABEL, "", "")
        }
        _ => return,
    };
    place.rule(rule, |it| it.warn(format_args!("names the deprecated label {key}{advice}{successor}")));
}

/// A list whose items each have a `key`.
pub fn warn_of_expressions(expressions: Cursor) {
    expressions.items().map(|it| it.field("key")).for_each(|key| warn_of_label(key, key.str()));
}

/// A map of labels.
pub fn warn_of_keys(labels: Cursor) {
    labels.entries().for_each(|(key, entry)| warn_of_label(entry, key));
}
