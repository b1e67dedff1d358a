//! How the names of properties are spelled in expressions.

use std::borrow::Cow;

const KEYWORDS: [&str; 21] = [
    "as",
    "break",
    "const",
    "continue",
    "else",
    "false",
    "for",
    "function",
    "if",
    "import",
    "in",
    "let",
    "loop",
    "namespace",
    "null",
    "package",
    "return",
    "true",
    "var",
    "void",
    "while",
];

const REPLACEMENTS: [(&str, &str); 4] =
    [("__", "__underscores__"), (".", "__dot__"), ("-", "__dash__"), ("/", "__slash__")];

pub(crate) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

/// The name by which an expression selects a property: `max__dash__size` for `max-size`, `__if__` for `if`.
/// A name that starts with a digit or holds other punctuation has none.
pub fn escape(name: &str) -> Option<Cow<'_, str>> {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_.-/".contains(&byte);
    if name.bytes().next()?.is_ascii_digit() || !name.bytes().all(is_allowed) {
        return None;
    }
    if is_keyword(name) {
        return Some(format!("__{name}__").into());
    }
    if name.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return Some(name.into());
    }
    Some(REPLACEMENTS.iter().fold(Cow::Borrowed(name), |name, (plain, escaped)| {
        if name.contains(plain) { name.replace(plain, escaped).into() } else { name }
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spells_names_as_the_server_does() {
        let table = [
            ("plain_name", Some("plain_name")),
            ("namespace", Some("__namespace__")),
            ("a.b/c-d", Some("a__dot__b__slash__c__dash__d")),
            ("a___b", Some("a__underscores___b")),
            ("1st", None),
            ("a b", None),
            ("", None),
        ];
        for (name, escaped) in table {
            assert_eq!(escape(name).as_deref(), escaped, "{name}");
        }
    }
}
