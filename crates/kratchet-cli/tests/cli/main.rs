//! Runs the built command as a user would.
#![cfg(test)]

mod input;
mod output;
mod rules;
mod sandbox;
