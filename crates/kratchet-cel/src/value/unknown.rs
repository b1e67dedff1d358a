//! Parts of the input that only stand in for what the server would have.

use kratchet_syntax::Value;

/// A result that hangs on one is [`EvalError::Unknown`](crate::EvalError::Unknown), but `unknown || true` is true.
#[derive(Clone, Copy, Debug)]
pub struct Unknown<'a> {
    /// The very node in a variable's value. An equal one elsewhere is not meant.
    pub stand_in: &'a Value,
    /// For messages, such as "who sends the request".
    pub what: &'static str,
    pub knowledge: Knowledge,
}

/// What is known of an [`Unknown`] all the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Knowledge {
    /// It may not even be there.
    Nothing,
    /// It is there. Two stand-ins that are equal, and described alike, stand for one value.
    Presence,
    /// Besides, it is a name or an address that the server draws, and starts with so many bytes of the stand-in.
    Start(usize),
}

impl Unknown<'_> {
    /// Stands for the cause of an evaluation that cannot be followed.
    pub(crate) fn of(what: &'static str) -> Self {
        Self { stand_in: Value::absent(), what, knowledge: Knowledge::Nothing }
    }

    pub(crate) fn is_present(&self) -> bool {
        self.knowledge != Knowledge::Nothing
    }

    pub(crate) fn is_twin_of(&self, other: &Self) -> bool {
        self.is_present() && self.what == other.what && self.stand_in == other.stand_in
    }

    pub(crate) fn start(&self) -> Option<&str> {
        let Knowledge::Start(length) = self.knowledge else { return None };
        self.stand_in.str().get(..length)
    }

    /// Whether the value cannot be this text. What is drawn is never empty, nor the `None` of a headless Service.
    pub(crate) fn rules_out(&self, text: &str) -> bool {
        self.start().is_some_and(|start| text == "None" || text.strip_prefix(start).is_none_or(str::is_empty))
    }
}
