//! A stored quota's `status.used` includes what the cluster runs, which an input without an old object may be.

use std::collections::BTreeSet;

use kratchet_core::{Finding, Outcome};
use kratchet_engine::{Identity, World};
use kratchet_syntax::Value;

use super::index::{CountedNames, kind_name};
use super::reader::{Capture, Reader};
use crate::live::{Query, is_secret};

const EXCEEDED: &str = "quota-exceeded";
const SURGE: &str = "quota-surge";
/// Stands for the kinds of a group that would not name them.
const ANY_KIND: &str = "*";

/// What takes compute resources, storage, ports or devices, itself or through its children.
const CONSUMERS: [&str; 11] = [
    "cronjobs.batch",
    "daemonsets.apps",
    "deployments.apps",
    "jobs.batch",
    "persistentvolumeclaims",
    "pods",
    "replicasets.apps",
    "replicationcontrollers",
    "resourceclaims.resource.k8s.io",
    "services",
    "statefulsets.apps",
];

pub(crate) enum Counted {
    Saved(CountedNames),
    /// The namespaces with a quota, in a cluster that is asked for each old object.
    Live(BTreeSet<String>),
}

impl Counted {
    pub fn in_cluster(capture: &Capture) -> Self {
        Self::Live(quotas(capture).map(|(quota, _)| quota.namespace.to_string()).collect())
    }

    /// For an input without an old object. `was_sought` tells that one was looked for.
    pub fn may_include(&self, Identity { group, kind, namespace, name }: &Identity, was_sought: bool) -> bool {
        match self {
            Self::Live(namespaces) => !was_sought && namespaces.contains(namespace.as_str()),
            Self::Saved(namespaces) => {
                let names = |kind: &str| namespaces.get(namespace.as_str())?.get(&kind_name(group, kind));
                let names = names(kind).or_else(|| names(ANY_KIND));
                names.is_some_and(|names| names.as_ref().is_none_or(|names| names.contains(name.as_str())))
            }
        }
    }

    /// Judges an object that may be counted already: a quota only warns of it, and it takes nothing from others.
    pub fn spare(world: &World, judge: impl FnOnce(&World) -> Outcome) -> Outcome {
        let ignored = [&world.cluster.ignored_rules[..], &[EXCEEDED.to_owned()]].concat();
        let mut outcome = judge(&world.ignoring(&ignored));
        outcome.claims.retain(|claim| claim.finding.rule.id != EXCEEDED);
        outcome.warnings.retain(|warning| warning.rule.id != SURGE);
        outcome.warnings.extend(outcome.ignored.extract_if(.., |it| it.rule.id == EXCEEDED).map(|finding| {
            let message = format!("{}; but the quota may count this object already", finding.message);
            Finding { message, ..finding }
        }));
        outcome
    }
}

fn quotas(capture: &Capture) -> impl Iterator<Item = (&Identity, &Value)> {
    capture.objects.iter().filter(|(it, _)| it.group.is_empty() && it.kind == "ResourceQuota")
}

/// Lists the names in each namespace that has a quota. What a controller made is no input, and comes and goes.
pub(super) fn list(reader: &mut Reader<'_>) -> anyhow::Result<CountedNames> {
    let mut wanted = BTreeSet::new();
    for (identity, quota) in quotas(&reader.capture) {
        let by_number = quota.get("spec").get("hard").entries().filter_map(|(name, _)| resource_counted_by(name));
        wanted.extend(by_number.chain(CONSUMERS).map(|it| (identity.namespace.to_string(), it.to_owned())));
    }
    reader.discover(wanted.iter().map(|(_, resource)| group_of(resource)))?;

    let (mut counted, mut queries) = (CountedNames::new(), Vec::new());
    for (namespace, resource) in wanted {
        let (kinds, group) = (counted.entry(namespace.clone()).or_default(), group_of(&resource));
        match reader.served.kinds.iter().find(|it| it.is_namespaced && it.to_string() == resource) {
            Some(it) if is_secret(group, &it.kind) => _ = kinds.insert(it.kind.clone(), None),
            Some(it) => queries.push(Query { kind: it.clone(), namespace: Some(namespace), name: None }),
            None if reader.served.hidden.contains_key(group) => _ = kinds.insert(kind_name(group, ANY_KIND), None),
            None => {}
        }
    }
    let answers = reader.live.fetch(&queries, &name_unless_controlled);
    for (Query { kind, namespace, .. }, answer) in queries.into_iter().zip(answers) {
        let names = match answer {
            Ok(names) if names.is_empty() => continue,
            Ok(names) => Some(names.iter().map(|name| name.str().to_owned()).collect()),
            Err(refusal) if refusal.is_forbidden => None,
            Err(refusal) => anyhow::bail!("cannot list {kind}: {}", refusal.reason),
        };
        counted.entry(namespace.unwrap_or_default()).or_default().insert(kind_name(kind.group(), &kind.kind), names);
    }
    Ok(counted)
}

fn resource_counted_by(name: &str) -> Option<&str> {
    let is_bare = matches!(name, "configmaps" | "resourcequotas" | "secrets");
    name.strip_prefix("count/")
        .or(is_bare.then_some(name))
        .filter(|it| !matches!(*it, "events" | "events.events.k8s.io"))
}

fn group_of(resource: &str) -> &str {
    resource.split_once('.').map_or("", |(_, group)| group)
}

fn name_unless_controlled(object: Value) -> Option<Value> {
    let metadata = object.get("metadata");
    let is_controlled = metadata.get("ownerReferences").items().iter().any(|owner| owner.get("controller").bool());
    (!is_controlled).then(|| metadata.get("name").clone())
}
