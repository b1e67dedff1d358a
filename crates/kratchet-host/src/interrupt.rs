//! A command that ends before its destructors run, as by a signal, leaves no child and no scratch folder behind.

use std::path::{Path, PathBuf};
use std::process::{self, Child, Command};
use std::sync::Mutex;
use std::time::Duration;
use std::{fs, io, thread};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use tempfile::TempDir;

use crate::lock;

/// The handler keeps the lock, so that nothing new starts, and no thread reports a child that the handler ended.
static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { groups: Vec::new(), folders: Vec::new() });

struct Leftovers {
    groups: Vec<Pid>,
    folders: Vec<PathBuf>,
}

impl Leftovers {
    fn end_children(&self) {
        self.groups.iter().copied().for_each(end);
    }

    fn remove_folders(&self) {
        self.folders.iter().for_each(|folder| drop(fs::remove_dir_all(folder)));
    }
}

/// Cleans up and ends the process. Its memory goes back at once, where destructors and the allocator take milliseconds.
pub fn exit(status: i32) -> ! {
    let leftovers = lock(&LEFTOVERS);
    leftovers.end_children();
    leftovers.remove_folders();
    signal_hook::low_level::exit(status)
}

/// On SIGINT, SIGTERM or SIGHUP: ends the children, calls the function, cleans up, and exits with 128 + the signal.
pub fn watch(on_interrupt: fn()) {
    // Without the handler a signal still ends the process.
    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP]) else { return };
    thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let leftovers = lock(&LEFTOVERS);
        leftovers.end_children();
        on_interrupt();
        // A copy that is under way may bring its folder back once.
        for pause in [Duration::ZERO, Duration::from_millis(50)] {
            thread::sleep(pause);
            leftovers.remove_folders();
        }
        process::exit(128 + signal);
    });
}

/// Does not return once a signal has come.
pub(crate) fn give_way() {
    drop(lock(&LEFTOVERS));
}

/// A signal waits until this is dropped.
pub(crate) fn hold_off() -> impl Sized {
    lock(&LEFTOVERS)
}

fn end(group: Pid) {
    let _ = kill_process_group(group, Signal::KILL);
}

/// A child with all that it starts. They end when this is dropped.
pub(crate) struct Group(Pid);

impl Group {
    pub fn spawn(command: &mut Command) -> io::Result<(Child, Self)> {
        let mut leftovers = lock(&LEFTOVERS);
        let child = std::os::unix::process::CommandExt::process_group(command, 0).spawn()?;
        let leader = Pid::from_child(&child);
        leftovers.groups.push(leader);
        Ok((child, Self(leader)))
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        end(self.0);
        lock(&LEFTOVERS).groups.retain(|group| *group != self.0);
    }
}

/// A folder that only this user can enter. It is removed when this is dropped.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        let mut leftovers = lock(&LEFTOVERS);
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let parent = std::env::temp_dir().canonicalize()?;
        let folder = tempfile::Builder::new().prefix("kratchet-").permissions(private).tempdir_in(parent)?;
        leftovers.folders.push(folder.path().to_owned());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut leftovers = lock(&LEFTOVERS);
        let _ = fs::remove_dir_all(self.path());
        leftovers.folders.retain(|folder| folder != self.0.path());
    }
}
