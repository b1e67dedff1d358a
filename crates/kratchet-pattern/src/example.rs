//! Finds a text that some patterns match and others do not, by walking their automata side by side.

use std::collections::{HashMap, HashSet, VecDeque};
use std::ops::RangeInclusive;

use regex_automata::hybrid::LazyStateID;
use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson::{self, WhichCaptures};
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use crate::Pattern;
use crate::letters::representatives;
use crate::parse::{self, Alphabet};

/// The most readable first.
const LETTERS: &str =
    "abcdefghijklmnopqrstuvwxyz1234567890ABCDEFGHIJKLMNOPQRSTUVWXYZ-._/:@*+=,;!?#$%&~^|()[]{}<>'\"`\\ \t\n";
const FOREIGN_LETTERS: &str = "éÉ日٣";
const MOST_LETTERS: usize = 200;
const MOST_STATES: usize = 5_000;
const MOST_DETOURS: usize = 100_000;

/// A short text with a number of characters in `length`. The search is bounded, so `None` proves nothing.
pub fn example(matching: &[&Pattern], avoiding: &[&Pattern], length: RangeInclusive<usize>) -> Option<String> {
    let search = |alphabet, letters| Product::new(matching, avoiding, alphabet, letters)?.search(&length)?;
    search(Alphabet::Ascii, LETTERS.chars().collect()).or_else(|| {
        let rest = representatives(matching.iter().chain(avoiding).copied()).unwrap_or_default();
        let written = matching.iter().chain(avoiding).flat_map(|it| it.as_str().chars()).filter(|it| !it.is_ascii());
        let letters = LETTERS.chars().chain(FOREIGN_LETTERS.chars()).chain(written);
        search(Alphabet::Unicode, letters.chain(rest.into_iter().take(MOST_LETTERS)).collect())
    })
}

/// Whether it is certain that no text is such an example.
pub fn has_no_example(matching: &[&Pattern], avoiding: &[&Pattern], length: RangeInclusive<usize>) -> bool {
    let exhausts = || {
        let letters = representatives(matching.iter().chain(avoiding).copied())?;
        let mut product = Product::new(matching, avoiding, Alphabet::Unicode, letters)?;
        // The search is complete with either bound, but with both it may come to a state too late.
        let (least, most) = length.clone().into_inner();
        Some(
            product.search(&(least.min(1)..=most))?.is_none()
                || least > 1 && product.search(&(least..=usize::MAX))?.is_none(),
        )
    };
    exhausts() == Some(true)
}

struct Machine {
    automaton: DFA,
    cache: Cache,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Progress {
    At(LazyStateID),
    /// Whatever follows, the text has a match.
    Matched,
}

impl Machine {
    fn new(pattern: &Pattern, alphabet: Alphabet) -> Option<Self> {
        let tree = parse::parse(pattern.as_str(), alphabet).ok()?.tree;
        let bare = thompson::Config::new().which_captures(WhichCaptures::None).nfa_size_limit(Some(1 << 24));
        let nfa = thompson::Compiler::new().configure(bare).build_from_hir(&tree).ok()?;
        // Clearing the cache would void the states that the search holds, so a full cache is an error.
        let config =
            DFA::config().match_kind(MatchKind::All).cache_capacity(1 << 26).minimum_cache_clear_count(Some(0));
        let automaton = DFA::builder().configure(config).build_from_nfa(nfa).ok()?;
        Some(Self { cache: automaton.create_cache(), automaton })
    }

    fn start(&mut self) -> Option<Progress> {
        self.automaton.start_state(&mut self.cache, &start::Config::new().anchored(Anchored::No)).ok().map(Progress::At)
    }

    fn read(&mut self, from: Progress, letter: char) -> Option<Progress> {
        letter.encode_utf8(&mut [0; 4]).bytes().try_fold(from, |progress, byte| {
            let Progress::At(state) = progress else { return Some(progress) };
            let next = self.automaton.next_state(&mut self.cache, state, byte).ok()?;
            Some(if next.is_match() { Progress::Matched } else { Progress::At(next) })
        })
    }

    fn matches_at_end(&mut self, progress: Progress) -> Option<bool> {
        let Progress::At(state) = progress else { return Some(true) };
        Some(self.automaton.next_eoi_state(&mut self.cache, state).ok()?.is_match())
    }
}

struct State {
    progress: Vec<Progress>,
    is_goal: bool,
    /// The first letter that leads to each next state.
    edges: Option<Vec<(char, usize)>>,
}

struct Product {
    machines: Vec<Machine>,
    /// This many machines must match, and the rest must not.
    wanted: usize,
    letters: Vec<char>,
    states: Vec<State>,
    numbers: HashMap<Vec<Progress>, usize>,
}

impl Product {
    fn new(matching: &[&Pattern], avoiding: &[&Pattern], alphabet: Alphabet, letters: Vec<char>) -> Option<Self> {
        let machines = matching.iter().chain(avoiding).map(|it| Machine::new(it, alphabet)).collect::<Option<_>>()?;
        Some(Self { machines, wanted: matching.len(), letters, states: Vec::new(), numbers: HashMap::new() })
    }

