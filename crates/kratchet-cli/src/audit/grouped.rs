//! The report for people: a section for each rule, the worst first, whose length does not grow with the findings.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Arc;

use kratchet_analysis::audit::{Cause, Problem, Summary};
use kratchet_analysis::trial::{Operation, Operations};
use kratchet_workspace::counted;

use super::arguments::meaning;
use super::show;
use crate::report::printable;

/// Up to this many findings all are shown. Past it each rule gets a few examples, and past as many rules, none.
const FEW: usize = 20;
const EXAMPLES: usize = 3;
/// How many kinds, namespaces or causes a line or an example names.
const NAMED: usize = 5;

pub struct Grouped {
    shows_all: bool,
    rules: BTreeMap<String, Group>,
    /// What could not be judged, by its reason.
    doubts: BTreeMap<(String, String), (usize, Arc<Problem>)>,
}

#[derive(Default)]
struct Group {
    help: String,
    count: usize,
    blocked: Operations,
    kinds: Tally,
    namespaces: Tally,
    /// By the worst operation that the rule refuses them.
    examples: BTreeMap<Option<Operation>, Vec<Arc<Problem>>>,
}

#[derive(Default)]
struct Tally(BTreeMap<String, usize>);

fn causes_under<'a>(heading: &str, problem: &'a Problem) -> impl Iterator<Item = &'a Cause> {
    problem.diagnosis.causes.iter().filter(move |it| !it.is_doubt() && it.heading(&problem.identity.kind) == heading)
}

fn blocked_by(heading: &str, problem: &Problem) -> Operations {
    causes_under(heading, problem).fold(Operations::default(), |all, cause| all.or(cause.blocked))
}

impl Grouped {
    pub fn new(shows_all: bool) -> Self {
        Self { shows_all, rules: BTreeMap::new(), doubts: BTreeMap::new() }
    }

    /// Takes the problems of one object.
    pub fn add(&mut self, problems: Vec<Problem>) {
        let (mut tallied, mut doubted) = (BTreeSet::new(), BTreeSet::new());
        for problem in problems.into_iter().map(Arc::new) {
            let (doubts, causes): (Vec<_>, Vec<_>) = problem.diagnosis.causes.iter().partition(|it| it.is_doubt());
            for key in doubts
                .iter()
                .map(|doubt| (doubt.rule.id.to_string(), doubt.to_string()))
                .filter(|key| doubted.insert(key.clone()))
            {
                self.doubts.entry(key).or_insert_with(|| (0, problem.clone())).0 += 1;
            }
            let headings: BTreeMap<_, _> =
                causes.iter().map(|it| (it.heading(&problem.identity.kind), &it.rule)).collect();
            for (heading, rule) in headings {
                let (blocked, is_new) = (blocked_by(&heading, &problem), tallied.insert(heading.clone()));
                let group = self.rules.entry(heading).or_default();
                (group.help, group.blocked) = (rule.documentation.to_string(), group.blocked.or(blocked));
                if is_new {
                    group.count += 1;
                    group.kinds.add(&problem.identity.kind);
                    group.namespaces.add(&problem.identity.namespace);
                }
                let examples = group.examples.entry(blocked.worst()).or_default();
                if self.shows_all || examples.len() < FEW {
                    examples.push(problem.clone());
                }
            }
        }
    }

    /// The whole report.
    pub fn with(&self, summary: &Summary) -> impl fmt::Display {
        fmt::from_fn(move |out| {
            let mut rules: Vec<_> = self.rules.iter().collect();
            rules.sort_by_key(|(_, group)| Reverse((group.blocked.worst(), group.count)));
            let shows_all = self.shows_all || rules.iter().map(|(_, group)| group.count).sum::<usize>() <= FEW;
            let mut shown = BTreeSet::new();
            for (rank, (heading, group)) in rules.into_iter().enumerate() {
                let most = if shows_all {
                    usize::MAX
                } else if rank < FEW {
                    EXAMPLES
                } else {
                    0
                };
                group.write(out, heading, most, summary.releases.iter().count() > 1, &mut shown)?;
            }
            for ((rule, message), (count, first)) in &self.doubts {
                let objects = counted(*count, "object");
                line(out, 0, format_args!("unknown[{rule}]: {objects}, the first at {}:{}", first.file, first.line))?;
                line(out, 2, format_args!("{message}"))?;
                writeln!(out)?;
            }
            for (operation, count) in summary.refused() {
                writeln!(out, "{count:>7} {:<8}  {}", operation.as_str(), meaning(operation))?;
            }
            write!(out, "{summary}")
        })
    }
}

impl Group {
    /// `shown` are the problems whose remedy has been printed.
    fn write(
        &self,
        out: &mut fmt::Formatter<'_>,
        heading: &str,
        most: usize,
        names_releases: bool,
        shown: &mut BTreeSet<*const Problem>,
    ) -> fmt::Result {
        let (objects, refused) = (counted(self.count, "object"), self.blocked.names().join(", "));
        line(out, 0, format_args!("trapped[{heading}]: {objects}, refused: {refused}"))?;
        if most == 0 {
            return writeln!(out);
        }
        line(out, 2, format_args!("{}", self.help.trim()))?;
        if self.count > most {
            line(out, 2, format_args!("kinds: {}", self.kinds))?;
            line(out, 2, format_args!("namespaces: {}", self.namespaces))?;
        }
        // An object of each kind comes before a second of any.
        let mut turns = BTreeMap::new();
        let mut examples: Vec<_> = self.examples.values().rev().flatten().collect();
        if self.count > most {
            examples.sort_by_cached_key(|it| {
                *turns.entry(it.identity.kind.clone()).and_modify(|turn| *turn += 1).or_insert(0)
            });
        }
        for problem in examples.into_iter().take(most) {
            let releases = if names_releases { format!(" on {}", problem.releases) } else { String::new() };
            writeln!(out)?;
            line(out, 2, format_args!("{}{releases} ({}:{})", problem.identity, problem.file, problem.line))?;
            let mut causes = causes_under(heading, problem);
            causes.by_ref().take(NAMED).try_for_each(|cause| line(out, 4, format_args!("{cause}")))?;
            if let more @ 1.. = causes.count() {
                line(out, 4, format_args!("and {more} more like this"))?;
            }
            let mut remarks = show::remarks(problem, blocked_by(heading, problem));
            if !shown.insert(Arc::as_ptr(problem)) {
                remarks.splice(1.., [("remedy", "as above for this object".into())]);
            }
            for (label, text) in remarks {
                line(out, 4, format_args!("{:<8} {text}", format!("{label}:")))?;
            }
        }
        if self.count > most {
            writeln!(out, "\n  and {} more; --all shows them", self.count - most)?;
        }
        writeln!(out)
    }
}

fn line(out: &mut fmt::Formatter<'_>, indent: usize, text: fmt::Arguments<'_>) -> fmt::Result {
    writeln!(out, "{:indent$}{}", "", printable(&text.to_string()))
}

impl Tally {
    fn add(&mut self, name: &str) {
        *self.0.entry(if name.is_empty() { "none" } else { name }.to_owned()).or_default() += 1;
    }
}

/// The largest counts, as `shop (12), web (3) and 2 more`.
impl fmt::Display for Tally {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut counts: Vec<_> = self.0.iter().collect();
        counts.sort_by_key(|(_, count)| Reverse(**count));
        let named: Vec<_> = counts.iter().take(NAMED).map(|(name, count)| format!("{name} ({count})")).collect();
        write!(out, "{}", named.join(", "))?;
        if counts.len() > NAMED { write!(out, " and {} more", counts.len() - NAMED) } else { Ok(()) }
    }
}
