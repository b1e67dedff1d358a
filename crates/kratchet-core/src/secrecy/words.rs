//! Names and texts that sound secret.

/// Anywhere in the name of a variable, a header or a flag.
const PARTS: [&str; 12] =
    ["pass", "pwd", "_pw", "secret", "token", "key", "cred", "auth", "private", "salt", "dsn", "connection"];

/// At the end of a key. Many fields that have such a word elsewhere only refer to a secret, as `secretName` does.
const ENDINGS: [&str; 10] = [
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credentials",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
];

pub(super) fn may_name_secret(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    PARTS.iter().any(|part| name.contains(part))
}

pub(super) fn names_secret(key: &str) -> bool {
    let letters = key.to_ascii_lowercase().replace(['-', '_', '.'], "");
    ENDINGS.iter().any(|ending| letters.ends_with(ending))
}

/// Whether a text has a private key, a Secret's manifest, a URL with a password, or a setting such as `TOKEN=…`.
pub(super) fn holds_secret(text: &str) -> bool {
    let has_login = |rest: &str| {
        let authority = rest.split('/').next().unwrap_or_default();
        authority.split_once('@').is_some_and(|(login, _)| login.contains(':'))
    };
    let names_before = |mark: char| {
        let name = |before: &str| {
            let before = before.trim_end_matches(['"', '\'']);
            before.rsplit([' ', '\n', '"', '\'']).next().unwrap_or_default().to_owned()
        };
        text.rsplit(mark).skip(1).map(name)
    };
    text.contains("PRIVATE KEY")
        || (text.contains("kind") && text.contains("Secret"))
        || text.split("://").skip(1).any(has_login)
        || names_before('=').any(|name| may_name_secret(&name))
        || names_before(':').any(|name| names_secret(&name))
}
