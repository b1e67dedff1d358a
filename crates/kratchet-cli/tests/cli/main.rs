//! Runs the built command as a user would.
#![cfg(test)]

mod apply;
mod audit;
mod base;
mod baseline;
mod cluster;
mod config;
mod definitions;
mod delivery;
mod diff;
mod export;
mod fix;
mod formats;
mod gitops;
mod helm;
mod helm_on_server;
mod input;
mod install;
mod leaks;
mod lifted;
mod limits;
mod lsp;
mod manual;
mod output;
mod overflow;
mod packs;
mod remote;
mod render;
mod review;
mod roundtrip;
mod rules;
mod sandbox;
mod schema_keywords;
mod schemas;
#[cfg(unix)]
mod serve;
#[cfg(unix)]
mod serve_in_cluster;
#[cfg(unix)]
mod serve_memory;
mod suites;
#[cfg(unix)]
mod trust;
#[cfg(unix)]
mod trust_programs;
