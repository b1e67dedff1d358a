//! Finds the model for an object's `apiVersion` and `kind`, or says why the server has none.

use kratchet_builtin::BuiltIn;
use kratchet_catalog::{Resource, gates};
use kratchet_core::{Cluster, Expected, Finding, Fix, Gate, Model, Outcome, Reason, closest, did_you_mean, only_close};
use kratchet_syntax::Value;

use crate::identity::group_and_version;
use crate::successor::with_successor;
use crate::{World, finding_at};

kratchet_core::rules! {
    /// A manifest is an object with an `apiVersion` and a `kind`.
    TYPE_FIELDS = "api-version-and-kind";
    /// The kind is one that the release has in this API group.
    UNKNOWN_KIND = "unknown-kind";
    /// The release serves this API version: it has not been removed, has arrived, and is not off by default.
    pub(crate) UNSERVED = "unserved-api-version";
    /// The API version is deprecated, and a later release removes it.
    pub(crate) DEPRECATED = "deprecated-api-version".warning();
    /// A custom resource can only be judged with its CustomResourceDefinition.
    MISSING_CRD = "missing-crd";
    /// kratchet has no rules for alpha versions that a default server never served.
    NO_RULES = "no-rules";
}

/// The gate that goes with serving a group or a kind; the first match counts.
static SERVING_GATES: [(&str, &str, &Gate); 11] = [
    ("resource.k8s.io", "ResourcePoolStatusRequest", &gates::DRAResourcePoolStatus),
    ("resource.k8s.io", "DeviceTaintRule", &gates::DRADeviceTaints),
    ("resource.k8s.io", "", &gates::DynamicResourceAllocation),
    ("admissionregistration.k8s.io", "ValidatingAdmissionPolicy", &gates::ValidatingAdmissionPolicy),
    ("admissionregistration.k8s.io", "MutatingAdmissionPolicy", &gates::MutatingAdmissionPolicy),
    ("networking.k8s.io", "IPAddress", &gates::MultiCIDRServiceAllocator),
    ("networking.k8s.io", "ServiceCIDR", &gates::MultiCIDRServiceAllocator),
    ("storage.k8s.io", "VolumeAttributesClass", &gates::VolumeAttributesClass),
    ("coordination.k8s.io", "LeaseCandidate", &gates::CoordinatedLeaderElection),
    ("certificates.k8s.io", "ClusterTrustBundle", &gates::ClusterTrustBundle),
    ("certificates.k8s.io", "PodCertificateRequest", &gates::PodCertificateRequest),
];

/// A model, and warnings about the object's kind and version.
pub(crate) type Resolved<'a> = (&'a dyn Model, Vec<Finding>);

impl World {
    /// Whether the object is of a custom kind whose CRD is not known.
    pub fn lacks_definition(&self, object: &Value) -> bool {
        is_custom_group(group_and_version(object).0)
            && !object.get("kind").str().is_empty()
            && self.custom(object).is_none()
    }

    pub(crate) fn resolve(&self, object: &Value) -> Result<Resolved<'_>, Box<Outcome>> {
        let mut resolved = self.model_of(object);
        let warnings = match &mut resolved {
            Ok((_, warnings)) => warnings,
            Err(outcome) => &mut outcome.warnings,
        };
        warnings.extend(self.near_packs(object));
        resolved
    }

    fn model_of(&self, object: &Value) -> Result<Resolved<'_>, Box<Outcome>> {
        let (api_version, kind) = (object.get("apiVersion").str(), object.get("kind").str());
        if api_version.is_empty() || kind.is_empty() {
            return Err(Box::new(untyped(object)));
        }
        let Some(resource) = Resource::find(api_version, kind) else {
            return match self.custom(object) {
                Some(custom) => self.resolve_custom(custom, object),
                None => Err(Box::new(not_known(object, self))),
            };
        };
        let at_version = |rule, message| finding_at(object, &["apiVersion"], rule, Reason::NotSupported, message);
        if !is_served(resource, &self.cluster) {
            let cause = at_version(&UNSERVED, why_unserved(resource, &self.cluster));
            return Err(Box::new(Outcome::denied(with_successor(cause, object, &self.cluster))));
        }
        let Some(model) = BuiltIn::of_resource(resource) else {
            let message = format!("names a version of {kind} that kratchet has no rules for");
            return Err(Box::new(Outcome::unknown(at_version(&NO_RULES, message))));
        };
        let mut warnings = if kind == "CustomResourceDefinition" { self.taken_names(object) } else { Vec::new() };
        if resource.deprecated.contains(self.cluster.release) {
            warnings.push(at_version(&DEPRECATED, deprecation(resource)));
        }
        Ok((model, warnings))
    }
}

fn untyped(object: &Value) -> Outcome {
    let fault = |name: &str| {
        let message = match object.get(name) {
            _ if object.as_map().is_none() => format!("is required, but the document is {}", object.type_name()),
            value if value.is_null() || value.as_str().is_some() => {
                let others = object.entries().map(|(key, _)| key).filter(|key| *key != name);
                format!(
                    "is required{}",
                    closest(name, others).map(|key| format!("; {key:?} is not it")).unwrap_or_default()
                )
            }
            value => format!("must be a string, but is {}", value.type_name()),
        };
        let finding = finding_at(object, &[name], &TYPE_FIELDS, Reason::Required, message);
        match only_close(name, object.entries().map(|(key, _)| key)).filter(|_| !object.has(name)) {
            Some(key) => {
                Finding { position: object.get(key).position, fix: Some(Fix::RenameKey(name.into()).into()), ..finding }
            }
            None => finding,
        }
    };
    let missing = ["apiVersion", "kind"].into_iter().filter(|name| object.get(name).str().is_empty());
    Outcome { causes: missing.map(fault).collect(), ..Outcome::default() }
}

