//! Runs suites of API tests, in the format of openshift/api with some keys added.
//!
//! The files are found (`find`) and read (`read`) into `suite`s. Each gets a `plan`, with its CRDs and context. A plan
//! has a `stage` for each edition of its CRD, on which its tests `play`.

mod coverage;
mod crds;
mod difference;
mod find;
mod gates;
mod memo;
mod object;
mod plan;
mod play;
mod read;
mod stage;
mod suite;
mod verdict;

use std::path::{Path, PathBuf};

use anyhow::anyhow;
pub use coverage::{Coverage, Untested};
use kratchet_core::{Release, Releases};
use kratchet_workspace::settings::Patterns;
use kratchet_workspace::{ClusterOptions, Notices, Workspace, counted};
use plan::{Plan, Planner};
use rayon::prelude::*;
use stage::{Played, Stage};
use suite::Test;
pub use verdict::Miss;

pub struct Options {
    /// Suites, and CRDs for them.
    pub paths: Vec<PathBuf>,
    /// Patterns as in a `.gitignore`.
    pub exclude: Vec<String>,
    pub cluster: ClusterOptions,
    /// A test runs if its name or its suite's contains one of these, or if there are none.
    pub filters: Vec<String>,
    pub wants_coverage: bool,
}

#[derive(Default)]
pub struct Results {
    /// In the order of their files and lines.
    pub tested: Vec<Tested>,
    /// Tests that are for other releases or feature gates.
    pub skipped: usize,
    pub coverage: Option<Coverage>,
}

/// One test, on all its releases and against each edition of its CRD.
pub struct Tested {
    pub file: String,
    pub line: usize,
    pub suite: String,
    pub name: String,
    pub releases: Releases,
    pub failures: Vec<Failure>,
}

pub struct Failure {
    pub miss: Miss,
    pub releases: Releases,
    /// Where the CRDs are with which it fails, unless it fails with all.
    pub crds: Vec<String>,
}

/// Fails if the options are of no use. A suite that cannot run is an error among the notices, and so is a run with no test.
pub fn run(workspace: &Workspace<'_>, options: &Options, notices: &mut Notices) -> anyhow::Result<Results> {
    let exclude = Patterns::new(workspace.tree, Path::new(""), &options.exclude)?;
    let found = find::suites(workspace.tree, &options.paths, &exclude, notices);
    let mut planner = Planner::new(workspace, &options.cluster, found.definitions, notices)?;
    let mut plans = Vec::new();
    for mut suite in found.suites {
        let is_chosen = |name: &str| options.filters.iter().any(|filter| name.contains(filter));
        if !options.filters.is_empty() && !is_chosen(&suite.name) {
            suite.tests.retain(|test| is_chosen(&test.name));
        }
        if !suite.tests.is_empty() {
            plans.extend(planner.plan(suite, notices).map_err(|error| notices.errors.push(error)));
        }
    }

    let play_all =
        |plan: &Plan<'_>| stage::joined(plan.editions().into_par_iter().map(|it| Stage::play(plan, it)).collect());
    let played: Vec<_> = plans.par_iter().map(play_all).collect();

    let (mut results, mut rules) = (Results::default(), coverage::Rules::default());
    for (plan, played) in plans.iter().zip(played) {
        let Ok(mut played) = played.map_err(|error| notices.errors.push(error)) else { continue };
        if options.wants_coverage {
            rules.add(workspace.tree, plan, &played);
        }
        played.sort_by_key(|it| it.test);
        results.add(plan, &played, notices);
    }
    results.coverage = options.wants_coverage.then(|| rules.finish());
    if results.tested.is_empty() && notices.errors.is_empty() {
        notices.errors.push(no_test(options, results.skipped));
    }
    Ok(results)
}

fn no_test(options: &Options, skipped: usize) -> anyhow::Error {
    let paths: Vec<_> = options.paths.iter().map(|path| path.to_string_lossy()).collect();
    match &options.filters[..] {
        _ if skipped > 0 => anyhow!("no test ran, since all are for other releases or feature gates"),
        [] => anyhow!("found no test in {}", paths.join(", ")),
        filters => anyhow!("found no test in {} with {} in its name", paths.join(", "), filters.join(" or ")),
    }
}

impl Tested {
    fn of(plan: &Plan<'_>, test: &Test, played: &[Played]) -> Self {
        let mut failures: Vec<Failure> = Vec::new();
        for Played { result, release, crd, .. } in played {
            let Ok(Some(miss)) = result else { continue };
            let place = failures.iter().position(|it| it.miss == *miss).unwrap_or_else(|| {
                failures.push(Failure { miss: miss.clone(), releases: Releases::NONE, crds: Vec::new() });
                failures.len() - 1
            });
            let failure = &mut failures[place];
            failure.releases = failure.releases.or(Releases::from_iter([*release]));
            failure.crds.extend(crd.iter().map(|crd| crd.file().to_owned()));
            failure.crds.dedup();
        }
        failures.iter_mut().filter(|it| it.crds.len() == plan.subjects.len()).for_each(|it| it.crds.clear());
        Self {
            file: plan.suite.file.clone(),
            line: test.line,
            suite: plan.suite.name.clone(),
            name: test.name.clone(),
            releases: played.iter().map(|it| it.release).collect(),
            failures,
        }
    }

    /// All that is wrong on one release. It is empty if the test passes there.
    pub fn message_on(&self, release: Release) -> String {
        let failures = self.failures.iter().filter(|failure| failure.releases.contains(release));
        let lines = failures.flat_map(|it| std::iter::once(it.miss.message.clone()).chain(it.notes(self)));
        lines.collect::<Vec<_>>().join("\n")
    }
}

impl Failure {
    /// What was expected and what came, and where that holds.
    pub fn notes(&self, of: &Tested) -> Vec<String> {
        let releases = (of.releases.iter().count() > 1).then(|| format!("on Kubernetes {}", self.releases));
        let crds = self.crds.iter().map(|file| format!("with the CRD in {file}"));
        self.miss.details.iter().cloned().chain(releases).chain(crds).collect()
    }
}

impl Results {
    /// `played` is in the order of the tests.
    fn add(&mut self, plan: &Plan<'_>, played: &[Played], notices: &mut Notices) {
        let of_tests: Vec<_> = played.chunk_by(|left, right| left.test == right.test).collect();
        self.skipped += plan.suite.tests.len() - of_tests.len();
        for played in of_tests {
            match played.iter().find_map(|it| it.result.as_ref().err()) {
                Some(error) => notices.errors.push(anyhow!("{error:#}")),
                None => self.tested.push(Tested::of(plan, &plan.suite.tests[played[0].test], played)),
            }
        }
    }

    pub fn failed(&self) -> usize {
        self.tested.iter().filter(|test| !test.failures.is_empty()).count()
    }
}

/// The summary.
impl std::fmt::Display for Results {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (count, failed) = (self.tested.len(), self.failed());
        write!(formatter, "{}", counted(count, "test"))?;
        if let Some(releases) = self.tested.iter().map(|test| test.releases).reduce(Releases::or) {
            write!(formatter, " on Kubernetes {releases}: {} passed, {failed} failed", count - failed)?;
        }
        if self.skipped > 0 {
            write!(formatter, "; {} skipped", self.skipped)?;
        }
        let told =
            |it: &Coverage| write!(formatter, "; {} of {} untested", it.untested.len(), counted(it.total, "rule"));
        self.coverage.as_ref().map_or(Ok(()), told)
    }
}
