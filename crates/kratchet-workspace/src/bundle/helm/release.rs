//! A chart with its values, as the command line, the settings, Flux or Argo CD ask for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_core::Outcome;
use kratchet_syntax::read::{Bookmark, Document};
use kratchet_syntax::{Position, Value};

use crate::bundle::{Bundle, Ruling};
use crate::input::Source;
use crate::outside::{RemoteChart, Values};

pub struct Release {
    /// Its `id` finds the release at the base. Its `tool`, if any, takes the place of Helm's. Its `guess` tells that
    /// values may be missing.
    pub bundle: Bundle,
    pub name: String,
    pub chart: ChartSource,
    /// The later win.
    pub values: Vec<Values>,
    /// For `helm template`, such as `--set=a=b`.
    pub arguments: Vec<String>,
    /// Kustomizations, as [`crate::outside::Renderer::post_render`] takes them.
    pub post_renderers: Vec<String>,
    pub manner: Manner,
    /// Without one the user has named the chart, so it is an error if that cannot be rendered.
    pub declaration: Option<Declaration>,
}

pub enum ChartSource {
    Path(PathBuf),
    Remote(RemoteChart),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manner {
    /// `helm upgrade --install`.
    Helm,
    Flux(FluxManner),
    /// Only `helm template`: no upgrade, no revision and no `lookup`.
    Argo {
        skips_crds: bool,
    },
}

/// What a HelmRelease has under `install` and `upgrade`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FluxManner {
    pub crds_on_install: CrdPolicy,
    pub crds_on_upgrade: CrdPolicy,
    pub hooks_on_install: bool,
    pub hooks_on_upgrade: bool,
    /// An upgrade replaces objects rather than patch them.
    pub forces: bool,
}

/// What becomes of a chart's `crds/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CrdPolicy {
    Skip,
    Create,
    CreateReplace,
}

/// The document that asks for a release. What is wrong with the release as a whole is told there.
pub struct Declaration {
    source: Arc<Source>,
    bookmark: Bookmark,
    value: Value,
}

impl ChartSource {
    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }
}

impl Default for FluxManner {
    fn default() -> Self {
        Self {
            crds_on_install: CrdPolicy::Create,
            crds_on_upgrade: CrdPolicy::Skip,
            hooks_on_install: true,
            hooks_on_upgrade: true,
            forces: false,
        }
    }
}

impl Declaration {
    /// `value` is that of `document`, a part of the source. The source may be of any bundle.
    pub fn at(source: Arc<Source>, document: Document<'_>, value: &Value) -> Self {
        Self { bookmark: document.bookmark(&source.text), source, value: value.clone() }
    }

    pub(super) fn position(&self) -> Position {
        self.value.position
    }

    pub(super) fn ruling(&self, bundle: Arc<Bundle>, outcome: Outcome) -> Ruling {
        let Source { name, text, role, .. } = &*self.source;
        let source = Arc::new(Source::new(name.clone(), text.clone(), role.clone(), bundle));
        Ruling::at(source.clone(), self.bookmark.open(&source.text), &self.value, outcome)
    }
}
