//! Flux does not upgrade a release whose chart, name or namespace has changed. It uninstalls it, and starts anew.

use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::{Path, Position, Value};

use super::chart::Chart;
use super::history::Sent;
use super::{Manner, Release};
use crate::bundle::delivery::text;

kratchet_core::rules! {
    /// Flux uninstalls a release whose chart, name or namespace changes, and its claims go with it.
    REINSTALL = "helm-reinstall".warning();
}

const CHART: &str = "the name of its chart";

/// What Flux knows a release by, each part with its name in a message.
pub struct Target([(&'static str, String); 4]);

pub struct Reinstall<'a> {
    changed: &'static str,
    last: &'a Sent,
}

fn declared(release: &Release) -> &Value {
    release.declaration.as_ref().map_or(Value::absent(), |it| it.value())
}

impl Target {
    pub fn of(release: &Release, chart: &Chart) -> Self {
        let (spec, metadata) = (declared(release).get("spec"), declared(release).get("metadata"));
        Self([
            (CHART, chart.parsed("Chart.yaml").get("name").str().into()),
            ("its release name", release.name.clone()),
            ("its target namespace", release.namespace().into()),
            ("its storage namespace", text(spec, "storageNamespace").unwrap_or(metadata.get("namespace").str()).into()),
        ])
    }
}

impl<'a> Reinstall<'a> {
    pub fn of(release: &Release, chart: &Chart, last: &'a Sent) -> Option<Self> {
        matches!(release.manner, Manner::Flux(_)).then_some(())?;
        let strategy = declared(release).get("spec").get("upgrade").get("chartNameChangeStrategy").str();
        let today = Target::of(release, chart).0;
        // Without the HelmRelease's own namespace, the others are made up.
        today.iter().chain(&last.target.0).all(|(_, part)| !part.is_empty()).then_some(())?;
        let mut parts = today.into_iter().zip(&last.target.0);
        let ((changed, _), _) =
            parts.find(|(now, then)| now != *then && (now.0, strategy) != (CHART, "InPlaceUpdate"))?;
        Some(Self { changed, last })
    }

    pub fn warning(&self, position: Position) -> Outcome {
        let deleted = self.last.by_install.iter().filter(|(_, it)| it.is_managed() && !is_kept(&it.value));
        let claims = deleted.map(|(it, _)| it).filter(|it| it.kind == "PersistentVolumeClaim" || it.is_definition());
        let lost: Vec<_> = claims.map(|it| format!("{} {}", it.kind, it.name)).collect();
        let loss =
            if lost.is_empty() { String::new() } else { format!("; that loses the data of {}", lost.join(", ")) };
        let message = format!("is uninstalled and installed anew, since {} has changed{loss}", self.changed);
        let warnings = vec![Finding::new(&REINSTALL, Reason::Forbidden, Path::default(), position, message)];
        Outcome { warnings, ..Outcome::default() }
    }
}

/// Whether Helm leaves it in the cluster when it goes.
pub fn is_kept(object: &Value) -> bool {
    object.get("metadata").get("annotations").get("helm.sh/resource-policy").str().trim().eq_ignore_ascii_case("keep")
}
