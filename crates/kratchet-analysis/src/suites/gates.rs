//! OpenShift's feature gates, which choose the editions of a CRD that a suite is for.
//!
//! Annotations tell which feature sets, cluster profiles and major versions an edition is for, and a FeatureGate with
//! the same ones lists the gates that are on there.

use kratchet_syntax::Value;

use super::crds::Crd;
use super::suite::Suite;

/// Where the FeatureGates are, from a folder above the suite.
pub const FOLDER: &str = "payload-manifests/featuregates";

const FEATURE_SET: &str = "release.openshift.io/feature-set";
const MAJOR_VERSION: &str = "release.openshift.io/major-version";
const PROFILE: &str = "include.release.openshift.io/";

/// `lists` are the FeatureGates.
pub fn fits(suite: &Suite, crd: &Crd, lists: &[Value]) -> anyhow::Result<bool> {
    let Some(first) = suite.feature_gates.first() else { return Ok(true) };
    let wanted =
        || suite.feature_gates.iter().map(|it| (it.value.trim_start_matches('-'), !it.value.starts_with('-'), it.line));
    let annotations = crd.outline.get("metadata").get("annotations");
    let sets = Some(listed(annotations, FEATURE_SET)).filter(|sets| !sets.is_empty()).unwrap_or(vec!["Default"]);
    // This edition has every field.
    if sets.contains(&"CustomNoUpgrade") {
        return Ok(wanted().all(|(_, is_on, _)| is_on));
    }
    // An edition for several profiles is the same in each.
    let profiles = annotations.entries().filter(|(key, value)| key.starts_with(PROFILE) && value.str() == "true");
    let Some(profile) = profiles.map(|(key, _)| key).min() else { return Ok(true) };

    let majors = listed(annotations, MAJOR_VERSION);
    let is_for_edition = |list: &&Value| {
        let own = list.get("metadata").get("annotations");
        let set = [own.get(FEATURE_SET), list.get("spec").get("featureSet")].map(Value::str);
        let set = set.into_iter().find(|set| !set.is_empty()).unwrap_or("Default");
        let shares_major = majors.is_empty() || listed(own, MAJOR_VERSION).iter().any(|it| majors.contains(it));
        own.has(profile) && sets.contains(&set) && shares_major
    };
    let unlisted = || format!("found no FeatureGate in a folder {FOLDER} that tells the gates of {}", crd.file());
    let list = lists.iter().find(is_for_edition).ok_or_else(|| suite.error(first.line, unlisted()))?;
    let states = list.get("status").get("featureGates").items().first().unwrap_or(Value::absent());

    let mut fits = true;
    for (name, is_on, line) in wanted() {
        let is_under = |key| states.get(key).items().iter().any(|gate| gate.get("name").str() == name);
        if !is_under("enabled") && !is_under("disabled") {
            return Err(suite.error(line, format!("{FOLDER} has no feature gate {name:?} for {}", crd.file())));
        }
        fits &= is_under("disabled") != is_on;
    }
    Ok(fits)
}

fn listed<'a>(annotations: &'a Value, key: &str) -> Vec<&'a str> {
    annotations.get(key).str().split(',').map(str::trim).filter(|it| !it.is_empty()).collect()
}
