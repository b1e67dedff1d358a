//! A [`World`] is what one cluster holds, and [`World::judge`] answers a request in it. Nothing here does I/O.
//!
//! # Admission
//!
//! A request goes down one list of steps, `admission::STEPS`. Two things set them up, and a world has both by default.
//!
//! [`Admission`], for [`World::with_admission`], is the server's flags and the request's sender:
//! [`enable`](Admission::enable) and [`disable`](Admission::disable) take a plugin's name,
//! [`configure`](Admission::configure) an AdmissionConfiguration, [`with_user`](Admission::with_user) what `--as` and
//! `--as-group` say, and [`returning_objects`](Admission::returning_objects) asks for `Outcome::admitted`.
//!
//! [`Context`], for [`World::with_context`], is the objects that the steps read. It is a stack of [`Layer`]s:
//!
//! 1. [`Layer::add`] each object of a kind for which [`Context::reads`] holds; from a snapshot or a cluster, those of
//!    [`Context::STORED_KINDS`]. Give it a world that has the CRDs. A [`ContextError`] has the position of the fault,
//!    and the layer's other objects still count. An input that is refused here is also denied when it is judged.
//! 2. Add the objects of [`Context::parameter_kinds`] in a second round, to the same layers or to new ones.
//! 3. [`Layer::cover`] says for which kinds a layer is complete. There, what no layer has does not exist.
//! 4. [`Context::with`] puts a layer on top: of two objects with one identity the upper counts. So stack the snapshot,
//!    the old objects, the shared inputs, and last a bundle's own. This copies only pointers, as does a world's clone.
//!
//! An object on which overlays disagree is added with [`Source::is_disputed`]. It leads to warnings at most.
//!
//! # What an outcome holds
//!
//! A finding of a step has its `plugin`. `stalls` are the refusals that the object's controller will meet: the verdict
//! stays `allowed`, and the run should fail. `claims` are for a [`Ledger`]: make one for each set of objects that is
//! sure to go to one cluster, such as a bundle, and let it [`enter`](Ledger::enter) their outcomes in the order of
//! sending. It adds the causes, stalls and warnings that arise between objects. If all outcomes are at hand, let it
//! [`foresee`](Ledger::foresee) each of them first. [`World::not_run`] is for the summary.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod admission;
mod children;
mod context;
mod crd_names;
mod custom;
mod definitions;
mod gates;
mod guesses;
mod held;
mod identity;
mod kinds;
mod ledger;
mod limits;
pub mod lists;
mod owners;
mod packs;
mod scale;
mod stored;
mod successor;
mod webhooks;
mod world;
mod writing;

pub use admission::{Admission, NotRun, PluginError, User, patch_strictly};
pub use context::{Context, ContextError, Coverage, Layer, Load, Member, Source};
pub use definitions::{DefinitionError, Definitions, Loaded, Offer, Tier};
pub use gates::{GateError, check_gate};
pub use guesses::GUESS;
pub use held::Held;
pub use identity::Identity;
pub use kinds::served_built_ins;
pub use ledger::Ledger;
pub use owners::UNCLEAR_OWNER;
pub use packs::file::{Export, ExportError, check_names, run_check};
pub use packs::{Hook, Pack, PackError};
pub use webhooks::Review;
use world::finding_at;
pub use world::{Request, World};
pub use writing::{LAST_APPLIED_SIZE, OLD_MANIFEST, Way};
