//! Keeps a user's text from steering a terminal, or the runner of a CI that reads the log.

use std::borrow::Cow;

/// A user's text with such characters spelled out.
pub fn printable(text: &str) -> Cow<'_, str> {
    if text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~') & (byte != b'#'))
        && !text.contains("::")
    {
        return text.into();
    }
    // GitHub takes a line for a command if it starts with `::` after any spaces.
    let command_start = text.trim_start().starts_with("::").then(|| text.len() - text.trim_start().len());
    let is_unsafe = |offset, it: char| it.is_control() || steers(text, offset, it) || Some(offset) == command_start;
    escaped(text, is_unsafe, |it| {
        if it.is_control() { it.escape_default().to_string() } else { it.escape_unicode().to_string() }
    })
}

/// The same JSON with such characters as escapes. They can only stand in its strings, where C0 is escaped already.
pub fn printable_json(json: &str) -> Cow<'_, str> {
    if json.is_ascii() && !json.contains('#') && !json.contains('\u{7f}') {
        return json.into();
    }
    escaped(json, |offset, it| steers(json, offset, it), |it| format!("\\u{:04x}", u32::from(it)))
}

fn steers(text: &str, offset: usize, character: char) -> bool {
    match character {
        '\u{7f}'..='\u{9f}' => true,
        // The marks that reorder text or break its line.
        '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => true,
        // XML has no way to hold the two non-characters.
        '\u{fffe}' | '\u{ffff}' => true,
        // GitHub and Azure obey these commands anywhere in a line.
        '[' => text[..offset].ends_with("##") || text[..offset].ends_with("##vso"),
        _ => false,
    }
}

fn escaped(text: &str, is_unsafe: impl Fn(usize, char) -> bool, escape: impl Fn(char) -> String) -> Cow<'_, str> {
    let (mut safe, mut copied) = (String::new(), 0);
    for (offset, character) in text.char_indices().filter(|(offset, it)| is_unsafe(*offset, *it)) {
        safe.extend([&text[copied..offset], &escape(character)]);
        copied = offset + character.len_utf8();
    }
    if copied == 0 { text.into() } else { (safe + &text[copied..]).into() }
}
