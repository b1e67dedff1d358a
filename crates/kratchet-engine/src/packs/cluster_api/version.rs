//! The three ways in which Cluster API reads a version. Each error continues the version's name.

use std::fmt;

use super::Era;

/// No rule looks at a suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub u64, pub u64, pub u64);

type Parsed = Result<Version, String>;

/// `spec.version` as it has to be written.
pub(super) fn of_kubernetes(text: &str, era: Era) -> Parsed {
    let bare = text.strip_prefix('v').ok_or("does not start with 'v'")?;
    if era == Era::Of2022 { with_any_suffix(bare) } else { semantic(bare) }
}

/// `spec.version` as an update compares it.
pub(super) fn of_upgrade(text: &str, era: Era) -> Parsed {
    if era == Era::Of2022 { of_kubernetes(text, era) } else { tolerant(text) }
}

/// An image tag, which has '_' in place of '+'.
pub(super) fn of_image(tag: &str, era: Era) -> Parsed {
    if era == Era::Of2022 {
        with_any_suffix(tag.strip_prefix('v').unwrap_or(tag))
    } else {
        tolerant(&tag.replace('_', "+"))
    }
}

fn with_any_suffix(text: &str) -> Parsed {
    let mut rest = text;
    let mut number = |name: &str, is_first: bool| {
        let start = if is_first { Some(rest) } else { rest.strip_prefix('.') }
            .ok_or_else(|| format!("has no {name} number after a '.'"))?;
        // After a zero the suffix starts, even with a digit.
        let length = if start.starts_with('0') { 1 } else { start.bytes().take_while(u8::is_ascii_digit).count() };
        rest = &start[length..];
        start[..length].parse().map_err(|_| format!("has no {name} number"))
    };
    let version = Version(number("major", true)?, number("minor", false)?, number("patch", false)?);
    match rest.chars().find(|it| !it.is_ascii_alphanumeric() && !matches!(it, '-' | '_' | '.' | '+')) {
        Some(character) => Err(format!("has {character:?} in its suffix")),
        None => Ok(version),
    }
}

fn semantic(text: &str) -> Parsed {
    let version = semver::Version::parse(text).map_err(|error| format!("is no semantic version: {error}"))?;
    Ok(Version(version.major, version.minor, version.patch))
}

/// Takes spaces around it, a `v`, leading zeros, and fewer than three numbers.
fn tolerant(text: &str) -> Parsed {
    let text = text.trim();
    let unpadded = |part: &str| {
        let zeros = part.as_bytes().windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count();
        let needs_zero = part.len() > 1 && !part.starts_with(|first: char| first.is_ascii_digit());
        format!("{}{}", if needs_zero { "0" } else { "" }, &part[zeros..])
    };
    let mut parts: Vec<String> = text.strip_prefix('v').unwrap_or(text).splitn(3, '.').map(unpadded).collect();
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err("has a suffix, but not three numbers".into());
    }
    parts.resize(3, "0".into());
    semantic(&parts.join("."))
}

impl fmt::Display for Version {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}.{}.{}", self.0, self.1, self.2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_era_reads_tags_in_its_own_way() {
        let tags = [
            ("v1.8.6", Some(Version(1, 8, 6)), Some(Version(1, 8, 6))),
            ("1.8.6_build.1", Some(Version(1, 8, 6)), Some(Version(1, 8, 6))),
            ("1.8.6.1", Some(Version(1, 8, 6)), None),
            ("1.8.06", Some(Version(1, 8, 0)), Some(Version(1, 8, 6))),
            ("1.08.6", None, Some(Version(1, 8, 6))),
            ("v1.9", None, Some(Version(1, 9, 0))),
            ("1.9-rc", None, None),
            ("latest", None, None),
            ("1.8.6é", None, None),
        ];
        for (tag, in_2022, today) in tags {
            assert_eq!((of_image(tag, Era::Of2022).ok(), of_image(tag, Era::V1beta2).ok()), (in_2022, today), "{tag}");
        }
    }
}
