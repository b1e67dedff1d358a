//! coordination.k8s.io.

mod lease;
mod lease_candidate;

use kratchet_core::Cursor;
use kratchet_core::formats::QUALIFIED_NAME;
use kratchet_syntax::Step;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[&lease::KIND, &lease_candidate::KIND];

const OLDEST_VERSION: &str = "OldestEmulationVersion";

/// A way to elect a leader: Kubernetes' own, or one with a domain.
fn strategy(strategy: Cursor) {
    let strategy = strategy.spelled_with(Step::Field("strategy"));
    if strategy.str().contains('/') {
        strategy.check(&QUALIFIED_NAME);
    } else {
        strategy.one_of(&[OLDEST_VERSION]);
    }
}
