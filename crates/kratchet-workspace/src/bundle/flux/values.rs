//! The values of a HelmRelease.

use kratchet_syntax::Value;

use super::objects::shown;
use crate::bundle::delivery::{Declared, Remark, Unknowns, text};
use crate::bundle::helm::Release;
use crate::gitops::CIPHERTEXT;
use crate::outside::Values;

/// Adds `valuesFrom` and `values`. A Secret's are never read, since the chart could put them anywhere.
pub fn add<'a>(
    declared: &Declared,
    find: impl Fn(&Value) -> Option<&'a Declared>,
    release: &mut Release,
    unknowns: &mut Unknowns,
) -> Result<(), Remark> {
    let (spec, mut texts) = (declared.spec(), Vec::new());
    let mut may_have_variables = has_open_variables(declared);
    for reference in spec.get("valuesFrom").items() {
        let (holder, key) = (find(reference), text(reference, "valuesKey").unwrap_or("values.yaml"));
        may_have_variables |= holder.is_some_and(has_open_variables);
        let lacks_key = |it: &&Declared| ["data", "stringData"].iter().all(|field| !it.value.get(field).has(key));
        if let Some(holder) = holder.filter(lacks_key) {
            if reference.get("optional").bool() {
                continue;
            }
            // An empty one, or a Secret, may be filled in the cluster.
            if holder.kind() == "ConfigMap" && !holder.value.get("data").is_empty() && !may_have_variables {
                return Err(Remark::missing(
                    key,
                    format!("takes its values from {key}, which {} lacks", shown(reference)),
                ));
            }
        }
        let content =
            holder.filter(|it| it.kind() == "ConfigMap").and_then(|it| it.value.get("data").get(key).as_str());
        match (content.filter(|it| !it.contains(CIPHERTEXT)), text(reference, "targetPath")) {
            (Some(content), Some(path)) if reference.get("literal").bool() => {
                release.arguments.push(format!("--set-literal={path}={content}"));
            }
            (Some(content), Some(path)) => {
                let unquoted = ['"', '\''].iter().find_map(|quote| content.strip_prefix(*quote)?.strip_suffix(*quote));
                let argument = unquoted.map(|it| format!("--set-string={path}={it}"));
                release.arguments.push(argument.unwrap_or_else(|| format!("--set={path}={content}")));
            }
            (Some(content), None) => texts.push(content.to_owned()),
            (None, Some(path)) => {
                let name = format!("{}_{key}", reference.get("name").str())
                    .replace(|it: char| !it.is_ascii_alphanumeric(), "_");
                release.arguments.push(format!("--set-literal={path}=${{{name}}}"));
                unknowns.placeholders.push(format!("${{{name}}}"));
            }
            (None, None) => unknowns.values = Some(shown(reference)),
        }
    }
    texts.extend(spec.get("values").as_map().map(|_| spec.get("values").to_string()));
    if texts.iter().any(|it| it.contains(CIPHERTEXT)) {
        unknowns.values = Some("its encrypted values".into());
    }
    if may_have_variables {
        unknowns.placeholders.extend(texts.iter().chain(&release.arguments).flat_map(|text| placeholders_in(text)));
    }
    release.values.extend(texts.into_iter().map(Values::Text));
    Ok(())
}

/// Outside a Kustomization nothing tells which variables there are.
fn has_open_variables(declared: &Declared) -> bool {
    declared.source.bundle.tool.as_ref().is_none_or(|tool| tool.has_open_variables())
}

fn placeholders_in(text: &str) -> impl Iterator<Item = String> {
    let name_of = |rest: &str| rest.chars().take_while(|it| it.is_alphanumeric() || *it == '_').collect::<String>();
    text.split("${").skip(1).map(move |rest| {
        let name = name_of(rest);
        if rest[name.len()..].starts_with('}') { format!("${{{name}}}") } else { format!("${{{name}") }
    })
}
