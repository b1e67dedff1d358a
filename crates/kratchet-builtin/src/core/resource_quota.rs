//! ResourceQuota.

use kratchet_core::formats::DNS_SUBDOMAIN;
use kratchet_core::{Cluster, Cursor, Reason};
use kratchet_syntax::Value;
use rustc_hash::FxHashSet;

use crate::Kind;
use crate::shared::metadata::{finalizer_domains, metadata_named_once};
use crate::shared::resources::{default_resource_list, is_standard, quantity_of, resource_name};

kratchet_core::rules! {
    /// A ResourceQuota names resources that a quota can count, in amounts that are not negative.
    QUOTA = "resource-quota";
    /// The scopes of a quota are known, do not contradict each other, track its resources and never change.
    SCOPES = "resource-quota-scopes";
    /// VolumeAttributesClass is no scope of a quota.
    NO_CLASS_SCOPE = "resource-quota-class-scope".until(32);
    /// A new quota allows more requests than limits of a resource.
    REQUESTS_OVER_LIMITS = "resource-quota-requests".since(35).warning();
}

pub(super) static KIND: Kind =
    Kind::new("v1", "ResourceQuota", &QUOTA, validate).defaults(defaults).status(validate_status);

const CLASS_SCOPE: &str = "VolumeAttributesClass";
const POD_RESOURCES: &[&str] =
    &["pods", "cpu", "memory", "requests.cpu", "requests.memory", "limits.cpu", "limits.memory"];

/// Each scope, and the built-in resources that it can track.
const TRACKED: [(&str, &[&str]); 7] = [
    ("Terminating", POD_RESOURCES),
    ("NotTerminating", POD_RESOURCES),
    ("BestEffort", &["pods"]),
    ("NotBestEffort", POD_RESOURCES),
    ("PriorityClass", POD_RESOURCES),
    ("CrossNamespacePodAffinity", POD_RESOURCES),
    (CLASS_SCOPE, &["persistentvolumeclaims", "requests.storage"]),
];
const OPPOSITES: [[&str; 2]; 2] = [["BestEffort", "NotBestEffort"], ["Terminating", "NotTerminating"]];

fn defaults(quota: &mut Value, _: &Cluster) {
    for (part, list) in [("spec", "hard"), ("status", "hard"), ("status", "used")] {
        quota.get_mut(part).and_then(|part| part.get_mut(list)).into_iter().for_each(default_resource_list);
    }
}

fn validate(quota: Cursor) {
    let spec = quota.field("spec");
    metadata_named_once(quota, &DNS_SUBDOMAIN);
    if quota.is_create() {
        spec.field("hard").rule(&REQUESTS_OVER_LIMITS, warn_of_requests);
    }
    amounts(spec.field("hard"));
    spec.rule(&SCOPES, scopes);
}

fn validate_status(quota: Cursor) {
    finalizer_domains(quota);
    amounts(quota.field("status").field("hard"));
    amounts(quota.field("status").field("used"));
}

fn amounts(list: Cursor) {
    for (name, amount) in list.entries() {
        if resource_name(amount, name) && name == "storage" {
            amount.fail(Reason::Invalid, "is no resource of a quota; write requests.storage");
        }
        quantity_of(amount, name);
    }
}

fn scopes(spec: Cursor) {
    let (scopes, hard) = (spec.field("scopes"), spec.field("hard").value());
    scopes.items().map(Cursor::unspelled).for_each(known_scope);
    scope_set(scopes, &names(scopes.value()), hard);
    if scopes.is_changed() && names(scopes.value()) != names(scopes.old_value()) {
        scopes.immutable();
    }
    let expressions = spec.field("scopeSelector").field("matchExpressions");
    expressions.items().map(Cursor::unspelled).for_each(expression);
    scope_set(expressions, &expressions.value().items().iter().map(|it| it.get("scopeName").str()).collect(), hard);
}

fn names(list: &Value) -> FxHashSet<&str> {
    list.items().iter().map(Value::str).collect()
}

fn known_scope(scope: Cursor) {
    if scope.invalid_unless_one_of(&TRACKED.map(|(name, _)| name)) && scope.str() == CLASS_SCOPE {
        scope.rule(&NO_CLASS_SCOPE, |it| it.invalid("needs Kubernetes 1.33 or later"));
    }
}

/// What must hold for the scopes of one list together.
fn scope_set(place: Cursor, scopes: &FxHashSet<&str>, hard: &Value) {
    let is_known = |scope: &str| scope != CLASS_SCOPE || !place.holds(&NO_CLASS_SCOPE);
    for (scope, tracked) in TRACKED.into_iter().filter(|(scope, _)| scopes.contains(scope) && is_known(scope)) {
        let mut built_in = hard.entries().map(|(name, _)| name).filter(|name| is_standard(name) && *name != "storage");
        if let Some(name) = built_in.find(|name| !tracked.contains(name)) {
            place.invalid(format_args!("has {scope}, which tracks {} but not {name}", tracked.join(", ")));
        }
    }
    for [one, other] in OPPOSITES.into_iter().filter(|pair| pair.iter().all(|scope| scopes.contains(scope))) {
        place.invalid(format_args!("cannot have both {one} and {other}"));
    }
}

fn expression(expression: Cursor) {
    let (scope, operator, values) =
        (expression.field("scopeName"), expression.field("operator"), expression.field("values"));
    known_scope(scope);
    let has_no_values = scope.str() == "CrossNamespacePodAffinity" || OPPOSITES.as_flattened().contains(&scope.str());
    operator.invalid_unless_one_of(if has_no_values {
        &["Exists"]
    } else {
        &["In", "NotIn", "Exists", "DoesNotExist"]
    });
    match (operator.str(), values.is_empty()) {
        ("In" | "NotIn", true) => values.missing("needs at least one value with the operators In and NotIn"),
        ("Exists" | "DoesNotExist", false) => values.invalid("must be empty with Exists and DoesNotExist"),
        _ => {}
    }
}

fn warn_of_requests(hard: Cursor) {
    const PAIRS: [(&[&str], &str); 3] = [
        (&["requests.cpu", "cpu"], "limits.cpu"),
        (&["requests.memory", "memory"], "limits.memory"),
        (&["requests.ephemeral-storage"], "limits.ephemeral-storage"),
    ];
    for (requests, limits) in PAIRS {
        if let Some(request) = requests.iter().find_map(|name| hard.key(name).if_set())
            && let Some(limit) = hard.key(limits).if_set().filter(|limit| limit.quantity() < request.quantity())
        {
            request.warn(format_args!("is above {limits} ({}), so it can never be used up", limit.str()));
        }
    }
}
