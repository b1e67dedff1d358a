//! Gathers what the cluster holds: from paths, from the base, or from the cluster itself.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use anyhow::{anyhow, bail};
use kratchet_engine::{Definitions, Identity};
use path_clean::PathClean;
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Options;
use super::treatment::Treatments;
use crate::bundle::{BundleId, Capabilities, Fingerprint, Gathered, KUSTOMIZATION, Side};
use crate::change::Reach;
use crate::input::{self, Piece, Role, Source};
use crate::live::{self, LiveCluster, Wanted};
use crate::outside::Base;
use crate::pairing::{Gap, OldObjects, Origin};
use crate::selection::Selection;
use crate::settings::Write;
use crate::{Notices, Target, Workspace};

/// A path below one of `paths` stands for the same path below one of today's roots.
pub fn add_given(
    workspace: &Workspace<'_>,
    today: &Selection,
    paths: &[PathBuf],
    inputs: &[Arc<Source>],
    old: &mut OldObjects,
    notices: &mut Notices,
) {
    if paths.is_empty() {
        return;
    }
    let Gathered { sources, unreadable, failures, .. } =
        today.elsewhere(paths).gather(workspace.tree, &Vec::new, Side::Alone);
    notices.errors.extend(failures.into_iter().map(|(_, error)| error).chain(unreadable.into_iter().map(Into::into)));
    let bundles = inputs.chunk_by(|left, right| Arc::ptr_eq(&left.bundle, &right.bundle)).map(|it| &it[0].bundle);
    let mut places: FxHashSet<_> = inputs.par_iter().map(|it| it.path().clean()).collect();
    places.extend(bundles.map(|bundle| bundle.place.clone()));
    let old_roots: Vec<_> = paths.iter().map(PathClean::clean).collect();
    let counterpart = |path: &Path| {
        let below =
            old_roots.iter().filter_map(|root| if root == "." { Some(path) } else { path.strip_prefix(root).ok() });
        let mut candidates = below.flat_map(|below| today.roots().map(move |root| root.join(below).clean()));
        let only = candidates.find(|it| places.contains(it)).filter(|_| !candidates.any(|it| places.contains(&it)));
        only.unwrap_or_else(|| path.to_owned())
    };
    notices.errors.extend(old.add(&sources, &today.namespace, Origin::Given, counterpart, inputs));
}

/// The same inputs at the base, read with the base's own settings.
pub struct AtBase<'a> {
    base: &'a dyn Base,
    namespace: String,
    pub gathered: Gathered,
}

impl<'a> AtBase<'a> {
    pub fn gather(
        base: &'a dyn Base,
        workspace: &Workspace<'_>,
        Options { inputs, only_changed, .. }: &Options<'_>,
        today: &Selection,
        capabilities: &(dyn Fn() -> Vec<Capabilities> + Sync),
        notices: &mut Notices,
    ) -> anyhow::Result<Self> {
        let top = base.top(workspace.first_input(inputs));
        if let Some(outside) = today.roots().find(|path| !workspace.tree.resolve(path).starts_with(&top)) {
            bail!("--base: {} is outside the git work tree of the other inputs", outside.display());
        }
        let earlier = workspace.at_base(base, &mut notices.warnings);
        let mut selection = Selection::new(&earlier, inputs, "default")?;
        selection.fit_to(base, today)?;
        // What the cluster holds was rendered before any upgrade.
        let oldest = || capabilities().into_iter().take(1).collect();
        let todays = LazyLock::new(|| {
            let releases = today.gather(workspace.tree, &oldest, Side::Survey).releases;
            FxHashSet::from_iter(releases.iter().filter_map(|release| release.fingerprint))
        });
        let is_untouched = |release: Fingerprint| todays.contains(&release);
        let keeps_settings =
            || workspace.settings_files().all(|it| base.read(&it).ok() == workspace.tree.read(&it).ok());
        let side = Side::Base((*only_changed && keeps_settings()).then_some(&is_untouched));
        Ok(Self { base, gathered: selection.gather(base, &oldest, side), namespace: selection.namespace })
    }

    pub fn reach(&self, workspace: &Workspace<'_>, target: &Target<'_>) -> anyhow::Result<Reach> {
        let resolve = |path: PathBuf| workspace.tree.resolve(&path);
        let settings: Vec<_> = workspace.settings_files().map(resolve).collect();
        let crds: Vec<_> = target.paths().map(resolve).collect();
        let differs = |file: &PathBuf| self.base.read(file).ok() != workspace.tree.read(file).ok();
        let mut edited = self.base.edited_files()?;
        edited.retain(|file| settings.iter().chain(&crds).any(|path| file.starts_with(path)) && differs(file));
        Ok(Reach::since(&self.gathered, &edited, &settings, &crds))
    }

    /// Takes out of today's failures the kustomizations that a walk has met, that failed alike at the base, and in whose
    /// folders nothing has changed.
    pub fn take_old_failures(&self, today: &mut Gathered, selection: &Selection) -> anyhow::Result<Vec<BundleId>> {
        if today.failures.is_empty() {
            return Ok(Vec::new());
        }
        let (base, edited) = (self.base, self.base.edited_files()?);
        let named: Vec<_> = selection.kustomizations.iter().map(|folder| base.resolve(folder)).collect();
        let is_old = |(id, error): &mut (BundleId, anyhow::Error)| {
            let folder = base.resolve(Path::new(&id.name));
            let is_met = id.kind == KUSTOMIZATION && !named.iter().any(|it| it.starts_with(&folder));
            let is_alike =
                |(other, earlier): &(BundleId, anyhow::Error)| other == id && earlier.to_string() == error.to_string();
            is_met
                && self.gathered.failures.iter().any(is_alike)
                && !edited.iter().any(|file| file.starts_with(&folder))
        };
        Ok(today.failures.extract_if(.., is_old).map(|(id, _)| id).collect())
    }

