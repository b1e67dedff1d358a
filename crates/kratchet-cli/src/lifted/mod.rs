//! `kratchet lifted`: Go code that was copied from upstream, against what upstream has done since.

mod show;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::Context;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kratchet_analysis::lifted::{Accept, Checked, Finding, Job};
use kratchet_host::{Host, Trust};
use kratchet_workspace::counted;

use crate::Status;
use crate::flags::BaselineFlags;
use crate::report::{self, Format, Report};

#[derive(clap::Args)]
pub struct Arguments {
    /// The Go files with `// +lifted:source=` markers or "copied from" comments; subfolders are searched too
    #[arg(value_name = "DIR")]
    tree: PathBuf,

    /// A git clone, bare or not, of a repository that markers name; repeatable
    #[arg(long, value_name = "OWNER/REPO=PATH", value_parser = parse_upstream)]
    upstream: Vec<(String, PathBuf)>,

    /// What to compare the pins with: REF for every clone, or OWNER/REPO=REF for one; repeatable [default: HEAD]
    #[arg(long = "ref", value_name = "REF")]
    refs: Vec<String>,

    /// The findings that fail the run; the others are warnings
    #[arg(long, value_name = "FINDINGS", value_delimiter = ',', value_parser = finding_parser())]
    #[arg(default_value = "upstream-changed,upstream-removed,source-not-found")]
    fail_on: Vec<Finding>,

    #[command(flatten)]
    baseline: BaselineFlags,

    /// As --update-baseline, for the declarations of these names only
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        requires = "baseline",
        conflicts_with = "update_baseline",
        help_heading = "Baseline"
    )]
    accept: Vec<String>,

    /// Do not list the upstream commits, which takes most of the time
    #[arg(long)]
    no_commits: bool,

    /// The form of the report
    #[arg(long, short, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let clones = arguments.upstream.iter().map(|(_, folder)| folder);
    let paths = clones.chain([&arguments.tree]).cloned().chain(arguments.baseline.paths()).collect();
    let host = Host::new(Trust { paths, ..Trust::default() });
    let job = Job {
        tree: &arguments.tree,
        clones: &arguments.upstream,
        refs: &arguments.refs,
        fail_on: &arguments.fail_on,
        baseline: arguments.baseline.choice(&host),
        accept: if arguments.baseline.update_baseline { Accept::All } else { Accept::Named(&arguments.accept) },
        lists_commits: !arguments.no_commits,
    };
    let survey = job.run(&host)?;
    survey.errors.iter().for_each(report::complain);
    survey.remarks.iter().for_each(|remark| report::remark(remark));

    let mut report = Report::new(arguments.output);
    for Checked { copy, outcome } in &survey.checked {
        if arguments.output == Format::Jsonl {
            report.line(&show::Line::of(copy, outcome))?;
        } else if let Ok(compared) = outcome {
            let diagnose = |it: &Finding| show::diagnostic(copy, compared, *it, job.fails(copy, *it));
            report.subject(&copy.file.name, &copy.name, &compared.findings.iter().map(diagnose).collect::<Vec<_>>())?;
        }
    }
    report.finish(&summary(&survey.checked), &survey.errors)?;
    Ok(Status::of(survey.has_failures, &survey.errors))
}

fn parse_upstream(text: &str) -> anyhow::Result<(String, PathBuf)> {
    let is_name = |name: &str| name.split('/').count() == 2 && !name.split('/').any(str::is_empty);
    let (name, path) = text
        .split_once('=')
        .filter(|(name, path)| is_name(name) && !path.is_empty())
        .context("expected OWNER/REPO=PATH, such as kubernetes/kubernetes=../kubernetes")?;
    Ok((name.to_lowercase(), path.into()))
}

fn finding_parser() -> impl TypedValueParser<Value = Finding> {
    let named = |name: String| Finding::ALL.into_iter().find(|it| it.name() == name).context("no such finding");
    PossibleValuesParser::new(Finding::ALL.map(Finding::name)).try_map(named)
}

fn summary(checked: &[Checked]) -> String {
    let compared = || checked.iter().flat_map(|it| &it.outcome);
    let mut counts = BTreeMap::new();
    for finding in compared().flat_map(|it| &it.findings) {
        *counts.entry(finding.name()).or_insert(0) += 1;
    }
    let others = [
        ("accepted", compared().map(|it| it.accepted.len()).sum()),
        ("not checked", checked.iter().filter(|it| it.outcome.is_err()).count()),
    ];
    let present = counts.into_iter().chain(others).filter(|(_, count)| *count > 0);
    let parts: Vec<String> = present.map(|(word, count)| format!("{count} {word}")).collect();
    let parts = if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") };
    format!("{}: {parts}", counted(checked.len(), "lifted declaration"))
}
