//! What there is to tell besides the verdicts.

/// Messages about the run as a whole.
#[derive(Default)]
pub struct Notices {
    /// About input that could not be read. The rest is still judged, and the run ends in trouble.
    pub errors: Vec<anyhow::Error>,
    pub warnings: Vec<String>,
    /// Worth knowing, and nothing to mend.
    pub notes: Vec<String>,
}

/// Several faults of one file, each to be told on a line of its own.
#[derive(Debug, thiserror::Error)]
#[error("{}", .0.join("; "))]
pub struct Faults(pub Vec<String>);

/// `1 object`, `2 objects`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
