//! HelmReleases, in whichever bundle they are.

use std::sync::Arc;

use kratchet_syntax::Value;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::checkout::Sources;
use super::cluster::destination;
use super::objects::{KINDS, Objects, shown};
use super::tool::Flux;
use super::{MARK, build, is_kustomization, values};
use crate::bundle::delivery::{self, DEEPEST, Declared, Remark, Repositories, Unknowns, split_oci, text};
use crate::bundle::helm::{ChartSource, CrdPolicy, FluxManner, Manner, Release};
use crate::bundle::{Bundle, BundleId, Gathering};
use crate::outside::{RemoteChart, Values};

const GROUP: &str = "helm.toolkit.fluxcd.io";
const LONGEST_NAME: usize = 53;

/// Objects that see each other.
#[derive(PartialEq, Eq, Hash)]
enum Scope {
    Cluster(Option<Arc<str>>),
    Bundle(BundleId),
}

/// A chart may make HelmReleases in its turn.
pub fn gather(gathering: &mut Gathering<'_>) {
    let texts = gathering.walk.files.iter().filter_map(|file| file.text.as_ref());
    let texts: Vec<_> = texts.chain(gathering.sources.iter().map(|source| &source.text)).collect();
    if !texts.par_iter().any(|text| text.contains(GROUP)) {
        return;
    }
    let repositories = Repositories::of(gathering.tree, gathering.selection);
    let (mut all, mut sources_read) = (Declared::in_walk(gathering, "kind", &KINDS), 0);
    let (mut objects_read, mut rendered) = (0, FxHashSet::default());
    for depth in 0..=DEEPEST {
        let new = gathering.sources[sources_read..].par_iter().filter(|it| depth == 0 || it.text.contains(MARK));
        all.par_extend(new.flat_map_iter(|source| Declared::in_source(source, &KINDS)));
        let (anywhere, scopes) = (Objects::sources_among(&all), by_scope(&all));
        for declared in all[objects_read..].iter().filter(|it| depth > 0 && is_kustomization(it)) {
            let remark = Remark::Unknown("was not followed, since it comes from a chart".into());
            gathering.rulings.push(declared.ruling(&Bundle::at("flux", declared.source.path()), remark));
        }
        let mut releases = Vec::new();
        for declared in all[objects_read..].iter().filter(|it| is_release(it)) {
            let (bundle, parent) = (bundle_of(declared), &declared.source.bundle);
            if !rendered.insert(bundle.id.clone()) {
                continue;
            }
            let near = [Scope::Bundle(parent.id.clone()), Scope::Cluster(parent.cluster.clone())];
            let near: Vec<_> = near.iter().filter_map(|scope| scopes.get(scope)).collect();
            let repository = repositories.around(declared.source.path());
            let sources = Sources { repository, own: near.last().copied().unwrap_or(&anywhere), anywhere: &anywhere };
            let result =
                if depth == DEEPEST { Err(Remark::too_many()) } else { release_of(declared, &bundle, &near, sources) };
            let remark = match &result {
                Err(remark) => Some(remark.clone()),
                Ok(_) if declared.spec().get("suspend").bool() => Some(Remark::Suspended),
                Ok((_, it)) => it.values.as_ref().map(|what| Remark::Unknown(format!("was rendered without {what}"))),
            };
            gathering.rulings.extend(remark.map(|remark| declared.ruling(&bundle, remark)));
            releases.extend(result.ok());
        }
        if releases.is_empty() {
            return;
        }
        (objects_read, sources_read) = (all.len(), gathering.sources.len());
        delivery::render(gathering, releases);
    }
}

/// A patch for one may have no chart.
fn is_release(declared: &Declared) -> bool {
    declared.is(GROUP, "HelmRelease") && (declared.spec().has("chart") || declared.spec().has("chartRef"))
}

fn by_scope(all: &[Declared]) -> FxHashMap<Scope, Objects> {
    let mut scopes = FxHashMap::<_, Objects>::default();
    for object in all {
        let bundle = &object.source.bundle;
        for scope in [Scope::Bundle(bundle.id.clone()), Scope::Cluster(bundle.cluster.clone())] {
            scopes.entry(scope).or_default().add(object);
        }
    }
    scopes
}

fn bundle_of(declared: &Declared) -> Bundle {
    let (spec, parent) = (declared.spec(), &declared.source.bundle);
    let variant = match &parent.cluster {
        Some(cluster) if parent.id.kind == "flux" => cluster.to_string(),
        _ if parent.is_folder() => Bundle::at("", declared.source.path()).id.name,
        _ => format!("{} {}", parent.id, parent.id.variant),
    };
    let namespace = text(spec, "targetNamespace").or(Some(declared.namespace()).filter(|it| !it.is_empty()));
    Bundle {
        id: BundleId { kind: "helmrelease", name: declared.full_name(), variant },
        cluster: destination(declared, parent.cluster.clone()),
        namespace: namespace.map(str::to_owned),
        tool: spec.get("suspend").bool().then(|| Arc::new(Flux::of(spec, false)) as _),
        ..Bundle::at("helmrelease", &parent.place)
    }
}

