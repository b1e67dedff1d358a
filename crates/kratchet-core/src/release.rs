//! Kubernetes releases and sets of them.

use std::fmt;
use std::str::FromStr;

/// A minor release of Kubernetes that kratchet knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Release(u8);

/// Why a text names no known [`Release`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReleaseError {
    #[error("`{0}` is no Kubernetes version; write it like 1.34, 1.34.3 or v1.34.3-eks-1")]
    Malformed(String),
    #[error("Kubernetes {0} is outside the known releases, {first} to {last}", first = Release::OLDEST, last = Release::NEWEST)]
    OutOfRange(String),
}

impl Release {
    pub const OLDEST: Self = Self(25);
    pub const NEWEST: Self = Self(37);

    /// The 34 of 1.34.
    pub const fn minor(self) -> u8 {
        self.0
    }

    pub fn all() -> impl DoubleEndedIterator<Item = Self> {
        (Self::OLDEST.0..=Self::NEWEST.0).map(Self)
    }
}

impl FromStr for Release {
    type Err = ReleaseError;

    fn from_str(text: &str) -> Result<Self, ReleaseError> {
        let version = text.trim().trim_start_matches('v').split(['-', '+']).next().unwrap_or_default();
        let numbers: Result<Vec<u32>, _> = version.split('.').map(str::parse).collect();
        let Ok([major, minor] | [major, minor, _]) = numbers.as_deref() else {
            return Err(ReleaseError::Malformed(text.into()));
        };
        Self::all()
            .find(|release| (1, u32::from(release.0)) == (*major, *minor))
            .ok_or_else(|| ReleaseError::OutOfRange(format!("{major}.{minor}")))
    }
}

impl fmt::Display for Release {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "1.{}", self.0)
    }
}

/// A set of releases. Constructors take minor numbers, and bounds are inclusive.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Releases(u64);

impl Releases {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self::between(Release::OLDEST.0, Release::NEWEST.0);

    pub const fn between(first: u8, last: u8) -> Self {
        Self((u64::MAX << first) & (u64::MAX >> (63 - last)))
    }

    pub const fn since(first: u8) -> Self {
        Self::between(first, 63).and(Self::ALL)
    }

    pub const fn until(last: u8) -> Self {
        Self::between(0, last).and(Self::ALL)
    }

    pub const fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub const fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub const fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub const fn contains(self, release: Release) -> bool {
        self.0 >> release.0 & 1 == 1
    }

    pub fn iter(self) -> impl DoubleEndedIterator<Item = Release> {
        Release::all().filter(move |release| self.contains(*release))
    }
}

impl FromIterator<Release> for Releases {
    fn from_iter<I: IntoIterator<Item = Release>>(releases: I) -> Self {
        Self(releases.into_iter().fold(0, |bits, release| bits | 1 << release.0))
    }
}

/// Prints runs, such as `1.25, 1.29 to 1.31`.
impl fmt::Display for Releases {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let releases: Vec<Release> = self.iter().collect();
        let runs = releases.chunk_by(|left, right| left.0 + 1 == right.0).map(|run| match run {
            [first, _, .., last] => format!("{first} to {last}"),
            _ => run.iter().map(Release::to_string).collect::<Vec<_>>().join(", "),
        });
        if releases.is_empty() {
            formatter.write_str("none")
        } else {
            formatter.write_str(&runs.collect::<Vec<_>>().join(", "))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_spellings_that_clusters_report() {
        for text in ["1.34", "1.34.3", "v1.34.3-eks-1", "v1.34.1+k3s1", "1.34+"] {
            assert_eq!(text.parse(), Ok(Release(34)), "{text}");
        }
        assert_eq!("1.24".parse::<Release>(), Err(ReleaseError::OutOfRange("1.24".into())));
        assert_eq!("latest".parse::<Release>(), Err(ReleaseError::Malformed("latest".into())));
    }

    #[test]
    fn prints_runs() {
        assert_eq!(Releases::until(26).or(Releases::between(29, 31)).to_string(), "1.25, 1.26, 1.29 to 1.31");
    }
}
