//! Verdicts for an input whose old object is not certain.

use kratchet_core::{Finding, Outcome, Reason, Verdict};
use kratchet_syntax::{Path, Position};

use crate::pairing::Old;

kratchet_core::rules! {
    /// Several old objects have the identity of an input, and lie equally near to it.
    OLD_TIE = "ambiguous-old-object";
}

/// The verdict stands if it is the same against each of the old objects.
pub fn after_tie(mut outcomes: Vec<Outcome>, partners: &[&Old], position: Position) -> Outcome {
    const MOST_NAMED: usize = 5;
    let files: Vec<&str> = partners.iter().take(MOST_NAMED).map(|old| old.sender.file.as_str()).collect();
    let others = if partners.len() > MOST_NAMED { " and elsewhere" } else { "" };
    let tie = |ending: &str| {
        let message = format!("has equally near old objects in {}{others}{ending}", files.join(" and "));
        Finding::new(&OLD_TIE, Reason::Duplicate, Path::default(), position, message)
    };
    let mut outcome = outcomes.pop().unwrap_or_default();
    if outcomes.iter().any(|other| other.verdict() != outcome.verdict()) {
        return Outcome::unknown(tie(", and the verdict depends on which the cluster holds"));
    }
    outcome.warnings.push(tie("; the verdict is the same for each"));
    outcome
}

/// Against an old object that is a guess, what only the update is refused for is a warning.
pub fn after_guess(as_update: Outcome, as_create: impl FnOnce() -> Outcome, guess: &str) -> Outcome {
    if as_update.verdict() != Verdict::Denied {
        return as_update;
    }
    let mut outcome = as_create();
    let doubted = |cause: Finding| Finding { message: format!("{}; but {guess}", cause.message), ..cause };
    if outcome.verdict() != Verdict::Denied {
        outcome.warnings.extend(as_update.causes.into_iter().map(doubted));
    }
    outcome
}
