//! Holds the code map of docs/architecture.md.
#![cfg(test)]

use std::fs;
use std::path::{Path, PathBuf};

/// Each crate with the others that it may depend on directly, besides those of the first two.
const LAYERS: [(&str, &[&str]); 17] = [
    ("syntax", &[]),
    ("core", &[]),
    ("pattern", &[]),
    ("go", &[]),
    ("catalog", &[]),
    ("cel", &["pattern"]),
    ("crd", &["cel", "pattern", "catalog"]),
    ("builtin", &["crd", "cel", "pattern", "catalog"]),
    ("engine", &["builtin", "crd", "cel", "pattern", "catalog"]),
    ("", &["engine"]),
    ("webhook", &["engine", "builtin"]),
    ("workspace", &["engine", "crd", "pattern", "catalog"]),
    ("analysis", &["workspace", "engine", "builtin", "crd", "cel", "pattern", "catalog", "go"]),
    ("cluster", &[]),
    ("host", &["analysis", "workspace", "cluster", "engine", "go"]),
    ("lsp", &["host", "workspace", "engine", "builtin", "catalog"]),
    ("cli", &["lsp", "host", "analysis", "workspace", "webhook", "engine", "go"]),
];

/// These reach a disk, a program or the network, or print.
const WITH_IO: [&str; 5] = ["cluster", "host", "webhook", "lsp", "cli"];

fn folder_of(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates").join(format!("kratchet-{name}").trim_end_matches('-'))
}

/// Each file of a crate's source, without its tests.
fn sources(name: &str) -> Vec<(PathBuf, String)> {
    let files = walkdir::WalkDir::new(folder_of(name).join("src")).into_iter().map(|entry| entry.unwrap().into_path());
    let is_product = |path: &PathBuf| {
        !path.iter().any(|part| ["tests", "tests.rs", "testing.rs", "field_names.rs"].iter().any(|it| part == *it))
    };
    let code =
        |path: &Path| fs::read_to_string(path).unwrap().split("#[cfg(test)]\nmod tests {").next().unwrap().into();
    let rust = files.filter(|path| path.extension().is_some_and(|it| it == "rs")).filter(is_product);
    rust.map(|path| (path.clone(), code(&path))).collect()
}

#[test]
fn crates_depend_one_way() {
    let published = fs::read_dir(folder_of("").parent().unwrap()).unwrap().count() - 1;
    assert_eq!(published, LAYERS.len(), "each crate but the testbed needs a layer");
    for (index, (name, allowed)) in LAYERS.iter().enumerate() {
        let manifest = fs::read_to_string(folder_of(name).join("Cargo.toml")).unwrap();
        let table = manifest.split("[dependencies]").nth(1).unwrap().split("\n[").next().unwrap();
        for dependency in table.lines().filter_map(|line| line.strip_prefix("kratchet-")?.split(['.', ' ']).next()) {
            let is_below = LAYERS[..index].iter().any(|(lower, _)| *lower == dependency);
            let is_allowed = allowed.contains(&dependency) || ["syntax", "core"].contains(&dependency);
            assert!(is_below && is_allowed, "kratchet-{name} may not depend on kratchet-{dependency}");
        }
    }
}

#[test]
fn only_the_outer_crates_do_io() {
    let forbidden =
        ["std::fs", "std::process", "std::env", "TcpStream", "stdout()", "stderr()", "println!", ".exists()"];
    for (path, code) in LAYERS.iter().filter(|(name, _)| !WITH_IO.contains(name)).flat_map(|(name, _)| sources(name)) {
        assert_eq!(forbidden.iter().find(|word| code.contains(**word)), None, "{}", path.display());
    }
}

#[test]
fn nothing_is_hidden_or_leaked() {
    for (path, code) in LAYERS.iter().flat_map(|(name, _)| sources(name)) {
        let found = ["doc(hidden)", "leak(", "mem::forget"].into_iter().find(|word| code.contains(word));
        assert_eq!(found, None, "{}", path.display());
    }
}