    /// Depth first up to the least length, and breadth first from there. `None` if the budget does not last.
    fn search(&mut self, length: &RangeInclusive<usize>) -> Option<Option<String>> {
        let (least, most) = (*length.start(), *length.end());
        let start = self.machines.iter_mut().map(Machine::start).collect::<Option<_>>()?;
        let mut queue = VecDeque::from([(self.number(start)?, 0, None)]);
        let (mut seen, mut trail) = (HashSet::new(), Vec::<(char, Option<usize>)>::new());
        let mut is_complete = true;
        while let Some((state, count, last)) = queue.pop_front() {
            if length.contains(&count) && self.states[state].is_goal {
                let backwards: Vec<_> = std::iter::successors(last, |step: &usize| trail[*step].1).collect();
                return Some(Some(backwards.into_iter().rev().map(|step| trail[step].0).collect()));
            }
            is_complete &= trail.len() <= MOST_DETOURS + least.saturating_mul(4);
            if count >= most || !is_complete {
                continue;
            }
            let mut edges = self.edges(state)?;
            edges.retain(|(_, next)| seen.insert((*next, least.min(count + 1))));
            if count < least {
                edges.reverse();
            }
            for (letter, next) in edges {
                let entry = (next, count + 1, Some(trail.len()));
                trail.push((letter, last));
                if count < least { queue.push_front(entry) } else { queue.push_back(entry) }
            }
        }
        is_complete.then_some(None)
    }

    fn edges(&mut self, state: usize) -> Option<Vec<(char, usize)>> {
        if self.states[state].edges.is_none() {
            let (mut edges, mut reached) = (Vec::new(), Vec::new());
            for letter in self.letters.clone() {
                let pairs = self.machines.iter_mut().zip(&self.states[state].progress);
                let next: Vec<_> = pairs.map(|(machine, from)| machine.read(*from, letter)).collect::<Option<_>>()?;
                if !reached.contains(&next) && !self.is_hopeless(&next) {
                    reached.push(next.clone());
                    edges.push((letter, self.number(next)?));
                }
            }
            self.states[state].edges = Some(edges);
        }
        self.states[state].edges.clone()
    }

    fn is_hopeless(&self, progress: &[Progress]) -> bool {
        let (wanted, unwanted) = progress.split_at(self.wanted);
        wanted.iter().any(|it| matches!(it, Progress::At(state) if state.is_dead()))
            || unwanted.contains(&Progress::Matched)
    }

    fn number(&mut self, progress: Vec<Progress>) -> Option<usize> {
        if let Some(number) = self.numbers.get(&progress) {
            return Some(*number);
        }
        let mut is_goal = true;
        for (index, (machine, at)) in self.machines.iter_mut().zip(&progress).enumerate() {
            is_goal &= machine.matches_at_end(*at)? == (index < self.wanted);
        }
        let number = self.states.len();
        self.numbers.insert(progress.clone(), number);
        self.states.push(State { progress, is_goal, edges: None });
        (number < MOST_STATES).then_some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(matching: &str, avoiding: Option<&str>, length: RangeInclusive<usize>) -> Option<String> {
        let avoiding = avoiding.map(|source| Pattern::new(source).unwrap());
        example(&[&Pattern::new(matching).unwrap()], avoiding.as_ref().as_slice(), length)
    }

    #[test]
    fn finds_a_short_match_of_the_wanted_length() {
        assert_eq!(find(r"^v\d+\.\d+$", None, 0..=99).unwrap(), "v1.1");
        assert_eq!(find(r"^([0-9]{1,5}(h|m))+$", None, 7..=7).unwrap().len(), 7);
        assert_eq!(find(r"\bkey=", None, 0..=99).unwrap(), "key=");
        assert_eq!(find("^[a-z]+$", None, 5000..=5000).unwrap(), "a".repeat(5000));
        assert_eq!(find("^ü+$", None, 2..=2).unwrap(), "üü");
        assert_eq!(find("^(aa)+$", None, 3..=3), None);
    }

    #[test]
    fn proves_that_one_pattern_includes_another() {
        let includes = |narrow: &str, wide: &str, length| {
            has_no_example(&[&Pattern::new(narrow).unwrap()], &[&Pattern::new(wide).unwrap()], length)
        };
        assert!(includes("^[a-z]+$", "^[a-z0-9]+$", 0..=usize::MAX));
        assert!(includes("^a+$", "^a{1,9}$", 0..=9) && !includes("^a+$", "^a{1,9}$", 0..=10));
        assert!(includes("^a*$", "aaa", 3..=9) && !includes("^a*$", "aaa", 2..=9));
        // Each differs in one character that no search for examples would think of.
        for (narrow, wide) in
            [("(?i)^k$", "^[kK]$"), ("^[^a]$", "^.$"), ("^.$", r"^[^\x{10FFFE}]$"), (r"^\s$", r"^[ \t\n\r]$")]
        {
            assert!(!includes(narrow, wide, 0..=9), "{narrow}");
        }
        assert!(!includes("a.{30}$", "a.{30}$|b", 0..=999), "the budget is no proof");
    }

    #[test]
    fn finds_what_only_one_pattern_matches() {
        assert_eq!(find("^[a-z-]+$", Some("^[a-z]([a-z-]*[a-z])?$"), 1..=99).unwrap(), "-");
        assert_eq!(find("^a{1,64}$", Some("^a{1,63}$"), 0..=999).unwrap().len(), 64);
        assert_eq!(find("^[a-c]+$", Some("^[a-z]*$"), 0..=999), None);
    }
}
