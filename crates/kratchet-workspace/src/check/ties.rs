//! Verdicts for an input whose old object is not certain.

use kratchet_core::{Finding, Outcome, Reason, Verdict};
use kratchet_syntax::{Path, Position, Value};

use crate::pairing::{Old, Partners};

kratchet_core::rules! {
    /// Several old objects have the identity of an input, and lie equally near to it.
    OLD_TIE = "ambiguous-old-object";
}

/// `old_objects` are those of the partners, and need not have repeats.
pub fn against_partners<'o>(
    new: Value,
    old_objects: &'o [Value],
    partners: &Partners<'_>,
    mut judge: impl FnMut(Value, Option<&'o Value>) -> Outcome,
) -> Outcome {
    let guessed = partners.guess.as_deref().map(|guess| (guess, new.clone()));
    let outcome = match old_objects {
        [] | [_] if partners.old.len() <= 1 => judge(new, old_objects.first()),
        tied => after_tie(tied.iter().map(|old| judge(new.clone(), Some(old))).collect(), &partners.old, new.position),
    };
    match guessed {
        Some((guess, new)) => after_guess(outcome, || judge(new, None), guess),
        None => outcome,
    }
}

/// The verdict stands if it is the same against each of the old objects.
fn after_tie(mut outcomes: Vec<Outcome>, partners: &[&Old], position: Position) -> Outcome {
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
fn after_guess(as_update: Outcome, as_create: impl FnOnce() -> Outcome, guess: &str) -> Outcome {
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
