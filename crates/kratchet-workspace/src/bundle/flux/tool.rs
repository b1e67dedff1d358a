//! How the kustomize-controller sends objects.

use kratchet_core::{Fix, Outcome};
use kratchet_engine::World;
use kratchet_syntax::Value;

use crate::bundle::delivery::{doubt_live_fields, may_select};
use crate::bundle::{Sending, Tool, unknown_fields};
use crate::settings::Write;

/// The built-in kinds that Flux sends as they are written. It passes the others through their Go types first.
const SENT_AS_WRITTEN: [&str; 4] = ["APIService", "ClusterRole", "CustomResourceDefinition", "Role"];

const QUOTES_OF_A_VARIABLE: &str =
    ". Kustomize drops those around a variable, so write ${quote}${NAME}${quote}, with `\"` as the value of quote";

#[derive(Default)]
pub struct Flux {
    pub forces: bool,
    pub prunes: bool,
    pub is_suspended: bool,
    pub ignore_rules: Vec<Value>,
    pub substitutes: bool,
    pub has_open_variables: bool,
    /// No parent that was not seen can have patched the Kustomization.
    pub is_whole: bool,
    /// The user has said how objects are written.
    pub is_exact: bool,
}

impl Flux {
    pub fn of(spec: &Value) -> Self {
        let [forces, prunes, is_suspended] = ["force", "prune", "suspend"].map(|key| spec.get(key).bool());
        let (ignore_rules, substitutes) = (spec.get("ignore").items().to_vec(), spec.has("postBuild"));
        Self { forces, prunes, is_suspended, ignore_rules, substitutes, ..Self::default() }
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

    fn settings(&self) -> String {
        format!("{} {}", self.forces, self.is_suspended)
    }

    fn has_open_variables(&self) -> bool {
        self.has_open_variables
    }

    fn world_for(&self, object: &Value, world: &World) -> Option<World> {
        let (api_version, kind) = (object.get("apiVersion").str(), object.get("kind").str());
        let is_retyped =
            kratchet_catalog::Resource::find(api_version, kind).is_some() && !SENT_AS_WRITTEN.contains(&kind);
        (is_retyped && !self.is_exact).then(|| unknown_fields::dropped_in(world))
    }

    fn way_to_give_namespace(&self, _: &Value) -> Option<&'static str> {
        self.is_whole.then_some("give the Flux Kustomization a targetNamespace")
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        unknown_fields::warn(outcome, "Flux drops it without a word");
        for cause in outcome.causes.iter_mut().filter(|it| self.substitutes && it.fix.as_deref() == Some(&Fix::Quote)) {
            cause.message.push_str(QUOTES_OF_A_VARIABLE);
        }
        let Some(old) = old else { return };
        // The mark counts on the cluster's object too.
        if is_marked(old, "force", "enabled") {
            outcome.causes.retain(|cause| !cause.is_about_change);
        }
        let rules = self.ignore_rules.iter().filter(|rule| may_select(rule.get("target"), object));
        let pointers: Vec<_> = rules.flat_map(|rule| rule.get("paths").items()).map(Value::str).collect();
        doubt_live_fields(outcome, &pointers, "the Kustomization's ignore");
    }
}
