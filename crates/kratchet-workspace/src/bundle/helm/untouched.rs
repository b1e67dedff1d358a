//! With `--changed`, a release that is the same on both sides is rendered once, and only for what it brings to others.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::chart::Shelf;
use super::{ChartSource, Release};
use crate::outside::{Tree, Values};

/// Of all that a release is rendered from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Fingerprint(u64);

/// Helm's arguments that name no file.
const SELF_CONTAINED: [&str; 7] = [
    "--set=",
    "--set-string=",
    "--set-literal=",
    "--set-json=",
    "--skip-schema-validation",
    "--api-versions=",
    "--kube-version=",
];

impl Fingerprint {
    /// `None` where it may read more than is known here.
    pub(super) fn of(release: &Release, tree: &dyn Tree, shelf: &Shelf<'_>) -> Option<Self> {
        let Release { bundle, name, chart, values, arguments, post_renderers, manner, .. } = release;
        arguments.iter().all(|word| SELF_CONTAINED.iter().any(|flag| word.starts_with(flag))).then_some(())?;
        let text = |values: &Values| match values {
            Values::File(file) => tree.read(file).ok(),
            Values::Text(text) => Some(text.clone()),
        };
        let values: Vec<_> = values.iter().map(text).collect::<Option<_>>()?;
        let chart = match chart {
            ChartSource::Path(path) => FxBuildHasher.hash_one((path, shelf.chart(path).digest())),
            ChartSource::Remote(chart) => FxBuildHasher.hash_one(chart),
        };
        let address = (&bundle.id, &bundle.cluster, &bundle.namespace, name);
        Some(Self(FxBuildHasher.hash_one((address, chart, values, arguments, post_renderers, manner))))
    }
}
