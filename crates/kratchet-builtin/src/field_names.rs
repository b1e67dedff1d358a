//! Cursors check field names as they run, but defaults and conversions work on bare values. This reads their source.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

const LOOKUPS: [&str; 12] = [
    "child",
    "copy_field",
    "default",
    "field",
    "get",
    "get_mut",
    "has",
    "items_mut",
    "member",
    "optional",
    "remove",
    "set",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn every_name_that_is_looked_up_is_a_field_of_some_type() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let shapes: String =
        files(&root.join("../kratchet-catalog/data/shapes")).iter().map(|it| fs::read_to_string(it).unwrap()).collect();
    let fields: BTreeSet<&str> = shapes.lines().filter_map(|line| line.split_whitespace().next()).collect();
    let (mut count, mut unknown) = (0, BTreeSet::new());
    for file in files(&root.join("src")).into_iter().filter(|file| !file.ends_with("testing.rs")) {
        let source = fs::read_to_string(&file).unwrap();
        let calls =
            LOOKUPS.iter().flat_map(|method| source.split(&format!(".{method}(\"")).skip(1).collect::<Vec<_>>());
        // The keys of maps, such as annotations, are no fields.
        for name in
            calls.filter_map(|rest| rest.split('"').next()).filter(|name| name.chars().all(char::is_alphanumeric))
        {
            count += 1;
            if !fields.contains(name) {
                unknown.insert(name.to_owned());
            }
        }
    }
    assert!(count > 1000 && unknown.is_empty(), "{unknown:?}");
}
