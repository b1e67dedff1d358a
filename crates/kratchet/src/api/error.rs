/// Why a validator cannot be built or an object cannot be read. A denial is no error, but a
/// [`Judgement`](crate::Judgement).
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// What an [`Error`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The release is malformed or not known.
    Release,
    /// A feature gate does not exist, or cannot be set in this release.
    FeatureGate,
    /// A CRD is none, or conflicts with another.
    Crd,
    /// A pack is not known, has a fault, or clashes with another.
    Pack,
    /// Text or a value cannot be read as an object.
    Object,
    /// An object of the context is one that the server would not hold.
    Context,
    /// An admission plugin is not known, or the admission configuration has a fault.
    Admission,
}

impl Error {
    /// What it is about.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(super) fn because(self, message: impl ToString) -> Error {
        Error { kind: self, message: message.to_string() }
    }
}
