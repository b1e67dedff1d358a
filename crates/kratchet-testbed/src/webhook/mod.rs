//! `kratchet serve` as a process on loopback, with certificates, a plain client and reviews to send.

mod authority;
mod connection;
pub mod reviews;

use std::fs::{self, File};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
pub use authority::{Authority, Pair};
pub use connection::{Connection, Reply};
use serde_json::Value as Json;
use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(60);

/// A running webhook. Dropping it ends the process.
pub struct Webhook {
    child: Child,
    folder: TempDir,
    pub authority: Authority,
    pub address: SocketAddr,
}

impl Webhook {
    /// Returns once it listens. Its certificate lies in a folder that is laid out like a mounted Secret.
    pub fn start(kratchet: &Path, flags: &[&str]) -> Result<Self> {
        let (folder, authority) = (tempfile::Builder::new().prefix("kratchet-webhook-").tempdir()?, Authority::new()?);
        authority.issue()?.mount(folder.path())?;
        let mut command = Command::new(kratchet);
        command.args(["serve", "--no-config", "--listen", "0"]).args(flags);
        command.arg("--tls-cert").arg(folder.path().join("tls.crt"));
        command.arg("--tls-key").arg(folder.path().join("tls.key"));
        let child = command.stdin(Stdio::null()).stderr(File::create(folder.path().join("log"))?).spawn();
        let child = child.with_context(|| format!("starting {}", kratchet.display()))?;
        let mut webhook = Self { child, folder, authority, address: ([127, 0, 0, 1], 0).into() };
        webhook.address = webhook.await_log("listening", 1)?["address"].as_str().unwrap_or_default().parse()?;
        Ok(webhook)
    }

    pub fn connect(&self) -> Result<Connection> {
        Connection::open(self.address, &self.authority)
    }

    /// Where `tls.crt` and `tls.key` are.
    pub fn folder(&self) -> PathBuf {
        self.folder.path().to_owned()
    }

    pub fn log(&self) -> Result<String> {
        Ok(fs::read_to_string(self.folder.path().join("log"))?)
    }

    /// Waits for the `number`th line of the log that has this message.
    pub fn await_log(&mut self, message: &str, number: usize) -> Result<Json> {
        let start = Instant::now();
        loop {
            let (has_ended, log) = (self.child.try_wait()?.is_some(), self.log()?);
            let lines = log.lines().filter_map(|line| serde_json::from_str::<Json>(line).ok());
            match lines.filter(|line| line["message"] == message).nth(number - 1) {
                Some(line) => return Ok(line),
                None if has_ended || start.elapsed() > PATIENCE => bail!("{message:?} is not in the log:\n{log}"),
                None => sleep(Duration::from_millis(20)),
            }
        }
    }

    /// Sends SIGTERM.
    pub fn terminate(&self) -> Result<()> {
        let status = Command::new("sh").arg("-c").arg(format!("kill -TERM {}", self.child.id())).status()?;
        ensure!(status.success(), "kill ended with {status}");
        Ok(())
    }

    pub fn wait(&mut self) -> Result<ExitStatus> {
        self.await_log("stopped", 1)?;
        Ok(self.child.wait()?)
    }

    /// The most resident memory so far, as Linux reports it.
    pub fn peak_bytes(&self) -> Result<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id())).context("this needs Linux")?;
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        Ok(1024 * peak.context("the process has ended")?.trim().parse::<u64>()?)
    }
}

impl Drop for Webhook {
    fn drop(&mut self) {
        // An error means that it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
