//! The findings that someone has read and accepted: ratcheting for a repository.
//!
//! A command [opens](Baseline::open) the file, asks it to [accept](Baseline::accept) each finding, and
//! [closes](Baseline::close) it, saying which of the entries that nothing matched it has really looked for.

mod entry;
mod fault;
mod file;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
pub use entry::{Command, Entry, Run};
use entry::{Home, Key};
pub use fault::{Fault, cluster_mark, fingerprint, name_of, open_parts};
use kratchet_core::{Release, Releases};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::counted;
use crate::outside::Files;

const STANDARD_INPUT: &str = "-";

/// Among the needs of an entry: the finding may come of other inputs than its own object.
pub const OTHER_INPUTS: &str = "other inputs";

pub trait Store: Files {
    /// Gives a file this text all at once, or leaves it as it is.
    fn save(&self, path: &Path, text: &str) -> io::Result<()>;

    /// The top of the git repository that a path lies in, resolved.
    fn repository(&self, inside: &Path) -> Option<PathBuf>;
}

/// Which baseline a command is to use.
#[derive(Clone, Copy)]
pub struct Choice<'a> {
    pub store: &'a dyn Store,
    pub path: &'a Path,
    /// Whether new findings are added, and stale entries dropped.
    pub updates: bool,
}

/// What a run looks at, and with what.
#[derive(Clone, Default)]
pub struct Scope {
    pub releases: Option<Releases>,
    pub inputs: Vec<PathBuf>,
    /// The flags that leave a part of them out.
    pub without: Vec<String>,
    /// What some findings need, such as old objects or a pack.
    pub conditions: Vec<String>,
    /// The running cluster that it judges against.
    pub cluster: String,
    /// It does not see all of its inputs.
    pub is_partial: bool,
}

impl Choice<'_> {
    /// Without git, the top of the inputs is the working folder, so a baseline above that is the better anchor.
    fn top_of(self, input: &Path) -> PathBuf {
        self.store.repository(input).unwrap_or_else(|| {
            let (top, baseline) = (self.store.top(input), self.store.resolve(self.path));
            baseline.parent().filter(|folder| top.starts_with(folder)).map_or(top.clone(), Path::to_owned)
        })
    }
}

impl Scope {
    /// Each flag with each of its values.
    pub fn flags(flags: &[(&str, &[String])]) -> Vec<String> {
        flags.iter().flat_map(|(flag, values)| values.iter().map(move |value| format!("{flag} {value}"))).collect()
    }
}

#[derive(Clone)]
pub struct Baseline<'a> {
    choice: Choice<'a>,
    command: Command,
    /// As it was read. A new one has none.
    text: Option<String>,
    /// Paths in entries lead from here.
    top: PathBuf,
    scope: Scope,
    /// The scope's inputs, as entries spell them.
    inputs: FxHashSet<String>,
    /// What a new entry says of them.
    recorded_inputs: Vec<String>,
    of_other_commands: Vec<Entry>,
    slots: Vec<Slot>,
    at_home: FxHashMap<(Key, Home), Vec<usize>>,
    /// Only the entries that were read.
    anywhere: FxHashMap<Key, Vec<usize>>,
}

/// An entry accepts one finding on each release.
#[derive(Clone)]
struct Slot {
    entry: Entry,
    used_on: Releases,
    is_new: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Acceptance {
    Known,
    Added,
}

/// What a command knows of a finding besides its entry.
pub struct Sighting<'a> {
    pub releases: Releases,
    /// Whether an update adds it.
    pub is_wanted: bool,
    /// Whether an entry for the same fault in another place is this one's, since its subject has left that place.
    pub has_moved: &'a mut dyn FnMut(&Baseline<'_>, &Entry) -> bool,
}