fn serving_gate(resource: &Resource) -> Option<&'static Gate> {
    let entry =
        SERVING_GATES.iter().find(|(group, kind, _)| *group == resource.group() && resource.kind.starts_with(kind));
    entry.map(|(_, _, gate)| *gate)
}

/// Naming a version's gate stands for also turning the version on, which a real server needs a second flag for.
pub(crate) fn is_served(resource: &Resource, cluster: &Cluster) -> bool {
    let named = cluster.gates.iter().rfind(|(name, _)| serving_gate(resource).is_some_and(|gate| gate.name == name));
    match named {
        Some((_, is_on)) => *is_on && resource.known.contains(cluster.release),
        None => resource.served.contains(cluster.release),
    }
}

pub fn served_built_ins(cluster: &Cluster) -> impl Iterator<Item = &'static Resource> {
    Resource::all().iter().filter(|resource| is_served(resource, cluster))
}

/// The versions of the kind that the cluster serves, as advice.
fn served_instead(kind: &str, group: Option<&str>, cluster: &Cluster) -> Option<String> {
    let versions = Resource::of_kind(kind).iter().filter(|it| group.is_none_or(|group| it.group() == group));
    let current = versions.filter(|it| is_served(it, cluster) && !it.deprecated.contains(cluster.release));
    Some(current.map(|it| it.api_version).collect::<Vec<_>>().join(" or ")).filter(|names| !names.is_empty())
}

fn why_unserved(resource: &Resource, cluster: &Cluster) -> String {
    let Resource { api_version, kind, known, .. } = resource;
    let served = served_instead(kind, Some(resource.group()), cluster);
    let instead = served.or_else(|| resource.replacement.map(str::to_owned)).map(|other| format!("; use {other}"));
    let instead = instead.unwrap_or_default();
    match (known.iter().next(), known.iter().next_back()) {
        _ if known.contains(cluster.release) => {
            let gate = serving_gate(resource)
                .map(|gate| format!(" (if yours has it on, pass --feature-gates {}=true)", gate.name));
            format!("{api_version} of {kind} is off by default{}{instead}", gate.unwrap_or_default())
        }
        (Some(first), _) if cluster.release < first => format!("{api_version} has no {kind} before {first}{instead}"),
        (_, Some(last)) => format!("{api_version} of {kind} was removed after {last}{instead}"),
        _ => format!("{api_version} of {kind} was removed{instead}"),
    }
}

fn deprecation(resource: &Resource) -> String {
    let last = resource.known.iter().next_back().filter(|last| *last < kratchet_core::Release::NEWEST);
    let removal = last.map(|last| format!(", and removed after {last}")).unwrap_or_default();
    let instead = resource.replacement.map(|other| format!("; use {other}")).unwrap_or_default();
    format!("{} of {} is deprecated{removal}{instead}", resource.api_version, resource.kind)
}

/// A CRD's group has a dot.
fn is_custom_group(group: &str) -> bool {
    group.contains('.') && !Resource::has_group(group)
}

fn not_known(object: &Value, world: &World) -> Outcome {
    let (api_version, kind) = (object.get("apiVersion").str(), object.get("kind").str());
    let (group, _) = group_and_version(object);
    let in_group = || Resource::all().iter().filter(|resource| resource.group() == group);
    if is_custom_group(group) {
        let hint = did_you_mean(api_version, Resource::of_kind(kind).iter().map(|resource| resource.api_version));
        let hint = if hint.is_empty() { world.near_custom_kind(group, kind) } else { hint };
        let message = format!("{kind} of {group} has no known CRD; pass it with --crd or among the inputs{hint}");
        return Outcome::unknown(finding_at(object, &["kind"], &MISSING_CRD, Reason::NotFound, message));
    }
    let at = |name, message| finding_at(object, &[name], &UNKNOWN_KIND, Reason::NotSupported, message);
    Outcome::denied(match served_instead(kind, None, &world.cluster) {
        None if (api_version, kind) == ("v1", "ComponentStatus") => at("kind", format!("{kind} can only be read")),
        Some(served) => with_successor(
            at("apiVersion", format!("{api_version} has no {kind}; use {served}")),
            object,
            &world.cluster,
        ),
        None => {
            let near =
                Some(did_you_mean(kind, in_group().map(|resource| resource.kind))).filter(|hint| !hint.is_empty());
            let hint = near.unwrap_or_else(|| did_you_mean(kind, Resource::all().iter().map(|resource| resource.kind)));
            let in_version = served_built_ins(&world.cluster).filter(|resource| resource.api_version == api_version);
            let expected = Expected::Choices(in_version.map(|resource| resource.kind.into()).collect());
            let fix = expected.fix_for(object.get("kind"));
            at("kind", format!("{kind} is no kind of {api_version}{hint}")).expecting(expected, fix)
        }
    })
}
