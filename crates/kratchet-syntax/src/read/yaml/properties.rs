//! Anchors and tags, which stand before a node.

use percent_encoding::percent_decode_str;

use super::plain::Context;
use super::{Result, Scanner, fault};
use crate::read::scalar::Tag;

const STANDARD_TAGS: &str = "tag:yaml.org,2002:";

#[derive(Clone, Copy)]
pub(super) struct Properties<'a> {
    pub anchor: Option<&'a str>,
    pub tag: Option<Tag>,
    /// Where they start and end.
    pub written: Option<(usize, usize)>,
}

impl Properties<'_> {
    pub const NONE: Self = Self { anchor: None, tag: None, written: None };

    /// Where the node starts whose content starts here.
    #[inline(always)]
    pub fn start_or(&self, content: usize) -> usize {
        self.written.map_or(content, |(start, _)| start)
    }

    #[inline]
    pub fn and(self, later: Self) -> Result<Self> {
        let Some((start, end)) = later.written else { return Ok(self) };
        if self.anchor.and(later.anchor).is_some() || self.tag.and(later.tag).is_some() {
            return Err(fault::invalid("a value has at most one anchor and one tag", start));
        }
        let written = Some((self.start_or(start), end));
        Ok(Self { anchor: self.anchor.or(later.anchor), tag: self.tag.or(later.tag), written })
    }
}

fn is_in_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn is_in_uri(byte: &u8) -> bool {
    is_in_name(byte) || b";/?:@&=+$,.!~*'()[]%".contains(byte)
}

impl<'a> Scanner<'a> {
    /// In a block, only those of this line: the next line's may belong to a key.
    #[inline(always)]
    pub(super) fn properties(&mut self, context: Context) -> Result<Properties<'a>> {
        if matches!(self.byte(), b'&' | b'!') { self.written_properties(context) } else { Ok(Properties::NONE) }
    }

    fn written_properties(&mut self, context: Context) -> Result<Properties<'a>> {
        let mut properties = Properties::NONE;
        loop {
            let start = self.at;
            let (anchor, tag) = match self.byte() {
                b'&' => (Some(self.anchor_name()?), None),
                b'!' => (None, Some(self.tag()?)),
                _ => return Ok(properties),
            };
            self.anchors.extend(anchor.map(|name| (name, None)));
            properties = properties.and(Properties { anchor, tag, written: Some((start, self.at)) })?;
            self.may_open_block = false;
            self.skip_in(context)?;
            if self.may_open_block && !context.is_in_brackets {
                return Ok(properties);
            }
        }
    }

    /// The name after `&` or `*`.
    pub(super) fn anchor_name(&mut self) -> Result<&'a str> {
        let start = self.at;
        self.at += 1;
        let name = self.take_while(is_in_name);
        if name.is_empty() || !(self.is_separator_at(self.at) || b"?:,]}%@`".contains(&self.byte())) {
            return Err(fault::invalid(fault::BAD_ANCHOR, start));
        }
        Ok(name)
    }

    fn tag(&mut self) -> Result<Tag> {
        let start = self.at;
        let bad = || fault::invalid(fault::BAD_TAG, start);
        let (handle, suffix) = self.written_tag().ok_or_else(bad)?;
        let declared = self.tag_prefixes.iter().find(|(declared, _)| *declared == handle);
        let prefix = match (declared, handle) {
            (Some((_, prefix)), _) => *prefix,
            (None, "!!") => STANDARD_TAGS,
            (None, "" | "!") => handle,
            (None, _) => return Err(bad()),
        };
        let uri = format!("{prefix}{suffix}");
        let uri = percent_decode_str(&uri).decode_utf8_lossy();
        Ok(uri.strip_prefix(STANDARD_TAGS).map_or(Tag::Other, Tag::named))
    }

    /// The handle, such as `!!`, and what follows it.
    pub(super) fn written_tag(&mut self) -> Option<(&'a str, &'a str)> {
        let start = self.at;
        let (handle, suffix) = if self.byte_at(start + 1) == b'<' {
            self.at += 2;
            let uri = self.take_while(is_in_uri);
            (self.byte() == b'>').then(|| self.at += 1)?;
            ("", uri)
        } else {
            let word = self.take_while(is_in_uri);
            let name = word[1..].bytes().take_while(is_in_name).count();
            word.split_at(if word[1 + name..].starts_with('!') { name + 2 } else { 1 })
        };
        let is_escape = |after: &str| after.get(..2).is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let is_sound = suffix.split('%').skip(1).all(is_escape) && percent_decode_str(suffix).decode_utf8().is_ok();
        let is_whole = self.is_separator_at(self.at) && (handle == "!" || !suffix.is_empty());
        (is_sound && is_whole).then_some((handle, suffix))
    }

    fn take_while(&mut self, is_wanted: fn(&u8) -> bool) -> &'a str {
        let start = self.at;
        self.at += self.bytes()[start..].iter().take_while(|byte| is_wanted(byte)).count();
        &self.text[start..self.at]
    }
}
