//! Runs git on the user's own clones.

use std::io;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, Ordering};

static IS_OFFLINE: AtomicBool = AtomicBool::new(false);

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("`{0}` is not on the PATH")]
    Missing(String),
    #[error("cannot run `{0}`: {1}")]
    NotStarted(String, io::Error),
    #[error("{0} failed: {1}")]
    Refused(String, String),
}

/// What the command prints. A failure carries what it printed on standard error.
pub fn output(command: &mut Command) -> Result<String, Failure> {
    bytes(command).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

pub(crate) fn bytes(command: &mut Command) -> Result<Vec<u8>, Failure> {
    let name = command.get_program().to_string_lossy().into_owned();
    match command.output() {
        Ok(ran) if ran.status.success() => Ok(ran.stdout),
        Ok(ran) => {
            let complaint = String::from_utf8_lossy(&ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
            Err(Failure::Refused(name, if complaint.is_empty() { ran.status.to_string() } else { complaint }))
        }
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Failure::Missing(name)),
        Err(error) => Err(Failure::NotStarted(name, error)),
    }
}

pub fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    command.args(["--literal-pathspecs", "-C"]).arg(folder);
    // A commit hook sets these for the top folder, and they would be wrong in another.
    command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE");
    command
}

/// From now on a partial clone does not fetch what it lacks.
pub(crate) fn keep_git_offline() {
    IS_OFFLINE.store(true, Ordering::Relaxed);
}

/// For a repository that is checked. A folder of the tree can be made to look like a bare repository, whose settings
/// would name programs.
pub(crate) fn wary_git(top: &Path) -> Command {
    let mut command = git(top);
    command.args(["-c", "safe.bareRepository=explicit", "-c", "core.fsmonitor=false", "--no-optional-locks"]);
    if IS_OFFLINE.load(Ordering::Relaxed) {
        command.env("GIT_ALLOW_PROTOCOL", "").env("GIT_NO_LAZY_FETCH", "1");
    }
    command
}
