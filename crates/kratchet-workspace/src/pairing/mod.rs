//! What the cluster holds, and which old object goes with an input.
//!
//! An object pairs with its namesake in the same [`Slot`]. It pairs with one elsewhere only if that has left its slot.

mod gaps;
mod kept;
mod moved;
mod reading;

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

pub(crate) use gaps::{Gap, Gaps};
pub(crate) use kept::Kept;
use kratchet_engine::{Identity, World};
use kratchet_syntax::Value;
use moved::Senders;
use path_clean::PathClean;
use rayon::prelude::*;
use reading::Reading;
use rustc_hash::FxHashMap;

use crate::bundle::{Bundle, BundleId};
use crate::input::{Cuts, Piece, Role, Source};

/// All at once, they would take more memory than what is kept of them.
const PIECES_AT_ONCE: usize = 2048;

/// What sends an object: its bundle and, since one folder may hold a file for each cluster, its file there.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) enum Slot {
    Bundle(BundleId),
    File(PathBuf),
}

/// Where old objects come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Origin {
    /// The user or the cluster says that they are held, so any input may be their update.
    Given,
    /// Like those, and they are context of their own.
    Snapshot,
    /// They were sent at the base, so each has at most one heir.
    Base,
}

#[derive(Default)]
pub(crate) struct OldObjects {
    /// Namesakes are in the order of their slots' numbers.
    held: FxHashMap<Identity, Vec<Old>>,
    slots: FxHashMap<Slot, u32>,
    pub gaps: Gaps,
}

pub(crate) struct Old {
    pub sender: Arc<Sender>,
    pub kept: Kept,
    pub line: u32,
    has_resource_version: bool,
    /// An input has been paired with it.
    has_heir: AtomicBool,
}

/// What is kept of an old source.
pub(crate) struct Sender {
    pub file: String,
    pub role: Role,
    pub bundle: Arc<Bundle>,
    /// Where it would lie today.
    place: PathBuf,
    pub slot: u32,
    pub origin: Origin,
}

/// The old objects that an input may be an update of. Several are a tie.
#[derive(Default)]
pub(crate) struct Partners<'a> {
    pub old: Vec<&'a Old>,
    /// Why the input may as well be a create, if so.
    pub guess: Option<String>,
}

/// Pairs the objects of these pieces.
pub(crate) struct Pairing<'a> {
    old: &'a OldObjects,
    cuts: &'a Cuts<'a>,
    identify: &'a (dyn Fn(&Source, &Value) -> Identity + Sync),
    /// Made only if an object has a namesake outside its slot.
    senders: Arc<OnceLock<Senders<'a>>>,
    is_trial: bool,
}

impl Slot {
    fn of(source: &Source, place: impl FnOnce() -> PathBuf) -> Self {
        if source.bundle.is_folder() { Self::File(place()) } else { Self::Bundle(source.bundle.id.clone()) }
    }
}

fn place_of(source: &Source) -> PathBuf {
    if source.bundle.is_folder() { source.path().clean() } else { source.bundle.place.clone() }
}

impl Old {
    pub fn object(&self) -> Option<Value> {
        self.kept.object().ok()
    }
}

impl OldObjects {
    /// `today` tells where an old path lies now. Returns an error for each document that does not parse, unless
    /// `inputs` have the same text in its slot: there the fault is told.
    pub fn add(
        &mut self,
        sources: &[Arc<Source>],
        namespace: &str,
        origin: Origin,
        today: impl Fn(&Path) -> PathBuf + Sync,
        inputs: &[Arc<Source>],
    ) -> Vec<anyhow::Error> {
        let sent: Vec<_> = sources.iter().filter(|source| source.role.is_sent()).cloned().collect();
        let places: Vec<_> = sent.par_iter().map(|source| today(&place_of(source))).collect();
        let senders: Vec<_> = sent.iter().zip(places).map(|(it, place)| self.sender(it, origin, place)).collect();
        let with_slot = |input: &'_ Arc<Source>| Some((self.slot_of(input)?, input.text.len()));
        let todays: FxHashMap<_, _> = inputs.par_iter().filter_map(|it| Some((with_slot(it)?, &it.text))).collect();
        let reading = |(source, sender): (&Arc<Source>, Sender)| {
            let is_unchanged = todays.get(&(sender.slot, source.text.len())) == Some(&&source.text);
            (Arc::as_ptr(source).addr(), Reading { sender: sender.into(), namespace, is_unchanged })
        };
        let readings: FxHashMap<_, _> = sent.par_iter().zip(senders).map(reading).collect();
        let read = |piece: &Piece<'_>| readings[&Arc::as_ptr(piece.source).addr()].objects_of(piece);
        let (cuts, mut errors) = (Cuts::of(&sent), Vec::new());
        self.held.reserve(cuts.count());
        for some in cuts.batches(PIECES_AT_ONCE) {
            for result in some.par_iter().map(read).collect::<Vec<_>>().into_iter().flatten() {
                match result {
                    Ok((identity, old)) => self.insert(identity, old),
                    Err(error) => errors.push(error),
                }
            }
        }
        errors
    }

