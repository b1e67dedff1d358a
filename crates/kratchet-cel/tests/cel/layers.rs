//! The modules of the crate depend one way.

use std::fs;
use std::path::{Path, PathBuf};

/// Each may use those before it.
const LAYERS: [&str; 14] = [
    "error",
    "escape",
    "budget",
    "types",
    "environment",
    "value",
    "library",
    "syntax",
    "cost",
    "eval",
    "check",
    "program",
    "session",
    "plain",
];

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) => vec![path.into()],
    }
}

/// The first word of each path after `crate::`, in a group too.
fn used_modules(code: &str) -> impl Iterator<Item = &str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| path.trim().split(|letter: char| !letter.is_alphanumeric()).next().unwrap())
}

#[test]
fn a_module_uses_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    for file in files(&source).into_iter().filter(|file| !file.ends_with("lib.rs")) {
        let module = file.strip_prefix(&source).unwrap().iter().next().unwrap().to_str().unwrap();
        let rank = LAYERS.iter().position(|layer| *layer == module.trim_end_matches(".rs")).expect(module);
        let text = fs::read_to_string(&file).unwrap();
        for used in text.lines().filter(|line| !line.trim_start().starts_with("//")).flat_map(used_modules) {
            assert!(LAYERS[..=rank].contains(&used), "{} uses `{used}`", file.display());
        }
    }
}
