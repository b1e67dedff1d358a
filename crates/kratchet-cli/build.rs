//! Links the functions of a usual `check` next to each other. Linux maps code in blocks of 64 KiB, so scattered among
//! the rest they would bring nearly all of the program into memory.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=link-order.ld");
    let is = |variable, value| var(variable).is_ok_and(|it| it == value);
    // Some other linkers read no such script.
    let has_own_linker =
        var("RUSTC_LINKER").is_ok() || var("CARGO_ENCODED_RUSTFLAGS").is_ok_and(|flags| flags.contains("link"));
    if is("PROFILE", "release") && is("CARGO_CFG_TARGET_OS", "linux") && !has_own_linker {
        let folder = var("CARGO_MANIFEST_DIR").unwrap_or_default();
        println!("cargo::rustc-link-arg-bin=kratchet=-T{folder}/link-order.ld");
    }
}
