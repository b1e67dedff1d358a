//! URLs, which are held as their text.

use kratchet_core::url::Url;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// What Go escapes in a path.
const IN_PATH: &AsciiSet = &{
    let (mut set, mut kept) = (NON_ALPHANUMERIC.union(AsciiSet::EMPTY), b"-_.~$&+,/:;=@".as_slice());
    while let [byte, rest @ ..] = kept {
        (set, kept) = (set.remove(*byte), rest);
    }
    set
};

pub(crate) fn parts(text: &str) -> Url<'_> {
    Url::parse(text).unwrap_or_default()
}

/// The case of the scheme and the escaping of the path do not count.
pub(super) fn is_same_url(left: &str, right: &str) -> bool {
    let normal = |text: &str| {
        let Url { scheme, path, .. } = parts(text);
        let rest = text.split_at(scheme.len()).1;
        scheme.to_ascii_lowercase() + &rest.replacen(path, &escaped_path(path), 1)
    };
    normal(left) == normal(right)
}

/// A path stays as it was written unless it has a character that must be escaped.
pub(crate) fn escaped_path(path: &str) -> String {
    if path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.~$&+,/:;=@!'()*[]%".contains(&byte)) {
        return path.into();
    }
    percent_encode(&Vec::from_iter(percent_decode_str(path)), IN_PATH).to_string()
}
