//! The levels and versions of the standard.

use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    #[default]
    Privileged,
    Baseline,
    Restricted,
}

/// The minor number of a version of the standard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Version(pub u64);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Standard {
    pub level: Level,
    pub version: Version,
}

impl Level {
    pub const NAMES: [&str; 3] = ["privileged", "baseline", "restricted"];

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let named = Self::NAMES.into_iter().zip([Self::Privileged, Self::Baseline, Self::Restricted]);
        named.into_iter().find(|it| it.0 == text).map(|it| it.1).ok_or("must be privileged, baseline or restricted")
    }
}

impl Version {
    pub const LATEST: Self = Self(u64::MAX);

    pub fn parse(text: &str) -> Result<Self, &'static str> {
        let is_plain =
            |minor: &&str| minor.bytes().all(|it| it.is_ascii_digit()) && (*minor == "0" || !minor.starts_with('0'));
        let minor = text.strip_prefix("v1.").filter(is_plain).and_then(|minor| minor.parse::<i64>().ok());
        match minor {
            Some(minor) => Ok(Self(minor.unsigned_abs())),
            None if text == "latest" => Ok(Self::LATEST),
            None => Err("must be latest or a version such as v1.34"),
        }
    }
}

impl Default for Version {
    fn default() -> Self {
        Self::LATEST
    }
}

/// As the server writes it: `restricted:latest`.
impl fmt::Display for Standard {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = Level::NAMES[self.level as usize];
        match self.version {
            Version::LATEST => write!(formatter, "{level}:latest"),
            Version(minor) => write!(formatter, "{level}:v1.{minor}"),
        }
    }
}
