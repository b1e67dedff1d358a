//! Runs the built command as a user would.
#![cfg(test)]

mod base;
mod config;
mod definitions;
mod formats;
mod gitops;
mod input;
mod lifted;
mod output;
mod render;
mod rules;
mod sandbox;
#[cfg(unix)]
mod serve;
