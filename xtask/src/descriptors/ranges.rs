use kratchet_core::{Release, Releases};

/// A set of releases as the descriptors write it, such as `1.25-1.27,1.30+`.
pub fn ranges(releases: Releases) -> String {
    let releases: Vec<Release> = releases.iter().collect();
    let runs = releases.chunk_by(|left, right| left.minor() + 1 == right.minor()).filter_map(|run| {
        Some(match (run.first()?, run.last()?) {
            (first, &Release::NEWEST) => format!("{first}+"),
            (first, last) if first == last => first.to_string(),
            (first, last) => format!("{first}-{last}"),
        })
    });
    if releases.is_empty() { "none".into() } else { runs.collect::<Vec<_>>().join(",") }
}

/// The option ` NAME=RANGES`, or nothing where the reader assumes these releases anyway.
pub fn option(name: &str, releases: Releases, assumed: Releases) -> String {
    if releases == assumed { String::new() } else { format!(" {name}={}", ranges(releases)) }
}

#[test]
fn runs_are_closed_single_or_open() {
    let releases = Releases::between(25, 27).or(Releases::between(29, 29)).or(Releases::since(31));
    assert_eq!(ranges(releases), "1.25-1.27,1.29,1.31+");
    assert_eq!(ranges(Releases::NONE), "none");
}
