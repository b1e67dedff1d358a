//! What a write takes of something that the objects of one cluster share.

use crate::{Finding, Quantity};

/// An amount out of a pool, such as one node port, or some of a quota's CPUs.
#[derive(Clone, Debug)]
pub struct Claim {
    /// Names the pool, to other claims and in a message.
    pub pool: String,
    /// What the pool had left before any of these writes.
    pub room: Quantity,
    /// By how much this write lessens that. It is negative for what the write gives back.
    pub amount: Quantity,
    /// What is needed on top of that only while the write takes effect.
    pub surge: Quantity,
    /// `None` if the write asks for no more than it had, and so cannot fail.
    pub shortage: Option<Shortage>,
    /// The rule and the place of a finding about it.
    pub finding: Finding,
}

/// What it means that a pool has too little.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shortage {
    Denies,
    Stalls,
    Warns,
}
