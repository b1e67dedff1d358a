//! For an editor: a repository is read once and [kept](Kept), and then one text at a time is judged against it.
//!
//! Nothing is rendered for it, so a file that Helm or Kustomize would change is judged only as a [part](part).

mod draft;
mod part;
mod remark;
mod standing;
mod text;

use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use draft::Memo;
use kratchet_engine::{Context, Definitions, World};
use kratchet_syntax::read;
pub use remark::{QuickFix, Remark, Weight};
use rustc_hash::{FxHashMap, FxHashSet, FxHasher};
use standing::{Standing, Standings};

use super::{Check, Options};
use crate::input::{self, Role, Source, Walk};
use crate::outside::{Base, Files};
use crate::pairing::Origin;
use crate::selection::Selection;
use crate::{Inputs, Notices, Workspace, definitions};

/// The kinds that bear on other objects, besides those that admission reads.
const STEERING_KINDS: [&str; 4] = ["CustomResourceDefinition", "Kustomization", "Application", "ApplicationSet"];

pub struct Kept<'a> {
    check: Check<'a>,
    standings: Standings<'a>,
    /// For each slot of the old objects, what lies in it today.
    slots: FxHashMap<u32, Vec<Arc<Source>>>,
    bearing_kinds: FxHashSet<String>,
    /// Then what admission finds missing may be sent by a chart or a kustomization.
    has_unrendered: bool,
}

impl<'a> Workspace<'a> {
    /// Where neither the options nor the settings name inputs, all of the working folder is read.
    pub fn keep(&self, mut options: Options<'_>, notices: &mut Notices) -> anyhow::Result<Kept<'a>> {
        if Selection::new(self, &options.inputs, "")?.roots().next().is_none() {
            options.inputs = Inputs { paths: vec![".".into()], ..options.inputs };
        }
        options.takes_unrendered_definitions = true;
        let mut check = self.check(&options, notices)?;
        let standings = Standings::of(self, &check);
        let resources: Vec<_> = check.sources.iter().filter(|it| standings.is_resource(it)).cloned().collect();
        options.base.inspect(|base| add_old_resources(&mut check, &resources, *base));

        let mut slots = FxHashMap::<_, Vec<_>>::default();
        let as_written = resources.iter().map(|it| Arc::new(part::as_written(&it.name, it.text.clone())));
        for source in check.sources.iter().cloned().chain(as_written) {
            check.old.slot_of(&source).into_iter().for_each(|slot| slots.entry(slot).or_default().push(source.clone()));
        }
        let has_unrendered = check.unseen.has_bundles();
        Ok(Kept { bearing_kinds: bearing_kinds(&check), check, standings, slots, has_unrendered })
    }
}

/// No overlay is built at the base either, so a resource is compared with its own file there.
fn add_old_resources(check: &mut Check<'_>, resources: &[Arc<Source>], base: &dyn Base) {
    let names: FxHashSet<_> = resources.iter().map(|source| source.name.as_str()).collect();
    let committed = |name: &str| Some(Arc::new(part::as_written(name, base.read(Path::new(name)).ok()?)));
    let sources: Vec<_> = names.into_iter().filter_map(committed).collect();
    // What did not parse was never applied.
    check.old.add(&sources, &check.selection.namespace, Origin::Base, Path::to_owned, &[]);
    check.worlds.bare.last().inspect(|world| check.old.rescope(world));
}

fn bearing_kinds(check: &Check<'_>) -> FxHashSet<String> {
    let read = Context::STORED_KINDS.iter().filter(|(group, kind)| Context::reads(group, kind)).map(|it| it.1);
    let parameters = check.worlds.all().flat_map(|world| world.context().parameter_kinds()).map(|(_, kind)| kind);
    read.chain(STEERING_KINDS).map(String::from).chain(parameters).collect()
}

/// The CRDs in the `crds/` of charts, and among the resources of kustomizations. Any that is sent wins over them.
pub(super) fn add_unrendered_definitions(
    files: &dyn Files,
    selection: &Selection,
    sources: &[Arc<Source>],
    known: &mut Definitions,
) {
    let charts = Walk::of(files, &Vec::from_iter(selection.roots().cloned()), &selection.exclude).charts;
    let folders: Vec<PathBuf> = charts.iter().map(|it| it.join("crds")).filter(|it| files.is_folder(it)).collect();
    let mut written = input::read_all(files, &folders, &mut Vec::new());
    let unbuilt = sources.iter().filter(|it| matches!(it.role, Role::Unbuilt(_)));
    let with_definitions = unbuilt.filter(|source| definitions::is_mentioned_in(&source.text));
    written.extend(with_definitions.map(|it| Arc::new(part::as_written(&it.name, it.text.clone()))));
    definitions::find(&input::pieces(&written)).into_iter().flatten().for_each(|(_, crd)| crd.offer_as_stored(known));
}

/// Every `file` is resolved.
impl Kept<'_> {
    /// The world of the newest release that a file's objects meet.
    pub fn world_of(&self, file: &Path) -> Option<&World> {
        match self.standings.get(file) {
            Standing::Whole { bundle, .. } => self.check.worlds.of(&bundle).last(),
            _ => self.check.worlds.bare.last(),
        }
    }

    /// A hash of what in a text bears on other objects, 0 if nothing does. When it changes, the repository has to be read again.
    pub fn bearing(&self, file: &Path, text: &str) -> u64 {
        let bears = |text: &&str| {
            input::is_kustomization(file) || text::kinds_named_in(text).any(|kind| self.bearing_kinds.contains(kind))
        };
        let mut hasher = FxHasher::default();
        read::documents(text).map(|document| document.text).filter(bears).for_each(|text| text.hash(&mut hasher));
        hasher.finish()
    }
}
