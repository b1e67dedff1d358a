//! Contains the panics of the YAML library, which has one for a tag before a comma in brackets: `[!a, b]`.

use std::panic;

use super::{Parsed, SyntaxError};
use crate::Position;

/// Keeps those panics from the current hook, since the reader reports them as faults of the input.
pub fn hush_parser() {
    let hook = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        if !info.location().is_some_and(|place| place.file().contains("libyaml")) {
            hook(info);
        }
    }));
}

pub(super) fn contained(text: &str, parse: fn(&str) -> Result<Parsed, SyntaxError>) -> Result<Parsed, SyntaxError> {
    panic::catch_unwind(|| parse(text)).unwrap_or_else(|_| {
        Err(match tag_before_comma(text) {
            Some(offset) => SyntaxError::new(
                "YAML takes a word that starts with `!` for a tag; put it in quotes",
                Position::at(offset),
            ),
            None => SyntaxError::new("the YAML parser failed on this document", Position::at(0)),
        })
    })
}

fn tag_before_comma(text: &str) -> Option<usize> {
    let starts_word = |offset: &usize| text[..*offset].ends_with([' ', '\t', '\n', '[', '{', ',']);
    let meets_comma = |offset: &usize| text[*offset..].matches([' ', '\t', '\n', ',']).next() == Some(",");
    text.match_indices('!').map(|(offset, _)| offset).filter(starts_word).find(meets_comma)
}
