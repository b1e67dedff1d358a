//! Checks a user's setting of a feature gate.

use kratchet_catalog::gates;
use kratchet_core::{Gate, Release, Releases, did_you_mean};

use crate::Pack;

#[derive(Debug, thiserror::Error)]
pub enum GateError {
    #[error("there is no gate {name}{hint}")]
    Unknown { name: String, hint: String },
    #[error("{name} belongs to the pack {pack}, which is not in use")]
    OfPack { name: String, pack: &'static str },
    #[error("{} cannot be {is_on} in {releases}; it can be set in {}", gate.name, gate.settable)]
    Fixed { gate: &'static Gate, is_on: bool, releases: Releases },
}

/// The gate has to be one of Kubernetes or of the packs in use, and able to have this value in one of the releases.
pub fn check_gate(
    name: &str,
    is_on: bool,
    releases: Releases,
    of_packs: impl Iterator<Item = &'static Gate>,
) -> Result<(), GateError> {
    let known: Vec<&Gate> = gates::ALL.iter().copied().chain(of_packs).collect();
    let Some(gate) = known.iter().find(|gate| gate.name == name) else {
        let owner = Pack::built_in().iter().find(|pack| pack.gates().iter().any(|gate| gate.name == name));
        return Err(match owner {
            Some(pack) => GateError::OfPack { name: name.into(), pack: pack.name() },
            None => GateError::Unknown { name: name.into(), hint: did_you_mean(name, known.iter().map(|it| it.name)) },
        });
    };
    let can_be = |release: Release| gate.settable.contains(release) || gate.on.contains(release) == is_on;
    if releases.iter().any(can_be) { Ok(()) } else { Err(GateError::Fixed { gate, is_on, releases }) }
}
