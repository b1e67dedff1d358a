//! The defaults and rules of built-in kinds: a folder for each API group, a file for each kind or part of one.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

pub mod admissionregistration;
mod apiextensions;
mod apiregistration;
mod apps;
mod authentication;
mod authorization;
mod autoscaling;
mod batch;
mod certificates;
mod coordination;
mod core;
mod discovery;
mod events;
#[cfg(test)]
mod field_names;
mod flowcontrol;
mod kind;
mod networking;
mod node;
mod policy;
mod rbac;
mod resource;
mod scheduling;
pub mod shared;
mod storage;
mod storagemigration;
#[cfg(test)]
mod testing;

pub use apiextensions::rule_costs;
pub use certificates::certificate_expiry;
pub use kind::{BuiltIn, Kind};
pub use resource::ADMIN_ACCESS;
pub use shared::empty_map::EMPTY_MAP;

pub use crate::core::pod::POD_UPDATE;
pub use crate::core::service::is_allocation_stand_in;

static GROUPS: &[&[&Kind]] = &[
    admissionregistration::KINDS,
    apiextensions::KINDS,
    apiregistration::KINDS,
    apps::KINDS,
    authentication::KINDS,
    authorization::KINDS,
    autoscaling::KINDS,
    batch::KINDS,
    certificates::KINDS,
    coordination::KINDS,
    core::KINDS,
    discovery::KINDS,
    events::KINDS,
    flowcontrol::KINDS,
    networking::KINDS,
    node::KINDS,
    policy::KINDS,
    rbac::KINDS,
    resource::KINDS,
    scheduling::KINDS,
    storage::KINDS,
    storagemigration::KINDS,
];
