//! Gathers what a suite needs: its releases, packs, CRDs and context.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use kratchet_catalog::Resource;
use kratchet_core::did_you_mean;
use kratchet_engine::Identity;
use kratchet_syntax::Value;
use kratchet_workspace::input::{self, Item, Source};
use kratchet_workspace::outside::Files;
use kratchet_workspace::{ClusterOptions, Notices, Target, Workspace};
use rustc_hash::FxHashMap;

use super::crds::{Crd, Shelf};
use super::gates;
use super::object::{Lines, Object};
use super::suite::{Setting, Suite, Test, Written};

/// Where OpenShift's generator puts CRDs, from a folder above the suite.
const GENERATED: &str = "zz_generated.crd-manifests";

pub struct Plan<'a> {
    pub suite: Suite,
    pub target: Target<'a>,
    /// Otherwise an error may be worded as any release words it.
    pub has_chosen_releases: bool,
    /// The editions of the CRD that the suite names, as far as they fit its feature gates.
    pub subjects: Vec<Arc<Crd>>,
    /// The CRDs of the other kinds that its objects have.
    pub others: Vec<Arc<Crd>>,
}

/// One edition of the CRD under test, and the version that it serves.
pub type Edition<'a> = Option<(&'a Arc<Crd>, &'a str)>;

pub struct Planner<'a> {
    workspace: &'a Workspace<'a>,
    options: &'a ClusterOptions,
    installed: Vec<Arc<Shelf>>,
    inputs: Vec<Arc<Source>>,
    /// Most runs never need it.
    shelf_of_inputs: Option<Arc<Shelf>>,
    shelves: FxHashMap<PathBuf, Arc<Shelf>>,
    objects: FxHashMap<PathBuf, Vec<Object>>,
}

impl Plan<'_> {
    pub fn editions(&self) -> Vec<Edition<'_>> {
        if self.suite.crd_name.is_none() {
            return vec![None];
        }
        let versions: BTreeSet<_> = self.suite.tests.iter().map(|test| self.version_of(test)).collect();
        self.subjects.iter().flat_map(|crd| versions.iter().map(move |version| Some((crd, *version)))).collect()
    }

    pub fn version_of<'a>(&'a self, test: &'a Test) -> &'a str {
        self.suite.version.as_ref().map_or(test.initial.version(), |version| &version.value)
    }
}

impl<'a> Planner<'a> {
    pub fn new(
        workspace: &'a Workspace<'a>,
        options: &'a ClusterOptions,
        inputs: Vec<Arc<Source>>,
        notices: &mut Notices,
    ) -> Result<Self> {
        let (installed, shelves, objects) = Default::default();
        let mut planner = Self { workspace, options, installed, inputs, shelf_of_inputs: None, shelves, objects };
        for path in workspace.target(options, None)?.crd_paths() {
            let shelf = planner.named_shelf(path, notices).context("--crd")?;
            planner.installed.push(shelf);
        }
        Ok(planner)
    }

    pub fn plan(&mut self, mut suite: Suite, notices: &mut Notices) -> Result<Plan<'a>> {
        let file = suite.file.clone();
        for setting in std::iter::once(&mut suite.setting).chain(suite.tests.iter_mut().map(|test| &mut test.setting)) {
            self.read_context(&file, setting)?;
        }
        let mut own = Vec::new();
        for Written { value: path, line } in &suite.crd_paths {
            own.push(self.named_shelf(path, notices).with_context(|| format!("{file}:{line}"))?);
        }
        if let [only] = &own.iter().flat_map(|shelf| &shelf.crds).collect::<Vec<_>>()[..] {
            suite.crd_name.get_or_insert(Written { value: only.name().into(), line: suite.crd_paths[0].line });
        }
        let generated = self.above(&suite, GENERATED, 3).map(|folder| self.shelf(&folder, notices));
        let places = [own, self.installed.clone(), Vec::from_iter(generated)];

