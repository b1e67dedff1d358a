use kratchet_core::formats::DATA_KEY;
use kratchet_core::{Cursor, meta};
use semver::Version;

use super::OLDEST_VERSION;
use crate::Kind;

kratchet_core::rules! {
    /// A LeaseCandidate names its Lease for good, and emulates no later version than its binary has.
    LEASE_CANDIDATE = "lease-candidate";
}

pub(super) static KIND: Kind = Kind::new("coordination.k8s.io/v1beta1", "LeaseCandidate", &LEASE_CANDIDATE, validate);

const NO_VERSION: Version = Version::new(0, 0, 0);

fn validate(candidate: Cursor) {
    if candidate.is_create() {
        meta::metadata(candidate.field("metadata"), &DATA_KEY);
    }
    let spec = candidate.field("spec");
    spec.field("leaseName").required();
    spec.field("leaseName").immutable();
    let (binary, emulation) = (spec.field("binaryVersion"), spec.field("emulationVersion"));
    let (real, emulated) = (version(binary), version(emulation));
    if binary.required() && emulation.is_set() && real.cmp_precedence(&emulated).is_lt() {
        binary.invalid("must not be earlier than `emulationVersion`");
    }
    let strategy = spec.field("strategy");
    if strategy.required() {
        super::strategy(strategy);
    }
    if strategy.str() == OLDEST_VERSION && emulated.cmp_precedence(&NO_VERSION).is_eq() {
        emulation.missing(format_args!("is required with the strategy {OLDEST_VERSION}"));
    }
}

fn version(text: Cursor) -> Version {
    Version::parse(text.str()).unwrap_or_else(|_| {
        if text.is_set() {
            text.invalid("must be a semantic version without a leading 'v', like 1.34.0");
        }
        NO_VERSION
    })
}
