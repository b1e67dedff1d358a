//! Runs the user's own programs: git, helm, kustomize.

use std::io;
use std::path::Path;
use std::process::Command;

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
    let name = command.get_program().to_string_lossy().into_owned();
    match command.output() {
        Ok(ran) if ran.status.success() => Ok(String::from_utf8_lossy(&ran.stdout).into_owned()),
        Ok(ran) => {
            let complaint = String::from_utf8_lossy(&ran.stderr).split_whitespace().collect::<Vec<_>>().join(" ");
            // Kustomize and Helm go on to print the whole object or value, which may be a Secret's.
            let end = ["{\"", "map[", "apiVersion:"].iter().filter_map(|dump| complaint.find(dump)).min();
            let complaint = end.map_or(complaint.clone(), |end| format!("{}…", &complaint[..end]));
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
