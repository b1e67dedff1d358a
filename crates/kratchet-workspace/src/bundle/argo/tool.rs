//! How Argo CD syncs objects.

use kratchet_core::{Finding, Outcome};
use kratchet_engine::World;
use kratchet_syntax::{Segment, Value};

use crate::bundle::{Sending, Tool};
use crate::settings::Write;

kratchet_core::rules! {
    /// With `RespectIgnoreDifferences` Argo CD sends the cluster's value of a field, which is not known.
    LIVE_VALUE = "ignored-difference";
}

/// The hooks of Helm that Argo CD has a phase for.
const HELM_HOOKS: [&str; 7] =
    ["crd-install", "pre-install", "pre-upgrade", "post-install", "post-upgrade", "pre-delete", "post-delete"];

pub struct Argo {
    policy: Value,
    ignored_differences: Value,
}

impl Argo {
    pub fn of(spec: &Value) -> Self {
        Self { policy: spec.get("syncPolicy").clone(), ignored_differences: spec.get("ignoreDifferences").clone() }
    }

    /// An object's own option wins over the Application's.
    fn option(&self, object: &Value, name: &str) -> Option<bool> {
        let general = self.policy.get("syncOptions").items().iter().map(Value::str);
        let mut options = listed(object, "argocd.argoproj.io/sync-options").chain(general);
        options.find_map(|option| option.strip_prefix(name)?.strip_prefix('=')?.parse().ok())
    }

    fn keeps_live_value(&self, object: &Value, cause: &Finding) -> bool {
        let segment = |it: &Segment| match it {
            Segment::Index(index) => format!("/{index}"),
            Segment::Field(name) | Segment::Key(name) => format!("/{}", name.replace('~', "~0").replace('/', "~1")),
        };
        let path: String = cause.path.0.iter().map(segment).collect();
        let covers = |entry: &&Value| {
            let is = |key, own: &Value| ["", "*", own.str()].contains(&entry.get(key).str());
            is("kind", object.get("kind")) && is("name", object.get("metadata").get("name"))
        };
        self.ignored_differences.items().iter().filter(covers).any(|entry| {
            let is_related = |pointer: &Value| pointer.str().starts_with(&path) || path.starts_with(pointer.str());
            let is_open_ended = entry.has("jqPathExpressions") || entry.has("managedFieldsManagers");
            is_open_ended || entry.get("jsonPointers").items().iter().any(is_related)
        })
    }
}

fn listed<'a>(object: &'a Value, annotation: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    object
        .get("metadata")
        .get("annotations")
        .get(annotation)
        .str()
        .split(',')
        .map(str::trim)
        .filter(|it| !it.is_empty())
}

/// `None` for an object that is no hook, and otherwise whether it is ever run.
fn hook(object: &Value) -> Option<bool> {
    let any = |annotation, runs: &dyn Fn(&str) -> bool| {
        listed(object, annotation).map(runs).reduce(|left, right| left || right)
    };
    any("argocd.argoproj.io/hook", &|it| it != "Skip").or_else(|| any("helm.sh/hook", &|it| HELM_HOOKS.contains(&it)))
}

impl Tool for Argo {
    fn sending(&self, object: &Value) -> Sending {
        let has = |name| self.option(object, name) == Some(true);
        Sending::Always(match hook(object) {
            Some(false) => return Sending::Never,
            Some(true) => Write::Create,
            None if has("Force") && (has("Replace") || !has("ServerSideApply")) => Write::Create,
            None if has("Replace") => Write::Replace,
            None if has("ServerSideApply") => Write::ServerSide,
            None => Write::ClientSide,
        })
    }

    fn prunes(&self, object: &Value) -> bool {
        let automated = self.policy.get("automated");
        let is_on = automated.get("prune").bool() && automated.get("enabled").as_bool() != Some(false);
        is_on && hook(object).is_none() && self.option(object, "Prune") != Some(false)
    }

    /// Without validation the server drops an unknown field, except from an apply on its own side.
    fn world_for(&self, object: &Value, world: &World) -> Option<World> {
        let drops = self.option(object, "Validate") == Some(false)
            && self.sending(object) != Sending::Always(Write::ServerSide);
        drops.then(|| {
            world.ignoring(
                &[world.cluster.ignored_rules.as_slice(), &[kratchet_catalog::UNKNOWN_FIELD.id.to_string()]].concat(),
            )
        })
    }

    fn review(&self, object: &Value, old: Option<&Value>, outcome: &mut Outcome) {
        if old.is_some() && self.option(object, "RespectIgnoreDifferences") == Some(true) {
            for cause in outcome.causes.extract_if(.., |cause| self.keeps_live_value(object, cause)) {
                let message =
                    format!("may keep the cluster's value, by ignoreDifferences. As written it {}", cause.message);
                outcome.doubts.push(Finding { message, fix: None, ..cause.under(&LIVE_VALUE) });
            }
        }
    }
}
