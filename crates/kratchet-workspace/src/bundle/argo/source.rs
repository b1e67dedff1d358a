//! What each source of an Application yields.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use kratchet_syntax::{Value, read};

use super::{merge, sources_of};
use crate::bundle::Bundle;
use crate::bundle::delivery::{Declared, Remark, Repository, Unknowns, is_default_branch, text, without_login};
use crate::bundle::helm::Release;
use crate::bundle::kustomization::Kustomization;
use crate::input::Source;

pub struct Application<'a> {
    pub declared: &'a Declared,
    pub bundle: &'a Arc<Bundle>,
    pub repository: Repository<'a>,
}

#[derive(Default)]
pub struct Yield {
    pub sources: Vec<Source>,
    pub releases: Vec<(Release, Unknowns)>,
    pub remarks: Vec<Remark>,
    /// The files and kustomizations that it takes from the walk.
    pub read: Vec<PathBuf>,
    pub members: Vec<Kustomization>,
    pub left_out: Vec<PathBuf>,
    pub unentered: Vec<PathBuf>,
}

/// Whether a source or a generator reads the files that are here, and then whether that is sure. An error tells what it
/// reads instead.
pub fn check_origin(source: &Value, revision_key: &str, repository: Repository<'_>) -> Result<bool, String> {
    let (url, revision) = (source.get("repoURL").str(), source.get(revision_key).str());
    let has_url = repository.has_url(url);
    if !has_url
        .unwrap_or_else(|| !source.has("chart") && text(source, "path").is_none_or(|it| repository.has_own_folder(it)))
    {
        return Err(format!("{}, which is not this repository", without_login(url)));
    }
    let is_commit = revision.len() >= 7 && revision.bytes().all(|it| it.is_ascii_hexdigit());
    let is_version = revision.trim_start_matches(['v', '^', '~', '>', '=']).starts_with(|it: char| it.is_ascii_digit());
    if is_commit || (is_version && revision.contains('.')) || revision.starts_with("refs/tags/") {
        return Err(format!("this repository at {revision}, not the files that are here"));
    }
    Ok(has_url.is_some() && is_default_branch(revision))
}

impl Application<'_> {
    pub fn read(&self) -> Yield {
        let mut made = Yield::default();
        for source in sources_of(self.declared.spec()) {
            let remark = self.add(source, &mut made).err();
            made.remarks.extend(remark);
        }
        made
    }

    fn add(&self, source: &Value, made: &mut Yield) -> Result<(), Remark> {
        let unknown = |why: String| Remark::Unknown(format!("was not expanded, since it {why}"));
        if !source.get("plugin").is_null() {
            return Err(self.add_for_plugin(source, made));
        }
        if text(source, "chart").is_some() || source.get("repoURL").str().starts_with("oci://") {
            return self.add_chart(source, None, made);
        }
        let (Repository { tree, .. }, path) = (self.repository, source.get("path").str());
        if path.is_empty() && source.has("ref") {
            return Ok(());
        }
        let is_sure = match check_origin(source, "targetRevision", self.repository) {
            Ok(is_sure) => is_sure,
            Err(_) if source.has("helm") => return self.add_chart(source, None, made),
            Err(other) => return Err(unknown(format!("reads {other}"))),
        };
        let folder = self.repository.path(path);
        if self.repository.is_set_aside(&folder) {
            return Ok(());
        } else if !tree.is_folder(&folder) {
            let absence = Remark::missing(path, format!("has the path {path}, which is no folder of the repository"));
            return Err(absence.denying_only_if(is_sure && !path.contains(['$', '{'])));
        }
        let source = &self.with_overrides(source, &folder, made);
        if !source.get("plugin").is_null() {
            return Err(self.add_for_plugin(source, made));
        }
        let has = |key| !source.get(key).is_null();
        let has_kustomization = Kustomization::file_in(tree, &folder).is_some();
        let has_chart = tree.is_file(&folder.join("Chart.yaml"));
        let result = match (has("helm"), has("kustomize"), has("directory")) {
            (true, ..) if !has_chart => {
                Err(Remark::missing(path, format!("asks for Helm, but {path} has no Chart.yaml")))
            }
            (_, true, _) if !has_kustomization => {
                Err(Remark::missing(path, format!("asks for Kustomize, but {path} has no kustomization")))
            }
            (true, ..) => self.add_chart(source, Some(&folder), made),
            (_, true, _) | (_, _, false) if has_kustomization => self.add_kustomization(source, &folder, made),
            (_, _, false) if has_chart => self.add_chart(source, Some(&folder), made),
            _ => self.add_directory(source, &folder, made),
        };
        result.map_err(|remark| remark.denying_only_if(is_sure))
    }

    /// Most plugins wrap Kustomize, so a kustomization is judged as it builds. One that does not build is no fault.
    fn add_for_plugin(&self, source: &Value, made: &mut Yield) -> Remark {
        let folder = self.repository.path(source.get("path").str());
        let is_here =
            check_origin(source, "targetRevision", self.repository).is_ok() && !self.repository.is_set_aside(&folder);
        if is_here && Kustomization::file_in(self.repository.tree, &folder).is_some() {
            let _ = self.add_kustomization(source, &folder, made);
        }
        let name = text(source.get("plugin"), "name").unwrap_or("that matches its files");
        Remark::Unknown(format!("was not expanded in full, since it needs the plugin {name}"))
    }

    /// A folder may have parameters of its own, as the image updater writes them.
    fn with_overrides(&self, source: &Value, folder: &Path, made: &mut Yield) -> Value {
        let mut source = source.clone();
        for name in [".argocd-source.yaml".into(), format!(".argocd-source-{}.yaml", self.declared.name())] {
            let file = folder.join(name);
            if let Some(overrides) = self.repository.tree.read(&file).ok().and_then(|text| read::parse(&text).ok()) {
                merge(&mut source, &overrides);
                made.read.push(file);
            }
        }
        source
    }

    /// Puts in the variables of Argo CD's build environment that the Application itself tells.
    pub fn with_environment(&self, text: &str, source: &Value) -> String {
        let variables = [
            ("NAMESPACE", self.bundle.namespace.as_deref().unwrap_or_default()),
            ("NAME", self.declared.name()),
            ("PROJECT_NAME", self.declared.spec().get("project").str()),
            ("SOURCE_PATH", source.get("path").str()),
            ("SOURCE_TARGET_REVISION", source.get("targetRevision").str()),
            ("REVISION_SHORT_8", "0a0a0a0a"),
            ("REVISION_SHORT", "0a0a0a0"),
            ("REVISION", "0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a0a"),
        ];
        let put = |text: String, (name, value): &(&str, &str)| {
            text.replace(&format!("${{ARGOCD_APP_{name}}}"), value).replace(&format!("$ARGOCD_APP_{name}"), value)
        };
        variables.iter().fold(text.to_owned(), put)
    }
}