        let subjects = self.subjects(&suite, &places, notices)?;
        let mut others = Vec::new();
        for (group, kind) in other_kinds(&suite, subjects.first()) {
            others.extend(self.find(&suite, &places, |crd| crd.group_and_kind() == (&group, &kind)).into_iter().next());
        }
        let options = self.options_of(&suite);
        let target = self.workspace.target(&options, None).with_context(|| format!("{file}:{}", suite.line))?;
        let is_configured = self.workspace.settings.kubernetes_version.names().next().is_some();
        Ok(Plan { suite, target, has_chosen_releases: is_configured || !options.versions.is_empty(), subjects, others })
    }

    /// The command line wins over the suite, and that over the settings.
    fn options_of(&self, suite: &Suite) -> ClusterOptions {
        let mut options = self.options.clone();
        if options.versions.is_empty() {
            options.versions = suite.releases.clone();
        }
        if options.packs.is_empty() {
            options.packs = suite.packs.clone();
        }
        options.feature_gates.splice(..0, suite.server_gates.iter().cloned());
        options
    }

    fn subjects(&mut self, suite: &Suite, places: &[Vec<Arc<Shelf>>], notices: &mut Notices) -> Result<Vec<Arc<Crd>>> {
        let Some(Written { value: name, line }) = &suite.crd_name else {
            let patches = suite.tests.iter().find_map(|test| test.patches.as_ref());
            let needless = |it: &Object| Err(suite.error(it.line(), "`initialCRDPatches` needs the suite's `crdName`"));
            return patches.map_or(Ok(Vec::new()), needless);
        };
        let editions = self.find(suite, places, |crd| crd.name() == name);
        if editions.is_empty() {
            let inputs = self.inputs();
            let known = places.iter().flatten().chain([&inputs]).flat_map(|shelf| &shelf.crds);
            let hint = match (did_you_mean(name, known.map(|crd| crd.name())), inputs.faults.first()) {
                (hint, _) if !hint.is_empty() => hint,
                (_, Some(fault)) => format!("; it may be the one that cannot be read at {fault}"),
                _ => "; name its file with `crd` or --crd".into(),
            };
            return Err(suite.error(*line, format!("found no CRD named {name:?}{hint}")));
        }
        let folder = self.above(suite, gates::FOLDER, usize::MAX).filter(|_| !suite.feature_gates.is_empty());
        let lists = folder.map(|folder| self.objects(&folder)).transpose()?.unwrap_or_default();
        let lists: Vec<Value> = lists.iter().map(|list| list.value.clone()).collect();
        // There is nothing to choose among, nor to choose by.
        if lists.is_empty() && editions.len() == 1 {
            return Ok(editions);
        }
        let mut fitting = Vec::new();
        for crd in editions {
            fitting.extend(gates::fits(suite, &crd, &lists)?.then_some(crd));
        }
        if fitting.is_empty() {
            let why = "no edition of this CRD fits the suite's feature gates, so its tests are skipped";
            notices.warnings.push(suite.error(*line, why).to_string());
        }
        Ok(fitting)
    }

    /// Those of the first place that has any, or else those of the inputs that are nearest to the suite.
    fn find(&mut self, suite: &Suite, places: &[Vec<Arc<Shelf>>], is_it: impl Fn(&Crd) -> bool) -> Vec<Arc<Crd>> {
        let among = |shelves: &[Arc<Shelf>]| -> Vec<_> {
            shelves.iter().flat_map(|shelf| &shelf.crds).filter(|crd| is_it(crd)).cloned().collect()
        };
        places.iter().map(|shelves| among(shelves)).find(|found| !found.is_empty()).unwrap_or_else(|| {
            let mut found = among(&[self.inputs()]);
            let own = self.files().resolve(Path::new(&suite.file));
            let nearness = |crd: &Arc<Crd>| {
                let path = self.files().resolve(crd.path());
                let shared = path.iter().zip(&own).take_while(|(left, right)| left == right).count();
                // Beside the generated CRDs lie the fragments that they are made of.
                (shared, path.parent().is_some_and(|folder| folder.ends_with(GENERATED)))
            };
            let best = found.iter().map(nearness).max();
            found.retain(|crd| Some(nearness(crd)) == best);
            found
        })
    }

    /// A folder in the suite's own or in one above it, from the working folder if it lies below that.
    fn above(&self, suite: &Suite, name: &str, most_steps: usize) -> Option<PathBuf> {
        let (files, path) = (self.files(), self.files().resolve(Path::new(&suite.file)));
        let mut candidates = path.ancestors().skip(1).take(most_steps).map(|folder| folder.join(name));
        let found = candidates.find(|folder| files.is_folder(folder))?;
        Some(found.strip_prefix(files.resolve(Path::new("."))).unwrap_or(&found).into())
    }

    fn files(&self) -> &'a dyn Files {
        self.workspace.tree
    }

    fn inputs(&mut self) -> Arc<Shelf> {
        self.shelf_of_inputs.get_or_insert_with(|| Shelf::of(&self.inputs).into()).clone()
    }

    fn named_shelf(&mut self, path: &Path, notices: &mut Notices) -> Result<Arc<Shelf>> {
        if path != "-" {
            self.files().kind(path).with_context(|| format!("cannot read {}", path.display()))?;
        }
        let shelf = self.shelf(path, notices);
        anyhow::ensure!(!shelf.crds.is_empty(), "found no CustomResourceDefinition in {}", path.display());
        Ok(shelf)
    }

    fn shelf(&mut self, path: &Path, notices: &mut Notices) -> Arc<Shelf> {
        let files = self.files();
        let read = || {
            let shelf = Shelf::of(&input::read_all(files, &[path.into()], &mut notices.errors));
            notices.errors.extend(shelf.faults.iter().map(|fault| anyhow::anyhow!("cannot read the CRD in {fault}")));
            Arc::new(shelf)
        };
        self.shelves.entry(files.resolve(path)).or_insert_with(read).clone()
    }

    fn read_context(&mut self, file: &str, setting: &mut Setting) -> Result<()> {
        let mut objects = Vec::new();
        for Written { value: path, line } in std::mem::take(&mut setting.paths) {
            objects.extend_from_slice(self.objects(&path).with_context(|| format!("{file}:{line}"))?);
        }
        setting.objects.splice(..0, objects);
        Ok(())
    }

    fn objects(&mut self, path: &Path) -> Result<&[Object]> {
        if !self.objects.contains_key(path) {
            self.objects.insert(path.into(), read_objects(self.files(), path)?);
        }
        Ok(&self.objects[path])
    }
}

