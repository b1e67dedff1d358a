//! From the fixes that findings propose to edits of files that are proven.
//!
//! A [`Mend`] has passed two proofs while its object was judged: the object, judged again with the fix, has lost the
//! fault and gained none (`proof`), and the edited text reads as just that object (`spelling`). Before
//! [`Workspace::mend`](crate::Workspace::mend) keeps one, the whole check runs again on the edited files (`rounds`).

mod diff;
mod mender;
mod origin;
mod proof;
mod rounds;
mod sift;
mod spelling;
mod step;

use std::sync::Arc;

pub use diff::Diff;
use kratchet_core::{Finding, Fix, Outcome};
use kratchet_syntax::edit::Edit;
use kratchet_syntax::{Path, Position};
pub(crate) use mender::{Mender, Patient};
pub(crate) use origin::Origin;
pub use rounds::{Draft, Mended};

/// The edits that mend one finding. Those of several findings may be equal, as for an anchor and its aliases.
#[derive(Clone)]
pub struct Mend {
    path: Path,
    position: Position,
    fix: Fix,
    /// Several where a kustomization has the fault both in a file and in a patch of it.
    pub changes: Vec<FileEdits>,
}

#[derive(Clone)]
pub struct FileEdits {
    pub file: Arc<File>,
    /// Their bytes, lines and columns are those of the file's text.
    pub edits: Vec<Edit>,
}

/// A file that may be edited, as it was read.
pub struct File {
    pub name: String,
    pub text: String,
}

impl Mend {
    pub(crate) fn is_for(&self, finding: &Finding) -> bool {
        self.position == finding.position && self.path == finding.path && finding.fix.as_deref() == Some(&self.fix)
    }

    /// What it does, such as `rename it to "replicas"`.
    pub fn title(&self) -> String {
        match &self.fix {
            Fix::Replace(value) => format!("change it to {value}"),
            Fix::RenameKey(name) => format!("rename it to {name:?}"),
            Fix::Quote => "put it in quotes".into(),
            Fix::Unquote => "take the quotes away".into(),
            Fix::Octal(number) => format!("make it 0{number:o} ({number})"),
        }
    }
}

/// The findings that propose a fix. A fault that is forgiven or ignored is left alone.
pub(crate) fn fixable(outcomes: &[Outcome]) -> impl Iterator<Item = &Finding> {
    outcomes.iter().flat_map(|it| [&it.causes, &it.stalls, &it.warnings]).flatten().filter(|it| it.fix.is_some())
}
