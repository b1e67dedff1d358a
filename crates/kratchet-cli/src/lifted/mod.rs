//! `kratchet lifted`: Go code that was copied from upstream, against what upstream has done since.

mod baseline;
mod compare;
mod copies;
mod finding;
mod history;
mod original;
mod repository;
mod show;
mod upstreams;

use std::collections::BTreeMap;
use std::path::PathBuf;

use anyhow::{anyhow, bail};
use baseline::Baseline;
use compare::{Comparison, Outcome};
use copies::Lifted;
use finding::Finding;
use upstreams::Upstreams;

use crate::Status;
use crate::report::{self, Format, Report, counted};

/// Finds Go code, copied from upstream, that has missed a change there
#[derive(clap::Args)]
pub struct Arguments {
    /// The Go files with `// +lifted:source=` markers; subfolders are searched too
    #[arg(value_name = "DIR")]
    tree: PathBuf,

    /// A git clone, bare or not, of a repository that markers name; repeatable
    #[arg(long, value_name = "OWNER/REPO=PATH", value_parser = upstreams::parse_upstream)]
    upstream: Vec<(String, PathBuf)>,

    /// What to compare the pins with: REF for every clone, or OWNER/REPO=REF for one; repeatable [default: HEAD]
    #[arg(long = "ref", value_name = "REF")]
    refs: Vec<String>,

    /// The findings that fail the run; the others are warnings
    #[arg(long, value_name = "FINDINGS", value_delimiter = ',')]
    #[arg(default_value = "upstream-changed,upstream-removed,source-not-found")]
    fail_on: Vec<Finding>,

    /// Findings that were read and accepted; each returns when upstream changes again
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Accept every finding that fails the run, and write the baseline
    #[arg(long, requires = "baseline")]
    update_baseline: bool,

    /// The same for the declarations of these names only
    #[arg(
        long,
        value_name = "NAMES",
        value_delimiter = ',',
        requires = "baseline",
        conflicts_with = "update_baseline"
    )]
    accept: Vec<String>,

    /// Do not list the upstream commits, which takes most of the time
    #[arg(long)]
    no_commits: bool,

    /// The form of the report
    #[arg(long, short, value_name = "FORMAT", value_enum, default_value_t)]
    output: Format,
}

impl Arguments {
    fn writes_baseline(&self) -> bool {
        self.update_baseline || !self.accept.is_empty()
    }

    fn accepts(&self, name: &str) -> bool {
        self.update_baseline || self.accept.iter().any(|it| it == name)
    }
}

pub fn run(arguments: &Arguments) -> anyhow::Result<Status> {
    let baseline = match &arguments.baseline {
        Some(path) if path.exists() || !arguments.writes_baseline() => Baseline::read(path)?,
        _ => Baseline::default(),
    };
    let upstreams = Upstreams::open(&arguments.upstream, &arguments.refs)?;
    let mut errors = Vec::new();
    let copies = copies::find(&arguments.tree, &mut errors);
    if copies.is_empty() && errors.is_empty() {
        bail!("no Go file in {} has a `// +lifted:source=` marker", arguments.tree.display());
    }
    if let Some(name) = arguments.accept.iter().find(|name| copies.iter().all(|copy| copy.name != **name)) {
        bail!("--accept: no lifted declaration is called {name}");
    }
    let settle = |copy: &Lifted, it: &mut Comparison| {
        let is_accepted = |finding: &Finding| {
            baseline.has(copy, it, *finding) || arguments.accepts(&copy.name) && arguments.fail_on.contains(finding)
        };
        (it.accepted, it.findings) = it.findings.iter().copied().partition(is_accepted);
        let has_drift = it.findings.iter().any(|finding| finding.is_drift());
        it.are_commits_wanted = has_drift && !arguments.no_commits;
    };
    let outcomes = compare::all(&copies, &upstreams, &settle);
    errors.extend(once_each(&copies, &outcomes, |it| it.as_ref().err()).into_iter().map(|text| anyhow!(text)));
    errors.iter().for_each(report::complain);
    for gap in once_each(&copies, &outcomes, |it| it.as_ref().ok()?.history_gap.as_ref()) {
        report::remark(&format!("{gap}; no commits are listed"));
    }
    match &arguments.baseline {
        // What could not be checked this time keeps its entries.
        Some(path) if arguments.writes_baseline() => {
            baseline.updated(&copies, &outcomes, |name| !errors.is_empty() || !arguments.accepts(name)).write(path)?;
        }
        _ if errors.is_empty() => baseline.unused(&copies, &outcomes).into_iter().for_each(|(file, name)| {
            report::remark(&format!("the baseline's entry for {name} in {file} no longer applies"));
        }),
        _ => {}
    }
    print(&copies, &outcomes, arguments, &errors)
}

/// A missing clone is the problem of a hundred markers, and is told for the first.
fn once_each(copies: &[Lifted], outcomes: &[Outcome], problem: fn(&Outcome) -> Option<&String>) -> Vec<String> {
    let mut by_problem: BTreeMap<&String, Vec<&Lifted>> = BTreeMap::new();
    for (copy, problem) in copies.iter().zip(outcomes).filter_map(|(copy, it)| Some((copy, problem(it)?))) {
        by_problem.entry(problem).or_default().push(copy);
    }
    let tell = |(problem, copies): (&String, Vec<&Lifted>)| {
        let (first, others) = copies.split_first()?;
        let also = if others.is_empty() { String::new() } else { format!(" (also for {} more)", others.len()) };
        Some(format!("{}:{}: {problem}{also}", first.file.name, first.marker_line))
    };
    by_problem.into_iter().filter_map(tell).collect()
}

fn print(
    copies: &[Lifted],
    outcomes: &[Outcome],
    arguments: &Arguments,
    errors: &[anyhow::Error],
) -> anyhow::Result<Status> {
    let fails = |finding: &Finding| arguments.fail_on.contains(finding);
    let mut report = Report::new(arguments.output);
    for (copy, outcome) in copies.iter().zip(outcomes) {
        if arguments.output == Format::Jsonl {
            report.line(&show::Line::of(copy, outcome))?;
        } else if let Ok(compared) = outcome {
            let diagnostics = compared.findings.iter().map(|it| show::diagnostic(copy, compared, *it, fails(it)));
            report.subject(&copy.file.name, &copy.name, &diagnostics.collect::<Vec<_>>())?;
        }
    }
    report.finish(&summary(outcomes), errors)?;
    Ok(Status::of(outcomes.iter().flatten().flat_map(|it| &it.findings).any(fails), errors))
}

fn summary(outcomes: &[Outcome]) -> String {
    let mut counts = BTreeMap::new();
    for finding in outcomes.iter().flatten().flat_map(|it| &it.findings) {
        *counts.entry(finding.name()).or_insert(0) += 1;
    }
    let others = [
        ("accepted", outcomes.iter().flatten().map(|it| it.accepted.len()).sum()),
        ("not checked", outcomes.iter().filter(|it| it.is_err()).count()),
    ];
    let present = counts.into_iter().chain(others).filter(|(_, count)| *count > 0);
    let parts: Vec<String> = present.map(|(word, count)| format!("{count} {word}")).collect();
    let parts = if parts.is_empty() { "no findings".to_owned() } else { parts.join(", ") };
    format!("{}: {parts}", counted(outcomes.len(), "lifted declaration"))
}
