//! Regular expressions as Go reads them, which is how Kubernetes reads a schema's `pattern` and CEL's `matches`.
//!
//! This crate is an internal part of `kratchet` and has no stable API of its own.

mod class;
mod example;
mod letters;
mod parse;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

pub use example::{example, has_no_example};
use regex_automata::meta::Regex;
use regex_automata::nfa::thompson::WhichCaptures;

use crate::parse::Alphabet;

/// Why a pattern is refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("a '{0}' has no partner")]
    Unbalanced(char),
    #[error("'\\{0}' is no escape in Go's syntax")]
    Escape(String),
    #[error("'{0}' is no class of characters")]
    Class(String),
    #[error("the range '{0}' runs backwards")]
    Range(String),
    #[error("'(?' must start a named group or set the flags i, m, s or U; Go has no look-ahead or look-behind")]
    Group,
    #[error("a group's name must be letters, digits and '_', followed by '>'")]
    GroupName,
    #[error("a repetition has nothing to repeat, or follows another")]
    Repetition,
    #[error("counts must rise from minimum to maximum, and nested counts must multiply to at most 1000")]
    Count,
    #[error("the pattern is too large or nested too deeply")]
    TooLarge,
}

/// A pattern whose syntax is sound. Its automaton is built when it first meets a text.
#[derive(Debug)]
pub struct Pattern {
    source: Box<str>,
    first_release: u8,
    /// Nearly every text is ASCII, and an automaton without the rest of Unicode is up to a hundred times smaller.
    ascii: OnceLock<Option<Regex>>,
    unicode: OnceLock<Option<Regex>>,
    shortest: OnceLock<Option<Box<str>>>,
}

/// The pattern that matches just this text.
pub fn literal(text: &str) -> String {
    let escaped = |it: char| if it.is_alphanumeric() { it.into() } else { format!("\\x{{{:x}}}", u32::from(it)) };
    text.chars().map(escaped).collect()
}

impl Pattern {
    /// Refuses what Go refuses. The one exception is that a Unicode class counts for more towards the size limit,
    /// so that a pattern with more than about 20,000 copies of `\p{L}` is too large here alone.
    pub fn new(source: &str) -> Result<Pattern, Error> {
        let first_release = parse::parse(source, Alphabet::Ascii)?.first_release;
        let (ascii, unicode, shortest) = Default::default();
        Ok(Pattern { source: source.into(), first_release, ascii, unicode, shortest })
    }

    pub fn as_str(&self) -> &str {
        &self.source
    }

    /// The minor number of the first Kubernetes release whose Go reads this pattern, or 0 if all do.
    pub fn first_release(&self) -> u8 {
        self.first_release
    }

    /// Whether the pattern matches anywhere in the text.
    pub fn is_match(&self, text: &str) -> bool {
        self.automaton(text).is_some_and(|regex| regex.is_match(text))
    }

    /// A short text that matches and is not empty, searched for once.
    pub fn shortest_match(&self) -> Option<&str> {
        self.shortest.get_or_init(|| example(&[self], &[], 1..=usize::MAX).map(Into::into)).as_deref()
    }

    /// The leftmost match.
    pub fn find<'t>(&self, text: &'t str) -> Option<&'t str> {
        text.get(self.automaton(text)?.find(text)?.range())
    }

    /// Every match that overlaps no earlier one.
    pub fn find_all<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let matches = self.automaton(text).into_iter().flat_map(move |regex| regex.find_iter(text));
        matches.filter_map(move |found| text.get(found.range()))
    }

    fn automaton(&self, text: &str) -> Option<&Regex> {
        let (cell, alphabet) =
            if text.is_ascii() { (&self.ascii, Alphabet::Ascii) } else { (&self.unicode, Alphabet::Unicode) };
        // Neither step fails: `new` has checked the syntax and bounded the size.
        let build = || {
            let config = Regex::config()
                .nfa_size_limit(None)
                .which_captures(WhichCaptures::Implicit)
                .auto_prefilter(false)
                .onepass(false)
                .dfa(false);
            Regex::builder().configure(config).build_from_hir(&parse::parse(&self.source, alphabet).ok()?.tree).ok()
        };
        cell.get_or_init(build).as_ref()
    }
}
