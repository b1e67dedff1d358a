//! From Go's syntax to the tree that `regex-automata` compiles.

use std::mem::take;

use regex_syntax::hir::{Class, ClassUnicode, Hir, Look, Repetition};

use crate::{Error, class};

/// Go's limits on instructions, on nesting, and on the product of nested counts.
const MAX_SIZE: u64 = (128 << 20) / 40;
const MAX_HEIGHT: u32 = 1000;
const MAX_COUNT: u32 = 1000;

/// The Kubernetes releases that first had Go 1.22, with `(?<name>…)`, and Go 1.25, with more names for classes.
const SHORT_GROUP_NAMES: u8 = 30;
const LOOSE_CLASS_NAMES: u8 = 35;

/// The characters that the text may hold.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Alphabet {
    Ascii,
    Unicode,
}

pub(crate) struct Parsed {
    pub tree: Hir,
    pub first_release: u8,
}

pub(crate) fn parse(source: &str, alphabet: Alphabet) -> Result<Parsed, Error> {
    let (flags, group) = (Flags::default(), Group::default());
    let mut parser = Parser { rest: source, alphabet, flags, group, outer: Vec::new(), first_release: 0 };
    let mut follows_repetition = false;
    while !parser.rest.is_empty() {
        let counts = parser.counts();
        match counts {
            Some(_) if follows_repetition => return Err(Error::Repetition),
            Some((min, max)) => parser.repeat(min, max)?,
            None => parser.atom()?,
        }
        follows_repetition = counts.is_some();
    }
    if !parser.outer.is_empty() {
        return Err(Error::Unbalanced('('));
    }
    Ok(Parsed { tree: parser.group.finish()?.tree, first_release: parser.first_release })
}

#[derive(Clone, Copy, Default)]
struct Flags {
    ignore_case: bool,
    multi_line: bool,
    dot_matches_newline: bool,
    lazy: bool,
}

/// A part of the tree, with what the limits need to know of it.
struct Node {
    tree: Hir,
    size: u64,
    height: u32,
    /// The largest product of nested counts in it.
    count: u32,
}

impl Node {
    fn leaf(tree: Hir) -> Node {
        Node { tree, size: 1, height: 1, count: 1 }
    }

    fn join(parts: Vec<Node>, combine: fn(Vec<Hir>) -> Hir) -> Result<Node, Error> {
        let size = parts.iter().map(|part| part.size).sum::<u64>().max(1);
        let height = parts.iter().map(|part| part.height).max().unwrap_or(1) + u32::from(parts.len() > 1);
        let count = parts.iter().map(|part| part.count).max().unwrap_or(1);
        Node { tree: combine(parts.into_iter().map(|part| part.tree).collect()), size, height, count }.within_limits()
    }

    fn within_limits(self) -> Result<Node, Error> {
        if self.size > MAX_SIZE || self.height > MAX_HEIGHT { Err(Error::TooLarge) } else { Ok(self) }
    }
}

#[derive(Default)]
struct Group {
    alternatives: Vec<Node>,
    sequence: Vec<Node>,
    captures: bool,
}

impl Group {
    fn end_alternative(&mut self) -> Result<(), Error> {
        self.alternatives.push(Node::join(take(&mut self.sequence), Hir::concat)?);
        Ok(())
    }

    fn finish(mut self) -> Result<Node, Error> {
        self.end_alternative()?;
        let mut node = Node::join(self.alternatives, Hir::alternation)?;
        node.height += u32::from(self.captures);
        node.within_limits()
    }
}

