//! Helm installs `crds/` once, and looks up every kind of its manifest before it sends any.

use std::sync::Arc;

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_engine::{Definitions, Identity};
use kratchet_syntax::{Path, Segment, Value, read};
use rustc_hash::{FxHashMap, FxHashSet};

use super::capabilities::{Capabilities, served_by, type_of};
use super::history::Occasion;
use super::output::{Objects, Output, is_crd_file};
use super::{CrdPolicy, Release};
use crate::bundle::Ruling;
use crate::input::Source;

kratchet_core::rules! {
    /// A kind is served before Helm sends the manifest that uses it, so its CRD cannot come with that manifest.
    TOO_LATE = "crd-too-late";
    /// Helm applies a chart's `crds/` only on an install, so a change there never reaches the cluster.
    UNAPPLIED = "crd-not-upgraded".warning();
}

/// What these objects have in `crds/`. One that is no usable CRD is left out.
pub fn installed(objects: &Objects) -> Arc<Definitions> {
    let mut installed = Definitions::default();
    objects.values().filter(|it| it.is_crd_file).for_each(|crd| _ = installed.install(&crd.value, "crds/ at the base"));
    Arc::new(installed)
}

/// The kinds that only this release defines, too late for its own manifest. With each, whether it is in `crds/`.
pub fn late_kinds(
    release: &Release,
    occasion: Occasion<'_>,
    cluster: &Capabilities,
    objects: &Objects,
) -> FxHashMap<String, bool> {
    let held = occasion.last_release().into_iter().flat_map(|last| &last.by_install);
    let cluster =
        cluster.with(&Vec::from_iter(held.filter(|it| it.0.is_definition()).flat_map(|it| served_by(&it.1.value))));
    let skips_files = occasion.last_release().is_some() && release.manner.settings().crds_on_upgrade == CrdPolicy::Skip;
    let crds = || objects.iter().filter(|(identity, _)| identity.is_definition()).map(|(_, crd)| crd);
    let in_time: FxHashSet<_> =
        crds().filter(|it| it.is_crd_file && !skips_files).flat_map(|it| served_by(&it.value)).collect();
    let kinds = crds().flat_map(|crd| served_by(&crd.value).into_iter().map(|kind| (kind, crd.is_crd_file)));
    kinds.filter(|(kind, _)| !cluster.api_versions.contains(kind) && !in_time.contains(kind)).collect()
}

/// The finding for an object of such a kind, and whether it is sure: people apply `crds/` by hand.
pub fn too_late(object: &Value, late_kinds: &FxHashMap<String, bool>) -> Option<(Finding, bool)> {
    let is_crd_file = *late_kinds.get(&type_of(object))?;
    let message = if is_crd_file {
        "is not served yet, since an upgrade does not apply crds/; apply its CRD first"
    } else {
        "is not served yet, since its CRD comes with the same manifest; move that to crds/ or to a release of its own"
    };
    let path = Path(vec![Segment::member("kind")]);
    Some((Finding::new(&TOO_LATE, Reason::NotFound, path, object.get("kind").position, message), !is_crd_file))
}

/// A warning for each object in `crds/` that has changed since the last release, and is left as it was.
pub fn unapplied(
    release: &Release,
    occasion: Occasion<'_>,
    output: &Output,
    source: impl Fn(&str, &str) -> Source,
) -> Vec<Ruling> {
    let (policy, mut rulings) = (release.manner.settings().crds_on_upgrade, Vec::new());
    let Some(last) = occasion.last_release().filter(|_| policy != CrdPolicy::CreateReplace) else { return rulings };
    let is_unapplied = |object: &Value| match last.by_install.get(&Identity::of(object, release.namespace())) {
        Some(old) => old.value.get("spec") != object.get("spec"),
        None => policy == CrdPolicy::Skip && object.as_map().is_some(),
    };
    if !output.objects.values().any(|it| it.is_crd_file && is_unapplied(&it.value)) {
        return rulings;
    }
    for (path, text) in output.parts.iter().filter(|(path, _)| is_crd_file(path)) {
        let source = Arc::new(source(path, text));
        for (document, parsed) in read::documents(&source.text).filter_map(|it| Some((it, it.parse().ok()?))) {
            if is_unapplied(&parsed.value) {
                let message = "has changed, but an upgrade does not apply crds/; apply it yourself, or under Flux set \
                               upgrade.crds to CreateReplace";
                let warning =
                    Finding::new(&UNAPPLIED, Reason::Forbidden, Path::default(), parsed.value.position, message);
                let outcome = Outcome { warnings: vec![warning], ..Outcome::default() };
                rulings.push(Ruling::at(source.clone(), document, &parsed.value, outcome));
            }
        }
    }
    rulings
}
