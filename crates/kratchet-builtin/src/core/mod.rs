//! The core API group.

mod binding;
pub(crate) mod claim;
mod config_map;
mod endpoints;
mod event;
mod limit_range;
mod namespace;
mod node;
pub(crate) mod persistent_volume;
pub(crate) mod pod;
mod replication_controller;
mod resource_quota;
mod secret;
pub(crate) mod service;
mod service_account;
pub(crate) mod volume;

use crate::Kind;

pub(crate) static KINDS: &[&Kind] = &[
    &binding::KIND,
    &claim::KIND,
    &config_map::KIND,
    &limit_range::KIND,
    &namespace::KIND,
    &node::KIND,
    &persistent_volume::KIND,
    &pod::KIND,
    &pod::TEMPLATE_KIND,
    &resource_quota::KIND,
    &secret::KIND,
    &replication_controller::KIND,
    &endpoints::KIND,
    &event::KIND,
    &service::KIND,
    &service_account::KIND, //
];