struct Parser<'a> {
    rest: &'a str,
    alphabet: Alphabet,
    flags: Flags,
    group: Group,
    /// The open groups around `group`, each with the flags to restore.
    outer: Vec<(Group, Flags)>,
    first_release: u8,
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<char> {
        let mut characters = self.rest.chars();
        let first = characters.next();
        self.rest = characters.as_str();
        first
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Takes the text before `end`, and `end` with it.
    fn until(&mut self, end: &str) -> Option<&'a str> {
        let taken;
        (taken, self.rest) = self.rest.split_once(end)?;
        Some(taken)
    }

    /// Takes a repetition. A `{` that starts none is an ordinary character.
    fn counts(&mut self) -> Option<(u32, Option<u32>)> {
        let plain = [("*", (0, None)), ("+", (1, None)), ("?", (0, Some(1)))];
        if let Some((_, counts)) = plain.into_iter().find(|(sign, _)| self.eat(sign)) {
            return Some(counts);
        }
        let (min, rest) = number(self.rest.strip_prefix('{')?)?;
        let (max, rest) = match rest.strip_prefix(',') {
            None => (Some(min), rest),
            Some(rest) => number(rest).map_or((None, rest), |(max, rest)| (Some(max), rest)),
        };
        self.rest = rest.strip_prefix('}')?;
        Some((min, max))
    }

    fn repeat(&mut self, min: u32, max: Option<u32>) -> Result<(), Error> {
        let greedy = self.eat("?") == self.flags.lazy;
        let inner = self.group.sequence.pop().ok_or(Error::Repetition)?;
        let copies = max.unwrap_or(min.max(1));
        let count = inner.count.saturating_mul(copies);
        if count > MAX_COUNT || copies < min {
            return Err(Error::Count);
        }
        let size = (inner.size * u64::from(copies) + u64::from(copies - min)).max(1);
        let tree = Hir::repetition(Repetition { min, max, greedy, sub: Box::new(inner.tree) });
        self.group.sequence.push(Node { tree, size, height: inner.height + 1, count: count.max(1) }.within_limits()?);
        Ok(())
    }

    fn atom(&mut self) -> Result<(), Error> {
        if let Some(class) = self.escaped_class()? {
            self.push_class(class);
            return Ok(());
        }
        match self.next() {
            Some('(') => self.open()?,
            Some(')') => self.close()?,
            Some('|') => self.group.end_alternative()?,
            Some('^') => self.push_look(if self.flags.multi_line { Look::StartLF } else { Look::Start }),
            Some('$') => self.push_look(if self.flags.multi_line { Look::EndLF } else { Look::End }),
            Some('.') => self.push_class(class::dot(self.flags.dot_matches_newline)),
            Some('[') => self.bracket()?,
            Some('\\') => self.backslash()?,
            Some(character) => self.push_literal(character.into()),
            None => {}
        }
        Ok(())
    }

    fn open(&mut self) -> Result<(), Error> {
        let around = self.flags;
        let mut captures = true;
        if self.rest.starts_with("?<=") || self.rest.starts_with("?<!") {
            return Err(Error::Group);
        } else if self.eat("?P<") {
            self.group_name()?;
        } else if self.eat("?<") {
            self.first_release = self.first_release.max(SHORT_GROUP_NAMES);
            self.group_name()?;
        } else if self.eat("?") {
            if self.set_flags()? == ')' {
                return Ok(());
            }
            captures = false;
        }
        self.outer.push((take(&mut self.group), around));
        self.group.captures = captures;
        Ok(())
    }

    fn group_name(&mut self) -> Result<(), Error> {
        let is_word = |name: &&str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        self.until(">").filter(|name| !name.is_empty()).filter(is_word).map(drop).ok_or(Error::GroupName)
    }

    /// Returns the `:` or `)` that ends the flags.
    fn set_flags(&mut self) -> Result<char, Error> {
        let mut on = true;
        loop {
            match self.next().ok_or(Error::Group)? {
                'i' => self.flags.ignore_case = on,
                'm' => self.flags.multi_line = on,
                's' => self.flags.dot_matches_newline = on,
                'U' => self.flags.lazy = on,
                '-' if on && !self.rest.starts_with([':', ')']) => on = false,
                end @ (':' | ')') => return Ok(end),
                _ => return Err(Error::Group),
            }
        }
    }

    fn close(&mut self) -> Result<(), Error> {
        let inner = take(&mut self.group).finish()?;
        (self.group, self.flags) = self.outer.pop().ok_or(Error::Unbalanced(')'))?;
        self.group.sequence.push(inner);
        Ok(())
    }

    fn backslash(&mut self) -> Result<(), Error> {
        let looks = [("A", Look::Start), ("z", Look::End), ("b", Look::WordAscii), ("B", Look::WordAsciiNegate)];
        if let Some((_, look)) = looks.into_iter().find(|(letter, _)| self.eat(letter)) {
            self.push_look(look);
        } else if self.eat("Q") {
            let quoted = self.until("\\E").unwrap_or_else(|| take(&mut self.rest));
            quoted.chars().for_each(|character| self.push_literal(character.into()));
        } else {
            let code = self.escaped_code()?;
            self.push_literal(code);
        }
        Ok(())
    }

    /// The code point that an escape stands for; the backslash is already taken.
    fn escaped_code(&mut self) -> Result<u32, Error> {
        let letter = self.next().ok_or(Error::Escape(String::new()))?;
        let code = match letter {
            // A lone digit would be a back-reference.
            '1'..='7' if self.digit(8).is_none() => None,
            '0'..='7' => Some(self.octal(u32::from(letter) - u32::from('0'))),
            'x' => self.hexadecimal(),
            'a' => Some(7),
            't' => Some(9),
            'n' => Some(10),
            'v' => Some(11),
            'f' => Some(12),
            'r' => Some(13),
            _ => (letter.is_ascii() && !letter.is_ascii_alphanumeric()).then_some(letter.into()),
        };
        code.ok_or_else(|| Error::Escape(letter.into()))
    }

    fn digit(&self, radix: u32) -> Option<u32> {
        self.rest.chars().next()?.to_digit(radix)
    }

    fn octal(&mut self, mut code: u32) -> u32 {
        for _ in 0..2 {
            let Some(digit) = self.digit(8) else { break };
            code = code * 8 + digit;
            self.next();
        }
        code
    }

    fn hexadecimal(&mut self) -> Option<u32> {
        if !self.eat("{") {
            return Some(self.next()?.to_digit(16)? * 16 + self.next()?.to_digit(16)?);
        }
        self.digit(16)?;
        u32::from_str_radix(self.until("}")?, 16).ok().filter(|code| *code <= char::MAX.into())
    }

    /// Takes `\d`, `\p{Greek}` or the like.
    fn escaped_class(&mut self) -> Result<Option<ClassUnicode>, Error> {
        let [b'\\', letter, ..] = *self.rest.as_bytes() else { return Ok(None) };
        let perl = class::perl(letter.to_ascii_lowercase());
        if perl.is_none() && !letter.eq_ignore_ascii_case(&b'p') {
            return Ok(None);
        }
        self.rest = self.rest.get(2..).unwrap_or_default();
        let (class, negated) = perl.map_or_else(|| self.unicode_class(), |class| Ok((class, false)))?;
        Ok(Some(self.finish_class(class, negated != letter.is_ascii_uppercase())))
    }

    fn unicode_class(&mut self) -> Result<(ClassUnicode, bool), Error> {
        let written = match self.next() {
            Some('{') => self.until("}").ok_or(Error::Unbalanced('{'))?.to_owned(),
            letter => letter.map(String::from).unwrap_or_default(),
        };
        let (name, negated) = without_caret(&written);
        let class = class::unicode(name).or_else(|| {
            self.first_release = self.first_release.max(LOOSE_CLASS_NAMES);
            class::unicode_loosely(name)
        });
        Ok((class.ok_or_else(|| Error::Class(format!("\\p{{{written}}}")))?, negated))
    }

    /// Takes `[:alpha:]` or the like.
    fn posix_class(&mut self) -> Result<Option<ClassUnicode>, Error> {
        let Some((written, rest)) = self.rest.strip_prefix("[:").and_then(|rest| rest.split_once(":]")) else {
            return Ok(None);
        };
        self.rest = rest;
        let (name, negated) = without_caret(written);
        let class = class::posix(name).ok_or_else(|| Error::Class(format!("[:{written}:]")))?;
        Ok(Some(self.finish_class(class, negated)))
    }

    fn bracket(&mut self) -> Result<(), Error> {
        let negated = self.eat("^");
        let mut all = ClassUnicode::empty();
        // A `]` in the first place is an ordinary character.
        loop {
            let part = match self.posix_class()? {
                Some(part) => part,
                None => self.escaped_class()?.map_or_else(|| self.range(), Ok)?,
            };
            all.union(&part);
            if self.eat("]") {
                break;
            }
        }
        if negated {
            all.negate();
        }
        self.push_class(all);
        Ok(())
    }

    fn range(&mut self) -> Result<ClassUnicode, Error> {
        let start = self.rest;
        let low = self.bracket_code()?;
        let high = if !self.rest.starts_with("-]") && self.eat("-") { self.bracket_code()? } else { low };
        if high < low {
            return Err(Error::Range(start.strip_suffix(self.rest).unwrap_or(start).to_owned()));
        }
        Ok(self.finish_class(class::range(low, high), false))
    }

    fn bracket_code(&mut self) -> Result<u32, Error> {
        match self.next().ok_or(Error::Unbalanced('['))? {
            '\\' => self.escaped_code(),
            character => Ok(character.into()),
        }
    }

    fn finish_class(&self, mut class: ClassUnicode, negated: bool) -> ClassUnicode {
        if self.flags.ignore_case {
            class.case_fold_simple();
        }
        if negated {
            class.negate();
        }
        class
    }

    fn push_look(&mut self, look: Look) {
        self.group.sequence.push(Node::leaf(Hir::look(look)));
    }

    fn push_literal(&mut self, code: u32) {
        self.push_class(self.finish_class(class::range(code, code), false));
    }

    fn push_class(&mut self, mut class: ClassUnicode) {
        let size = 1 + class.ranges().iter().filter(|range| !range.end().is_ascii()).count() as u64 / 4;
        if self.alphabet == Alphabet::Ascii {
            class.intersect(&class::range(0, 0x7f));
        }
        self.group.sequence.push(Node { size, ..Node::leaf(Hir::class(Class::Unicode(class))) });
    }
}

/// A decimal number without a leading zero, and the text after it.
fn number(text: &str) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let is_number = !matches!(digits.as_bytes(), [] | [b'0', _, ..]);
    is_number.then(|| (digits.parse().unwrap_or(u32::MAX), rest))
}

fn without_caret(name: &str) -> (&str, bool) {
    name.strip_prefix('^').map_or((name, false), |name| (name, true))
}
