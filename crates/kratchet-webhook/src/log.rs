//! One JSON object a line on standard error. A thread writes them, so that a blocked pipe holds up no review.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

use serde_json::Value as Json;

/// Further lines are dropped.
const MOST_WAITING: usize = 4096;
/// How long the end of the program waits for the last lines.
const PATIENCE: Duration = Duration::from_secs(1);

/// `None` ends the writer.
static QUEUE: OnceLock<SyncSender<Option<String>>> = OnceLock::new();

/// Dropping it writes the lines that still wait.
pub struct Writer(Receiver<()>);

pub fn start() -> io::Result<Writer> {
    let ((queue, lines), (end, ended)) = (sync_channel::<Option<String>>(MOST_WAITING), sync_channel(1));
    thread::Builder::new().spawn(move || {
        lines.iter().map_while(|line| line).for_each(|line| _ = io::stderr().write_all(line.as_bytes()));
        end.send(())
    })?;
    QUEUE.set(queue).map_err(|_| io::Error::other("a process can serve only once"))?;
    Ok(Writer(ended))
}

impl Drop for Writer {
    fn drop(&mut self) {
        enqueue(None);
        let _ = self.0.recv_timeout(PATIENCE);
    }
}

pub fn info(message: &str, fields: &[(&str, Json)]) {
    add("INFO", message, fields);
}

pub fn warn(message: &str, fields: &[(&str, Json)]) {
    add("WARN", message, fields);
}

fn add(level: &str, message: &str, fields: &[(&str, Json)]) {
    let (now, message) = (jiff::Timestamp::now(), Json::from(message));
    let fields: String = fields.iter().map(|(name, value)| format!(",\"{name}\":{value}")).collect();
    enqueue(Some(format!("{{\"timestamp\":\"{now:.6}\",\"level\":\"{level}\",\"message\":{message}{fields}}}\n")));
}

fn enqueue(line: Option<String>) {
    let _ = QUEUE.get().map(|queue| queue.try_send(line));
}
