//! Follows Applications level by level, since each may send more.

use std::path::PathBuf;
use std::sync::Arc;

use kratchet_core::Releases;
use kratchet_syntax::Value;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::project::Projects;
use super::source::{Application, Yield};
use super::tool::Argo;
use super::{IN_CLUSTER, KINDS, is_declaration, set, sources_of};
use crate::bundle::delivery::{self, Claim, DEEPEST, Declared, MOST_BUNDLES, Remark, Repositories, text};
use crate::bundle::{Bundle, BundleId, Gathering};
use crate::input::{Rendering, Role, Source};
use crate::outside::Tree;

pub struct Following<'a> {
    repositories: &'a Repositories<'a>,
    pub claim: Claim,
    pub projects: Projects,
    waiting: Vec<(Declared, Arc<Lineage>)>,
    met: FxHashSet<Key>,
    ids: FxHashSet<BundleId>,
    /// The folders below those that are read without `recurse`.
    unentered: Vec<PathBuf>,
    is_all_known: bool,
}

/// A kind and name, the cluster that holds it, and its spec. A file need not tell the namespace.
type Key = (String, Arc<str>, Value);

fn key_of(declared: &Declared, above: &Lineage) -> Key {
    (format!("{} {}", declared.kind(), declared.name()), above.home.clone(), declared.spec().clone())
}

/// What leads to an Application.
struct Lineage {
    /// The folder of what was applied by hand. Two installations of Argo CD may use the same names.
    origin: String,
    /// The cluster of the Argo CD that acts on it.
    home: Arc<str>,
    names: Vec<String>,
}

impl<'a> Following<'a> {
    pub fn new(repositories: &'a Repositories<'a>) -> Self {
        let (claim, projects, waiting, met, ids, unentered) = Default::default();
        Self { repositories, claim, projects, waiting, met, ids, unentered, is_all_known: true }
    }

    pub fn start_at(&mut self, declared: Declared, origin: &str, home: Arc<str>) {
        self.waiting.push((declared, Arc::new(Lineage { origin: origin.into(), home, names: Vec::new() })));
    }

    pub fn follow(&mut self, gathering: &mut Gathering<'_>) {
        while !self.waiting.is_empty() {
            let (level, repositories) = (self.next_level(gathering), self.repositories);
            let read = |(declared, bundle, _): &(Declared, Arc<Bundle>, Lineage)| {
                Application { declared, bundle, repository: repositories.around(declared.source.path()) }.read()
            };
            let yields: Vec<Yield> = level.par_iter().map(read).collect();
            let (first, tree, mut releases) = (gathering.sources.len(), gathering.tree, Vec::new());
            for ((declared, bundle, _), made) in level.iter().zip(yields) {
                made.remarks.into_iter().for_each(|remark| self.tell(declared, bundle, remark, gathering));
                made.read.iter().for_each(|file| self.claim.take(tree, file));
                self.claim.take_members(tree, made.members);
                self.claim.leave_out(tree, &made.left_out);
                self.unentered.extend(made.unentered);
                gathering.sources.extend(managed_namespace(declared, bundle).into_iter().chain(made.sources));
                releases.extend(made.releases);
            }
            delivery::render(gathering, releases);

            let senders =
                level.into_iter().map(|(declared, bundle, it)| (bundle.id.clone(), (declared, bundle, Arc::new(it))));
            let senders: FxHashMap<_, _> = senders.collect();
            let sent: Vec<_> =
                gathering.sources[first..].par_iter().flat_map_iter(|it| Declared::in_source(it, &KINDS)).collect();
            for child in sent {
                let id = &child.source.bundle.id;
                let of_chart = || senders.get(&BundleId { name: id.name.rsplit_once('#')?.0.into(), ..id.clone() });
                let Some((declared, bundle, lineage)) = senders.get(id).or_else(of_chart) else { continue };
                let (names, name) = (&lineage.names, child.name());
                let is_met = child.kind() == "Application" && self.met.contains(&key_of(&child, lineage));
                let first = names.iter().position(|it| is_met && it == name);
                // One that sends itself is how Argo CD is told to manage its own root.
                match first {
                    Some(first) if first + 1 < names.len() => {
                        let circle = format!("sends what sends it: {} -> {name}", names[first..].join(" -> "));
                        self.tell(declared, bundle, Remark::Cycle(circle), gathering);
                    }
                    Some(_) => {}
                    None => self.waiting.push((child, lineage.clone())),
                }
            }
        }
    }

