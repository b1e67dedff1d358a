//! What the user's own Helm and Kustomize make of charts and overlays.

mod helm;
mod kustomization;
mod kustomize;
mod trace;

pub use helm::{Capabilities, Chart};
use kratchet_core::Releases;
pub use kustomize::Kustomize;
pub use trace::Template;

/// How a source came to be.
pub struct Rendering {
    /// The same for all sources of one release of a chart or one overlay, now and at the base.
    pub unit: Unit,
    /// The program, for messages.
    pub program: &'static str,
    /// A chart may render differently for each release.
    pub releases: Releases,
    /// The namespace of objects that name none.
    pub namespace: Option<String>,
    /// The files that the text may have come from, the likeliest first.
    pub templates: Vec<Template>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unit {
    /// The chart with this number among all of the run.
    Chart(usize),
    /// The kustomization that the source is named for.
    Overlay,
}
