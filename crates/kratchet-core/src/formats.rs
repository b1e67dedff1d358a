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
    test: |text| text.len() <= 253 && text.as_bytes().split(|byte| *byte == b'.').all(is_dns_word),
};

pub static WILDCARD_SUBDOMAIN: Format = Format {
    description: "'*.' followed by a lower-case DNS name, at most 253 characters in all",
    test: |text| text.len() <= 253 && text.strip_prefix("*.").is_some_and(|rest| DNS_SUBDOMAIN.accepts(rest)),
};

/// A label key; upstream's "qualified name".
pub static QUALIFIED_NAME: Format = Format {
    description: "a name of 1 to 63 letters, digits, '-', '_' and '.' with a letter or digit at both ends, optionally after a lower-case DNS name and '/'",
    test: |text| match text.bytes().position(|byte| byte == b'/') {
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
    test: |text| text != "." && text != ".." && !text.bytes().any(|byte| matches!(byte, b'/' | b'%')),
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
    test: |text| {
        (1..=253).contains(&text.len()) && text.bytes().all(is_label_byte) && text != "." && !text.starts_with("..")
    },
};

pub static C_IDENTIFIER: Format = Format {
    description: "letters, digits and '_', not starting with a digit",
    test: |text| {
        text.starts_with(|first: char| !first.is_ascii_digit())
            && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    },
};

pub(crate) fn is_dns_word(word: &[u8]) -> bool {
    !matches!(word, [] | [b'-', ..] | [.., b'-'])
        && word.iter().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

fn is_label_word(word: &str) -> bool {
    word.len() <= 63 && is_label_shaped(word)
}

pub(crate) fn is_label_shaped(word: &str) -> bool {
    let bytes = word.as_bytes();
    bytes.first().is_some_and(u8::is_ascii_alphanumeric)
        && bytes.last().is_some_and(u8::is_ascii_alphanumeric)
        && word.bytes().all(is_label_byte)
}

fn is_label_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.')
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
