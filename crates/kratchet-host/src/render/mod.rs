//! Helm and Kustomize.

use std::process::Command;

use kratchet_workspace::outside::{HelmJob, KustomizeJob, RenderError, Renderer};

use crate::State;
use crate::files::Storage;
use crate::program::{self, Failure};

#[derive(Default)]
pub struct Programs;

fn on_disk<S: Storage>() -> Result<(), RenderError> {
    if S::IS_ON_DISK { Ok(()) } else { Err(RenderError::Failed("the base cannot be rendered yet".into())) }
}

fn finish(output: Result<String, Failure>, programs: &'static str) -> Result<String, RenderError> {
    output.map_err(|failure| match failure {
        Failure::Missing(_) => RenderError::NoProgram(programs),
        failure => RenderError::Failed(failure.to_string()),
    })
}

impl<S: Storage> Renderer for State<S> {
    fn helm(&self, job: &HelmJob<'_>) -> Result<String, RenderError> {
        on_disk::<S>()?;
        let mut helm = Command::new("helm");
        helm.args(["template", "--include-crds", &format!("--kube-version={}.0", job.release)]);
        helm.arg(format!("--namespace={}", job.namespace));
        helm.args(job.api_versions.iter().map(|name| format!("--api-versions={name}")));
        for file in job.values {
            helm.arg("--values").arg(file);
        }
        helm.args(job.arguments).args(&self.machine.grants.command_line.helm_arguments);
        finish(program::output(helm.args(["--", job.release_name]).arg(self.real(job.chart))), "helm")
    }

    fn kustomize(&self, job: &KustomizeJob<'_>) -> Result<String, RenderError> {
        on_disk::<S>()?;
        let mut kustomize = Command::new("kustomize");
        kustomize.args(["build", "--enable-helm"]).args(job.arguments);
        kustomize.args(&self.machine.grants.command_line.kustomize_arguments);
        finish(program::output(kustomize.arg(self.real(job.folder))), "kustomize or kubectl")
    }
}
