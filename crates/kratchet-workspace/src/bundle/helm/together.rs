//! Releases for one cluster see each other's CRDs, though they are rendered side by side.

use rayon::prelude::*;

use super::Asker;
use super::capabilities::Around;
use super::failure::Failure;
use super::run::{Attempt, Done, Run};

/// A release is rendered once more if it asks for an API that only another of them brings.
pub(super) fn render(runs: &[Run<'_>], around: &Around) -> Vec<Result<Done, Failure>> {
    let attempts: Vec<_> = runs.par_iter().map(|run| run.on(&around.for_bundle(&run.release.bundle))).collect();
    let brought = attempts.iter().map(|it| it.result.as_ref().map(|done| done.served.clone()).unwrap_or_default());
    let brought: Vec<_> = brought.collect();
    let settle = |(number, (run, Attempt { result, questions })): (usize, (&Run<'_>, Attempt))| {
        if questions.is_empty() || run.asker == Asker::Walk {
            return result;
        }
        let clusters = around.for_bundle(&run.release.bundle);
        let neighbours =
            runs.iter().zip(&brought).filter(|(it, _)| it.release.bundle.cluster == run.release.bundle.cluster);
        let is_news =
            |api: &&String| !brought[number].contains(api) && clusters.iter().any(|it| !it.api_versions.contains(*api));
        let news: Vec<_> = neighbours.flat_map(|(_, served)| served).filter(is_news).cloned().collect();
        if news.iter().any(|api| questions.contains(api.as_str())) {
            run.on(&Vec::from_iter(clusters.iter().map(|cluster| cluster.with(&news)))).result
        } else {
            result
        }
    };
    runs.par_iter().zip(attempts).enumerate().map(settle).collect()
}
