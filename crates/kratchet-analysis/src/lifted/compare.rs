//! Compares each copy with its original, and that with what it has become.

use std::collections::BTreeMap;

use kratchet_go::marker::{Address, Origin};
use rayon::prelude::*;

use super::Checked;
use super::copies::{Claim, Lifted};
use super::finding::Finding;
use super::history;
use super::original::{Original, Originals, overlap};
use super::outside::Commit;
use super::upstreams::{Span, Upstreams};

#[derive(Default)]
pub struct Comparison {
    /// Sorted.
    pub findings: Vec<Finding>,
    /// Those that the baseline took out of `findings`.
    pub accepted: Vec<Finding>,
    pub has_pinned_file: bool,
    pub pinned: Option<Original>,
    pub current: Option<Original>,
    pub are_commits_wanted: bool,
    pub commits: Vec<Commit>,
    /// Why the commits could not be listed.
    pub history_gap: Option<String>,
}

/// Or why there is none.
pub type Outcome = Result<Comparison, String>;

impl Comparison {
    /// Whether it was found, even if it is accepted.
    pub(super) fn has(&self, finding: Finding) -> bool {
        self.findings.contains(&finding) || self.accepted.contains(&finding)
    }
}

/// In the order of the copies.
pub fn all(copies: Vec<Lifted>, upstreams: &Upstreams, settle: &Settle<'_>) -> Vec<Checked> {
    let mut outcomes = Vec::new();
    let mut by_origin: BTreeMap<&Origin, Vec<_>> = BTreeMap::new();
    for (index, copy) in copies.iter().enumerate() {
        match &copy.address {
            Ok(address) => by_origin.entry(&address.origin).or_default().push((index, (copy, address))),
            Err(problem) => outcomes.push((index, Err(problem.clone()))),
        }
    }
    outcomes.par_extend(by_origin.into_par_iter().flat_map_iter(|(origin, group)| {
        let (indexes, group): (Vec<usize>, Vec<_>) = group.into_iter().unzip();
        let outcomes = of_one_file(origin, &group, upstreams, settle)
            .unwrap_or_else(|error| group.iter().map(|_| Err(format!("{error:#}"))).collect());
        indexes.into_iter().zip(outcomes)
    }));
    outcomes.sort_by_key(|(index, _)| *index);
    copies.into_iter().zip(outcomes).map(|(copy, (_, outcome))| Checked { copy, outcome }).collect()
}

/// Notes whether the commits of a comparison are wanted.
pub type Settle<'a> = dyn Fn(&Lifted, &mut Comparison) + Sync + 'a;

fn of_one_file(
    origin: &Origin,
    group: &[(&Lifted, &Address)],
    upstreams: &Upstreams,
    settle: &Settle<'_>,
) -> anyhow::Result<Vec<Outcome>> {
    let span = upstreams.span(origin)?;
    let originals = Originals::of(&span, &origin.path)?;
    let outcome = |(copy, address): &(&Lifted, &Address)| {
        compare(copy, address, &span, &originals).map_err(|error| format!("{error:#}"))
    };
    let mut outcomes: Vec<Outcome> = group.iter().map(outcome).collect();
    let compared = group.iter().zip(&mut outcomes).filter_map(|((copy, _), it)| Some((copy, it.as_mut().ok()?)));
    compared.for_each(|(copy, it)| settle(copy, it));
    let drifted = outcomes.iter_mut().flatten().filter(|it| it.are_commits_wanted);
    add_commits(drifted.collect(), &span, originals.paths);
    Ok(outcomes)
}

fn compare(copy: &Lifted, address: &Address, span: &Span<'_>, originals: &Originals<'_>) -> anyhow::Result<Comparison> {
    let has_pinned_file = originals.has_pinned_file();
    let is_unpinned = span.pin.commit == span.current.commit;
    let Some(pinned) = originals.pinned(&copy.name, address.lines.as_ref())? else {
        let findings = [Finding::SourceNotFound].into_iter().chain(is_unpinned.then_some(Finding::Unpinned)).collect();
        return Ok(Comparison { findings, has_pinned_file, ..Comparison::default() });
    };
    let current = originals.current(&pinned)?;
    let is_faithful = copy.tokens.same_but_for_qualifiers(&pinned.tokens);
    let changed = current.as_ref().filter(|it| !it.tokens.same_as(&pinned.tokens));
    // If upstream changed only a qualifier, then that is what the copy must have taken over.
    let is_up_to_date = changed.is_some_and(|it| match is_faithful {
        true => copy.tokens.same_as(&it.tokens),
        false => copy.tokens.same_but_for_qualifiers(&it.tokens),
    });
    let conditions = [
        (Finding::NeedlessChanged, is_faithful && copy.is_marked_changed && copy.claim == Claim::Marker),
        (Finding::StaleLines, address.lines.as_ref().is_some_and(|lines| !overlap(lines, &pinned.lines))),
        (Finding::StalePin, is_up_to_date),
        (Finding::UndeclaredChange, !is_faithful && !is_up_to_date && !copy.is_marked_changed),
        (Finding::Unpinned, is_unpinned),
        (Finding::UpstreamChanged, changed.is_some() && !is_up_to_date),
        (Finding::UpstreamRemoved, current.is_none()),
    ];
    let findings = conditions.into_iter().filter_map(|(finding, holds)| holds.then_some(finding)).collect();
    Ok(Comparison { findings, has_pinned_file, pinned: Some(pinned), current, ..Comparison::default() })
}

fn add_commits(drifted: Vec<&mut Comparison>, span: &Span<'_>, mut paths: Vec<String>) {
    if drifted.is_empty() {
        return;
    }
    paths.extend(drifted.iter().filter_map(|it| Some(it.current.as_ref()?.path.clone())));
    let pinned: Vec<&Original> = drifted.iter().filter_map(|it| it.pinned.as_ref()).collect();
    let listed = match span.is_cut_short() {
        true => Err("the clone is shallow, so deepen it with `git fetch --unshallow`".to_owned()),
        false => history::commits(span, &paths, &pinned).map_err(|error| format!("{error:#}")),
    };
    match listed {
        Ok(lists) => drifted.into_iter().zip(lists).for_each(|(it, commits)| it.commits = commits),
        Err(gap) => drifted.into_iter().for_each(|it| it.history_gap = Some(gap.clone())),
    }
}
