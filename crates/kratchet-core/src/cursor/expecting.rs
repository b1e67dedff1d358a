//! Adds to a cause what was expected, its fix, and what the server says of it.

use super::Cursor;
use crate::server_text::{Complaint, Said};
use crate::{Expected, Finding, Fix};

impl Cursor<'_> {
    /// Runs `report`. Its cause gets the expectation, and the fix that follows from that and the value.
    #[cold]
    pub fn expecting(self, expected: impl FnOnce() -> Expected, report: impl FnOnce(Self)) {
        self.amending(report, |cause| {
            let expected = expected();
            // A near choice would tell most of a value that must not be shown.
            let fix = expected.fix_for(self.value());
            let fix = fix.filter(|fix| !(self.run().hides_values && matches!(fix, Fix::Replace(_))));
            (cause.expected, cause.fix) = (Some(expected.into()), fix.map(Box::new));
        });
    }

    /// Runs `report`, whose cause gets this fix.
    #[cold]
    pub fn fixed_by(self, fix: Option<Fix>, report: impl FnOnce(Self)) {
        self.amending(report, |cause| cause.fix = fix.map(Box::new));
    }

    /// Runs `report`, for whose cause the server has these words.
    #[cold]
    pub fn saying(self, said: impl FnOnce() -> Said, report: impl FnOnce(Self)) {
        let turn = self.run().cause_count();
        self.amending(report, |cause| {
            let said = said();
            let is_secret = said.shows_value() && self.hides_value();
            cause.complaint = Some(Complaint::new(said, is_secret, turn).into());
        });
    }

    fn amending(self, report: impl FnOnce(Self), amend: impl FnOnce(&mut Finding)) {
        let number = self.run().cause_count();
        report(self);
        self.run().amend(number, amend);
    }
}
