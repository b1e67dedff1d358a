//! Writes `gates.txt`.

use std::collections::BTreeSet;

use kratchet_core::Release;

use super::model::{Gate, History};
use super::ranges::ranges;

/// The newest release may come without its main table of gates. `newest-gates.txt` then has what changed, and any
/// other gate that its types are the first to name is new, and starts off.
pub fn infer_newest(history: &mut History) {
    let mut snapshots = history.values_mut().rev();
    let (Some(newest), Some(previous)) = (snapshots.next(), snapshots.next()) else { return };
    for name in newest.tagged_gates.difference(&previous.tagged_gates) {
        newest.gates.entry(name.clone()).or_insert(Gate { is_on: false, is_locked: false });
    }
    let changes = include_str!("../../newest-gates.txt").lines().filter(|line| !line.starts_with('#'));
    for (name, state) in changes.filter_map(|line| line.split_once(' ')) {
        newest.gates.insert(name.into(), Gate { is_on: state.ends_with("on"), is_locked: state.starts_with("locked") });
    }
}

pub fn render(history: &History) -> String {
    let names: BTreeSet<&String> = history.values().flat_map(|snapshot| snapshot.gates.keys()).collect();
    names.into_iter().map(|name| line(history, name)).collect()
}

fn line(history: &History, name: &str) -> String {
    let state = |release: Release| history.get(&release)?.gates.get(name);
    // A gate that has left the table keeps its last default: on if it graduated, off if it was dropped.
    let last_state = |release: Release| history.range(..=release).rev().find_map(|(earlier, _)| state(*earlier));
    let on = Release::all().filter(|release| last_state(*release).is_some_and(|gate| gate.is_on));
    let settable = Release::all().filter(|release| state(*release).is_some_and(|gate| !gate.is_locked));
    format!("{name} on={} settable={}\n", ranges(on.collect()), ranges(settable.collect()))
}
