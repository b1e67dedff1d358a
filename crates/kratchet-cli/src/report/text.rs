use std::borrow::Cow;

/// A user's text with its control characters spelled out, so that it cannot steer a terminal.
pub fn printable(text: &str) -> Cow<'_, str> {
    // XML has no way to hold the two non-characters.
    let is_unprintable = |it: char| it.is_control() || matches!(it, '\u{fffe}' | '\u{ffff}');
    if !text.contains(is_unprintable) {
        return text.into();
    }
    text.chars().map(|it| if is_unprintable(it) { it.escape_default().to_string() } else { it.to_string() }).collect()
}
