//! `helm template`.

mod chart;
pub mod contents;
mod installation;
mod lookups;
mod post_render;
mod pull;
mod schema;

use std::path::{Path, PathBuf};
use std::{fs, io};

pub use installation::first_template;
use kratchet_workspace::outside::{Files, HelmJob, Installation, RenderError, Values};

use super::remember::Call;
use super::secrets::{hide_secrets, holds_secret};
use super::{Rendered, Site, failed, no_scratch, text_of};
use crate::child::{Leave, Program};
use crate::files::Storage;
use crate::trust::Endpoint;
use crate::trust::arguments::{Argument, Tool};

/// One call of `helm template`, with all its files in the cell.
pub struct Template<'a> {
    pub release_name: Option<&'a str>,
    pub chart: PathBuf,
    pub flags: Vec<String>,
    pub leave: Leave,
}

impl<S: Storage> Site<'_, S> {
    pub(super) fn helm(&self, job: &HelmJob<'_>) -> Rendered {
        let helm = self.program("helm").ok_or(RenderError::NoProgram("helm"))?;
        self.check_arguments(Tool::Helm, job.arguments)?;
        let mut flags = vec![
            "--include-crds".to_owned(),
            format!("--kube-version={}.{}", job.release, job.patch),
            format!("--namespace={}", job.namespace),
        ];
        if let Some(Installation { revision, hides_unserved, .. }) = job.installation {
            flags.extend((revision > 1).then(|| "--is-upgrade".to_owned()));
            flags.extend(hides_unserved.then(|| format!("--api-versions={}", installation::SERVED_FROM_HERE)));
        }
        flags.extend(job.api_versions.iter().map(|name| format!("--api-versions={name}")));
        let mut leave = Leave::None;
        for (values, number) in job.values.iter().zip(1..) {
            flags.push(values_flag(&match values {
                Values::File(file) => self.file_for_helm(file, &mut leave)?,
                Values::Text(text) => self.text_for_helm(text, number)?,
            }));
        }
        for words in [job.arguments, &self.grants.command_line.helm_arguments] {
            for argument in Tool::Helm.parse(words) {
                flags.extend(self.flags_for(&argument, &mut leave)?);
            }
        }

        // The path of a fetched chart tells its content. Any other is told by its copy.
        let real = self.state.real(job.chart);
        let is_fetched = self.grants.reach().source(&real).is_some();
        let is_remote = self.is_remote_chart(job.chart);
        if !is_fetched && !is_remote {
            self.copy_chart(job.chart, false)?;
        }
        let finds_secret = job.installation.is_some_and(|it| it.objects.iter().any(|object| holds_secret(object)));
        let may_be_kept = leave == Leave::None && !is_remote && !finds_secret;
        let call = Call { programs: &[&helm], words: format!("{job:?} {real:?} {flags:?}"), may_be_kept };
        self.remembered(&call, || {
            let output = self.run_helm(&helm, job, flags.clone(), leave)?;
            Ok(if job.hides_secrets { hide_secrets(output) } else { output })
        })
    }

    fn run_helm(&self, helm: &Program, job: &HelmJob<'_>, flags: Vec<String>, mut leave: Leave) -> Rendered {
        let has = |flag: &str| flags.iter().any(|it| it.split('=').next() == Some(flag));
        let chart = if self.is_remote_chart(job.chart) {
            leave = Leave::All;
            job.chart.to_owned()
        } else {
            let copy = self.copy_chart(job.chart, has("--dependency-update"))?;
            let prepared = job.installation.map(|it| installation::prepare(&copy, &it, job.namespace));
            prepared.transpose().map_err(|error| self.unreadable(job.chart, &error))?;
            copy
        };
        self.template(helm, Template { release_name: Some(job.release_name), chart, flags, leave }).map(text_of)
    }

    /// Only the user may name `REPOSITORY/CHART` or a URL.
    fn is_remote_chart(&self, chart: &Path) -> bool {
        let is_missing = self.state.kind(chart).is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        self.is_named_url(chart) || is_missing && chart.symlink_metadata().is_err() && self.is_named(chart)
    }

    fn is_named(&self, path: &Path) -> bool {
        let real = self.state.real(path);
        self.grants.reach().is_named(&real)
    }

    fn is_named_url(&self, path: &Path) -> bool {
        path.to_string_lossy().contains("://") && self.is_named(path)
    }

    /// Any argument that gets here is granted. One that only names files takes no more than those.
    fn flags_for(&self, argument: &Argument<'_>, leave: &mut Leave) -> Rendered<Vec<String>> {
        let files = argument.files();
        if files.is_empty() {
            *leave = if argument.is_harmless { *leave } else { Leave::All };
            return Ok(vec![argument.word()]);
        }
        let flag = |(key, file): (&str, &str)| {
            let file = self.file_for_helm(Path::new(file), leave)?;
            Ok(if key.is_empty() {
                values_flag(&file)
            } else {
                format!("--set-file={key}{}", file.replace(',', "\\,"))
            })
        };
        files.into_iter().map(flag).collect()
    }

    fn file_for_helm(&self, file: &Path, leave: &mut Leave) -> Rendered {
        let name = file.to_string_lossy();
        let is_open = name.contains("://") && Endpoint::of(&name).is_some_and(|it| self.cell.network.reaches(&it));
        if self.is_named_url(file) {
            *leave = Leave::All;
        } else if name.contains("://") && !(is_open && name.starts_with("http")) {
            self.check_address(&name)?;
            return Err(failed("values come from a file or over HTTP"));
        } else if !is_open {
            let copy = self.mirror.copy_file(file).map_err(|error| self.unreadable(file, &error))?;
            return Ok(copy.to_string_lossy().into_owned());
        }
        Ok(name.into_owned())
    }

    fn text_for_helm(&self, text: &str, number: usize) -> Rendered {
        let file = self.cell.path().join(format!("tmp/values-{number}.yaml"));
        fs::write(&file, text).map_err(no_scratch)?;
        Ok(file.to_string_lossy().into_owned())
    }

    pub(super) fn template(&self, helm: &Program, call: Template<'_>) -> Rendered<Vec<u8>> {
        let mut launch = self.cell.launch(helm, call.leave);
        launch.command.arg("template").args(&call.flags).arg("--").args(call.release_name).arg(&call.chart);
        let skips = call.flags.iter().rfind(|flag| flag.starts_with("--skip-schema-validation"));
        let is_validated = skips.is_none_or(|flag| flag.contains('=') && !flag.ends_with("=true"));
        let excess = || self.check_schemas(&call.chart).err().filter(|_| is_validated);
        // Helm does not follow every reference, so where the kernel stands guard it may try.
        match launch.is_sealed() {
            true => self.finish("helm", launch, |complaint| schema::tells_of_loading(complaint).then(excess)?),
            false => excess().map_or_else(|| self.finish("helm", launch, |_| None), Err),
        }
    }
}

/// Helm reads the flag's value as a line of CSV.
pub fn values_flag(file: &str) -> String {
    if file.contains([',', '"', '\n', '\r']) {
        format!("--values=\"{}\"", file.replace('"', "\"\""))
    } else {
        format!("--values={file}")
    }
}
