//! Finds the user's programs, and how tightly each can be held.

use std::ffi::OsStr;
use std::fs::File;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};

use rustc_hash::FxHashMap;

use super::{Cell, Leave};
use crate::trust::reach::follow;
use crate::trust::{Grants, Network};
use crate::{lock, program};

#[derive(Default)]
pub struct Programs(Mutex<FxHashMap<String, Option<Arc<Program>>>>);

pub struct Program {
    pub name: String,
    pub path: PathBuf,
    pub needs: Needs,
}

/// What a program needs to start at all. Each includes those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Needs {
    Nothing,
    /// As a script does that runs a program from elsewhere.
    Files,
    /// The user's environment and working folder.
    Environment,
    /// As snap does, or a script that starts a container.
    Sockets,
}

impl Programs {
    pub fn find(&self, name: &str, grants: &Grants) -> Option<Arc<Program>> {
        lock(&self.0).entry(name.to_owned()).or_insert_with(|| Program::find(name, grants).map(Arc::new)).clone()
    }
}

impl Program {
    fn find(name: &str, grants: &Grants) -> Option<Self> {
        let mut found = on_path(name, &grants.working_folder)?;
        if let Some(chosen) = chosen_by_version_manager(&found, name) {
            // The tree's `.tool-versions` can name a folder of its own.
            let mut links = Vec::new();
            found = follow(&grants.working_folder.join(chosen), &mut links);
            if links.iter().chain([&found]).any(|path| grants.reach().is_in_tree(path)) {
                return None;
            }
        }
        let with = |needs| Self { name: name.to_owned(), path: found.clone(), needs };
        let keeps_its_name = found.canonicalize().is_ok_and(|real| real.file_name() == Some(OsStr::new(name)));
        if keeps_its_name && !start_of(&found).starts_with(b"#!") {
            return Some(with(Needs::Nothing));
        }
        // A wrapper is asked only for its version, so no chart has a say in how it is held.
        let mut grumbling = None;
        for needs in [Needs::Nothing, Needs::Files, Needs::Environment, Needs::Sockets] {
            match with(needs).tell_version(grants) {
                Some(complaint) if complaint.is_empty() => return Some(with(needs)),
                Some(_) => grumbling = grumbling.or(Some(needs)),
                None => {}
            }
        }
        Some(with(grumbling.unwrap_or(Needs::Nothing)))
    }

    /// What it printed on standard error, if it could.
    fn tell_version(&self, grants: &Grants) -> Option<String> {
        let cell = Cell::new(grants, Network::Closed).ok()?;
        let mut launch = cell.launch(self, Leave::None);
        launch.command.arg("version").args((self.name == "kubectl").then_some("--client"));
        launch.run().ok().filter(|ran| ran.status.success()).map(|ran| ran.complaint)
    }
}

pub fn on_path(name: &str, working_folder: &Path) -> Option<PathBuf> {
    let is_program = |file: &PathBuf| file.metadata().is_ok_and(|it| it.is_file() && it.mode() & 0o111 != 0);
    if name.contains('/') {
        return Some(working_folder.join(name)).filter(is_program);
    }
    let path = std::env::var_os("PATH")?;
    let folders = std::env::split_paths(&path).filter(|folder| !folder.as_os_str().is_empty());
    folders.map(|folder| working_folder.join(folder).join(name)).find(is_program)
}

/// asdf and mise choose a version by the working folder, and tell which program that is.
fn chosen_by_version_manager(shim: &Path, name: &str) -> Option<PathBuf> {
    let real = shim.canonicalize().ok().filter(|_| shim.parent().is_some_and(|it| it.ends_with("shims")))?;
    let script = String::from_utf8_lossy(&start_of(shim)).into_owned();
    let asdf = script.split(['"', ' ', '\n']).find(|word| Path::new(word).ends_with("asdf")).map(PathBuf::from);
    let manager = Some(real).filter(|real| real.ends_with("mise")).or(asdf)?;
    program::output(Command::new(manager).args(["which", name])).ok().map(|path| path.trim_end().into())
}

fn start_of(file: &Path) -> Vec<u8> {
    let mut start = Vec::new();
    let _ = File::open(file).and_then(|file| file.take(4096).read_to_end(&mut start));
    start
}
