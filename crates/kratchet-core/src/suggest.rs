//! "Did you mean".

/// The candidate nearest to a misspelled name, if one is near enough to be what was meant.
pub fn closest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST_NAME: usize = 100;
    if name.len() > LONGEST_NAME {
        return None;
    }
    let name = name.to_lowercase();
    let tolerance = (name.len() / 3).clamp(1, 3);
    let distances = candidates.into_iter().map(|it| (strsim::osa_distance(&name, &it.to_lowercase()), it));
    distances.filter(|(distance, _)| *distance <= tolerance).min().map(|(_, candidate)| candidate)
}

/// `; did you mean "x"?` to end a message with, or nothing.
pub fn did_you_mean<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    closest(name, candidates).map(|meant| format!("; did you mean {meant:?}?")).unwrap_or_default()
}
