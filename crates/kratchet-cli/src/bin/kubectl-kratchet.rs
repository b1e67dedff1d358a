//! What `kubectl kratchet` runs: it hands over to the `kratchet` beside it, so an install links the engine only once.

use std::env;
use std::io::{self, Write};
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let error = match hand_over() {
        Ok(status) => return status,
        Err(error) => error,
    };
    let _ = writeln!(io::stderr(), "error: cannot run the kratchet beside kubectl-kratchet: {error}");
    ExitCode::from(2)
}

fn hand_over() -> io::Result<ExitCode> {
    let program = env::current_exe()?.canonicalize()?.with_file_name(format!("kratchet{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(program);
    command.args(env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    return Ok(ExitCode::from(command.status()?.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(2)));
}
