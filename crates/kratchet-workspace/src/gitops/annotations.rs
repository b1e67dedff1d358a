//! Objects that their tool replaces, or deletes and creates anew.

use kratchet_syntax::Value;

use crate::settings::Write;

const FLUX_FORCE: &str = "kustomize.toolkit.fluxcd.io/force";

/// The write that an object's own annotations ask for.
pub fn requested_write(object: &Value) -> Option<Write> {
    let metadata = object.get("metadata");
    let (annotations, labels) = (metadata.get("annotations"), metadata.get("labels"));
    if annotations.as_map().is_none() && !labels.has(FLUX_FORCE) {
        return None;
    }
    let annotation = |name| annotations.get(name).str();
    let has_option = |name| annotation("argocd.argoproj.io/sync-options").split(',').any(|it| it.trim() == name);
    let is_hook = !annotation("helm.sh/hook").is_empty() || !annotation("argocd.argoproj.io/hook").is_empty();
    let is_forced =
        [annotation(FLUX_FORCE), labels.get(FLUX_FORCE).str()].iter().any(|it| it.eq_ignore_ascii_case("enabled"));
    match has_option("Replace=true") {
        _ if is_hook || is_forced => Some(Write::Create),
        true if has_option("Force=true") => Some(Write::Create),
        true => Some(Write::Replace),
        false => None,
    }
}
