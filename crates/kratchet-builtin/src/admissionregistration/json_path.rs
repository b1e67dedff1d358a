//! Whether a text parses as kubectl's dialect of JSONPath.
//!
//! Each function takes a token from the start of a text and returns the rest, or `None` if the token is malformed.

/// The path is given without the braces around it.
pub(super) fn is_valid(path: &str) -> bool {
    let template = format!("{{{path}}}");
    let mut rest = template.as_str();
    // Text between a closing and the next opening brace is free.
    while let Some((_, inside)) = rest.split_once('{') {
        let Some(after) = action(inside) else { return false };
        rest = after;
    }
    true
}

fn action(mut rest: &str) -> Option<&str> {
    let mut is_descending = false;
    loop {
        let first = rest.chars().next()?;
        let after = rest.strip_prefix(first)?;
        let was_descending = is_descending;
        is_descending &= matches!(first, ' ' | '@' | '$');
        rest = match first {
            '}' => return Some(after),
            ' ' | '@' | '$' => after,
            '.' => match after.strip_prefix('.') {
                Some(_) if was_descending => return None,
                Some(after) if after.starts_with(starts_word) => field(after),
                Some(after) => {
                    is_descending = true;
                    after
                }
                None => field(after),
            },
            '[' => after.strip_prefix("?(").map_or_else(|| subscripts(after), filter)?,
            '"' | '\'' => quoted(after, first)?,
            '+' | '-' | '0'..='9' => number(rest, after)?,
            _ if starts_word(first) => rest.trim_start_matches(|letter| !ends_word(letter)),
            _ => return None,
        };
    }
}

fn starts_word(letter: char) -> bool {
    letter == '_' || letter.is_alphanumeric()
}

fn ends_word(letter: char) -> bool {
    " \t\r\n.,[]$@{}".contains(letter)
}

fn field(text: &str) -> &str {
    let mut is_escaped = false;
    text.trim_start_matches(|letter| {
        let is_inside = is_escaped || !ends_word(letter);
        is_escaped = !is_escaped && letter == '\\';
        is_inside
    })
}

fn number<'a>(text: &str, after_first: &'a str) -> Option<&'a str> {
    let rest = after_first.trim_start_matches(|letter: char| letter == '.' || letter.is_ascii_digit());
    text.strip_suffix(rest)?.parse::<f64>().ok().filter(|number| number.is_finite()).map(|_| rest)
}

/// Splits at the first quote that follows no backslash.
fn until_quote(text: &str, quote: char) -> Option<(&str, &str)> {
    let splits = text.match_indices(quote).filter_map(|(index, _)| text.split_at_checked(index));
    let (inside, rest) = splits.into_iter().find(|(inside, _)| !inside.ends_with('\\'))?;
    Some((inside, rest.strip_prefix(quote)?)).filter(|_| !inside.contains('\n'))
}

fn quoted(text: &str, quote: char) -> Option<&str> {
    let (mut inside, rest) = until_quote(text, quote)?;
    while let Some((_, escape)) = inside.split_once('\\') {
        inside = escaped(escape, quote)?;
    }
    Some(rest)
}

/// What follows a backslash in a Go string.
fn escaped(text: &str, quote: char) -> Option<&str> {
    let (digits, count, radix, most) = match text.split_at_checked(1)? {
        ("x", digits) => (digits, 2, 16, 0xff),
        ("u", digits) => (digits, 4, 16, u32::MAX),
        ("U", digits) => (digits, 8, 16, u32::MAX),
        (letter, rest) if "abfnrtv\\".contains(letter) || letter.starts_with(quote) => return Some(rest),
        _ => (text, 3, 8, 0xff),
    };
    let (digits, rest) = digits.split_at_checked(count).filter(|(digits, _)| !digits.starts_with('+'))?;
    u32::from_str_radix(digits, radix).ok().filter(|code| *code <= most).and_then(char::from_u32).map(|_| rest)
}

fn subscripts(text: &str) -> Option<&str> {
    let (inside, rest) = text.split_once(']').filter(|(inside, _)| !inside.contains('\n'))?;
    let is_union = inside.contains(',');
    inside.split(',').all(|part| is_subscript(if is_union { part.trim_matches(' ') } else { part })).then_some(rest)
}

fn is_subscript(text: &str) -> bool {
    let is_bound = |bound: &str| bound.is_empty() || (!bound.starts_with('+') && bound.parse::<i64>().is_ok());
    match text.strip_prefix('\'').and_then(|key| key.strip_suffix('\'')) {
        Some(key) => !key.contains('\'') && is_valid(&format!(".{key}")),
        None => text == "*" || (text.split(':').count() <= 3 && text.split(':').all(is_bound)),
    }
}

fn filter(text: &str) -> Option<&str> {
    // The first quoted string, and only that, may hold a parenthesis.
    let stop = text.trim_start_matches(|letter| !matches!(letter, '"' | '\'' | ')'));
    let tail = match stop.chars().next()? {
        ')' => stop,
        quote => until_quote(stop.strip_prefix(quote)?, quote)?.1.trim_start_matches(|letter| letter != ')'),
    };
    let condition = text.strip_suffix(tail).filter(|condition| !condition.contains('\n'))?;
    let is_sound = match condition.split_once(['!', '<', '>', '=']) {
        Some((left, right)) if !left.is_empty() => {
            let operand = right.trim_start_matches(['!', '<', '>', '=', '~']);
            is_valid(left) && !operand.is_empty() && is_valid(operand)
        }
        _ => is_valid(condition),
    };
    tail.strip_prefix(")]").filter(|_| is_sound)
}

#[cfg(test)]
mod tests {
    use super::is_valid;

    #[test]
    fn takes_what_the_server_takes() {
        for path in ["spec.a[0].b", "a!b", "..a", "['a', 1:2]", "[?(@.a == 'x)')]", "'\\n'", "-1.5", "a}b", "[*]"] {
            assert!(is_valid(path), "{path}");
        }
        for path in ["a[", "a[b]", "!a", "....a", "[1:2:3:4]", "[?(@.a", "'\\q'", "1.2.3", "a{", "a\tb", ".a\\"] {
            assert!(!is_valid(path), "{path}");
        }
    }
}
