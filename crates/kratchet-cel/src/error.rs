//! Why an expression does not compile, or has no value.

/// The first fault in an expression.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct CompileError {
    pub message: String,
    /// In bytes from the start of the expression.
    pub offset: usize,
}

impl CompileError {
    pub(crate) fn new(offset: usize, message: impl Into<String>) -> Self {
        Self { message: message.into(), offset }
    }

    /// The line and the column in `source`, both from 1.
    pub fn line_and_column(&self, source: &str) -> (usize, usize) {
        let before = source.get(..self.offset).unwrap_or(source);
        (before.matches('\n').count() + 1, before.chars().rev().take_while(|c| *c != '\n').count() + 1)
    }
}

/// The server words its cause differently for each of these.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EvalError {
    #[error("`{0}` is not set")]
    NoKey(String),
    #[error("a list of {length} has no item {index}")]
    NoItem { length: u32, index: i64 },
    #[error("the string is no URL: it starts with neither a scheme nor '/'")]
    RelativeUrl(String),
    /// A division by zero, a text that is no number, and the like.
    #[error("{0}")]
    Failed(String),
    /// A dynamic value, such as an int-or-string, has a type that the operation does not take.
    #[error("{0}")]
    NoOverload(String),
    /// This evaluation alone cost more than [`Budget::PER_CALL`](crate::Budget::PER_CALL).
    #[error("the expression costs more to run than the server allows for one rule")]
    CallLimit,
    /// The evaluations so far have used up the [`Budget`](crate::Budget).
    #[error("the rules together cost more to run than the server allows for one object")]
    OutOfBudget,
    /// It needs more time or memory than this crate gives it, so what the server would answer is unknown.
    #[error("the expression builds or compares values that are too large to evaluate here")]
    TooLarge,
    /// The server's handler breaks down on this patch, so the request fails whatever the `failurePolicy` is.
    #[error("{0}")]
    Crash(&'static str),
    /// The value hangs on an [`Unknown`](crate::Unknown), which this describes.
    #[error("the result hangs on {0}")]
    Unknown(&'static str),
}