    fn sender(&mut self, source: &Source, origin: Origin, place: PathBuf) -> Sender {
        let slot = match Slot::of(source, || place.clone()) {
            // The user has said which folder stands for which.
            Slot::Bundle(id) if origin == Origin::Given => {
                Slot::Bundle(BundleId { name: place.to_string_lossy().into_owned(), ..id })
            }
            slot => slot,
        };
        let next = self.slots.len() as u32;
        let slot = *self.slots.entry(slot).or_insert(next);
        Sender {
            file: source.name.clone(),
            role: source.role.clone(),
            bundle: source.bundle.clone(),
            place,
            slot,
            origin,
        }
    }

    /// Of two objects with one identity in one slot the later counts, as it would after applying both.
    fn insert(&mut self, identity: Identity, old: Old) {
        if !identity.name.is_empty() {
            let namesakes = self.held.entry(identity).or_insert_with(|| Vec::with_capacity(1));
            match namesakes.binary_search_by_key(&old.sender.slot, |other| other.sender.slot) {
                Ok(index) => namesakes[index] = old,
                Err(index) => namesakes.insert(index, old),
            }
        }
    }

    /// Takes the namespace from cluster-scoped objects, which cannot be told before the CRDs are known.
    pub fn rescope(&mut self, world: &World) {
        for (identity, namesakes) in self.held.extract_if(|it, _| !world.is_namespaced(it)).collect::<Vec<_>>() {
            let identity = Identity { namespace: "".into(), ..identity };
            namesakes.into_iter().for_each(|old| self.insert(identity.clone(), old));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.held.is_empty()
    }

    pub fn namesakes(&self, identity: &Identity) -> &[Old] {
        self.held.get(identity).map_or(&[], Vec::as_slice)
    }

    /// In no order.
    pub fn all(&self) -> impl Iterator<Item = (&Identity, &Old)> {
        self.held.iter().flat_map(|(identity, namesakes)| namesakes.iter().map(move |old| (identity, old)))
    }

    /// The CustomResourceDefinitions with their names. Of namesakes the one that counts comes last.
    pub fn definitions(&self) -> impl Iterator<Item = (&str, &Old)> {
        self.all().filter(|(identity, _)| identity.is_definition()).map(|(identity, old)| (identity.name.as_str(), old))
    }

    /// The number of the slot in which a source of today lies, if that had old objects.
    pub fn slot_of(&self, source: &Source) -> Option<u32> {
        (!self.slots.is_empty()).then(|| self.slots.get(&Slot::of(source, || place_of(source))).copied())?
    }
}

impl<'a> Pairing<'a> {
    pub fn new(
        old: &'a OldObjects,
        cuts: &'a Cuts<'a>,
        identify: &'a (dyn Fn(&Source, &Value) -> Identity + Sync),
    ) -> Self {
        Self { old, cuts, identify, senders: Arc::default(), is_trial: false }
    }

    /// For objects that are only tried, and so are heir to nothing.
    pub fn for_trials(&self) -> Self {
        Self { senders: self.senders.clone(), is_trial: true, ..*self }
    }

    /// `slot` is that of the source.
    pub fn partners(&self, identity: &Identity, source: &Source, slot: Option<u32>) -> Partners<'a> {
        let namesakes = self.old.namesakes(identity);
        let own = slot.and_then(|slot| namesakes.binary_search_by_key(&slot, |old| old.sender.slot).ok());
        let mut partners = match (own, namesakes) {
            (_, []) => return Partners::default(),
            (Some(index), _) => Partners { old: vec![&namesakes[index]], guess: None },
            (None, [only]) if only.is_stored() => Partners { old: vec![only], guess: None },
            (None, _) => self.senders.get_or_init(|| Senders::of(self)).partners(identity, source, namesakes),
        };
        partners.guess = partners.guess.or_else(|| partners.old.iter().find_map(|old| old.sender.bundle.guess.clone()));
        partners.old.iter().filter(|_| !self.is_trial).for_each(|old| old.has_heir.store(true, Ordering::Relaxed));
        partners
    }
}

impl Old {
    /// Whether the base sent it and no input has been paired with it.
    pub fn is_orphan(&self) -> bool {
        self.sender.origin == Origin::Base && !self.has_heir.load(Ordering::Relaxed)
    }

    /// A dump has what the cluster holds, whoever sent it.
    pub fn is_stored(&self) -> bool {
        match self.sender.origin {
            Origin::Given => self.has_resource_version,
            Origin::Snapshot => true,
            Origin::Base => false,
        }
    }
}
