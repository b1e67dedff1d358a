//! The string formats that many kinds share.

/// A test of a string, with the words for what passes it.
pub struct Format {
    /// Continues "must be".
    pub description: &'static str,
    pub test: fn(&str) -> bool,
}

impl Format {
    #[inline]
    pub fn accepts(&self, text: &str) -> bool {
        (self.test)(text)
    }
}

pub static DNS_LABEL: Format = Format {
    description: "a DNS label: at most 63 lower-case letters, digits and '-', with a letter or digit at both ends",
    test: |text| text.len() <= 63 && is_dns_word(text.as_bytes()),
};

/// RFC 1035.
pub static DNS_LABEL_FROM_LETTER: Format = Format {
    description: "at most 63 lower-case letters, digits and '-', starting with a letter and not ending with '-'",
    test: |text| DNS_LABEL.accepts(text) && text.starts_with(|first: char| first.is_ascii_lowercase()),
};

pub static DNS_SUBDOMAIN: Format = Format {
    description: "a DNS name: at most 253 lower-case letters, digits, '-' and '.', with a letter or digit at both ends of each part",
    test: |text| text.len() <= 253 && is_dns_name(text.as_bytes()),
};

pub static WILDCARD_SUBDOMAIN: Format = Format {
    description: "'*.' followed by a lower-case DNS name, at most 253 characters in all",
    test: |text| text.len() <= 253 && text.strip_prefix("*.").is_some_and(|rest| DNS_SUBDOMAIN.accepts(rest)),
};

/// A label key; upstream's "qualified name".
pub static QUALIFIED_NAME: Format = Format {
    description: "a name of 1 to 63 letters, digits, '-', '_' and '.' with a letter or digit at both ends, optionally after a lower-case DNS name and '/'",
    test: |text| match text.bytes().rposition(|byte| byte == b'/') {
        Some(slash) => DNS_SUBDOMAIN.accepts(&text[..slash]) && is_label_word(&text[slash + 1..]),
        None => is_label_word(text),
    },
};

pub static LABEL_VALUE: Format = Format {
    description: "a label value: empty, or at most 63 letters, digits, '-', '_' and '.' with a letter or digit at both ends",
    test: |text| text.is_empty() || is_label_word(text),
};

pub static PATH_SEGMENT: Format = Format {
    description: "usable in a URL path: not '.' or '..', and without '/' or '%'",
    test: |text| text != "." && text != ".." && classes_in(text.as_bytes()) & URL_MARK == 0,
};

pub static PORT_NAME: Format = Format {
    description: "a port name: at most 15 lower-case letters, digits and '-', with at least one letter, no '--' and no '-' at either end",
    test: |text| {
        text.len() <= 15
            && is_dns_word(text.as_bytes())
            && !text.contains("--")
            && text.bytes().any(|byte| byte.is_ascii_lowercase())
    },
};

/// The key of a ConfigMap or a Secret.
pub static DATA_KEY: Format = Format {
    description: "a file name of 1 to 253 letters, digits, '-', '_' and '.' that is not '.' and does not start with '..'",
    test: |text| (1..=253).contains(&text.len()) && has_label_bytes(text) && text != "." && !text.starts_with(".."),
};

pub static C_IDENTIFIER: Format = Format {
    description: "letters, digits and '_', not starting with a digit",
    test: |text| {
        text.starts_with(|first: char| !first.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    },
};

// The classes of bytes. Lower-case letters, digits and '-' are in none.
const DOT: u8 = 1;
/// Upper-case letters and '_'.
const IN_LABELS: u8 = 2;
const OTHER: u8 = 4;
/// '/' and '%', which are `OTHER` too.
const URL_MARK: u8 = 8;

/// A look into a table takes no branch.
#[inline]
fn classes_in(text: &[u8]) -> u8 {
    static CLASSES: [u8; 256] = {
        let (mut classes, mut byte) = ([0; 256], 0);
        while byte < classes.len() {
            classes[byte] = match byte as u8 {
                b'a'..=b'z' | b'0'..=b'9' | b'-' => 0,
                b'.' => DOT,
                b'A'..=b'Z' | b'_' => IN_LABELS,
                b'/' | b'%' => OTHER | URL_MARK,
                _ => OTHER,
            };
            byte += 1;
        }
        classes
    };
    text.iter().fold(0, |classes, byte| classes | CLASSES[usize::from(*byte)])
}

fn has_dns_ends(word: &[u8]) -> bool {
    !matches!(word, [] | [b'-', ..] | [.., b'-'])
}

pub(crate) fn is_dns_word(word: &[u8]) -> bool {
    has_dns_ends(word) && classes_in(word) == 0
}

fn is_dns_name(name: &[u8]) -> bool {
    match classes_in(name) {
        0 => has_dns_ends(name),
        DOT => name.split(|byte| *byte == b'.').all(has_dns_ends),
        _ => false,
    }
}

fn is_label_word(word: &str) -> bool {
    word.len() <= 63 && is_label_shaped(word)
}

pub(crate) fn is_label_shaped(word: &str) -> bool {
    let is_end = |byte: Option<&u8>| byte.is_some_and(u8::is_ascii_alphanumeric);
    is_end(word.as_bytes().first()) && is_end(word.as_bytes().last()) && has_label_bytes(word)
}

fn has_label_bytes(text: &str) -> bool {
    classes_in(text.as_bytes()) & OTHER == 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_draw_the_line_where_the_server_does() {
        let long = "a".repeat(64);
        let table: [(&Format, &[&str], &[&str]); 7] = [
            (&DNS_LABEL, &["a", "0-a"], &["", "A", "a.b", "-a", "a-", &long]),
            (&DNS_SUBDOMAIN, &["a.b", &long], &["", "a..b", "a.", "a_b"]),
            (&QUALIFIED_NAME, &["A_b", "a.b/C"], &["", "/a", "a/", "a/b/c", "A/b", &long]),
            (&LABEL_VALUE, &["", "v1.2_3"], &["a b", "-a", "1+2", &long]),
            (&PORT_NAME, &["http", "8a"], &["80", "a--b", "sixteen-letters-", "HTTP"]),
            (&DATA_KEY, &[".env", "a..b"], &["", ".", "..a", "a/b"]),
            (&PATH_SEGMENT, &["system:node", "..."], &["..", "a/b", "a%"]),
        ];
        for (format, good, bad) in table {
            good.iter().for_each(|text| assert!(format.accepts(text), "{text}"));
            bad.iter().for_each(|text| assert!(!format.accepts(text), "{text}"));
        }
    }
}
