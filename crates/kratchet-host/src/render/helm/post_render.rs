//! Patches what Helm has rendered, with Kustomize.

use std::fs;

use kratchet_syntax::read;
use kratchet_workspace::outside::RenderError;
use serde_json::{Value as Json, json};

use crate::child::Leave;
use crate::files::Storage;
use crate::render::remember::Call;
use crate::render::{Rendered, Site, failed, no_scratch, text_of};

const MANIFESTS: &str = "helm-output.yaml";
/// None of these can name a file, a URL or a program.
const KEYS: [&str; 7] = ["apiVersion", "kind", "patches", "images", "labels", "commonAnnotations", "namespace"];
const KEYS_OF_A_PATCH: [&str; 3] = ["patch", "target", "options"];

impl<S: Storage> Site<'_, S> {
    pub(in crate::render) fn post_render(&self, output: &str, kustomization: &str) -> Rendered {
        let program = self.program("kustomize").or_else(|| self.program("kubectl"));
        let program = program.ok_or(RenderError::NoProgram("kustomize or kubectl"))?;
        let folder = self.cell.path().join("tmp");
        fs::write(folder.join("kustomization.yaml"), on_manifests(kustomization)?.to_string()).map_err(no_scratch)?;
        fs::write(folder.join(MANIFESTS), output).map_err(no_scratch)?;
        self.remembered(&Call { programs: &[&program], words: "post-render".into(), may_be_kept: true }, || {
            let mut launch = self.cell.launch(&program, Leave::None);
            launch.command.arg(if program.name == "kubectl" { "kustomize" } else { "build" }).arg(&folder);
            self.finish(&program.name, launch, |_| None).map(text_of)
        })
    }
}

fn on_manifests(kustomization: &str) -> Rendered<Json> {
    let mut kustomization = read::parse(kustomization).map_err(|_| failed("a post-renderer is not YAML"))?.to_json();
    let has_only =
        |it: &Json, keys: &[&str]| it.as_object().is_some_and(|it| it.keys().all(|key| keys.contains(&&**key)));
    let mut patches = kustomization["patches"].as_array().into_iter().flatten();
    if !has_only(&kustomization, &KEYS) || !patches.all(|patch| has_only(patch, &KEYS_OF_A_PATCH)) {
        return Err(failed("a post-renderer may only patch in place, label, annotate and set images"));
    }
    kustomization["resources"] = json!([MANIFESTS]);
    Ok(kustomization)
}
