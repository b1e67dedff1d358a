//! What keeps the kustomize-controller from applying a Kustomization that it has built.

use super::tool::is_marked;
use super::variables::PostBuild;
use crate::bundle::delivery::{Declared, Remark};
use crate::input::Source;

const STRICT_GATE: &str = "StrictPostBuildSubstitutions=";
/// The minor version of the controller, that of Flux 2.9, from which the gate is on.
const STRICT_FROM: u32 = 9;

/// Whether this text installs a controller that refuses a variable without a value. `None` if it installs none.
pub fn installs_strict_controller(text: &str) -> Option<bool> {
    let (_, version) = text.split_once("/kustomize-controller:v1.")?;
    let by_default = version.split_once('.')?.0.parse().is_ok_and(|minor: u32| minor >= STRICT_FROM);
    Some(text.split_once(STRICT_GATE).map_or(by_default, |(_, value)| value.starts_with("true")))
}

pub fn of_unset(name: &str, source: &Source, is_strict: bool) -> Remark {
    let mut templates = source.rendering().into_iter().flat_map(|it| it.templates.iter());
    let file = templates.find(|it| it.text.contains(&format!("${{{name}"))).map_or(&source.name, |it| &it.name);
    let fault = format!("has no value for ${{{name}}} in {file}");
    let remedy = format!("set it, give it a default, or write $${{{name}}}");
    if is_strict {
        Remark::Fails(format!("{fault}, which this cluster's Flux refuses; {remedy}"))
    } else {
        Remark::Unset(format!("{fault}, which Flux refuses from 2.9 on and leaves empty before; {remedy}"))
    }
}

pub fn of_names(post_build: &PostBuild<'_>) -> Option<Remark> {
    let name = post_build.malformed_name()?;
    Some(Remark::Fails(format!("has the variable {name:?}, but a name takes only letters, digits and `_`")))
}

/// `sent` is what it sends.
pub fn of_encryption(declared: &Declared, sent: &[Declared]) -> Option<Remark> {
    let is_encrypted = |it: &&Declared| it.is("", "Secret") && it.value.has("sops");
    let secret = sent.iter().filter(is_encrypted).find(|it| !is_marked(&it.value, "decrypt", "disabled"));
    let name = secret.filter(|_| !declared.spec().has("decryption"))?.full_name();
    Some(Remark::Fails(format!("has no `decryption`, but SOPS has encrypted its Secret {name}")))
}