fn read_objects(files: &dyn Files, path: &Path) -> Result<Vec<Object>> {
    let (mut objects, mut errors) = (Vec::new(), Vec::new());
    let sources = input::read_all(files, &[path.into()], &mut errors);
    for piece in input::pieces(&sources) {
        piece.read(|item| match item {
            Item::Object { document, value, .. } => {
                let lines = Lines::of(&piece.source.name, &document, value.position, 0).into();
                objects.push(Object { value, lines });
            }
            Item::Broken(error) => errors.push(anyhow::anyhow!("cannot read {}: {error}", piece.place(error.position))),
            Item::RefusedList(_) | Item::Skipped(_) => {}
        });
    }
    match errors.into_iter().next() {
        Some(error) => Err(error),
        None if objects.is_empty() => anyhow::bail!("found no object in {}", path.display()),
        None => Ok(objects),
    }
}

/// The custom kinds of a suite's objects, but for the one under test.
fn other_kinds(suite: &Suite, subject: Option<&Arc<Crd>>) -> BTreeSet<(String, String)> {
    let of_tests = suite.tests.iter().flat_map(|test| test.setting.objects.iter().chain([&test.initial]));
    let values = suite.setting.objects.iter().chain(of_tests).map(|object| &object.value);
    let custom = values.filter(|it| Resource::find(it.get("apiVersion").str(), it.get("kind").str()).is_none());
    let identities = custom.map(|value| Identity::of(value, ""));
    let others = identities.filter(|it| subject.is_none_or(|crd| crd.group_and_kind() != (&it.group, &it.kind)));
    others.map(|it| (it.group.into(), it.kind.into())).collect()
}
