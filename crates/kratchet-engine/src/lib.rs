//! A [`World`] is what one cluster holds, and [`World::judge`] answers a request in it. Nothing here does I/O.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod custom;
mod definitions;
mod gates;
mod held;
mod identity;
mod kinds;
mod limits;
pub mod lists;
mod packs;
mod scale;
mod stored;
mod webhooks;
mod world;
mod writing;

pub use definitions::{DefinitionError, Definitions, Loaded, Offer, Tier};
pub use gates::{GateError, check_gate};
pub use held::Held;
pub use identity::Identity;
pub use kinds::served_built_ins;
pub use packs::file::{check_names, run_check};
pub use packs::{Hook, Pack, PackError};
pub use webhooks::Review;
use world::finding_at;
pub use world::{Request, World};
pub use writing::Way;
