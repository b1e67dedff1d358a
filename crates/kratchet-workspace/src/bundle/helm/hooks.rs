//! When Helm sends a hook, and what the hook cannot have yet.

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::Identity;
use kratchet_syntax::{Path, Segment, Value};
use rustc_hash::FxHashMap;

use super::output::{Object, Objects};

kratchet_core::rules! {
    /// A hook uses nothing that its release makes only after it: Helm waits for the hook first.
    TOO_EARLY = "hook-too-early";
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Install,
    Upgrade,
}

pub struct Hook<'a> {
    annotations: &'a Value,
}

/// The order of sending: the stage, then a hook's weight and name.
type Turn<'a> = (Stage, i64, &'a str);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stage {
    Crds,
    Before,
    Manifest,
    After,
}

impl<'a> Hook<'a> {
    pub fn of(object: &'a Value) -> Option<Self> {
        let annotations = object.get("metadata").get("annotations");
        annotations.has("helm.sh/hook").then_some(Self { annotations })
    }

    fn lists(&self, annotation: &str, word: &str) -> bool {
        self.annotations.get(annotation).str().split(',').any(|it| it.trim().eq_ignore_ascii_case(word))
    }

    fn stage(&self, phase: Phase) -> Option<Stage> {
        let events = match phase {
            Phase::Install => [("pre-install", Stage::Before), ("post-install", Stage::After)],
            Phase::Upgrade => [("pre-upgrade", Stage::Before), ("post-upgrade", Stage::After)],
        };
        events.into_iter().find(|(event, _)| self.lists("helm.sh/hook", event)).map(|(_, stage)| stage)
    }

    pub fn runs_on(&self, phase: Phase) -> bool {
        self.stage(phase).is_some()
    }

    /// Without a policy, the last one is deleted first.
    pub fn replaces_the_last(&self) -> bool {
        const POLICY: &str = "helm.sh/hook-delete-policy";
        !self.annotations.has(POLICY) || self.lists(POLICY, "before-hook-creation")
    }

    pub fn stays_after_success(&self) -> bool {
        !self.lists("helm.sh/hook-delete-policy", "hook-succeeded")
    }
}

fn turn(object: &Object, phase: Phase) -> Option<Turn<'_>> {
    let Some(hook) = Hook::of(&object.value).filter(|_| !object.is_crd_file) else {
        return Some((if object.is_crd_file { Stage::Crds } else { Stage::Manifest }, 0, ""));
    };
    let weight = hook.annotations.get("helm.sh/hook-weight").str().parse().unwrap_or(0);
    Some((hook.stage(phase)?, weight, object.value.get("metadata").get("name").str()))
}

/// The admission plugins, each with the kind that sets it to work.
const GUARDS: [(&str, &str); 4] = [
    ("LimitRanger", "LimitRange"),
    ("ResourceQuota", "ResourceQuota"),
    ("ValidatingAdmissionPolicy", "ValidatingAdmissionPolicyBinding"),
    ("MutatingAdmissionPolicy", "MutatingAdmissionPolicyBinding"),
];

/// When Helm sends those objects of a release that the cluster does not have yet.
pub struct Schedule<'a> {
    phase: Phase,
    /// By kind, namespace and name. `None` for what is there already, or is not sent.
    turns: FxHashMap<(&'a str, &'a str, &'a str), Option<Turn<'a>>>,
    last_of_kind: FxHashMap<&'a str, Option<Turn<'a>>>,
}

impl<'a> Schedule<'a> {
    pub fn of(release: &'a Objects, phase: Phase, is_there: impl Fn(&Identity) -> bool) -> Self {
        let mut schedule = Self { phase, turns: FxHashMap::default(), last_of_kind: FxHashMap::default() };
        for (identity, object) in release {
            let Identity { kind, namespace, name, .. } = identity;
            let turn = turn(object, phase).filter(|_| !is_there(identity));
            schedule.turns.entry(key(kind, namespace, name)).or_insert(turn);
            let last = schedule.last_of_kind.entry(kind).or_default();
            *last = turn.max(*last);
        }
        schedule
    }

