//! One address of RFC 5322, with Go's leniencies. Each function takes its part and returns the text after it.

use super::time::take_while;

pub(super) fn is_address(text: &str) -> bool {
    mailbox(text).or_else(|| group_of_one(text)).and_then(comments) == Some("")
}

fn group_of_one(text: &str) -> Option<&str> {
    comments(mailbox(phrase(text)?.strip_prefix(':')?)?)?.strip_prefix(';')
}

fn mailbox(text: &str) -> Option<&str> {
    bare_address(text).or_else(|| {
        let rest = phrase(text).unwrap_or(spaces(text));
        bare_address(rest.strip_prefix('<')?)?.strip_prefix('>')
    })
}

fn bare_address(text: &str) -> Option<&str> {
    let text = spaces(text);
    let rest = quoted(text).filter(|_| !text.starts_with("\"\"")).or_else(|| dotted_atoms(text))?;
    let domain = spaces(rest.strip_prefix('@')?);
    match domain.strip_prefix('[') {
        Some(literal) => literal.split_once(']').filter(|it| it.0.parse::<std::net::IpAddr>().is_ok()).map(|it| it.1),
        None => dotted_atoms(domain),
    }
}

/// A display name.
fn phrase(text: &str) -> Option<&str> {
    let mut rest = comments(word(spaces(text))?)?;
    while let Some(after) = word(rest) {
        rest = comments(after)?;
    }
    Some(rest)
}

fn word(mut text: &str) -> Option<&str> {
    quoted(text).or_else(|| (!take_while(&mut text, is_in_atom).is_empty()).then_some(text))
}

fn dotted_atoms(mut text: &str) -> Option<&str> {
    take_while(&mut text, is_in_atom).split('.').all(|atom| !atom.is_empty()).then_some(text)
}

fn is_in_atom(character: char) -> bool {
    !character.is_ascii() || (character.is_ascii_graphic() && !"()<>[]:;@\\,\"".contains(character))
}

fn quoted(text: &str) -> Option<&str> {
    let is_text = |character: &char| *character == '\t' || !character.is_ascii_control();
    let mut characters = text.strip_prefix('"')?.chars();
    loop {
        match characters.next().filter(is_text)? {
            '"' => return Some(characters.as_str()),
            '\\' => drop(characters.next().filter(is_text)?),
            _ => {}
        }
    }
}

/// Any spaces and comments, which may nest.
fn comments(text: &str) -> Option<&str> {
    let mut characters = text.chars();
    let mut depth = 0_usize;
    loop {
        let rest = characters.as_str();
        match (characters.next(), depth) {
            (Some('('), _) => depth += 1,
            (Some(' ' | '\t'), _) => {}
            (_, 0) => return Some(rest),
            (Some(')'), _) => depth -= 1,
            (Some('\\'), _) => drop(characters.next()),
            (Some(_), _) => {}
            (None, _) => return None,
        }
    }
}

fn spaces(text: &str) -> &str {
    text.trim_start_matches([' ', '\t'])
}
