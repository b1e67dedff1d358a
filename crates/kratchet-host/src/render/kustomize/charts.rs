//! The part of a survey that follows the charts of a kustomization.

use std::path::Path;

use kratchet_syntax::Value;
use kratchet_workspace::outside::RenderError;
use path_clean::PathClean;

use super::fields;
use super::helm::{ANY_VERSION, chart_at};
use super::survey::{Survey, strings};
use crate::files::Storage;
use crate::render::{Rendered, failed};

/// Kustomize writes a file that is named after the chart. With more `..` than this, that would leave the cell.
const MOST_STEPS_UP: usize = 2;

impl<S: Storage> Survey<'_, S> {
    pub(super) fn charts_of(&mut self, folder: &Path, kustomization: &Value) -> Rendered<()> {
        let in_the_old_form = || fields(kustomization, "helmChartInflationGenerator");
        let globals = fields(kustomization, "helmGlobals").chain(in_the_old_form());
        let home = globals.flat_map(|globals| strings(globals, &["chartHome"])).last();
        fields(kustomization, "helmCharts").chain(in_the_old_form()).try_for_each(|it| self.chart(folder, it, home))
    }

    pub(super) fn chart(&mut self, folder: &Path, chart: &Value, home: Option<&str>) -> Rendered<()> {
        self.plan.calls_out = true;
        for file in strings(chart, &["valuesFile", "additionalValuesFiles", "values"]) {
            self.file(folder, file)?;
        }
        let repository = strings(chart, &["repo", "chartRepoUrl"]).last();
        let version = strings(chart, &["version", "chartVersion"]).last().filter(|_| repository.is_some());
        for name in strings(chart, &["name", "chartName"]) {
            if name.matches("..").count() > MOST_STEPS_UP {
                return Err(failed("the name of a chart leads out of its chartHome"));
            }
            let of_version = version.map(|version| format!("{name}-{version}/")).unwrap_or_default();
            let entry = format!("{}/{of_version}{name}", home.unwrap_or("charts"));
            if self.copy(folder, &entry)?.is_some() {
                self.site.copy_chart(&folder.join(&entry).clean(), false)?;
                self.copy(folder, &format!("{entry}/values.yaml"))?;
            } else if let Some(repository) = repository {
                // It is fetched ahead, so that an equal build is known as such. Other failures come again.
                let any = fields(chart, "devel").any(Value::bool).then_some(ANY_VERSION);
                let fetched = self.site.chart_for_kustomize(&chart_at(repository, name, version.or(any)), "helm");
                if let Err(refusal @ RenderError::NeedsRemote(_)) = fetched {
                    return Err(refusal);
                }
                self.plan.pulls = true;
            }
        }
        Ok(())
    }
}
