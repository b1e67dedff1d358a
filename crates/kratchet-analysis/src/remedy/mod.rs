//! What frees a trapped object: a patch that the engine has proven, or else advice.

mod advice;
mod demands;
mod guesses;
mod patch;
mod precedents;
mod search;
mod spellings;

use kratchet_engine::Held;
pub use patch::{Change, Effect, Patch, Step, quoted};
use search::Search;

use crate::trial::{Clients, Operation, Operations, Trial};

#[derive(Debug, Default)]
pub struct Remedy {
    pub patch: Option<Patch>,
    /// What to do in place of a patch, or besides it.
    pub advice: Vec<String>,
}

impl Remedy {
    /// Looks for a patch after which nothing is refused, and then for one that at least lets updates through.
    pub fn of(held: &Held<'_>, trial: &Trial, clients: &Clients) -> Self {
        let updates: Operations = [Operation::Spec, Operation::Status, Operation::Metadata].into_iter().collect();
        let mut search = Search::new(held, clients);
        let mut patch = search.freeing(Operation::ALL.into_iter().collect(), trial);
        let on_updates = trial.causes.iter().filter(|cause| cause.blocks.meets(updates)).count();
        if patch.is_none() && (1..trial.causes.len()).contains(&on_updates) {
            patch = search.freeing(updates, trial);
        }
        let advice = match &patch {
            Some(patch) => advice::with_patch(held.served(), trial, patch),
            None => advice::without_patch(held.served(), trial, search.met_immutable),
        };
        Self { patch, advice }
    }
}
