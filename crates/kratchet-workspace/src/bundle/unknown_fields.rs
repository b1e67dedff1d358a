//! Some tools drop a field that its kind does not have, where kubectl refuses the object.

use kratchet_catalog::UNKNOWN_FIELD;
use kratchet_core::{Finding, Outcome};
use kratchet_engine::World;

/// A world that judges an object without such fields.
pub fn dropped_in(world: &World) -> World {
    world.ignoring(&[world.cluster.ignored_rules.as_slice(), &[UNKNOWN_FIELD.id.to_string()]].concat())
}

/// Tells of each field that such a world has dropped.
pub fn warn(outcome: &mut Outcome, consequence: &str) {
    for unknown in outcome.ignored.extract_if(.., |finding| finding.is_of(&UNKNOWN_FIELD)) {
        outcome.warnings.push(Finding { message: format!("{}; {consequence}", unknown.message), ..unknown });
    }
}
