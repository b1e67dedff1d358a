//! The time and peak memory of whole processes.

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
    is_quiet: bool,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub seconds: f64,
    /// Of all its threads and children.
    pub processor_seconds: f64,
    pub megabytes: f64,
}

impl Job {
    pub fn new(program: &Path) -> Self {
        let (arguments, variables) = Default::default();
        Self {
            program: program.to_owned(),
            arguments,
            folder: ".".into(),
            variables,
            highest_status: 0,
            is_quiet: false,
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

    /// Drops its standard error too.
    pub fn quiet(self) -> Self {
        Self { is_quiet: true, ..self }
    }

    /// Its standard output, and then its standard error.
    pub fn output(&self) -> Result<String> {
        let output = self.command().output().with_context(|| format!("cannot start {}", self.program.display()))?;
        Ok(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into())
    }

    fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.arguments).current_dir(&self.folder).envs(self.variables.clone());
        command
    }

    fn time(&self) -> Result<Timing> {
        let start = Instant::now();
        let errors = if self.is_quiet { Stdio::null() } else { Stdio::inherit() };
        let child = self.command().stdout(Stdio::null()).stderr(errors).spawn();
        let usage = child.with_context(|| format!("cannot start {}", self.program.display()))?.wait4()?;
        let seconds = start.elapsed().as_secs_f64();
        let has_worked = usage.status.code().is_some_and(|code| code <= self.highest_status);
        ensure!(has_worked, "{self:?} ended with {}, so its time means nothing", usage.status);
        let processor_seconds = (usage.rusage.utime + usage.rusage.stime).as_secs_f64();
        Ok(Timing { seconds, processor_seconds, megabytes: usage.rusage.maxrss as f64 / 1e6 })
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
        let megabytes = samples.iter().map(|sample| sample.megabytes).fold(0.0, f64::max);
        let mut median = |figure: fn(&Timing) -> f64| {
            samples.sort_by(|left, right| figure(left).total_cmp(&figure(right)));
            figure(&samples[samples.len() / 2])
        };
        Timing { seconds: median(|it| it.seconds), processor_seconds: median(|it| it.processor_seconds), megabytes }
    }))
}

impl fmt::Display for Timing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = usize::from(self.seconds < 0.1);
        write!(formatter, "{:.digits$} ms, {:.0} MB", self.seconds * 1e3, self.megabytes)
    }
}
