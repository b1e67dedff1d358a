//! JUnit XML: a suite for each file, and a test case for each thing examined.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Ending, Sink, Subject};
use crate::report::{Diagnostic, Output, Severity, printable};

#[derive(Default)]
pub struct Junit {
    suites: Vec<TestSuite>,
}

impl Sink for Junit {
    fn subject(&mut self, _: &mut Output, Subject { file, name, diagnostics, .. }: Subject<'_>) -> io::Result<()> {
        let (failures, remarks): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| it.severity == Severity::Error);
        let mut status = TestCaseStatus::success();
        if let Some(first) = failures.first() {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(&*first.rule).set_description(describe(&failures));
            status.set_message(printable(&format!("{}: {}", first.title, first.message)).as_ref());
        }
        let mut case = TestCase::new(printable(&name.to_string()).as_ref(), status);
        if !remarks.is_empty() {
            case.set_system_out(describe(&remarks));
        }
        self.add_case(&printable(file), case);
        Ok(())
    }

    fn finish(mut self: Box<Self>, out: &mut Output, ending: Ending<'_>) -> io::Result<()> {
        for error in ending.errors {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(error.as_str());
            self.add_case("input", TestCase::new(error, status));
        }
        let mut report = Report::new("kratchet");
        report.add_test_suites(self.suites);
        out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())?;
        out.aside(ending.summary)
    }
}

impl Junit {
    fn add_case(&mut self, file: &str, mut case: TestCase) {
        case.set_classname(file);
        let same_file = self.suites.pop_if(|suite| suite.name.as_str() == file);
        let mut suite = same_file.unwrap_or_else(|| TestSuite::new(file));
        suite.add_test_case(case);
        self.suites.push(suite);
    }
}

fn describe(diagnostics: &[&Diagnostic<'_>]) -> String {
    diagnostics.iter().map(|it| it.paragraph() + "\n").collect()
}
