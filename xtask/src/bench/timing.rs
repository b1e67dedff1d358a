//! The wall time and peak memory of whole processes.

use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use wait4::Wait4;

#[derive(Clone, Debug)]
pub struct Job {
    program: PathBuf,
    arguments: Vec<OsString>,
    folder: PathBuf,
    variables: Vec<(&'static str, OsString)>,
    highest_status: i32,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub seconds: f64,
    pub megabytes: f64,
}

impl Job {
    pub fn new(program: &Path) -> Self {
        Self {
            program: program.to_owned(),
            arguments: Vec::new(),
            folder: ".".into(),
            variables: Vec::new(),
            highest_status: 0,
        }
    }

    pub fn args(mut self, arguments: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.arguments.extend(arguments.into_iter().map(Into::into));
        self
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        Self { folder: folder.to_owned(), ..self }
    }

    pub fn with_variable(mut self, name: &'static str, value: impl Into<OsString>) -> Self {
        self.variables.push((name, value.into()));
        self
    }

    pub fn may_find_faults(self) -> Self {
        Self { highest_status: 1, ..self }
    }

    fn time(&self) -> Result<Timing> {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder).envs(self.variables.iter().cloned());
        let start = Instant::now();
        let child = command.stdout(Stdio::null()).spawn();
        let usage = child.with_context(|| format!("cannot start {}", self.program.display()))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let has_worked = usage.status.code().is_some_and(|code| code <= self.highest_status);
        ensure!(has_worked, "{self:?} ended with {}, so its time means nothing", usage.status);
        Ok(Timing { seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
    }
}

/// The median time and the highest memory of each job. Taking turns spreads a busy moment over all of them.
pub fn in_turns<const N: usize>(jobs: [&Job; N], rounds: u16) -> Result<[Timing; N]> {
    jobs.iter().try_for_each(|job| job.time().map(drop))?;
    let mut samples = jobs.map(|_| Vec::new());
    for _ in 0..rounds {
        for (job, samples) in jobs.iter().zip(&mut samples) {
            samples.push(job.time()?);
        }
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(|left, right| left.seconds.total_cmp(&right.seconds));
        let megabytes = samples.iter().map(|sample| sample.megabytes).fold(0.0, f64::max);
        Timing { megabytes, ..samples[samples.len() / 2] }
    }))
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = usize::from(self.seconds < 0.1);
        write!(formatter, "{:.digits$} ms, {:.0} MB", self.seconds * 1e3, self.megabytes)
    }
}
