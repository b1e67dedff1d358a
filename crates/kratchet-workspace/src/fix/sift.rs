//! Finds the proposals that hold together, in one trial if all of them do.

use rustc_hash::FxHashSet;

/// A trial that failed, with the proposals that are known to be at fault.
pub type Refuted = FxHashSet<usize>;

/// Each trial gets the proposals that are kept so far, and some more. What is still untried at the end is dropped.
pub fn sift(
    proposals: Vec<usize>,
    most_trials: usize,
    mut trial: impl FnMut(&[usize]) -> Result<(), Refuted>,
) -> Vec<usize> {
    let (mut kept, mut waiting) = (Vec::new(), vec![proposals]);
    for _ in 0..most_trials {
        let Some(mut group) = std::iter::from_fn(|| waiting.pop()).find(|group| !group.is_empty()) else { break };
        match trial(&[kept.as_slice(), &group].concat()) {
            Ok(()) => kept.append(&mut group),
            Err(refuted) if group.iter().any(|it| refuted.contains(it)) => {
                group.retain(|it| !refuted.contains(it));
                waiting.push(group);
            }
            Err(_) if group.len() > 1 => waiting.extend([group.split_off(group.len() / 2), group]),
            Err(_) => {}
        }
    }
    kept
}

/// How many trials a document is worth, where each reads or judges all of it.
pub fn trials_for(text: &str) -> usize {
    const MOST_BYTES: usize = 8 << 20;
    (MOST_BYTES / text.len().max(1)).max(16)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn drops_only_what_fails_and_is_quicker_where_that_is_named() {
        for (named, most_trials) in [(Refuted::default(), 20), (Refuted::from_iter([2, 7]), 2)] {
            let trial =
                |tried: &[usize]| if tried.contains(&2) || tried.contains(&7) { Err(named.clone()) } else { Ok(()) };
            assert_eq!(sift((0..9).collect(), most_trials, trial), [0, 1, 3, 4, 5, 6, 8]);
        }
    }
}
