//! Go code that was copied from upstream, against what upstream has done since.

mod baseline;
mod compare;
mod copies;
mod credited;
mod finding;
mod history;
mod original;
pub mod outside;
mod upstreams;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{anyhow, bail};
pub use compare::{Comparison, Outcome};
pub use copies::{Claim, Lifted};
pub use finding::Finding;
use kratchet_workspace::baseline::{Baseline, Choice, Command, Scope};
pub use original::{Original, identifier};
use outside::Outside;
use upstreams::Upstreams;

pub struct Job<'a> {
    pub tree: &'a Path,
    /// Each with its `owner/repo` in lower case.
    pub clones: &'a [(String, PathBuf)],
    /// `REF` or `OWNER/REPO=REF`.
    pub refs: &'a [String],
    pub fail_on: &'a [Finding],
    pub baseline: Option<Choice<'a>>,
    pub accept: Accept<'a>,
    pub lists_commits: bool,
}

/// Whose failing findings are written to the baseline.
#[derive(Clone, Copy)]
pub enum Accept<'a> {
    All,
    Named(&'a [String]),
}

pub struct Checked {
    pub copy: Lifted,
    pub outcome: Outcome,
}

pub struct Survey {
    pub checked: Vec<Checked>,
    pub has_failures: bool,
    pub errors: Vec<anyhow::Error>,
    pub remarks: Vec<String>,
}

impl Job<'_> {
    /// A comment, unlike a marker, does not promise that its address leads to a declaration.
    pub fn fails(&self, copy: &Lifted, finding: Finding) -> bool {
        self.fail_on.contains(&finding) && (copy.claim == Claim::Marker || finding != Finding::SourceNotFound)
    }

    pub fn run(&self, outside: &dyn Outside) -> anyhow::Result<Survey> {
        let updates = !matches!(self.accept, Accept::Named([]));
        let scope = Scope { inputs: vec![self.tree.into()], ..Scope::default() };
        let open = |choice| Baseline::open(Choice { updates, ..choice }, Command::Lifted, scope);
        let mut baseline = self.baseline.map(open).transpose()?;
        let upstreams = Upstreams::open(outside, self.clones, self.refs)?;
        let mut errors = Vec::new();
        let copies = self.copies(outside, &mut errors)?;
        let mut checked = compare::all(copies, &upstreams, &|copy, it| self.settle(baseline.as_ref(), copy, it));
        credited::keep_likeliest(&mut checked);
        baseline.iter_mut().for_each(|it| baseline::sift(it, &mut checked, self));

        // Comments credit many projects, and the user picks those to follow by giving their clones.
        let is_any_checked = checked.iter().any(|it| it.outcome.is_ok());
        let is_followed = |it: &&Checked| {
            let has_clone = it.copy.address.as_ref().is_ok_and(|address| upstreams.has(&address.origin));
            it.copy.claim == Claim::Marker || has_clone || !is_any_checked
        };
        let (followed, others): (Vec<_>, Vec<_>) = checked.iter().partition(is_followed);
        errors.extend(once_each(&followed, |it| it.as_ref().err()).into_iter().map(|text| anyhow!(text)));
        let mut remarks = once_each(&others, |it| it.as_ref().err());
        let gaps = once_each(&followed, |it| it.as_ref().ok()?.history_gap.as_ref());
        remarks.extend(gaps.iter().map(|gap| format!("{gap}; no commits are listed")));

        // What could not be checked this time keeps its entries.
        let is_complete = errors.is_empty();
        let unchecked: Vec<&str> = others.iter().map(|it| it.copy.file.relative.as_str()).collect();
        let is_in_doubt = |file: &str| !is_complete || unchecked.contains(&file);
        if let Some(baseline) = baseline {
            let is_meant = |name: &str| !updates || self.accepts(name);
            remarks.extend(baseline.close(|it| baseline.covers(it) && !is_in_doubt(&it.file) && is_meant(&it.name))?);
        }
        let fails = |it: &Checked| it.outcome.iter().flat_map(|it| &it.findings).any(|one| self.fails(&it.copy, *one));
        Ok(Survey { has_failures: checked.iter().any(fails), checked, errors, remarks })
    }

    fn copies(&self, outside: &dyn Outside, errors: &mut Vec<anyhow::Error>) -> anyhow::Result<Vec<Lifted>> {
        let copies = copies::find(outside, self.tree, errors);
        if copies.is_empty() && errors.is_empty() {
            bail!(
                "no Go file in {} has a `// +lifted:source=` marker, or a comment such as `// Copied from` with an address on GitHub",
                self.tree.display()
            );
        }
        if let Accept::Named(names) = self.accept
            && let Some(name) = names.iter().find(|name| copies.iter().all(|copy| copy.name != **name))
        {
            bail!("--accept: no lifted declaration is called {name}");
        }
        Ok(copies)
    }

    fn accepts(&self, name: &str) -> bool {
        match self.accept {
            Accept::All => true,
            Accept::Named(names) => names.iter().any(|it| it == name),
        }
    }

    /// Whether it is written to the baseline.
    fn adds(&self, copy: &Lifted, finding: Finding) -> bool {
        self.accepts(&copy.name) && self.fails(copy, finding)
    }

    /// Listing commits takes most of the time, and what is accepted needs none.
    fn settle(&self, baseline: Option<&Baseline<'_>>, copy: &Lifted, comparison: &mut Comparison) {
        let is_accepted = |finding: Finding| {
            self.adds(copy, finding) || baseline.is_some_and(|it| it.knows(&baseline::entry(copy, comparison, finding)))
        };
        comparison.are_commits_wanted =
            self.lists_commits && comparison.findings.iter().any(|it| it.is_drift() && !is_accepted(*it));
    }
}

/// A missing clone is the problem of a hundred markers, and is told for the first.
fn once_each(checked: &[&Checked], problem: fn(&Outcome) -> Option<&String>) -> Vec<String> {
    let mut by_problem: BTreeMap<&String, Vec<&Lifted>> = BTreeMap::new();
    for (copy, problem) in checked.iter().filter_map(|it| Some((&it.copy, problem(&it.outcome)?))) {
        by_problem.entry(problem).or_default().push(copy);
    }
    let tell = |(problem, copies): (&String, Vec<&Lifted>)| {
        let (first, others) = copies.split_first()?;
        let also = if others.is_empty() { String::new() } else { format!(" (also for {} more)", others.len()) };
        Some(format!("{}:{}: {problem}{also}", first.file.name, first.claim_line))
    };
    by_problem.into_iter().filter_map(tell).collect()
}
