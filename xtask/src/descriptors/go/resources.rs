//! The kinds that Go source declares, and where each stands in its life.

use std::collections::BTreeMap;

use anyhow::Result;
use kratchet_core::Release;
use kratchet_go::Expression;

use super::Sources;
use super::package::{Declaration, Package};
use crate::descriptors::model::{Kind, KindName, Offer};

/// Types with a generated client that nobody can create.
const NOT_CREATED: [&str; 2] = ["ComponentStatus", "ImageReview"];

/// Kinds whose types stay in the source without lifecycle tags, though no known release serves them.
const RETIRED: [&str; 3] = ["node.v1alpha1.", "rbac.v1alpha1.", "scheduling.v1alpha1.PriorityClass"];

pub fn kinds(packages: &[Package], sources: &Sources<'_>) -> Result<BTreeMap<KindName, Kind>> {
    let instance = super::parse(&sources.find("kubernetes/pkg/controlplane/instance.go")?)?;
    let declarations = instance.declarations();
    let lists = declarations.iter().filter(|it| it.name == "legacyBetaEnabledByDefaultResources");
    let default_betas: Vec<&str> =
        lists.flat_map(|it| it.values()).flat_map(Expression::items).map(Expression::text).collect();
    let mut kinds = BTreeMap::new();
    for package in packages {
        let version = package.name.rsplit('.').next().unwrap_or_default();
        for (type_name, declaration) in &package.types {
            let is_binding = package.name == "core.v1" && type_name == "Binding";
            let has_client = declaration.tags.has("genclient") && !declaration.tags.has("genclient:noVerbs");
            if !is_binding && (!has_client || NOT_CREATED.contains(&type_name.as_str())) {
                continue;
            }
            let name = KindName::new(&package.group, version, type_name);
            let mut kind = kind(package, &name, declaration, sources.release);
            let entry = format!("{version}.SchemeGroupVersion.WithResource({:?})", kind.plural);
            if kind.offer == Offer::OnRequest
                && (name.is_stable() || default_betas.iter().any(|it| it.ends_with(&entry)))
            {
                kind.offer = Offer::ByDefault;
            }
            kind.is_transient |= is_binding;
            kinds.insert(name, kind);
        }
    }
    Ok(kinds)
}

fn kind(package: &Package, name: &KindName, declaration: &Declaration, release: Release) -> Kind {
    let root = format!("{}.{}", package.name, name.kind);
    let life = package.life_cycles.get(&name.kind).cloned().unwrap_or_default();
    let has_reached = |minor: Option<u8>| minor.is_some_and(|minor| minor <= release.minor());
    let is_removed = has_reached(life.removed) || RETIRED.iter().any(|prefix| root.starts_with(prefix));
    let is_transient = declaration.tags.has("genclient:onlyVerbs=create");
    let has_status =
        declaration.members.iter().any(|member| member.json.as_ref().is_some_and(|json| json.starts_with("status")));
    Kind {
        plural: plural(&name.kind),
        is_namespaced: !declaration.tags.has("genclient:nonNamespaced"),
        has_status: has_status && !is_transient,
        is_transient,
        offer: if is_removed { Offer::Removed } else { Offer::OnRequest },
        is_deprecated: has_reached(life.deprecated),
        replacement: life.replacement,
        root,
    }
}

fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) => format!("{stem}ies"),
        None if kind.ends_with("ss") => kind + "es",
        None if kind.ends_with('s') => kind,
        None => kind + "s",
    }
}
