//! The labels by which a namespace asks for a level.

use kratchet_core::{Outcome, Releases};
use kratchet_syntax::Value;

use super::level::{Level, Standard, Version};
use super::settings;
use crate::admission::Attributes;
use crate::context::NAMESPACE;

kratchet_core::rules! {
    /// A namespace's labels `pod-security.kubernetes.io/…` name known levels, and versions like `v1.34` or `latest`.
    LABELS = "pod-security-labels";
    /// The Pod Security labels of a namespace that the cluster exempts have no effect.
    EXEMPT = "pod-security-exempt-namespace".warning();
}

/// The labels of a mode's level and version.
type Labels = [&'static str; 2];

const ENFORCE: Labels = ["pod-security.kubernetes.io/enforce", "pod-security.kubernetes.io/enforce-version"];
const AUDIT: Labels = ["pod-security.kubernetes.io/audit", "pod-security.kubernetes.io/audit-version"];
const WARN: Labels = ["pod-security.kubernetes.io/warn", "pod-security.kubernetes.io/warn-version"];

const WARNS_OF_ENFORCED: Releases = Releases::since(26);

/// The third mode, `audit`, only writes to the server's log.
pub(super) struct Modes {
    pub enforce: Standard,
    pub warn: Standard,
}

impl Modes {
    /// For a namespace that is not seen, these are the cluster's defaults.
    pub fn of_namespace(request: &Attributes<'_>) -> Self {
        let (defaults, namespace) = (settings(request), request.context().get(NAMESPACE, "", request.namespace));
        let labels = namespace.found().map_or(Value::absent(), |it| it.object.get("metadata").get("labels"));
        let enforce = read(labels, ENFORCE, defaults.enforce, Level::Restricted);
        let mut warn = read(labels, WARN, defaults.warn, Level::Privileged);
        let is_implied = !labels.has(WARN[0]) && Level::parse(labels.get(ENFORCE[0]).str()).is_ok();
        if is_implied && enforce.level > warn.level && WARNS_OF_ENFORCED.contains(request.cluster().release) {
            warn = if labels.has(WARN[1]) { Standard { level: enforce.level, ..warn } } else { enforce };
        }
        Self { enforce, warn }
    }
}

fn read(labels: &Value, [level, version]: Labels, default: Standard, if_malformed: Level) -> Standard {
    let (level, version) = (labels.get(level).if_set(), labels.get(version).if_set());
    Standard {
        level: level.map_or(default.level, |text| Level::parse(text.str()).unwrap_or(if_malformed)),
        version: version.map_or(default.version, |text| Version::parse(text.str()).unwrap_or_default()),
    }
}

/// Each malformed label, with its text and what it must be.
fn faults(namespace: &Value) -> Vec<(&'static str, &str, &'static str)> {
    let labels = namespace.get("metadata").get("labels");
    let fault = |label, parse: fn(&str) -> Option<&'static str>| {
        let text = labels.get(label).if_set()?.str();
        Some((label, text, parse(text)?))
    };
    let of_mode = |[level, version]: Labels| {
        [fault(level, |text| Level::parse(text).err()), fault(version, |text| Version::parse(text).err())]
    };
    [ENFORCE, AUDIT, WARN].into_iter().flat_map(of_mode).flatten().collect()
}

pub(super) fn validate(namespace: &Value, request: &Attributes<'_>, outcome: &mut Outcome) {
    let faults_now = faults(namespace);
    if !faults_now.is_empty() && request.old.is_none_or(|old| faults(old) != faults_now) {
        request.inspect(namespace, outcome, &LABELS, |namespace| {
            let labels = namespace.field("metadata").field("labels");
            faults_now.iter().for_each(|(label, _, wanted)| labels.key(label).invalid(wanted));
        });
    }
    let name = namespace.get("metadata").get("name").str();
    if settings(request).exempt_namespaces.iter().any(|exempt| exempt == name) {
        request.inspect(namespace, outcome, &EXEMPT, |namespace| {
            let levels =
                [ENFORCE, AUDIT, WARN].map(|[level, _]| namespace.field("metadata").field("labels").key(level));
            for level in levels.into_iter().filter(|it| matches!(it.str(), "baseline" | "restricted")) {
                level.warn("has no effect, since the cluster exempts this namespace from Pod Security");
            }
        });
    }
}
