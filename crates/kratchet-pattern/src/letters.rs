//! Enough characters to stand for all.

use std::collections::BTreeSet;

use regex_syntax::hir::{Class, Hir, HirKind};

use crate::Pattern;
use crate::parse::{self, Alphabet};

/// One of each run of characters that none of the patterns tells apart. `None` if one asks for a word boundary, which
/// an automaton over bytes may also find inside a character.
pub(crate) fn representatives<'a>(patterns: impl Iterator<Item = &'a Pattern>) -> Option<Vec<char>> {
    const AFTER_SURROGATES: u32 = 0xE000;
    let mut starts = BTreeSet::from([0, '\n'.into(), u32::from('\n') + 1, AFTER_SURROGATES]);
    for pattern in patterns {
        let tree = parse::parse(pattern.as_str(), Alphabet::Unicode).ok()?.tree;
        if tree.properties().look_set().contains_word() {
            return None;
        }
        starts.extend(ranges(&tree)?.into_iter().flat_map(|(first, last)| [first, last + 1]));
    }
    Some(starts.into_iter().filter_map(char::from_u32).collect())
}

fn ranges(tree: &Hir) -> Option<Vec<(u32, u32)>> {
    let (mut ranges, mut pending) = (Vec::new(), vec![tree]);
    while let Some(tree) = pending.pop() {
        match tree.kind() {
            HirKind::Literal(bytes) => {
                ranges.extend(str::from_utf8(&bytes.0).ok()?.chars().map(|it| (it.into(), it.into())))
            }
            HirKind::Class(Class::Unicode(class)) => {
                ranges.extend(class.iter().map(|it| (it.start().into(), it.end().into())))
            }
            HirKind::Class(Class::Bytes(class)) => {
                ranges.extend(class.iter().map(|it| (it.start().into(), it.end().into())))
            }
            other => pending.extend(other.subs()),
        }
    }
    Some(ranges)
}
