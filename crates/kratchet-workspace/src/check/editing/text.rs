//! What can be told of a text without parsing it.

use kratchet_syntax::Value;

use crate::input::is_settings_of_a_tool;

/// The word after each `kind`.
pub fn kinds_named_in(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), "kind").map(|start| {
        let rest = text[start + "kind".len()..].trim_start_matches([' ', '\t', ':', '"', '\'']);
        &rest[..rest.find(|it: char| !it.is_ascii_alphanumeric()).unwrap_or(rest.len())]
    })
}

/// Whether a text that does not parse has the head of a manifest. Scripts and values only have one further in.
pub fn has_manifest_head(text: &str) -> bool {
    if text.trim_start().starts_with('{') {
        return text.contains("\"apiVersion\"") && text.contains("\"kind\"");
    }
    let value_of = |key: &str| {
        let rest = text.lines().find_map(|line| line.strip_prefix(key))?;
        Some(Value::from(rest.trim_matches([':', ' ', '"', '\''])))
    };
    let head = value_of("apiVersion").zip(value_of("kind"));
    head.is_some_and(|(api_version, kind)| {
        !is_settings_of_a_tool(&Value::from([("apiVersion", api_version), ("kind", kind), ("metadata", "".into())]))
    })
}

/// Whether Go's or Jinja's braces stand where YAML would read them as its own. In a block of text they are only text.
pub fn has_template_actions(text: &str) -> bool {
    let mut block_indent = None;
    text.lines().filter(|line| !line.trim().is_empty()).any(|line| {
        let content = line.trim_start_matches([' ', '-']);
        let indent = line.len() - content.len();
        if block_indent.is_some_and(|outer| indent > outer) {
            return false;
        }
        let value = content.split_once(": ").map_or(content, |(_, value)| value.trim_start());
        block_indent = value.starts_with(['|', '>']).then_some(indent);
        let is_action = |text: &str| text.starts_with("{{") || text.starts_with("{%");
        let quotes_in_action = value.starts_with("\"{{") && value.matches('"').count() > 2;
        is_action(content) || is_action(value) || quotes_in_action
    })
}

/// ytt writes its code in comments, so its templates parse.
pub fn has_ytt_code(text: &str) -> bool {
    ["#@ ", "#@overlay/", "#@data/"].iter().any(|mark| text.contains(mark))
}

/// Leads from an offset in a text whose variables were expanded back to the one that was written, line by line.
pub struct Expansion<'a> {
    /// Each line before and after, with where it starts.
    lines: Vec<[(usize, &'a str); 2]>,
}

impl<'a> Expansion<'a> {
    pub fn between(written: &'a str, expanded: &'a str) -> Self {
        let lines = |text: &'a str| text.split('\n').map(move |line| (offset_in(text, line), line));
        Self { lines: lines(written).zip(lines(expanded)).map(Into::into).collect() }
    }

    /// An offset past what the two lines share at their start lies at the end of the written one.
    pub fn written_offset(&self, offset: usize) -> usize {
        let number = self.lines.partition_point(|[_, (start, _)]| *start <= offset).saturating_sub(1);
        let Some([(start, written), (expanded_start, expanded)]) = self.lines.get(number) else { return 0 };
        let column = offset - expanded_start;
        let is_shared = written.get(..column).is_some_and(|before| expanded.starts_with(before));
        start + if is_shared { column } else { written.trim_end().len() }
    }
}

/// Where a slice of a text starts in it.
pub fn offset_in(whole: &str, slice: &str) -> usize {
    slice.as_ptr().addr().wrapping_sub(whole.as_ptr().addr())
}
