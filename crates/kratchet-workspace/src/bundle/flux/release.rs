//! The Helm release that one HelmRelease asks for.

use std::sync::Arc;

use kratchet_syntax::Value;

use super::checkout::Sources;
use super::cluster::destination;
use super::objects::Objects;
use super::tool::Flux;
use super::{build, chart, values};
use crate::bundle::delivery::{Declared, Remark, Unknowns, text};
use crate::bundle::helm::{CrdPolicy, FluxManner, Manner, Release};
use crate::bundle::{Bundle, BundleId};

const LONGEST_NAME: usize = 53;

pub fn bundle_of(declared: &Declared) -> Bundle {
    let (spec, parent) = (declared.spec(), &declared.source.bundle);
    let variant = match &parent.cluster {
        Some(cluster) if parent.id.kind == "flux" => cluster.to_string(),
        _ if parent.is_folder() => Bundle::at("", declared.source.path()).id.name,
        _ => format!("{} {}", parent.id, parent.id.variant),
    };
    let namespace = text(spec, "targetNamespace").or(Some(declared.namespace()).filter(|it| !it.is_empty()));
    Bundle {
        id: BundleId { kind: "helmrelease", name: declared.full_name(), variant: variant.into() },
        cluster: destination(declared, parent.cluster.clone()),
        namespace: namespace.map(str::to_owned),
        tool: spec.get("suspend").bool().then(|| Arc::new(Flux::of(spec)) as _),
        ..Bundle::at("helmrelease", &parent.place)
    }
}

pub fn release_of(
    declared: &Declared,
    bundle: &Bundle,
    near: &[&Objects],
    sources: Sources<'_>,
) -> Result<(Release, Unknowns), Remark> {
    let (spec, mut unknowns) = (declared.spec(), Unknowns::default());
    let find_near = |reference: &Value, namespace: &str| near.iter().find_map(|it| it.find(reference, namespace));
    let (chart, values) = chart::of(declared, sources, find_near, &mut unknowns)?;
    let common = Value::from([("commonMetadata", spec.get("commonMetadata").clone())]);
    let post_renderer = |settings: &Value| {
        let mut content = Value::empty_map();
        build::edit(&mut content, settings);
        (!content.is_empty()).then(|| content.to_string())
    };
    let post_renderers = spec.get("postRenderers").items().iter().map(|it| it.get("kustomize")).chain([&common]);
    let skips_schema = ["install", "upgrade"].iter().any(|it| spec.get(it).get("disableSchemaValidation").bool());
    let mut release = Release {
        bundle: bundle.clone(),
        name: release_name(declared),
        chart,
        values,
        arguments: Vec::from_iter(skips_schema.then(|| "--skip-schema-validation".into())),
        post_renderers: post_renderers.filter_map(post_renderer).collect(),
        manner: Manner::Flux(manner_of(spec)),
        declaration: Some(declared.declaration()),
    };
    values::add(declared, |reference| find_near(reference, declared.namespace()), &mut release, &mut unknowns)?;
    Ok((release, unknowns))
}

/// A name that is too long for Helm ends in a hash.
fn release_name(declared: &Declared) -> String {
    let prefix = text(declared.spec(), "targetNamespace").map(|it| format!("{it}-")).unwrap_or_default();
    let name = text(declared.spec(), "releaseName").map_or_else(|| prefix + declared.name(), str::to_owned);
    if name.len() <= LONGEST_NAME {
        return name;
    }
    let digest = ring::digest::digest(&ring::digest::SHA256, name.as_bytes());
    let hash: String = digest.as_ref().iter().take(6).map(|byte| format!("{byte:02x}")).collect();
    format!("{}-{hash}", &name[..name.floor_char_boundary(LONGEST_NAME - hash.len() - 1)])
}

fn manner_of(spec: &Value) -> FluxManner {
    let (install, upgrade, usual) = (spec.get("install"), spec.get("upgrade"), FluxManner::default());
    let crds = |action: &Value, usual| match action.get("crds").str() {
        "Skip" => CrdPolicy::Skip,
        "Create" => CrdPolicy::Create,
        "CreateReplace" => CrdPolicy::CreateReplace,
        _ if action.get("skipCRDs").bool() => CrdPolicy::Skip,
        _ => usual,
    };
    FluxManner {
        crds_on_install: crds(install, usual.crds_on_install),
        crds_on_upgrade: crds(upgrade, usual.crds_on_upgrade),
        hooks_on_install: !install.get("disableHooks").bool(),
        hooks_on_upgrade: !upgrade.get("disableHooks").bool(),
        forces: upgrade.get("force").bool() && upgrade.get("serverSideApply").str() != "enabled",
        post_renders_hooks: spec.get("postRenderStrategy").str() != "nohooks",
    }
}
