//! JUnit XML: a suite for each file, and a test case for each thing examined.

use std::io::{self, Write};

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Diagnostic, Severity, printable};

#[derive(Default)]
pub struct Junit {
    suites: Vec<TestSuite>,
}

impl Junit {
    pub fn add(&mut self, file: &str, name: &str, diagnostics: &[Diagnostic<'_>]) {
        let (failures, remarks): (Vec<_>, Vec<_>) = diagnostics.iter().partition(|it| it.severity == Severity::Error);
        let mut status = TestCaseStatus::success();
        if let Some(first) = failures.first() {
            status = TestCaseStatus::non_success(NonSuccessKind::Failure);
            status.set_type(&*first.rule).set_description(describe(&failures));
            status.set_message(printable(&format!("{}: {}", first.title, first.message)).as_ref());
        }
        let mut case = TestCase::new(printable(name).as_ref(), status);
        if !remarks.is_empty() {
            case.set_system_out(describe(&remarks));
        }
        self.add_case(&printable(file), case);
    }

    fn add_case(&mut self, file: &str, mut case: TestCase) {
        case.set_classname(file);
        let same_file = self.suites.pop_if(|suite| suite.name.as_str() == file);
        let mut suite = same_file.unwrap_or_else(|| TestSuite::new(file));
        suite.add_test_case(case);
        self.suites.push(suite);
    }

    pub fn write(mut self, out: &mut impl Write, errors: impl Iterator<Item = String>) -> io::Result<()> {
        for error in errors {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_message(error.as_str());
            self.add_case("input", TestCase::new(error, status));
        }
        let mut report = Report::new("kratchet");
        report.add_test_suites(self.suites);
        out.write_all(report.to_string().map_err(io::Error::other)?.as_bytes())
    }
}

fn describe(diagnostics: &[&Diagnostic<'_>]) -> String {
    let paragraph = |it: &&Diagnostic<'_>| {
        let heading = format!("{}:{}:{}: {}[{}]: {}", it.file, it.line, it.column, it.label, it.rule, it.title);
        format!("{}: {}\n", printable(&heading), it.body())
    };
    diagnostics.iter().map(paragraph).collect()
}