    pub fn add_to(self, old: &mut OldObjects, inputs: &[Arc<Source>], notices: &mut Notices) -> anyhow::Result<()> {
        let Self { base, namespace, mut gathered } = self;
        note_gaps(base.reference(), &mut gathered, old, notices);
        let moved = renamed_places(base)?;
        let now = |path: &Path| moved.get(path).cloned().unwrap_or_else(|| path.to_owned());
        // What did not parse was never applied, and must not block the change that repairs it.
        for fault in old.add(&gathered.sources, &namespace, Origin::Base, now, inputs) {
            notices.notes.push(format!("at {}: {fault}", base.reference()));
        }
        Ok(())
    }
}

fn note_gaps(reference: &str, gathered: &mut Gathered, old: &mut OldObjects, notices: &mut Notices) {
    let broken = |what: &dyn std::fmt::Display| Gap::BrokenBase(format!("at {reference} {what}").into());
    for (bundle, error) in gathered.failures.drain(..) {
        let message = format!("at {reference}: {error:#}");
        // The base is sound then. Helm's own advice would only fetch what the chart depends on now.
        if message.contains("missing in charts/ directory") {
            notices.errors.push(anyhow!("{message}; --helm-arg=--dependency-update fetches those of the base"));
        } else {
            notices.warnings.push(message);
        }
        old.gaps.by_bundle.insert(bundle.clone(), broken(&format_args!("{bundle} failed to render")));
    }
    for source in gathered.sources.iter().filter(|source| matches!(source.role, Role::Unbuilt(_))) {
        let bundle = &source.bundle.id;
        old.gaps.by_bundle.insert(bundle.clone(), broken(&format_args!("{bundle} cannot be built here")));
    }
    for ruling in gathered.rulings.iter().filter(|ruling| ruling.obstacle().is_some()) {
        let bundle = &ruling.source.bundle.id;
        old.gaps.by_bundle.insert(bundle.clone(), broken(&format_args!("{bundle} could not be rendered")));
    }
    for unreadable in gathered.unreadable.drain(..) {
        let gap = match unreadable.cause.kind() {
            ErrorKind::NotFound | ErrorKind::PermissionDenied => broken(&format_args!("kratchet {unreadable}")),
            _ => Gap::Unread(format!("at {reference} kratchet {unreadable}").into()),
        };
        old.gaps.by_path.insert(unreadable.path.clean(), gap);
    }
}

/// Where files, and the folders of kustomizations, have moved to.
fn renamed_places(base: &dyn Base) -> anyhow::Result<FxHashMap<PathBuf, PathBuf>> {
    let (here, mut moved) = (base.resolve(Path::new("")), FxHashMap::default());
    for (from, to) in base.renames()? {
        let folders = from.parent().zip(to.parent()).filter(|_| input::is_kustomization(from));
        for (from, to) in [(from.as_path(), to.as_path())].into_iter().chain(folders) {
            moved.insert(from.to_owned(), to.to_owned());
            if let (Ok(from), Ok(to)) = (from.strip_prefix(&here), to.strip_prefix(&here)) {
                moved.insert(from.to_owned(), to.to_owned());
            }
        }
    }
    Ok(moved)
}

/// Reads the old objects and the CRDs that the inputs need, and no others.
pub fn add_live(
    live: &dyn LiveCluster,
    pieces: &[Piece<'_>],
    treatments: &Treatments,
    namespace: &str,
    old: &mut OldObjects,
    definitions: &mut Definitions,
    notices: &mut Notices,
) -> anyhow::Result<()> {
    let sent = pieces.par_iter().filter(|piece| piece.source.role.is_sent());
    let mut wanted: Vec<_> = sent.flat_map_iter(|piece| wanted_for(piece, treatments, namespace)).collect();
    for secret in wanted.iter_mut().filter(|it| live::is_secret(&it.identity.group, &it.identity.kind)) {
        if secret.needs_old && !live.reads_secrets() {
            secret.needs_old = false;
            old.gaps.by_identity.insert(secret.identity.clone(), Gap::Secret);
        }
    }
    let held = live.look_up(&wanted, definitions, notices)?;
    for (identity, why) in held.unread {
        let gap = Gap::Unread(format!("the old {} could not be read: {why}", identity.kind).into());
        // Where discovery failed, whether the kind has namespaces is not known yet.
        old.gaps.by_identity.insert(Identity { namespace: "".into(), ..identity.clone() }, gap.clone());
        old.gaps.by_identity.insert(identity, gap);
    }
    let source = |json| Arc::new(Source::loose("the cluster".into(), json, Role::Named));
    let sources: Vec<_> = held.objects.into_iter().map(source).collect();
    notices.errors.extend(old.add(&sources, namespace, Origin::Given, Path::to_owned, &[]));
    Ok(())
}

fn wanted_for(piece: &Piece<'_>, treatments: &Treatments, namespace: &str) -> Vec<Wanted> {
    let (treatment, mut wanted) = (treatments.of(piece.source), Vec::with_capacity(1));
    piece.objects(|object| {
        let identity = Identity::of(&object, piece.source.namespace(namespace));
        let api_version = object.get("apiVersion").str();
        if !treatments.skipped_kinds.contains(api_version, &identity.kind) {
            let needs_old = !identity.name.is_empty() && treatment.write(&object) != Write::Create;
            wanted.push(Wanted { identity, api_version: api_version.into(), needs_old });
        }
    });
    wanted
}
