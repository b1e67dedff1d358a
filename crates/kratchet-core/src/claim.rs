//! What a write takes of something that the objects of one cluster share.

use crate::{Finding, Quantity};

/// A part of a pool, such as one node port, or some of a quota's CPUs.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Names the pool, to other claims and in a message.
    pub pool: String,
    pub supply: Supply,
    /// What the new object needs.
    pub amount: Quantity,
    /// What the old object had.
    pub held: Quantity,
    /// What is wanted on top of the amount for a while, and only slows things down if it lacks.
    pub surge: Quantity,
    /// The amount is given back when some work is done, so it keeps no other object waiting for good.
    pub is_passing: bool,
    pub shortage: Shortage,
    /// The rule and the place of a finding about it.
    pub finding: Finding,
}

/// What a pool has before any of the writes.
#[derive(Clone, Debug)]
pub enum Supply {
    /// It is one thing, and no stored object is known to have it.
    Free,
    /// It is one thing, which this stored object has.
    Taken(String),
    /// This much is left beside what the old objects hold.
    Left(Quantity),
    /// This much is there in all, and how much of it is in use is not known.
    Whole(Quantity),
}

/// What it means that a pool has too little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    Denies,
    Stalls,
    Warns,
}

impl Supply {
    pub fn room(&self) -> Quantity {
        match *self {
            Self::Free => Quantity::from_int(1),
            Self::Taken(_) => Quantity::ZERO,
            Self::Left(room) | Self::Whole(room) => room,
        }
    }

    /// Whether the room is already less by what the old objects hold.
    pub fn counts_held(&self) -> bool {
        matches!(self, Self::Taken(_) | Self::Left(_))
    }
}

impl Claim {
    /// A claim of the request itself.
    pub fn new(pool: String, supply: Supply, amount: Quantity, held: Quantity, finding: Finding) -> Self {
        let (surge, shortage) = (Quantity::ZERO, Shortage::Denies);
        Self { pool, supply, amount, held, surge, is_passing: false, shortage, finding }
    }
}
