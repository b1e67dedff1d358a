//! Finds the words of a set that stand in a text, without trying each of them.

use std::collections::BTreeSet;

use kratchet_syntax::Text;
use rustc_hash::{FxHashMap, FxHashSet};

/// Words, each with the numbers that it was added under, in their order.
#[derive(Default)]
pub struct Lexicon {
    words: FxHashMap<Text, Vec<usize>>,
    lengths: BTreeSet<usize>,
}

impl Lexicon {
    pub fn add(&mut self, word: &str, number: usize) {
        self.words.entry(word.into()).or_default().push(number);
        self.lengths.insert(word.len());
    }

    pub fn get(&self, word: &str) -> &[usize] {
        self.words.get(word).map_or(&[], Vec::as_slice)
    }

    /// The numbers of each word of at least `shortest` bytes that is a part of the text.
    pub fn parts_of(&self, text: &str, shortest: usize) -> Vec<&[usize]> {
        let of_length = |&length: &usize| (length..=text.len()).filter_map(move |end| text.get(end - length..end));
        let parts = self.lengths.range(shortest..).flat_map(of_length);
        let found: FxHashSet<_> = parts.filter(|part| self.words.contains_key(*part)).collect();
        found.into_iter().map(|word| self.get(word)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_each_word_in_a_text_once() {
        let mut lexicon = Lexicon::default();
        ["web", "é", "w", "db", "web", "prod-web-é-web-2"]
            .into_iter()
            .zip(0..)
            .for_each(|(it, at)| lexicon.add(it, at));
        let mut found = lexicon.parts_of("prod-web-é-web", 2);
        found.sort_unstable();
        assert_eq!(found, [&[0, 4][..], &[1]]);
    }
}
