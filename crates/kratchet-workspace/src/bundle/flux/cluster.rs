//! Follows the Kustomizations of one root, level by level.

use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::build::{Built, build};
use super::checkout::Sources;
use super::objects::{KINDS, Objects};
use super::tool::Flux;
use super::variables::PostBuild;
use super::{BOOTSTRAP, KUSTOMIZE, dependencies, is_kustomization, refusals};
use crate::bundle::delivery::{Claim, DEEPEST, Declared, MOST_BUNDLES, Remark, Repository, text};
use crate::bundle::{Bundle, BundleId, Gathering, Ruling};

/// How much is known of what leads to a root.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Bootstrapped,
    /// Nothing in the repository sends its Kustomizations.
    ByHand,
    /// What sends them may lie outside the walk, and patch them.
    PartlySeen,
    /// No bootstrapped cluster reaches them, so they may be an example or an archive.
    Stray,
}

pub struct Cluster<'a> {
    name: Arc<str>,
    repository: Repository<'a>,
    anywhere: &'a Objects,
    pub standing: Standing,
    /// Its Flux is seen to refuse a variable without a value.
    is_strict: bool,
    objects: Objects,
    /// By their full names.
    met: IndexMap<String, (Declared, Bundle)>,
    unbuilt: Vec<Job>,
    /// Resolved.
    pub built_folders: FxHashSet<PathBuf>,
}

struct Job {
    declared: Declared,
    bundle: Bundle,
    /// The full names of those that lead to it, and its own.
    lineage: Vec<String>,
}

impl<'a> Cluster<'a> {
    pub fn new(name: Arc<str>, repository: Repository<'a>, anywhere: &'a Objects, standing: Standing) -> Self {
        let (objects, met, unbuilt, built_folders) = Default::default();
        Self { name, repository, anywhere, standing, is_strict: false, objects, met, unbuilt, built_folders }
    }

    pub fn start_at(&mut self, declared: Vec<Declared>) {
        for object in declared {
            self.objects.replace(&object);
            if is_kustomization(&object) {
                self.enqueue(object, self.name.clone(), &[]);
            }
        }
    }

    /// A Kustomization waits for its source and its variables for as long as another may still bring them.
    pub fn follow(&mut self, claim: &mut Claim, gathering: &mut Gathering<'_>) {
        let mut waiting = Vec::<(Job, Built)>::new();
        while !self.unbuilt.is_empty() || !waiting.is_empty() {
            let mut unbuilt = std::mem::take(&mut self.unbuilt);
            let mut level: Vec<_> = unbuilt.extract_if(.., |job| self.has_source(&job.declared)).collect();
            if level.is_empty() && waiting.is_empty() {
                level.append(&mut unbuilt);
            }
            self.unbuilt = unbuilt;
            let is_stuck = level.is_empty();
            let results: Vec<_> = level.par_iter_mut().map(|job| self.build(job)).collect();
            for (job, result) in level.into_iter().zip(results) {
                match result {
                    Some(Ok(built)) => {
                        let sent =
                            built.made.sources.iter().flat_map(|it| Declared::in_source(it, &["ConfigMap", "Secret"]));
                        sent.filter(|it| !it.value.to_string().contains("${")).for_each(|it| self.objects.replace(&it));
                        waiting.push((job, built));
                    }
                    Some(Err(remark)) => gathering.rulings.push(job.declared.ruling(&job.bundle, remark)),
                    None => {}
                }
            }
            let is_ready = |(job, _): &mut (Job, Built)| !self.post_build(&job.declared).lacks_a_source;
            let mut ready: Vec<_> = waiting.extract_if(.., is_ready).collect();
            if is_stuck && ready.is_empty() {
                let may_bring_more =
                    |(_, built): &mut (Job, Built)| built.made.sources.iter().any(|it| it.text.contains(KUSTOMIZE));
                ready.extend(waiting.extract_if(.., may_bring_more));
                if ready.is_empty() {
                    ready.append(&mut waiting);
                }
            }
            ready.into_iter().for_each(|(job, built)| self.send(job, built, claim, gathering));
        }
    }

    /// The Kustomizations that wait in a circle, or for one that is nowhere.
    pub fn endless_waits(&self) -> Vec<Ruling> {
        let ruling = |circle: Vec<&str>| {
            let (declared, bundle) = self.met.get(*circle.first()?)?;
            let remark =
                Remark::Deadlock(format!("is never applied, since it depends on itself: {}", circle.join(" -> ")));
            Some(declared.ruling(bundle, remark.denying_only_if(self.standing != Standing::Stray)))
        };
        // One without a namespace may get any.
        let is_met = |name: &String| {
            let bare = name.rsplit('/').next().unwrap_or_default();
            self.met.contains_key(name) || self.met.contains_key(bare) || name == bare || name.contains("${")
        };
        let in_vain = |(declared, bundle): &(Declared, Bundle)| {
            let absent = dependencies::awaited_by(declared).find(|name| !is_met(name))?;
            let remark =
                Remark::Awaits(format!("waits for the Kustomization {absent}, which this cluster is not sent"));
            Some(declared.ruling(bundle, remark))
        };
        let waiting = self.met.values().filter(|_| self.standing == Standing::Bootstrapped).filter_map(in_vain);
        dependencies::circles(&self.met).into_iter().filter_map(ruling).chain(waiting).collect()
    }

