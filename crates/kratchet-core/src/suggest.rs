//! "Did you mean".

/// The candidates that are near enough to a misspelled name to be what was meant, each with its distance.
fn near<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<(usize, &'a str)> {
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return Vec::new();
    }
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 3);
    let is_about_as_long =
        |it: &&str| !(it.is_ascii() && name.is_ascii()) || it.len().abs_diff(name.len()) <= tolerance;
    let distances =
        candidates.into_iter().filter(is_about_as_long).map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it));
    distances.filter(|(distance, _)| *distance <= tolerance).collect()
}

/// The candidate nearest to a misspelled name, if one is near enough to be what was meant.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    near(name, candidates).into_iter().min().map(|(_, candidate)| candidate)
}

/// Like [`closest`], if it has no rival: no other candidate is near, it alone differs in nothing but case, or it is
/// one slip away and all others are three.
pub fn only_close<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let mut near = near(name, candidates);
    near.sort_unstable();
    match near[..] {
        [(_, only)] | [(0, only), (1.., _), ..] | [(1, only), (3.., _), ..] => Some(only),
        _ => None,
    }
}

/// `; did you mean "x"?` to end a message with, or nothing.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, candidates).map(|meant| format!("; did you mean {meant:?}?")).unwrap_or_default()
}
