//! How Argo CD syncs objects.

use kratchet_core::Outcome;
use kratchet_engine::World;
use kratchet_syntax::Value;

use super::project::Projects;
use super::sources_of;
use crate::bundle::delivery::{doubt_live_fields, may_select, text};
use crate::bundle::{Sending, Tool, unknown_fields};
use crate::settings::Write;

const OPTIONS: &str = "argocd.argoproj.io/sync-options";
const HOOK: &str = "argocd.argoproj.io/hook";
const HELM_HOOK: &str = "helm.sh/hook";
const PHASES: [&str; 6] = ["PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete"];
/// The hooks of Helm that Argo CD has a phase for.
const HELM_PHASES: [&str; 6] =
    ["pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete"];

pub struct Argo {
    policy: Value,
    ignored_differences: Value,
    /// Neither the destination nor a plugin can give an object its namespace.
    has_no_namespace: bool,
    namespace: String,
    project: String,
    projects: Projects,
}

impl Argo {
    pub fn of(spec: &Value, projects: Projects) -> Self {
        let has_plugin = sources_of(spec).iter().any(|source| !source.get("plugin").is_null());
        Self {
            policy: spec.get("syncPolicy").clone(),
            ignored_differences: spec.get("ignoreDifferences").clone(),
            has_no_namespace: text(spec.get("destination"), "namespace").is_none() && !has_plugin,
            namespace: spec.get("destination").get("namespace").str().into(),
            project: spec.get("project").str().into(),
            projects,
        }
    }

    fn has(&self, option: &str) -> bool {
        self.policy.get("syncOptions").items().iter().any(|it| it.str() == option)
    }

    fn has_for(&self, object: &Value, option: &str) -> bool {
        self.has(option) || asks_for(object, option)
    }

    fn is_server_side(&self, object: &Value) -> bool {
        self.has_for(object, "ServerSideApply=true") && !asks_for(object, "ServerSideApply=false")
    }

    /// Only an object can ask for it, and an apply on the server side never deletes.
    fn recreates(&self, object: &Value, asking: &Value) -> bool {
        let replaces = self.has_for(object, "Replace=true") || asks_for(asking, "Replace=true");
        let is_spared = matches!(object.get("kind").str(), "CustomResourceDefinition" | "Namespace");
        asks_for(asking, "Force=true") && if replaces { !is_spared } else { !self.is_server_side(object) }
    }
}

fn listed<'a>(object: &'a Value, annotation: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let text = object.get("metadata").get("annotations").get(annotation).str();
    text.split(',').map(str::trim).filter(|it| !it.is_empty())
}

fn asks_for(object: &Value, option: &str) -> bool {
    listed(object, OPTIONS).any(|it| it == option)
}

/// `None` for an object that is no hook, and otherwise whether it is ever run.
fn hook(object: &Value) -> Option<bool> {
    let (own, helms) = (|| listed(object, HOOK), || listed(object, HELM_HOOK));
    let is_hook = own().next().is_some() || helms().any(|it| it != "crd-install");
    let runs_for_helm = || own().all(|it| it != "Skip") && helms().any(|it| HELM_PHASES.contains(&it));
    is_hook.then(|| own().any(|it| PHASES.contains(&it)) || runs_for_helm())
}

impl Tool for Argo {
    fn sending(&self, object: &Value) -> Sending {
        Sending::Always(match hook(object) {
            Some(false) => return Sending::Never,
            Some(true) => Write::Create,
            None if self.recreates(object, object) => Write::Create,
            None if self.has_for(object, "Replace=true") => Write::Replace,
            None if self.is_server_side(object) => Write::ServerSide,
            None => Write::ClientSide,
        })
    }

    fn prunes(&self, object: &Value) -> bool {
        let automated = self.policy.get("automated");
        let is_on = automated.get("prune").bool() && automated.get("enabled").as_bool() != Some(false);
        let own = listed(object, OPTIONS).find_map(|option| option.strip_prefix("Prune="));
        is_on && hook(object).is_none() && own.map_or(!self.has("Prune=false"), |it| it != "false")
    }

    fn settings(&self) -> String {
        format!("{} {} {}", self.policy.get("syncOptions"), self.ignored_differences, self.project)
    }

    /// Without validation the server drops an unknown field, except from an apply on its own side.
    fn world_for(&self, object: &Value, world: &World) -> Option<World> {
        let drops =
            self.has_for(object, "Validate=false") && self.sending(object) != Sending::Always(Write::ServerSide);
        drops.then(|| unknown_fields::dropped_in(world))
    }

    fn way_to_give_namespace(&self, object: &Value) -> Option<&'static str> {
        (self.has_no_namespace && hook(object).is_none()).then_some("give the Application a destination.namespace")
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        outcome.warnings.extend(self.projects.objection(&self.project, object, &self.namespace));
        let Some(old) = old else { return };
        // The option counts on the cluster's object too.
        if self.recreates(object, old) {
            outcome.causes.retain(|cause| !cause.is_about_change);
        }
        if self.has_for(object, "RespectIgnoreDifferences=true") || self.has("ApplyOutOfSyncOnly=true") {
            let mut pointers = Vec::new();
            for entry in self.ignored_differences.items().iter().filter(|entry| may_select(entry, object)) {
                let is_open_ended = entry.has("jqPathExpressions") || entry.has("managedFieldsManagers");
                pointers.extend(
                    entry.get("jsonPointers").items().iter().map(Value::str).chain(is_open_ended.then_some("")),
                );
            }
            doubt_live_fields(outcome, &pointers, "ignoreDifferences");
        }
    }
}