    fn enqueue(&mut self, declared: Declared, cluster: Arc<str>, above: &[String]) {
        let name = declared.full_name();
        if self.met.contains_key(&name) {
            return;
        }
        let id = BundleId { kind: "flux", name: name.clone(), variant: (*self.name).into() };
        let (place, cluster) = (declared.source.path().to_owned(), destination(&declared, Some(cluster)));
        let bundle = Bundle { id, cluster, ..Bundle::at("flux", &place) };
        self.met.insert(name.clone(), (declared.clone(), bundle.clone()));
        self.unbuilt.push(Job { declared, bundle, lineage: [above, &[name]].concat() });
    }

    fn has_source(&self, declared: &Declared) -> bool {
        let reference = declared.spec().get("sourceRef");
        reference.get("name").str() == BOOTSTRAP || self.objects.find(reference, declared.namespace()).is_some()
    }

    fn may_be_patched(&self) -> bool {
        matches!(self.standing, Standing::PartlySeen | Standing::Stray)
    }

    fn post_build(&self, declared: &Declared) -> PostBuild<'a> {
        PostBuild::of(declared, &self.objects, self.may_be_patched(), self.repository.selection.variables.as_ref())
    }

    /// `None` for a folder that the user has set aside.
    fn build(&self, Job { declared, bundle, lineage }: &mut Job) -> Option<Result<Built, Remark>> {
        if lineage.len() > DEEPEST || self.met.len() > MOST_BUNDLES {
            return Some(Err(Remark::too_many()));
        }
        let (repository, path) = (self.repository, declared.spec().get("path").str());
        let sources = Sources { repository, own: &self.objects, anywhere: self.anywhere };
        let checkout = match sources.checkout(declared.spec().get("sourceRef"), declared.namespace(), path) {
            Ok(checkout) => checkout,
            Err(source) => return Some(Err(Remark::Unknown(format!("was not built, since it reads {source}")))),
        };
        bundle.place = checkout.path(repository, path);
        if repository.is_set_aside(&bundle.place) {
            return None;
        }
        let is_exact = checkout.is_exact && repository.has_sure_top();
        let is_sure = is_exact && self.standing != Standing::Stray && !declared.spec().get("suspend").bool();
        let weigh = |remark: Remark| remark.denying_only_if(is_sure);
        let built = build(repository, declared, &checkout, bundle).map_err(weigh);
        Some(built.map(|built| Built { remark: built.remark.map(weigh), ..built }))
    }

    fn send(
        &mut self,
        job: Job,
        Built { made, remark, left_out }: Built,
        claim: &mut Claim,
        gathering: &mut Gathering<'_>,
    ) {
        let (Job { declared, bundle, lineage }, tree, mut sources) = (job, self.repository.tree, made.sources);
        let (post_build, mut has_open_variables) = (self.post_build(&declared), self.may_be_patched());
        let controller = sources.iter().find_map(|source| refusals::installs_strict_controller(&source.text));
        self.is_strict = controller.filter(|_| !declared.spec().has("kubeConfig")).unwrap_or(self.is_strict);
        let mut refusal = refusals::of_names(&post_build).filter(|_| !sources.is_empty());
        for source in sources.iter_mut().filter(|source| source.rendering().is_some()) {
            let substituted = post_build.substitute(&mut source.text);
            has_open_variables |= substituted.has_open_variables;
            refusal = refusal.or_else(|| Some(refusals::of_unset(&substituted.unset?, source, self.is_strict)));
        }
        let (is_whole, is_exact) = (!self.may_be_patched(), self.repository.selection.is_write_chosen);
        let tool = Flux { has_open_variables, is_whole, is_exact, ..Flux::of(declared.spec()) };
        let bundle = Arc::new(Bundle { tool: Some(Arc::new(tool)), ..bundle });
        sources.iter_mut().for_each(|source| source.bundle = bundle.clone());
        let sent: Vec<_> = sources.iter().flat_map(|source| Declared::in_source(source, &KINDS)).collect();
        let refusals = [refusal, refusals::of_encryption(&declared, &sent)].into_iter().flatten();
        let remarks = match declared.spec().get("suspend").bool() {
            true => vec![Remark::Suspended],
            false => refusals.filter(|_| is_whole).collect(),
        };
        gathering.rulings.extend(remark.into_iter().chain(remarks).map(|it| declared.ruling(&bundle, it)));

        for object in sent {
            self.objects.replace(&object);
            if !is_kustomization(&object) {
                continue;
            }
            // One that sends itself is how a cluster is bootstrapped.
            let name = object.full_name();
            if let Some(first) = lineage.iter().position(|it| *it == name).filter(|first| first + 1 < lineage.len()) {
                let circle = format!("sends what sends it: {} -> {name}", lineage[first..].join(" -> "));
                gathering.rulings.push(declared.ruling(&bundle, Remark::Cycle(circle)));
            }
            self.enqueue(object, bundle.cluster.clone().unwrap_or(self.name.clone()), &lineage);
        }
        claim.take_members(tree, made.members);
        claim.leave_out(tree, &left_out);
        self.built_folders.insert(tree.resolve(&bundle.place));
        gathering.sources.extend(sources);
    }
}

/// The cluster that a Kustomization or HelmRelease in this one sends to.
pub fn destination(declared: &Declared, own: Option<Arc<str>>) -> Option<Arc<str>> {
    let kubeconfig = declared.spec().get("kubeConfig");
    let name = ["secretRef", "configMapRef"].iter().find_map(|key| text(kubeconfig.get(key), "name"));
    name.map(|name| format!("{name} from {}", own.as_deref().unwrap_or("here")).into()).or(own)
}
