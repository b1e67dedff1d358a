//! The targets under libFuzzer. `cargo xtask fuzz` builds and runs it.
#![no_main]

use std::sync::LazyLock;

use kratchet_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<&Target> = LazyLock::new(|| {
    let name = std::env::var("KRATCHET_FUZZ_TARGET").unwrap_or_default();
    TARGETS.iter().find(|target| target.name == name).unwrap_or_else(|| {
        eprintln!("KRATCHET_FUZZ_TARGET names no target");
        std::process::exit(2)
    })
});

libfuzzer_sys::fuzz_target!(|text: &str| (CHOSEN.run)(text));
