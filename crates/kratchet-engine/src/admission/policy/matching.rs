//! Whether a request is one that a policy or a binding is for.

use kratchet_core::selector;
use kratchet_syntax::{Text, Value};

use super::shortlist::{Demand, demand_of};
use super::subject::subresource_name;
use super::versions::Version;
use crate::admission::Attributes;
use crate::context::NAMESPACE;

pub(super) const NAME_LABEL: &str = "kubernetes.io/metadata.name";

/// `matchConstraints` or `matchResources`.
pub(super) struct Criteria {
    rules: Vec<Rule>,
    exclusions: Vec<Rule>,
    is_exact: bool,
    /// An empty selector is left out.
    namespaces: Option<Value>,
    objects: Option<Value>,
}

struct Rule {
    operations: Vec<Text>,
    groups: Vec<Text>,
    versions: Vec<Text>,
    /// Each with its subresource.
    resources: Vec<(Text, Text)>,
    names: Vec<Text>,
    scope: Text,
}

/// What criteria are held against.
pub(super) struct Candidate<'a, 'o> {
    pub request: &'a Attributes<'a>,
    pub resource: &'a str,
    name: &'o str,
    labels: &'o Value,
    pub namespace: Namespace<'o>,
}

pub(super) enum Namespace<'o> {
    /// A cluster-scoped object passes every namespace selector.
    None,
    Labelled(&'o Value),
    Unseen,
}

pub(super) struct Match<'a> {
    pub version: Version<'a>,
    /// Otherwise it hangs on the labels of a namespace that was not seen.
    pub is_sure: bool,
}

impl<'o, 'a: 'o> Candidate<'a, 'o> {
    pub fn of(object: &'o Value, request: &'a Attributes<'a>) -> Self {
        let labels_of = |object: &'o Value| object.get("metadata").get("labels");
        let namespace = match request.namespace {
            "" if (request.target.group.as_str(), request.target.kind.as_str()) == NAMESPACE => {
                let stored = request.old.filter(|_| !subresource_name(request).is_empty());
                Namespace::Labelled(labels_of(stored.unwrap_or(object)))
            }
            "" => Namespace::None,
            name => match request.context().get(NAMESPACE, "", name).found() {
                Some(entry) => Namespace::Labelled(labels_of(&entry.object)),
                None => Namespace::Unseen,
            },
        };
        let name = object.get("metadata").get("name").str();
        Self { request, resource: request.resource(), name, labels: labels_of(object), namespace }
    }
}

impl Criteria {
    pub fn of(resources: &Value) -> Self {
        let rules = |name| resources.get(name).items().iter().map(Rule::of).collect();
        let selector = |name| Some(resources.get(name)).filter(|it| !selector::is_empty(it)).cloned();
        Self {
            rules: rules("resourceRules"),
            exclusions: rules("excludeResourceRules"),
            is_exact: resources.get("matchPolicy").str() == "Exact",
            namespaces: selector("namespaceSelector"),
            objects: selector("objectSelector"),
        }
    }

    pub fn demand(&self) -> Demand<'_> {
        demand_of(self.namespaces.as_ref()?)
    }

    /// The resources that the rules name, without their subresources.
    pub fn resources(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().flat_map(|rule| &rule.resources).map(|(resource, _)| resource.as_str())
    }

    pub fn matches<'a>(&self, candidate: &Candidate<'a, '_>) -> Option<Match<'a>> {
        let version = match self.rules.as_slice() {
            [] => Version::of(candidate.request),
            rules => self.version_for(rules, candidate)?,
        };
        if self.version_for(&self.exclusions, candidate).is_some() || !self.selects_object(candidate) {
            return None;
        }
        let is_sure = match (&self.namespaces, &candidate.namespace) {
            (None, _) | (_, Namespace::None) => true,
            (Some(selector), Namespace::Labelled(labels)) => selects(selector, labels).then_some(true)?,
            (Some(selector), Namespace::Unseen) => selects_by_name(selector, candidate.request.namespace)?,
        };
        Some(Match { version, is_sure })
    }

    /// The request's own version if a rule has it, and else the first equivalent one that a rule has.
    fn version_for<'a>(&self, rules: &[Rule], candidate: &Candidate<'a, '_>) -> Option<Version<'a>> {
        let own = Version::of(candidate.request);
        let mut fitting = rules.iter().filter(|rule| rule.fits_in_some_version(candidate));
        if fitting.clone().any(|rule| rule.has(own)) {
            return Some(own);
        }
        let equivalent = |rule: &Rule| Version::equivalents(candidate.request).into_iter().find(|it| rule.has(*it));
        if self.is_exact { None } else { fitting.find_map(equivalent) }
    }

    /// An update matches by its old labels too, so that it cannot slip out.
    fn selects_object(&self, candidate: &Candidate<'_, '_>) -> bool {
        let old = candidate.request.old.map(|old| old.get("metadata").get("labels"));
        let selects_either = |it| selects(it, candidate.labels) || old.is_some_and(|old| selects(it, old));
        self.objects.as_ref().is_none_or(selects_either)
    }
}

fn selects(selector: &Value, labels: &Value) -> bool {
    selector::matches(selector, labels) == Some(true)
}

/// Every namespace has its name as a label. `None` if that rules it out, and else whether no other label is asked for.
fn selects_by_name(selector: &Value, namespace: &str) -> Option<bool> {
    let (labels, expressions) = (selector.get("matchLabels"), selector.get("matchExpressions").items());
    let on_name: Vec<Value> = expressions.iter().filter(|it| it.get("key").str() == NAME_LABEL).cloned().collect();
    let asks_nothing_else = on_name.len() == expressions.len() && labels.entries().all(|(key, _)| key == NAME_LABEL);
    let is_named = labels.get(NAME_LABEL).if_set().is_none_or(|name| name.str() == namespace);
    let by_name = Value::from([("matchExpressions", on_name.into())]);
    (is_named && selects(&by_name, &[(NAME_LABEL, namespace.into())].into())).then_some(asks_nothing_else)
}

impl Rule {
    fn of(rule: &Value) -> Self {
        let texts = |name| rule.get(name).items().iter().map(Value::str);
        let list = |name| texts(name).map(Text::from).collect();
        let parts = texts("resources").map(|it| it.split_once('/').unwrap_or((it, "")));
        Self {
            operations: list("operations"),
            groups: list("apiGroups"),
            versions: list("apiVersions"),
            resources: parts.map(|(resource, subresource)| (resource.into(), subresource.into())).collect(),
            names: list("resourceNames"),
            scope: rule.get("scope").str().into(),
        }
    }

    fn has(&self, version: Version<'_>) -> bool {
        self.groups.iter().any(|it| covers(it, version.group))
            && self.versions.iter().any(|it| covers(it, version.name))
    }

    fn fits_in_some_version(&self, Candidate { request, resource, name, .. }: &Candidate<'_, '_>) -> bool {
        let (operation, subresource) =
            (if request.is_create() { "CREATE" } else { "UPDATE" }, subresource_name(request));
        let other_scope = if request.namespace.is_empty() { "Namespaced" } else { "Cluster" };
        self.resources.iter().any(|it| covers(&it.0, resource) && covers(&it.1, subresource))
            && self.operations.iter().any(|it| covers(it, operation))
            && self.scope != other_scope
            && (self.names.is_empty() || self.names.iter().any(|it| it == name))
    }
}

fn covers(pattern: &str, name: &str) -> bool {
    pattern == name || pattern == "*"
}