    fn turn_of_hook<'h>(&self, hook: &'h Object) -> Option<Turn<'h>> {
        turn(hook, self.phase).filter(|_| Hook::of(&hook.value).is_some())
    }

    /// The plugins for which the release brings an object only after this hook.
    pub fn later_guards(&self, hook: &Object) -> Vec<&'static str> {
        let Some(own_turn) = self.turn_of_hook(hook) else { return Vec::new() };
        let comes_later = |kind: &str| self.last_of_kind.get(kind).is_some_and(|last| *last > Some(own_turn));
        GUARDS.into_iter().filter(|(_, kind)| comes_later(kind)).map(|(plugin, _)| plugin).collect()
    }

    /// What a hook waits for in vain. With each comes whether the server refuses the hook itself for it.
    pub fn unmet_needs(&self, identity: &Identity, hook: &Object) -> Vec<(Finding, bool)> {
        let Some(own_turn) = self.turn_of_hook(hook) else { return Vec::new() };
        let unmet = |Need { kind, path, name }: Need<'_>| {
            (*self.turns.get(&key(kind, &identity.namespace, name.str()))? > Some(own_turn)).then_some(())?;
            let message = format!(
                "names the {kind} {}, which Helm makes only after this hook; make that a hook of a lower weight",
                name.str()
            );
            let is_refused =
                kind == "Namespace" || identity.kind == "Pod" && (is_global(kind) || kind == "ServiceAccount");
            Some((Finding::new(&TOO_EARLY, Reason::NotFound, Path(path), name.position, message), is_refused))
        };
        needs_of(&hook.value).into_iter().filter_map(unmet).collect()
    }
}

fn is_global(kind: &str) -> bool {
    matches!(kind, "Namespace" | "PriorityClass" | "RuntimeClass")
}

fn key<'a>(kind: &'a str, namespace: &'a str, name: &'a str) -> (&'a str, &'a str, &'a str) {
    (kind, if is_global(kind) { "" } else { namespace }, name)
}

/// What such a plugin finds may come from another of its objects, so it stays as a warning.
pub fn excuse(outcome: &mut Outcome, later_guards: &[&'static str]) {
    let is_early = |finding: &mut Finding| finding.plugin.is_some_and(|plugin| later_guards.contains(&plugin));
    let early = outcome.causes.extract_if(.., is_early).chain(outcome.stalls.extract_if(.., is_early));
    let doubted =
        |it: Finding| Finding { message: format!("{}; but this hook may run before that is there", it.message), ..it };
    outcome.warnings.extend(early.map(doubted));
    if later_guards.contains(&"ResourceQuota") {
        outcome.claims.clear();
    }
}

/// An object that another cannot do without.
struct Need<'a> {
    kind: &'static str,
    path: Vec<Segment>,
    name: &'a Value,
}

/// The places in a pod's spec that name an object. `*` is any item of a list.
const REFERENCES: [(&str, &str); 12] = [
    ("ServiceAccount", "serviceAccountName"),
    ("PriorityClass", "priorityClassName"),
    ("RuntimeClass", "runtimeClassName"),
    ("PersistentVolumeClaim", "volumes.*.persistentVolumeClaim.claimName"),
    ("Secret", "volumes.*.secret.secretName"),
    ("Secret", "volumes.*.projected.sources.*.secret.name"),
    ("ConfigMap", "volumes.*.configMap.name"),
    ("ConfigMap", "volumes.*.projected.sources.*.configMap.name"),
    ("Secret", "CONTAINERS.*.envFrom.*.secretRef.name"),
    ("Secret", "CONTAINERS.*.env.*.valueFrom.secretKeyRef.name"),
    ("ConfigMap", "CONTAINERS.*.envFrom.*.configMapRef.name"),
    ("ConfigMap", "CONTAINERS.*.env.*.valueFrom.configMapKeyRef.name"),
];

/// Helm waits for Jobs and Pods. Any other workload gets its pods once the rest has come.
fn needs_of(hook: &Value) -> Vec<Need<'_>> {
    let mut needs = Vec::new();
    follow(hook, &["metadata", "namespace"], Vec::new(), "Namespace", &mut needs);
    let spec = match (hook.get("apiVersion").str(), hook.get("kind").str()) {
        ("v1", "Pod") => "spec",
        ("batch/v1", "Job") => "spec.template.spec",
        _ => return needs,
    };
    for (kind, route) in REFERENCES {
        let mut routes = ["initContainers", "containers"].map(|it| route.replace("CONTAINERS", it)).to_vec();
        routes.dedup();
        for route in routes {
            follow(hook, &Vec::from_iter(spec.split('.').chain(route.split('.'))), Vec::new(), kind, &mut needs);
        }
    }
    needs
}

fn follow<'a>(value: &'a Value, route: &[&str], path: Vec<Segment>, kind: &'static str, needs: &mut Vec<Need<'a>>) {
    let longer = |segment| [path.clone(), vec![segment]].concat();
    match route {
        [] if !value.str().is_empty() => needs.push(Need { kind, path, name: value }),
        ["*", rest @ ..] => {
            for (index, item) in value.items().iter().enumerate() {
                follow(item, rest, longer(Segment::Index(index)), kind, needs);
            }
        }
        [name, rest @ ..] if value.has(name) && !value.get("optional").bool() => {
            follow(value.get(name), rest, longer(Segment::member(name)), kind, needs);
        }
        _ => {}
    }
}