    /// What could not be expanded may send the folders that were not entered, so then those stay in the walk.
    pub fn finish(mut self, tree: &dyn Tree) -> Claim {
        if self.is_all_known {
            self.claim.leave_out(tree, &self.unentered);
        }
        self.claim
    }

    fn tell(&mut self, declared: &Declared, bundle: &Bundle, remark: Remark, gathering: &mut Gathering<'_>) {
        self.is_all_known &= !matches!(remark, Remark::Unknown(_));
        gathering.rulings.push(declared.ruling(bundle, remark));
    }

    fn next_level(&mut self, gathering: &mut Gathering<'_>) -> Vec<(Declared, Arc<Bundle>, Lineage)> {
        let mut level = Vec::new();
        for (declared, above) in std::mem::take(&mut self.waiting) {
            if !is_declaration(&declared) || !self.met.insert(key_of(&declared, &above)) {
                continue;
            }
            let repository = self.repositories.around(declared.source.path());
            let mut expansion = set::expand(&declared, repository);
            if above.names.len() >= DEEPEST || self.ids.len() + expansion.applications.len() > MOST_BUNDLES {
                (expansion.applications, expansion.remarks) = (Vec::new(), vec![Remark::too_many()]);
            }
            let id =
                BundleId { kind: "applicationset", name: declared.full_name(), variant: above.origin.as_str().into() };
            let of_set = Bundle { id, ..Bundle::at("", declared.source.path()) };
            expansion.remarks.into_iter().for_each(|remark| self.tell(&declared, &of_set, remark, gathering));
            self.claim.leave_out(gathering.tree, &expansion.left_out);
            for application in expansion.applications {
                let path = sources_of(application.spec()).iter().find_map(|source| text(source, "path"));
                let place = path.map_or_else(|| application.source.path().to_owned(), |path| repository.path(path));
                let bundle = self.bundle_of(&application, place, &above);
                let names = [above.names.as_slice(), &[application.name().to_owned()]].concat();
                level.push((
                    application,
                    Arc::new(bundle),
                    Lineage { origin: above.origin.clone(), home: above.home.clone(), names },
                ));
            }
        }
        level
    }

    fn bundle_of(&mut self, application: &Declared, place: PathBuf, above: &Lineage) -> Bundle {
        let destination = application.spec().get("destination");
        let named = text(destination, "name").or(text(destination, "server")).unwrap_or(IN_CLUSTER);
        let is_home = named == IN_CLUSTER || named.starts_with("https://kubernetes.default.svc");
        let cluster = if is_home { above.home.clone() } else { named.into() };
        // A root and a file's name tell namesakes apart, whichever of them is met first.
        let file = application.source.path().file_name().unwrap_or_default().to_string_lossy();
        let variant = format!("{cluster} {} {} {file}", above.origin, above.names.first().map_or("", String::as_str));
        let mut id = BundleId { kind: "argo", name: application.full_name(), variant: variant.into() };
        while !self.ids.insert(id.clone()) {
            id.variant += &place.to_string_lossy();
        }
        let (namespace, tool) =
            (text(destination, "namespace").map(str::to_owned), Argo::of(application.spec(), self.projects.clone()));
        Bundle { id, cluster: Some(cluster), namespace, tool: Some(Arc::new(tool)), ..Bundle::at("", &place) }
    }
}

/// The namespace that Argo CD makes, where its labels can matter to admission.
fn managed_namespace(declared: &Declared, bundle: &Arc<Bundle>) -> Option<Source> {
    let policy = declared.spec().get("syncPolicy");
    policy.get("syncOptions").items().iter().find(|option| option.str() == "CreateNamespace=true")?;
    let mut metadata = policy.get("managedNamespaceMetadata").if_set()?.clone();
    metadata.set("name", bundle.namespace.as_deref()?);
    let object = Value::from([("apiVersion", "v1".into()), ("kind", "Namespace".into()), ("metadata", metadata)]);
    let rendering = Rendering {
        program: "Argo CD",
        releases: Releases::ALL,
        templates: Default::default(),
        has_plain_inputs: false,
    };
    Some(Source::new(
        declared.source.name.clone(),
        object.to_string(),
        Role::Rendered(Arc::new(rendering)),
        bundle.clone(),
    ))
}
