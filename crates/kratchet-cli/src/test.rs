//! `kratchet test`.

use std::io;
use std::path::PathBuf;

use kratchet_analysis::suites::{self, Failure, Options, Tested, Untested};
use kratchet_host::{Host, Trust};
use kratchet_workspace::ClusterOptions;
use serde_json::json;

use crate::Status;
use crate::flags::{AdmissionFlags, ClusterFlags, SettingsFlags, named_paths};
use crate::notices::Told;
use crate::report::{Diagnostic, Format, Report, Severity};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files and folders with suites in the format of openshift/api, and with their CRDs
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,

    /// Run only the tests that have this in their name or in their suite's; repeatable
    #[arg(long, short, value_name = "TEXT")]
    filter: Vec<String>,

    /// Paths to leave out, written as in a .gitignore
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,

    /// List the CEL rules and the rules of packs that no test makes fail
    #[arg(long)]
    untested_rules: bool,

    #[command(flatten)]
    cluster: ClusterFlags,

    #[arg(long, short, value_enum, default_value_t, value_name = "FORMAT")]
    output: Format,

    #[command(flatten)]
    admission: AdmissionFlags,

    #[command(flatten)]
    settings: SettingsFlags,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let Arguments { paths, cluster, settings, output, .. } = arguments;
    let host =
        Host::new(Trust { paths: named_paths([paths, &cluster.paths(), &settings.paths()])?, ..settings.trust() });
    let options = Options {
        paths: paths.clone(),
        exclude: arguments.exclude.clone(),
        cluster: ClusterOptions { admission: arguments.admission.options(), ..cluster.options() },
        filters: arguments.filter.clone(),
        wants_coverage: arguments.untested_rules,
    };
    let (workspace, mut told) = (settings.open(&host)?, Told::default());
    let results = told.during(|notices| suites::run(&workspace, &options, notices))?;

    let (mut report, is_jsonl) = (Report::new(*output), *output == Format::Jsonl);
    results.tested.iter().try_for_each(|test| show_test(&mut report, test, is_jsonl))?;
    let mut untested = results.coverage.iter().flat_map(|coverage| &coverage.untested);
    untested.try_for_each(|rule| show_untested(&mut report, rule, is_jsonl))?;
    report.finish(&results, &told.errors)?;
    Ok(Status::of(results.failed() > 0, &told.errors))
}

fn show_test(report: &mut Report, test: &Tested, is_jsonl: bool) -> io::Result<()> {
    let Tested { file, line, suite, name, failures, .. } = test;
    if is_jsonl {
        return test.releases.iter().try_for_each(|release| {
            let message = test.message_on(release);
            let result = if message.is_empty() { "passed" } else { "failed" };
            report.line(&json!({
                "file": file, "line": line, "suite": suite, "test": name,
                "kubernetesVersion": release.to_string(), "result": result, "message": message,
            }))
        });
    }
    let title = format!("{suite}: {name}");
    let diagnostic = |failure @ Failure { miss, .. }: &Failure| Diagnostic {
        severity: Severity::Error,
        label: "failed",
        rule: miss.sort.into(),
        rule_help: "The server answers a test's requests as the test expects.".into(),
        notes: failure.notes(test),
        ..note(file, miss.line, &title, &miss.message)
    };
    report.subject(file, &title, &failures.iter().map(diagnostic).collect::<Vec<_>>())
}

fn show_untested(
    report: &mut Report,
    Untested { file, line, subject, rule }: &Untested,
    is_jsonl: bool,
) -> io::Result<()> {
    if is_jsonl {
        return report
            .line(&json!({"file": file, "line": line, "subject": subject, "rule": rule, "result": "untested"}));
    }
    let message = format!("no test makes `{}` fail", rule.split_whitespace().collect::<Vec<_>>().join(" "));
    report.subject(file, subject, &[note(file, *line, subject, &message)])
}

fn note<'a>(file: &'a str, line: usize, title: &str, message: &str) -> Diagnostic<'a> {
    Diagnostic {
        severity: Severity::Note,
        label: "note",
        rule: "untested-rule".into(),
        rule_help: "A test makes each rule fail.".into(),
        title: title.into(),
        message: message.into(),
        notes: Vec::new(),
        file,
        line,
        column: 1,
        end: None,
        excerpt: None,
        mend: None,
    }
}
