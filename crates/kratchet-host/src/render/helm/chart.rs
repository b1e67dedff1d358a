//! Copies a chart into the cell.

use std::path::{Path, PathBuf};

use kratchet_syntax::{Value, read};
use kratchet_workspace::outside::Files;
use path_clean::PathClean;

use crate::files::Storage;
use crate::render::kustomize::fields;
use crate::render::{Rendered, Site};

impl<S: Storage> Site<'_, S> {
    /// Gives the place of the copy. `updates` also brings the charts that its `file://` dependencies name.
    pub(in crate::render) fn copy_chart(&self, chart: &Path, updates: bool) -> Rendered<PathBuf> {
        if self.state.is_stream(chart) {
            return self.mirror.copy_file(chart).map_err(|error| self.unreadable(chart, &error));
        }
        let rules = self.state.read(&chart.join(".helmignore")).unwrap_or_default();
        let is_wanted = |way: &Path, path: &Path| !is_surely_ignored(&rules, way, || self.state.is_folder(path));
        let real = self.mirror.copy_all(chart, is_wanted).map_err(|(path, error)| self.unreadable(&path, &error))?;
        for list in ["Chart.yaml", "Chart.lock", "requirements.yaml", "requirements.lock"].iter().filter(|_| updates) {
            let text = self.state.read(&real.join(list)).unwrap_or_default();
            let content = read::parse(&text).unwrap_or(Value::null());
            let sources = fields(&content, "dependencies").flat_map(|dependency| fields(dependency, "repository"));
            for folder in sources.filter_map(|source| source.str().strip_prefix("file://")) {
                self.copy_chart(&real.join(folder).clean(), false)?;
            }
        }
        Ok(self.mirror.place(&real))
    }
}

/// Only plain names are heeded here, which spares the large folders. Helm applies all rules to what is copied.
pub fn is_surely_ignored(rules: &str, way: &Path, is_folder: impl Fn() -> bool) -> bool {
    let rules = || rules.lines().map(str::trim).filter(|rule| !rule.is_empty() && !rule.starts_with('#'));
    let names_it = |rule: &str| {
        let name = rule.strip_suffix('/').unwrap_or(rule);
        let subject = if name.contains('/') { Some(way.as_os_str()) } else { way.file_name() };
        subject.is_some_and(|it| it == name.strip_prefix('/').unwrap_or(name)) && (name == rule || is_folder())
    };
    // Kustomize reads the values by itself.
    let is_needed = way == Path::new(".helmignore") || way == Path::new("values.yaml");
    !is_needed && rules().any(names_it) && !rules().any(|rule| rule.starts_with('!'))
}
