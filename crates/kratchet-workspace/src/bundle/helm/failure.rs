//! What it means that a release was not rendered.

use std::sync::Arc;

use anyhow::anyhow;
use kratchet_core::{Finding, Outcome, Reason};
use kratchet_syntax::Path;

use super::chart::Chart;
use super::{Asker, Release};
use crate::bundle::Gathering;
use crate::outside::RenderError;

kratchet_core::rules! {
    /// What a Helm release sends can only be judged once its chart is rendered.
    UNRENDERED = "chart-not-rendered";
    /// A chart's templates parse, and render with the values of its release.
    RENDERS = "chart-renders";
}

pub struct Failure {
    error: RenderError,
    blame: Blame,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Blame {
    /// No values can mend it.
    Template,
    Values,
    /// The values, or what the chart has asked of a cluster that is not seen.
    ValuesOrCluster,
    Dependency,
    Other,
}

/// Helm's words for a template that fails on its values.
const OF_VALUES: [&str; 7] = [
    "execution error",
    "YAML parse error",
    "nil pointer",
    "wrong type for value",
    "error calling",
    "executing",
    "schema(s)",
];

impl Failure {
    pub fn unfetched(error: RenderError) -> Self {
        Self { error, blame: Blame::Other }
    }

    pub fn of(error: RenderError, chart: &Chart) -> Self {
        let complaint = if let RenderError::Failed(why) = &error { why.as_str() } else { "" };
        let complaint = complaint.strip_prefix("helm failed: ").unwrap_or_default();
        let blame = if complaint.contains("missing in charts/ directory") {
            Blame::Dependency
        } else if complaint.starts_with("parse error at") || complaint.contains("invalid release name") {
            Blame::Template
        } else if !OF_VALUES.iter().any(|words| complaint.contains(words)) {
            Blame::Other
        } else if (chart.looks_up || chart.asks_for_apis) && !complaint.contains("schema(s)") {
            Blame::ValuesOrCluster
        } else {
            Blame::Values
        };
        Self { error, blame }
    }

    pub(super) fn tell(self, gathering: &mut Gathering<'_>, release: &Release, asker: Asker) {
        let (Self { error, blame }, bundle) = (self, &release.bundle);
        let folder = release.chart.path().unwrap_or(&bundle.place);
        let subject = if matches!(error, RenderError::Failed(_)) { "" } else { "it " };
        let Some(declaration) = &release.declaration else {
            let absence = if gathering.tree.kind(folder).is_ok() { "" } else { ", which is no folder here" };
            let error = anyhow!("cannot render {}{absence}: {subject}{error}", folder.display());
            return gathering.failures.push((bundle.id.clone(), error));
        };
        let advice = match (blame, &bundle.guess) {
            (Blame::Dependency, _) => format!("; run `helm dependency build {}` first", folder.display()),
            (Blame::Values | Blame::ValuesOrCluster, _) if asker == Asker::Walk => format!(
                "; give the values that it needs in {}, or under [[helm]] in kratchet.toml",
                folder.join("ci/test-values.yaml").display()
            ),
            (Blame::Values | Blame::ValuesOrCluster, Some(guess)) => format!("; but {guess}"),
            _ => String::new(),
        };
        let finding = |rule: &'static kratchet_core::Rule, reason, verb: &str| {
            let message = format!("{verb} rendered: {subject}{error}{advice}");
            Finding::new(rule, reason, Path::default(), declaration.position(), message)
        };
        let outcome = if blame == Blame::Template || blame == Blame::Values && advice.is_empty() {
            Outcome::denied(finding(&RENDERS, Reason::Invalid, "cannot be"))
        } else {
            Outcome::unknown(finding(&UNRENDERED, Reason::Internal, "was not"))
        };
        gathering.rulings.push(declaration.ruling(Arc::new(bundle.clone()), outcome));
    }
}
