//! `kustomize build`.

mod charts;
mod counter;
mod git;
mod helm;
mod survey;

use std::path::Path;
use std::sync::Arc;

use counter::Counter;
use kratchet_syntax::Value;
use kratchet_workspace::outside::{Files, KustomizeJob, RenderError};
use survey::{Plan, Survey};

use super::remember::Call;
use super::{Rendered, Site, failed, no_scratch, text_of};
use crate::child::{Leave, Program, path_after};
use crate::files::Storage;
use crate::trust::arguments::Tool;

/// How Kustomize is called, whatever it builds.
struct Build<'a, S> {
    site: &'a Site<'a, S>,
    program: Arc<Program>,
    flags: Vec<String>,
    leave: Leave,
    /// The user's `--helm-command`.
    own_helm: Option<&'a str>,
}

impl<S: Storage> Site<'_, S> {
    pub(super) fn kustomize(&self, job: &KustomizeJob<'_>) -> Rendered {
        self.check_arguments(Tool::Kustomize, job.arguments)?;
        let lists = [job.arguments, &self.grants.command_line.kustomize_arguments];
        let (helm_commands, arguments): (Vec<_>, Vec<_>) =
            lists.into_iter().flat_map(|it| Tool::Kustomize.parse(it)).partition(|it| it.flag == "--helm-command");
        let program = self.program("kustomize").or_else(|| self.program("kubectl"));
        let build = program.map(|program| Build {
            site: self,
            program,
            flags: arguments.iter().map(|argument| argument.word()).collect(),
            leave: if arguments.iter().all(|argument| argument.is_harmless) { Leave::None } else { Leave::All },
            own_helm: helm_commands.last().and_then(|argument| argument.value),
        });
        let build = || build.as_ref().ok_or(RenderError::NoProgram("kustomize or kubectl"));

        let (folder, _) = self.mirror.copy(job.folder).map_err(|error| self.unreadable(job.folder, &error))?;
        let plan = Survey::of(self, &folder, job.stand_ins, &|place, plan| build()?.run(place, plan))?;
        let build = build()?;
        // Nobody knows which files a plugin reads.
        if build.leave == Leave::All && S::IS_ON_DISK && !plan.pulls && job.stand_ins.is_empty() {
            return build.run_once(&folder, &plan);
        } else if build.leave == Leave::All {
            let is_sound = |_: &Path, path: &Path| self.state.is_file(path) || self.state.is_folder(path);
            let copied = self.mirror.copy_all(&self.state.top(&folder), is_sound);
            copied.map_err(|(path, error)| self.unreadable(&path, &error))?;
        }
        build.run_once(&self.mirror.place(&folder), &plan)
    }
}

impl<S: Storage> Build<'_, S> {
    fn run_once(&self, folder: &Path, plan: &Plan) -> Rendered {
        let helm = plan.calls_out.then(|| self.site.program("helm")).flatten();
        let programs = Vec::from_iter([&*self.program].into_iter().chain(helm.as_deref()));
        let words = format!("{:?}", (folder, &self.flags, self.own_helm));
        let may_be_kept = self.leave == Leave::None && self.own_helm.is_none() && plan.absolute.is_empty();
        self.site.remembered(&Call { programs: &programs, words, may_be_kept }, || self.run(folder, plan))
    }

    fn run(&self, folder: &Path, plan: &Plan) -> Rendered {
        let Site { cell, grants, .. } = self.site;
        let own_git = crate::child::on_path("git", &grants.working_folder).filter(|_| self.leave == Leave::All);
        let counter = Counter::open(cell.path(), plan.calls_out, own_git.as_deref()).map_err(no_scratch)?;
        let mut launch = cell.launch(&self.program, self.leave);
        launch.let_read(&plan.absolute);
        launch.command.env("PATH", path_after(Some(counter.git_folder())));
        launch.command.arg(if self.program.name == "kubectl" { "kustomize" } else { "build" });
        launch.command.args(["--enable-helm", "--helm-command"]).arg(counter.helm()).args(&self.flags).arg(folder);

        let answer = |tool: &str, folder: &Path, words: &[String]| match tool {
            "helm" => self.site.helm_for_kustomize(self.own_helm, words),
            _ => self.site.git_for_kustomize(folder, words),
        };
        let (built, refusal) = counter.serve(answer, || self.site.finish(&self.program.name, launch, |_| None));
        built.map(text_of).map_err(|failure| refusal.unwrap_or(failure))
    }
}

/// The values of a key, or their items, however its letters are cased: Go reads them all.
pub fn fields<'a>(object: &'a Value, key: &'a str) -> impl Iterator<Item = &'a Value> {
    let folded = |name: &'a str| name.chars().flat_map(char::to_lowercase).flat_map(char::to_uppercase);
    let values = object.entries().filter(move |(name, _)| folded(name).eq(folded(key)));
    values.flat_map(|(_, value)| value.as_list().unwrap_or(std::slice::from_ref(value)))
}

fn unexpected(tool: &str) -> RenderError {
    failed(format!("a kustomization has {tool} do more than it may"))
}
