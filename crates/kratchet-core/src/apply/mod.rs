//! The two kinds of apply: each merges a manifest into the stored object, and yields the body of a PUT.

pub mod client_side;
mod namesakes;
mod ownership;
mod pool;
pub mod server_side;
pub mod unchanged;
mod updater;

pub use ownership::Ownership;
use pool::Pool;
pub use updater::Updater;

use kratchet_syntax::Value;

/// Orders a merged list: the manifest's items as it has them, and each surviving stored item before the first of
/// them that followed it in the stored list. Both come with their index there.
fn interleave(applied: Vec<(Option<usize>, Value)>, survivors: Vec<(usize, Value)>) -> Vec<Value> {
    let mut survivors = survivors.into_iter().peekable();
    let mut merged = Vec::with_capacity(applied.len());
    for (stored_index, item) in applied {
        while let Some((_, survivor)) = survivors.next_if(|(index, _)| Some(*index) < stored_index) {
            merged.push(survivor);
        }
        merged.push(item);
    }
    merged.extend(survivors.map(|(_, survivor)| survivor));
    merged
}
