//! A chart with its values, as the command line, the settings, Flux or Argo CD ask for it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_core::Outcome;
use kratchet_syntax::read::{self, Bookmark, Document};
use kratchet_syntax::{Position, Value};

use crate::bundle::{Bundle, Ruling};
use crate::input::{Role, Source};
use crate::outside::{Files, RemoteChart, Values};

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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FluxManner {
    pub crds_on_install: CrdPolicy,
    pub crds_on_upgrade: CrdPolicy,
    pub hooks_on_install: bool,
    pub hooks_on_upgrade: bool,
    /// An upgrade replaces objects rather than patch them.
    pub forces: bool,
    pub post_renders_hooks: bool,
}

/// What becomes of a chart's `crds/`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum CrdPolicy {
    Skip,
    Create,
    CreateReplace,
}

/// The document that asks for a release. What is wrong with the release as a whole is told there.
#[derive(Clone)]
pub struct Declaration {
    source: Arc<Source>,
    bookmark: Bookmark,
    value: Value,
}

impl Release {
    pub(super) fn namespace(&self) -> &str {
        self.bundle.namespace.as_deref().unwrap_or("default")
    }
}

impl Manner {
    pub(super) fn is_argo(self) -> bool {
        matches!(self, Self::Argo { .. })
    }

    /// Flux's defaults are Helm's own ways.
    pub(super) fn settings(self) -> FluxManner {
        if let Self::Flux(settings) = self { settings } else { FluxManner::default() }
    }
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
            post_renders_hooks: false,
        }
    }
}

impl Declaration {
    /// `value` is that of `document`, a part of the source. The source may be of any bundle.
    pub fn at(source: Arc<Source>, document: Document<'_>, value: &Value) -> Self {
        Self { bookmark: document.bookmark(&source.text), source, value: value.clone() }
    }

    /// Its `Chart.yaml`. An archive, or a chart whose file does not parse, has only its name to show.
    pub(crate) fn of_chart(files: &dyn Files, chart: &Path) -> Option<Self> {
        let at = |file: &Path, text| {
            Self::named(Source::loose(file.to_string_lossy().into(), text, Role::Found), "Chart", None)
        };
        let (file, name) =
            (chart.join("Chart.yaml"), Value::from(&*chart.file_name().unwrap_or_default().to_string_lossy()));
        files.read(&file).ok().and_then(|text| at(&file, text)).or_else(|| at(chart, format!("name: {name}\n")))
    }

    /// For a file that is no manifest. It goes by this kind, and by this name or else its own.
    pub(super) fn named(source: Source, kind: &str, name: Option<&str>) -> Option<Self> {
        let source = Arc::new(source);
        let mut parsed = read::documents(&source.text).filter_map(|it| Some((it, it.parse().ok()?.value)));
        let (document, mut value) = parsed.find(|(_, value)| value.as_map().is_some())?;
        let name = name.unwrap_or(value.get("name").str()).to_owned();
        value.set("kind", kind);
        value.child("metadata").set("name", name);
        Some(Self::at(source.clone(), document, &value))
    }

    pub(super) fn value(&self) -> &Value {
        &self.value
    }

    pub(super) fn position(&self) -> Position {
        self.value.position
    }

    pub(super) fn ruling(&self, bundle: Arc<Bundle>, outcome: Outcome) -> Ruling {
        Ruling::at(self.source.clone(), self.bookmark.open(&self.source.text), &self.value, outcome).on(bundle)
    }
}
