//! Ctrl-C ends a command with a message, and leaves no scratch folder behind.

use std::io;
use std::path::PathBuf;
use std::sync::Mutex;

use tempfile::TempDir;

/// What shells report for a process that SIGINT ended.
const STATUS: i32 = 130;

static SCRATCH_FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

pub fn watch() {
    // Without the handler Ctrl-C still ends the process.
    let _ = ctrlc::try_set_handler(|| {
        crate::report::complain(&anyhow::anyhow!("interrupted, so the report is incomplete"));
        for folder in SCRATCH_FOLDERS.lock().iter().flat_map(|folders| folders.iter()) {
            let _ = std::fs::remove_dir_all(folder);
        }
        std::process::exit(STATUS);
    });
}

pub fn scratch_folder() -> io::Result<TempDir> {
    let folder = tempfile::tempdir()?;
    SCRATCH_FOLDERS.lock().iter_mut().for_each(|folders| folders.push(folder.path().to_owned()));
    Ok(folder)
}
