//! Runs a child to its end, within limits of time and size.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::kernel::Confinement;
use crate::interrupt::Group;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    pub bytes: u64,
}

pub const LIMITS: Limits = Limits { time: Duration::from_secs(120), bytes: 512 << 20 };

const LONGEST_COMPLAINT: u64 = 4 << 20;

pub struct Ran {
    pub status: ExitStatus,
    pub output: Vec<u8>,
    /// It may quote any file, so it is not for showing.
    pub complaint: String,
}

pub fn run(command: &mut Command, confinement: &Confinement, limits: Limits) -> io::Result<Ran> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let (mut child, group) = confinement.around(|| Group::spawn(command))?;
    confinement.limit_memory(&child);
    let (stdout, mut stderr) = child.stdout.take().zip(child.stderr.take()).ok_or(io::ErrorKind::BrokenPipe)?;
    let complaint = thread::spawn(move || {
        let mut start = Vec::new();
        let _ = (&mut stderr).take(LONGEST_COMPLAINT).read_to_end(&mut start);
        let _ = io::copy(&mut stderr, &mut io::sink());
        String::from_utf8_lossy(&start).into_owned()
    });
    let (sender, end) = mpsc::channel();
    thread::spawn(move || {
        let mut output = Vec::new();
        let ran = stdout.take(limits.bytes + 1).read_to_end(&mut output).and_then(|size| {
            if size as u64 > limits.bytes {
                return Err(io::Error::other(format!("it printed over the limit of {} MiB", limits.bytes >> 20)));
            }
            Ok(Ran { status: child.wait()?, output, complaint: complaint.join().unwrap_or_default() })
        });
        let _ = sender.send(ran);
        let _ = child.wait();
    });
    let too_long = |_| Err(io::Error::other(format!("it ran over the limit of {} seconds", limits.time.as_secs())));
    let ran = end.recv_timeout(limits.time).unwrap_or_else(too_long);
    drop(group);
    ran
}

#[cfg(test)]
mod tests {
    use super::*;

    fn failure(script: &str, seconds: u64) -> String {
        let limits = Limits { time: Duration::from_secs(seconds), bytes: 1 << 20 };
        run(Command::new("sh").args(["-c", script]), &Confinement::default(), limits).err().unwrap().to_string()
    }

    #[test]
    fn a_child_that_never_ends_is_ended() {
        assert_eq!(failure("sleep 1000", 0), "it ran over the limit of 0 seconds");
        assert_eq!(failure("yes", 100), "it printed over the limit of 1 MiB");
    }
}
