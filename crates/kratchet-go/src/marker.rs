//! The address in a `+lifted:source` marker.

use std::ops::RangeInclusive;

use anyhow::{Context, bail, ensure};
use percent_encoding::percent_decode_str;

/// A file at a ref of a repository. Its parts are safe to hand to git.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Origin {
    /// `owner/repo`, in lower case.
    pub repository: String,
    pub reference: String,
    pub path: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Address {
    pub origin: Origin,
    pub lines: Option<RangeInclusive<usize>>,
}

/// The key and the value, if the comment is a marker.
pub fn marker(comment: &str) -> Option<(&str, &str)> {
    let rest = comment.strip_prefix("//")?.trim().strip_prefix("+lifted:")?;
    let (key, value) = rest.split_once('=').unwrap_or((rest, ""));
    Some((key.trim(), value.trim()))
}

impl Address {
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let (page, fragment) = text.split_once('#').unwrap_or((text, ""));
        let page = page.split('?').next().unwrap_or_default();
        let segments: Vec<&str> = page.splitn(8, '/').collect();
        let ["https:" | "http:", "", "github.com" | "www.github.com", owner, name, "blob", reference, path] =
            segments[..]
        else {
            bail!("expected https://github.com/OWNER/REPO/blob/REF/PATH, and optionally #L10-L20");
        };
        let decoded = |part| percent_decode_str(part).decode_utf8_lossy().into_owned();
        let (reference, path) = (decoded(reference), decoded(path));
        ensure!(is_ref_name(&reference), "{reference:?} is not the name of a branch, tag or commit");
        let is_plain = |segment| !matches!(segment, "" | "." | "..");
        ensure!(
            path.split('/').all(is_plain) && !path.contains(char::is_control),
            "{path:?} is not a path from the top of the repository"
        );
        let lines = match fragment {
            "" => None,
            _ => Some(line_range(fragment).with_context(|| format!("#{fragment} is not a range such as #L10-L20"))?),
        };
        Ok(Self { origin: Origin { repository: format!("{owner}/{name}").to_lowercase(), reference, path }, lines })
    }
}

/// Neither an option nor an expression such as `main~2`.
fn is_ref_name(text: &str) -> bool {
    let is_special = |it: char| it.is_control() || " ~^:?*[\\".contains(it);
    !(text.is_empty()
        || text.starts_with('-')
        || text.contains(is_special)
        || text.contains("..")
        || text.contains("@{"))
}

fn line_range(fragment: &str) -> Option<RangeInclusive<usize>> {
    let line = |text: &str| {
        let (line, column) =
            text.trim_start_matches('L').split_once('C').unwrap_or((text.trim_start_matches('L'), "1"));
        column.parse::<usize>().and(line.parse::<usize>()).ok()
    };
    let (first, last) = fragment.split_once('-').unwrap_or((fragment, fragment));
    let (first, last) = (line(first)?, line(last)?);
    // GitHub reads a range from either end.
    fragment.starts_with('L').then(|| first.min(last)..=first.max(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(rest: &str) -> anyhow::Result<Address> {
        Address::parse(&format!("https://github.com/O/r/blob/{rest}"))
    }

    #[test]
    fn reads_every_form_of_range() {
        for fragment in ["L10-L20", "L10C1-L20", "L10-20", "LL10-L20", "L10C2-L20C9", "L20-L10"] {
            assert_eq!(parse(&format!("v1/a.go#{fragment}")).unwrap().lines, Some(10..=20), "{fragment}");
        }
        assert_eq!(parse("v1/a.go?plain=1#L10").unwrap().lines, Some(10..=10));
        let origin = Origin { repository: "o/r".into(), reference: "release/1".into(), path: "b/a.go".into() };
        assert_eq!(parse("release%2F1/b/a.go").unwrap(), Address { origin, lines: None });
    }

    #[test]
    fn refuses_options_expressions_and_paths_that_leave() {
        let refs = ["--output=x/a.go", "%2Dx/a.go", "v1~1/a.go", "v1..v2/a.go", "@{u}/a.go", ":x/a.go"];
        let others = ["v1/../a.go", "v1/%2E%2E/a.go", "v1//etc/a.go", "v1/a%0A.go", "v1", "v1/a.go#top", "v1/a.go#L1-"];
        for rest in refs.into_iter().chain(others) {
            assert!(parse(rest).is_err(), "{rest}");
        }
    }
}