impl<'a> Baseline<'a> {
    pub fn open(choice: Choice<'a>, command: Command, scope: Scope) -> anyhow::Result<Self> {
        let Choice { store, path, updates } = choice;
        ensure!(path != STANDARD_INPUT, "a baseline is a file, and cannot be standard input");
        let read = || match store.read(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                ensure!(updates, "it does not exist; --update-baseline writes it");
                Ok((None, Vec::new()))
            }
            text => text.map_err(Into::into).and_then(|text| file::parse(&text, updates).map(|it| (Some(text), it))),
        };
        let (text, entries) = read().with_context(|| format!("cannot read the baseline {}", path.display()))?;
        let (own, of_other_commands): (Vec<_>, _) = entries.into_iter().partition(|it| it.command == command);
        let first_input = scope.inputs.iter().find(|input| *input != STANDARD_INPUT);
        let top = choice.top_of(first_input.map_or(path, PathBuf::as_path));
        let (inputs, recorded_inputs, slots, at_home, anywhere) = Default::default();
        let mut baseline = Self {
            choice,
            command,
            text,
            top,
            scope,
            inputs,
            recorded_inputs,
            of_other_commands,
            slots,
            at_home,
            anywhere,
        };
        baseline.inputs = baseline.scope.inputs.iter().map(|input| baseline.spell(input)).collect();
        baseline.recorded_inputs = summarized(&baseline.inputs);
        for entry in own {
            baseline.anywhere.entry(entry.key()).or_default().push(baseline.slots.len());
            baseline.add(Slot { entry, used_on: Releases::NONE, is_new: false });
        }
        Ok(baseline)
    }

    /// The objects that this command has entries for.
    pub fn names(&self) -> FxHashSet<String> {
        self.slots.iter().map(|slot| slot.entry.name.clone()).collect()
    }

    /// A path as entries have it: from the top of the repository, wherever the command runs.
    pub fn spell(&self, path: &Path) -> String {
        if path == STANDARD_INPUT {
            return STANDARD_INPUT.into();
        }
        let whole = self.choice.store.resolve(path);
        let text = whole.strip_prefix(&self.top).unwrap_or(&whole).to_string_lossy();
        if text.is_empty() { ".".into() } else { text.into_owned() }
    }

    /// Where an entry's path leads.
    pub fn locate(&self, spelled: &str) -> PathBuf {
        self.top.join(spelled)
    }

    pub fn is_gone(&self, spelled: &str) -> bool {
        let is_missing = |error: io::Error| matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory);
        spelled != STANDARD_INPUT && self.choice.store.kind(&self.locate(spelled)).is_err_and(is_missing)
    }

    /// Whether an entry has this fault, in whatever place.
    pub fn knows(&self, found: &Entry) -> bool {
        self.anywhere.contains_key(&found.key())
    }

    /// `found` needs no `command`, and of its `run` only the `needs`.
    pub fn accept(&mut self, mut found: Entry, sighting: Sighting<'_>) -> Option<Acceptance> {
        let Sighting { releases, is_wanted, has_moved } = sighting;
        let (key, home) = (found.key(), found.home());
        let is_free = |index: &usize| {
            let slot = &self.slots[*index];
            slot.used_on.and(releases) == Releases::NONE && self.is_for_this_cluster(&slot.entry)
        };
        let in_place = self.at_home.get(&(key.clone(), home.clone())).and_then(|all| all.iter().copied().find(is_free));
        let has_come_here = |index: &usize| {
            let Slot { entry, used_on, .. } = &self.slots[*index];
            *used_on == Releases::NONE && is_free(index) && has_moved(self, entry)
        };
        let index = in_place.or_else(|| self.anywhere.get(&key)?.iter().copied().find(has_come_here));
        let Some(index) = index else {
            if !(self.choice.updates && is_wanted) {
                return None;
            }
            found.run.release =
                self.scope.releases.and(releases.iter().next()).map(|it| it.to_string()).unwrap_or_default();
            (found.run.inputs, found.run.without) = (self.recorded_inputs.clone(), self.scope.without.clone());
            (found.command, found.cluster) = (self.command, self.scope.cluster.clone());
            self.add(Slot { entry: found, used_on: releases, is_new: true });
            return Some(Acceptance::Added);
        };
        if in_place.is_none() {
            let entry = &mut self.slots[index].entry;
            (entry.file, entry.bundle) = home.clone();
            (entry.run.inputs, entry.run.without) = (self.recorded_inputs.clone(), self.scope.without.clone());
            self.at_home.entry((key, home)).or_default().push(index);
        }
        let slot = &mut self.slots[index];
        slot.used_on = slot.used_on.or(releases);
        Some(if slot.is_new { Acceptance::Added } else { Acceptance::Known })
    }

    fn add(&mut self, slot: Slot) {
        self.at_home.entry((slot.entry.key(), slot.entry.home())).or_default().push(self.slots.len());
        self.slots.push(slot);
    }

    fn is_for_this_cluster(&self, entry: &Entry) -> bool {
        entry.cluster.is_empty() || entry.cluster == self.scope.cluster
    }

    /// Notes that some input could not be read.
    pub fn saw_only_a_part(&mut self) {
        self.scope.is_partial = true;
    }

    /// Whether this run looks at all that the entry's run did, so that what it does not meet is gone.
    pub fn covers(&self, entry: &Entry) -> bool {
        let has = |folder: &Path| {
            let is_top = folder.as_os_str().is_empty();
            self.inputs.contains(if is_top { "." } else { folder.to_str().unwrap_or_default() })
        };
        let is_covered =
            |input: &String| input != STANDARD_INPUT && (Path::new(input).ancestors().any(has) || self.is_gone(input));
        !self.scope.is_partial
            && self.scope.without.iter().all(|flag| entry.run.without.contains(flag))
            && entry.run.inputs.iter().all(is_covered)
    }

    /// Whether this run has what it takes to find the entry's fault.
    fn could_find(&self, entry: &Entry) -> bool {
        let newest = self.scope.releases.and_then(|releases| releases.iter().next_back());
        let is_too_old = entry.run.release.parse::<Release>().ok().zip(newest).is_some_and(|(its, own)| own < its);
        let has = |need: &String| {
            if need == OTHER_INPUTS { self.covers(entry) } else { self.scope.conditions.contains(need) }
        };
        !is_too_old && self.is_for_this_cluster(entry) && entry.run.needs.iter().all(has)
    }

    /// Writes the file if it is updated, and gives what is to be told. An entry that has accepted nothing is stale if
    /// this run could have found its fault, and `was_sought` says that it looked there.
    pub fn close(&self, was_sought: impl Fn(&Entry) -> bool) -> anyhow::Result<Vec<String>> {
        let is_stale = |it: &&Slot| it.used_on == Releases::NONE && self.could_find(&it.entry) && was_sought(&it.entry);
        let (stale, kept): (Vec<_>, Vec<_>) = self.slots.iter().partition(is_stale);
        let Choice { store, path, updates } = self.choice;
        if !updates {
            return Ok(stale.iter().map(|slot| slot.entry.no_longer_applies()).collect());
        }
        let text = file::write(kept.iter().map(|slot| &slot.entry).chain(&self.of_other_commands))?;
        if self.text.as_ref() != Some(&text) {
            store.save(path, &text).with_context(|| format!("cannot write the baseline {}", path.display()))?;
        }
        let (all, added) = (counted(kept.len(), "finding"), kept.iter().filter(|slot| slot.is_new).count());
        Ok(vec![format!("{} accepts {all} of this command: {added} added, {} dropped", path.display(), stale.len())])
    }
}

/// Many inputs, as from a shell's `*`, stand as the folder that has them all.
fn summarized(inputs: &FxHashSet<String>) -> Vec<String> {
    const MOST: usize = 8;
    let mut sorted = Vec::from_iter(inputs.iter().cloned());
    sorted.sort();
    let has_all = |folder: &&Path| sorted.iter().all(|input| Path::new(input).starts_with(folder));
    match sorted.first().filter(|_| sorted.len() > MOST).and_then(|first| Path::new(first).ancestors().find(has_all)) {
        Some(top) if top.as_os_str().is_empty() => vec![".".into()],
        Some(folder) => vec![folder.to_string_lossy().into_owned()],
        None => sorted,
    }
}
