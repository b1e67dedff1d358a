//! URLs as Go's `url.Parse` reads them, which is far from how browsers and the `url` crate do.

/// The parts of a URL that rules ask about, still escaped.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Url<'a> {
    /// In the case that it was written in.
    pub scheme: &'a str,
    pub user: Option<&'a str>,
    /// With its port.
    pub host: &'a str,
    pub path: &'a str,
    pub query: &'a str,
    pub fragment: &'a str,
}

impl<'a> Url<'a> {
    /// The error says what is wrong, as a sentence about the URL.
    pub fn parse(text: &'a str) -> Result<Self, &'static str> {
        let (rest, fragment) = text.split_once('#').unwrap_or((text, ""));
        escapes(fragment, |_| true)?;
        Ok(Self { fragment, ..Self::parse_without_fragment(rest, false)? })
    }

    /// As in an HTTP request: an absolute URL or an absolute path, in which `#` is an ordinary character.
    pub fn parse_request(text: &'a str) -> Result<Self, &'static str> {
        Self::parse_without_fragment(text, true)
    }

    fn parse_without_fragment(text: &'a str, is_request: bool) -> Result<Self, &'static str> {
        if text.bytes().any(|byte| byte.is_ascii_control()) {
            return Err("it has a control character");
        }
        let (scheme, rest) = text.split_once(':').filter(|(scheme, _)| is_scheme(scheme)).unwrap_or(("", text));
        let (mut path, query) = rest.split_once('?').unwrap_or((rest, ""));
        let mut url = Self { scheme, query, ..Self::default() };
        if !scheme.is_empty() && !path.starts_with('/') {
            return Ok(url);
        }
        if is_request && !path.starts_with('/') && text != "*" {
            return Err("it starts with neither a scheme nor '/'");
        }
        if path.split('/').next().is_some_and(|segment| segment.contains(':')) {
            return Err("what comes before its first ':' is no scheme");
        }
        let is_only_path = scheme.is_empty() && (is_request || path.starts_with("///"));
        if let Some(rest) = path.strip_prefix("//").filter(|_| !is_only_path) {
            let authority;
            (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (url.user, url.host) = authority.rsplit_once('@').map_or((None, authority), |it| (Some(it.0), it.1));
            host(url.host)?;
            user(url.user.unwrap_or_default())?;
        }
        escapes(path, |_| true).map(|()| Self { path, ..url })
    }
}

fn is_scheme(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
}

fn user(user: &str) -> Result<(), &'static str> {
    if !user.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%@".contains(&byte)) {
        return Err("its user name has a character that must be escaped");
    }
    escapes(user, |_| true)
}

fn host(host: &str) -> Result<(), &'static str> {
    let (name, zone, port) = match host.strip_prefix('[') {
        Some(rest) => {
            let (address, port) = rest.rsplit_once(']').ok_or("its host has a '[' without a ']'")?;
            let (address, zone) = address.split_once("%25").unwrap_or((address, ""));
            (address, zone, port)
        }
        None => (host, "", host.rfind(':').and_then(|colon| host.get(colon..)).unwrap_or_default()),
    };
    if !port.is_empty() && !port.strip_prefix(':').is_some_and(|it| it.bytes().all(|byte| byte.is_ascii_digit())) {
        return Err("its port is not a number");
    }
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._:~!$&'()*+,;=%[]<>\"".contains(&byte);
    if !host.bytes().all(|byte| is_plain(byte) || !byte.is_ascii()) {
        return Err("its host has a character that no host may have");
    }
    escapes(name, |byte| byte == b'%' || !byte.is_ascii())?;
    escapes(zone, |byte| byte == b' ' || is_plain(byte))
}

/// Every `%` starts the escape of a byte that may be escaped in this part.
fn escapes(part: &str, is_allowed: impl Fn(u8) -> bool) -> Result<(), &'static str> {
    let escaped = |rest: &str| u8::from_str_radix(rest.get(..2).filter(|digits| !digits.starts_with('+'))?, 16).ok();
    let is_valid = part.split('%').skip(1).all(|rest| escaped(rest).is_some_and(&is_allowed));
    is_valid.then_some(()).ok_or("it has a '%' that starts no valid escape")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_a_url_into_its_parts() {
        let parts =
            Url { scheme: "HTTPS", user: Some("a@b"), host: "[::1]:8", path: "/p", query: "q?", fragment: "f#" };
        assert_eq!(Url::parse("HTTPS://a@b@[::1]:8/p?q?#f#"), Ok(parts));
    }

    #[test]
    fn refuses_what_go_refuses() {
        for text in ["", "*", "a b", "host:%zz", "https://h:", "https://h/a b?%zz", "https://ü", "///h:x"] {
            assert!(Url::parse(text).is_ok(), "{text}");
        }
        for text in [":a", "1.2.3.4:80", "https://a b", "https://h:x", "https://%41", "https://[::1", "/%+1", "\n"] {
            assert!(Url::parse(text).is_err(), "{text}");
        }
    }
}
