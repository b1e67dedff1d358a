//! Ranges of versions as Flux and Argo CD write them, for the tags of a git repository.

use semver::{Version, VersionReq};

pub struct Range(Vec<VersionReq>);

impl Range {
    pub fn parse(text: &str) -> Option<Self> {
        text.split("||").map(alternative).collect::<Option<_>>().map(Self)
    }

    pub fn newest<'a>(&self, tags: impl Iterator<Item = &'a str>) -> Option<&'a str> {
        let versions = tags.filter_map(|tag| Some((version_of(tag)?, tag)));
        versions.filter(|(version, _)| self.0.iter().any(|it| it.matches(version))).max().map(|(_, tag)| tag)
    }
}

pub fn version_of(text: &str) -> Option<Version> {
    Version::parse(text.strip_prefix('v').unwrap_or(text)).ok()
}

/// Unlike in Cargo, a space joins bounds too, and a bare version stands for itself.
fn alternative(text: &str) -> Option<VersionReq> {
    let text = text.split_once(" - ").map_or_else(|| text.to_owned(), |(from, to)| format!(">={from} <={to}"));
    let (mut bounds, mut sign) = (Vec::new(), "");
    for word in text.split([' ', ',']).filter(|word| !word.is_empty()) {
        let version = word.trim_start_matches(['<', '>', '=', '~', '^']);
        if version.len() < word.len() {
            sign = &word[..word.len() - version.len()];
        }
        if !version.is_empty() {
            let version = if matches!(version, "*" | "x" | "X") {
                ">=0.0.0".to_owned()
            } else {
                format!("{}{}", if sign.is_empty() { "=" } else { sign }, version.trim_start_matches('v'))
            };
            bounds.push(version);
            sign = "";
        }
    }
    VersionReq::parse(&bounds.join(",")).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_takes_the_newest_tag_in_it() {
        let tags = ["v1.2.0", "1.2.9", "v1.10.0", "2.0.0", "3.0.0-rc.1", "latest"];
        for (range, newest) in [
            ("*", Some("2.0.0")),
            ("1.x", Some("v1.10.0")),
            ("1.2.*", Some("1.2.9")),
            ("1.2.0", Some("v1.2.0")),
            ("~v1.2", Some("1.2.9")),
            (">= 1.0.0 <1.10.0", Some("1.2.9")),
            ("1.0 - 1.2.5 || 0.1.x", Some("v1.2.0")),
            ("^4", None),
        ] {
            assert_eq!(Range::parse(range).unwrap().newest(tags.into_iter()), newest, "{range}");
        }
        assert!(Range::parse("main").is_none());
    }
}