fn release_of(
    declared: &Declared,
    bundle: &Bundle,
    near: &[&Objects],
    sources: Sources<'_>,
) -> Result<(Release, Unknowns), Remark> {
    let (spec, mut unknowns) = (declared.spec(), Unknowns::default());
    let find_near = |reference: &Value, namespace: &str| near.iter().find_map(|it| it.find(reference, namespace));
    let find = |reference: &Value, namespace: &str| {
        let absence = || unrendered(format!("{} is not in the repository", shown(reference)));
        find_near(reference, namespace).or_else(|| sources.find(reference, namespace)).cloned().ok_or_else(absence)
    };
    let (chart, values) = match spec.get("chartRef").if_set().map(|it| find(it, declared.namespace())).transpose()? {
        Some(source) if source.kind() == "OCIRepository" => {
            (ChartSource::Remote(in_registry(source.spec())), Vec::new())
        }
        Some(source) if source.kind() == "HelmChart" => {
            chart_of(source.spec(), source.namespace(), sources, find, &mut unknowns)?
        }
        Some(_) => return Err(unrendered(format!("{} is put together in the cluster", shown(spec.get("chartRef"))))),
        None => chart_of(spec.get("chart").get("spec"), declared.namespace(), sources, find, &mut unknowns)?,
    };
    if let ChartSource::Remote(chart) = &chart
        && [&chart.repository, &chart.name].into_iter().chain(&chart.version).any(|it| it.contains("${"))
    {
        return Err(unrendered("the address or version of its chart has a variable".into()));
    }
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
    values::add(declared, |reference| find_near(reference, declared.namespace()), &mut release, &mut unknowns);
    Ok((release, unknowns))
}

fn unrendered(why: String) -> Remark {
    Remark::Unknown(format!("was not rendered, since {why}"))
}

fn in_registry(source: &Value) -> RemoteChart {
    let ((repository, name), pin) = (split_oci(source.get("url").str()), source.get("ref"));
    let version = text(pin, "semver").or(text(pin, "tag")).map(str::to_owned);
    RemoteChart { repository, name, version, digest: text(pin, "digest").map(str::to_owned), is_in_git: false }
}

/// `spec` is that of a HelmChart. Gives its `valuesFiles` too.
fn chart_of(
    spec: &Value,
    namespace: &str,
    sources: Sources<'_>,
    find: impl Fn(&Value, &str) -> Result<Declared, Remark>,
    unknowns: &mut Unknowns,
) -> Result<(ChartSource, Vec<Values>), Remark> {
    let (reference, name, repository) = (spec.get("sourceRef"), spec.get("chart").str(), sources.repository);
    let (kind, files) = (reference.get("kind").str(), spec.get("valuesFiles").items());
    if let Some(checkout) =
        (kind == "GitRepository").then(|| sources.checkout(reference, namespace, name).ok()).flatten()
    {
        let existing = |name: &str| {
            let path = checkout.path(repository, name);
            let absence = Remark::Missing(format!("needs {name}, which is not in the repository"));
            repository
                .tree
                .kind(&path)
                .map(|_| path)
                .map_err(|_| absence.denying_only_if(checkout.is_exact && !name.contains("${")))
        };
        let is_wanted = |file: &Result<_, _>| file.is_ok() || !spec.get("ignoreMissingValuesFiles").bool();
        let values = files.iter().map(|file| existing(file.str()).map(Values::File)).filter(is_wanted);
        return Ok((ChartSource::Path(existing(name)?), values.collect::<Result<_, _>>()?));
    }
    let source = find(reference, namespace)?;
    let version = match kind {
        "HelmRepository" => text(spec, "version"),
        "GitRepository" => {
            ["commit", "name", "semver", "tag", "branch"].iter().find_map(|it| text(source.spec().get("ref"), it))
        }
        _ => return Err(unrendered(format!("its chart is in {}", shown(reference)))),
    };
    if files.iter().any(|file| file.str().trim_start_matches("./") != "values.yaml") {
        unknowns.values = Some("its valuesFiles".into());
    }
    let (repository, version) = (source.spec().get("url").str().into(), version.map(str::to_owned));
    let chart =
        RemoteChart { repository, name: name.into(), version, digest: None, is_in_git: kind == "GitRepository" };
    Ok((ChartSource::Remote(chart), Vec::new()))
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
        forces: upgrade.get("force").bool(),
    }
}
