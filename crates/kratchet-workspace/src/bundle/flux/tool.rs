//! How the kustomize-controller sends objects.

use kratchet_syntax::Value;

use crate::bundle::{Sending, Tool};
use crate::settings::Write;

#[derive(Default)]
pub struct Flux {
    forces: bool,
    prunes: bool,
    is_suspended: bool,
    has_open_variables: bool,
}

impl Flux {
    pub fn of(spec: &Value, has_open_variables: bool) -> Self {
        let [forces, prunes, is_suspended] = ["force", "prune", "suspend"].map(|key| spec.get(key).bool());
        Self { forces, prunes, is_suspended, has_open_variables }
    }

    fn passes_over(&self, object: &Value) -> bool {
        self.is_suspended || is_marked(object, "reconcile", "disabled") || is_marked(object, "ssa", "ignore")
    }
}

/// A label counts as much as an annotation.
pub fn is_marked(object: &Value, key: &str, value: &str) -> bool {
    let mut pairs = ["labels", "annotations"].into_iter().flat_map(|it| object.get("metadata").get(it).entries());
    pairs.any(|(name, it)| {
        name.strip_prefix("kustomize.toolkit.fluxcd.io/") == Some(key) && it.str().eq_ignore_ascii_case(value)
    })
}

impl Tool for Flux {
    fn sending(&self, object: &Value) -> Sending {
        if self.passes_over(object) {
            Sending::Never
        } else if is_marked(object, "ssa", "IfNotPresent") {
            Sending::UnlessPresent(Write::ServerSide)
        } else if self.forces || is_marked(object, "force", "enabled") {
            Sending::Always(Write::Create)
        } else {
            Sending::Always(Write::ServerSide)
        }
    }

    fn prunes(&self, object: &Value) -> bool {
        self.prunes && !self.passes_over(object) && !is_marked(object, "prune", "disabled")
    }

    fn has_open_variables(&self) -> bool {
        self.has_open_variables
    }
}
