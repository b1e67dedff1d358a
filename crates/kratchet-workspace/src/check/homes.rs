//! Where the objects of a baseline's entries are sent from, and whether they have left.

use std::path::Path;
use std::sync::Arc;

use kratchet_engine::Identity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Check, Judged, Operation};
use crate::baseline::{self, Baseline, Entry};
use crate::bundle::helm;
use crate::input::{self, Role, Source};
use crate::outside::Files;

/// A file that only its folder sends, or a bundle with its place. It is spelled as in an entry.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Home {
    pub file: String,
    pub bundle: String,
}

pub(super) struct Homes<'a> {
    files: &'a dyn Files,
    /// By the name of a file, or the place of a bundle.
    spellings: FxHashMap<String, String>,
    /// Those of this run's sources, and whether all that they send is known.
    seen: FxHashMap<Home, bool>,
    /// A bundle that was not built may have declared others.
    has_unbuilt_bundles: bool,
    /// The objects that a home has in whatever namespace, since that may come from a flag.
    unplaced: FxHashSet<(Home, String)>,
    /// The objects of files that an entry names, as they are written. `None` if that is not known.
    contents: FxHashMap<String, Option<FxHashSet<Identity>>>,
}

impl Home {
    pub fn of_entry(entry: &Entry) -> Self {
        Self { file: entry.file.clone(), bundle: entry.bundle.clone() }
    }

    /// Its objects hang on flags, so another run may have it though this one does not.
    fn is_helm_release(&self) -> bool {
        self.bundle.split(':').next() == Some(helm::KIND)
    }
}

impl<'a> Homes<'a> {
    pub fn new(check: &Check<'_>, baseline: &Baseline<'_>, files: &'a dyn Files) -> Self {
        let (spellings, seen, unplaced, contents) = Default::default();
        let mut homes = Self { files, spellings, seen, has_unbuilt_bundles: false, unplaced, contents };
        let sent = check.sources.iter().map(|source| (&**source, !matches!(source.role, Role::Unbuilt(_))));
        let ruled = check.rulings.iter().map(|ruling| (&ruling.source, ruling.obstacle().is_none()));
        for (source, is_known) in sent.chain(ruled) {
            let home = homes.of(source, baseline);
            *homes.seen.entry(home).or_insert(true) &= is_known;
            homes.has_unbuilt_bundles |= !is_known;
        }
        homes
    }

    /// Unlike a bundle's id it has no path, which would hang on the working folder, and no argument.
    pub fn of(&mut self, source: &Source, baseline: &Baseline<'_>) -> Home {
        let (bundle, id) = (&source.bundle, &source.bundle.id);
        let place = if bundle.is_folder() { source.path() } else { &bundle.place };
        let file = self.spellings.entry(place.to_string_lossy().into_owned()).or_insert_with(|| baseline.spell(place));
        let name = match id.kind {
            _ if bundle.is_folder() => String::new(),
            kind if Path::new(&id.name) == place => kind.into(),
            helm::KIND => format!("{}:{}", id.kind, id.name.split('@').next().unwrap_or_default()),
            _ => id.to_string(),
        };
        let cluster = bundle.destination().map(|cluster| format!(" for {cluster}")).unwrap_or_default();
        Home { file: file.clone(), bundle: name + &cluster }
    }

    pub fn meet(&mut self, judged: &Judged<'_>, baseline: &Baseline<'_>) {
        let is_object = judged.operation != Operation::Render;
        if is_object && judged.identity.name.is_empty() && judged.evidence.is_none() && !judged.is_allowed() {
            // It may be any object.
            let home = self.of(judged.source, baseline);
            self.seen.insert(home, false);
        } else if !judged.has_namespace && !judged.identity.namespace.is_empty() {
            let home = self.of(judged.source, baseline);
            self.unplaced.insert((home, without_namespace(&baseline::name_of(&judged.identity))));
        }
    }

    /// Whether the entry's object, which was not met there, is sure to be no longer in its home.
    pub fn lacks(&self, entry: &Entry, baseline: &Baseline<'_>) -> bool {
        let home = Home::of_entry(entry);
        let is_gone = || match self.seen.get(&home) {
            Some(is_known) => *is_known && !self.unplaced.contains(&(home.clone(), without_namespace(&entry.name))),
            None => self.has_ended(&home, baseline),
        };
        baseline.covers(entry) && is_gone()
    }

    /// For a home that this run has not seen, though it covers it.
    fn has_ended(&self, home: &Home, baseline: &Baseline<'_>) -> bool {
        home.bundle.is_empty() || baseline.is_gone(&home.file) || !(home.is_helm_release() || self.has_unbuilt_bundles)
    }

    /// Whether the entry's object has come from the entry's home to this one. A copy has not.
    pub fn has_moved(&mut self, entry: &Entry, home: &Home, baseline: &Baseline<'_>, identity: &Identity) -> bool {
        let earlier = Home::of_entry(entry);
        if earlier == *home || earlier.bundle != home.bundle {
            return false;
        }
        if baseline.is_gone(&earlier.file) {
            return true;
        }
        if !earlier.bundle.is_empty() {
            return !self.seen.contains_key(&earlier) && baseline.covers(entry) && self.has_ended(&earlier, baseline);
        }
        let files = self.files;
        let contents =
            self.contents.entry(earlier.file).or_insert_with_key(|file| objects_in(files, &baseline.locate(file)));
        let spellings = [identity.clone(), Identity { namespace: "".into(), ..identity.clone() }];
        contents.as_ref().is_some_and(|objects| !spellings.iter().any(|it| objects.contains(it)))
    }
}

fn objects_in(files: &dyn Files, file: &Path) -> Option<FxHashSet<Identity>> {
    let text = files.is_file(file).then(|| files.read(file))?.ok()?;
    let sources = [Arc::new(Source::loose(file.to_string_lossy().into_owned(), text, Role::Named))];
    let (mut objects, mut is_whole) = (FxHashSet::default(), true);
    for piece in input::pieces(&sources) {
        piece.read(|item| match item {
            input::Item::Object { value, .. } => _ = objects.insert(Identity::of(&value, "")),
            input::Item::Broken(_) => is_whole = false,
            _ => {}
        });
    }
    is_whole.then_some(objects)
}

/// Of an entry's name.
fn without_namespace(name: &str) -> String {
    let (kind, rest) = name.split_once(' ').unwrap_or((name, ""));
    format!("{kind} {}", rest.split_once('/').map_or(rest, |(_, name)| name))
}
