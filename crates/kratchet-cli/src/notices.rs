//! What is told on standard error about the run as a whole.

use std::io::{self, Write};

use kratchet_workspace::{Faults, Notices};

use crate::report::{self, printable};

/// The errors that have been printed, for the exit status and for the formats that record them.
#[derive(Default)]
pub struct Told {
    pub errors: Vec<anyhow::Error>,
}

impl Told {
    /// Prints what a piece of work has to tell, also if it fails.
    pub fn during<T>(&mut self, work: impl FnOnce(&mut Notices) -> T) -> T {
        let mut notices = Notices::default();
        let result = work(&mut notices);
        notices.errors.iter().for_each(report::complain);
        notices.warnings.iter().for_each(|warning| tell("warning", warning));
        notices.notes.iter().for_each(|note| report::remark(note));
        self.errors.append(&mut notices.errors);
        result
    }
}

pub fn tell(label: &str, text: &str) {
    // With standard error gone there is nobody left to tell.
    let _ = writeln!(io::stderr(), "{label}: {}", printable(text));
}

/// Why a command could not run. A reader that has gone needs no message.
pub fn tell_failure(error: &anyhow::Error) {
    match (error.downcast_ref::<Faults>(), error.downcast_ref::<io::Error>()) {
        (Some(Faults(faults)), _) => faults.iter().for_each(|fault| tell("error", fault)),
        (_, Some(error)) if error.kind() == io::ErrorKind::BrokenPipe => {}
        _ => report::complain(error),
    }
}
