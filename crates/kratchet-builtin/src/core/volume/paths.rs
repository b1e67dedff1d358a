//! The formats of paths in and to volumes. Each takes the empty path.

use kratchet_core::Format;

pub(crate) static WITHOUT_BACKSTEPS: Format =
    Format { description: "a path without '..' as one of its parts", test: |path| !steps_back(path) };

pub(crate) static DESCENDING_PATH: Format = Format {
    description: "a relative path without '..' as one of its parts",
    test: |path| !path.starts_with('/') && !steps_back(path),
};

/// The kubelet keeps the names that start with `..` for itself.
pub(crate) static FILE_PATH: Format = Format {
    description: "a relative path that does not start with '..' and has no '..' as one of its parts",
    test: |path| !path.starts_with("..") && DESCENDING_PATH.accepts(path),
};

fn steps_back(path: &str) -> bool {
    path.as_bytes().split(|byte| *byte == b'/').any(|part| part == b"..")
}
