//! The threads that share a run's work.

use std::sync::mpsc;
use std::time::Duration;
use std::{io, thread};

use rayon::{ThreadBuilder, ThreadPool, ThreadPoolBuilder};

/// One file is judged in less time than it takes to start and stop a thread for each core.
const HEAD_START: Duration = Duration::from_millis(2);

/// Makes this thread the first of those that work. The others join it if the run lasts. Call it before any work.
/// The threads end with the pool.
#[must_use]
pub fn work_on_this_thread() -> Option<ThreadPool> {
    let (sender, helpers) = mpsc::channel::<ThreadBuilder>();
    let hand_over = move |helper| sender.send(helper).map_err(|_| io::ErrorKind::BrokenPipe.into());
    let pool = ThreadPoolBuilder::new().use_current_thread().spawn_handler(hand_over).build().ok()?;
    // Where no thread can be started, this one does all the work.
    let _ = thread::Builder::new().spawn(move || {
        thread::sleep(HEAD_START);
        let Ok(first) = helpers.recv() else { return };
        helpers.into_iter().for_each(|helper| drop(thread::Builder::new().spawn(|| helper.run())));
        first.run();
    });
    Some(pool)
}
