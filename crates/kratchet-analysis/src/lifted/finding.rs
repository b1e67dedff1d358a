use serde::Serialize;

/// In the order of their names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(into = "&str")]
pub enum Finding {
    NeedlessChanged,
    SourceNotFound,
    StaleLines,
    StalePin,
    UndeclaredChange,
    Unpinned,
    UpstreamChanged,
    UpstreamRemoved,
}

impl Finding {
    pub const ALL: [Self; 8] = [
        Self::NeedlessChanged,
        Self::SourceNotFound,
        Self::StaleLines,
        Self::StalePin,
        Self::UndeclaredChange,
        Self::Unpinned,
        Self::UpstreamChanged,
        Self::UpstreamRemoved,
    ];

    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What is asked of a copy.
    pub fn help(self) -> &'static str {
        self.words().1
    }

    pub fn is_drift(self) -> bool {
        matches!(self, Self::UpstreamChanged | Self::UpstreamRemoved)
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::NeedlessChanged => ("needless-changed", "Only a copy that was edited is marked as changed."),
            Self::SourceNotFound => ("source-not-found", "A marker leads to a declaration."),
            Self::StaleLines => ("stale-lines", "A marker's lines are those of the original."),
            Self::StalePin => ("stale-pin", "A copy that has taken over a change is pinned to a commit that has it."),
            Self::UndeclaredChange => ("undeclared-change", "A copy that was edited is marked as changed."),
            Self::Unpinned => ("unpinned", "A marker names the commit that was copied, so that later changes show."),
            Self::UpstreamChanged => ("upstream-changed", "The original has not changed since it was copied."),
            Self::UpstreamRemoved => ("upstream-removed", "The original still exists."),
        }
    }
}

impl From<Finding> for &str {
    fn from(finding: Finding) -> Self {
        finding.name()
    }
}
