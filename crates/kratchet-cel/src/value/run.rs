//! What one evaluation has spent, and the memory for the values that it makes.

use std::cell::Cell;
use std::fmt::Display;

use bumpalo::Bump;
use kratchet_syntax::Value;

use super::{Focus, List, Unknown, Val};
use crate::budget::Budget;

/// The server's costs miss some work, such as comparing nested lists. These three limits end what they let through.
const MAX_STEPS: usize = 200_000_000;
const MAX_BYTES: usize = 256 << 20;
const MAX_NESTING: u16 = 300;

pub(crate) type Outcome<'a, T = Val<'a>> = Result<T, Fault<'a>>;

#[derive(Clone, Copy)]
pub(crate) enum Fault<'a> {
    /// A function does not take these types. The evaluator tries the next, or words the error.
    Mismatch,
    NoOverload(&'a str),
    NoKey(&'a str),
    NoItem {
        length: u32,
        index: i64,
    },
    RelativeUrl(&'a str),
    Failed(&'a str),
    /// The server's evaluator breaks off here, and reports an internal error.
    Aborted(&'a str),
    /// The server's whole handler does.
    Crash(&'static str),
    TooCostly,
    TooLarge,
    /// Like an error, it yields to a term that decides. It outweighs an error, since it might have decided.
    Unknown(&'a Unknown<'a>),
}

impl Fault<'_> {
    /// Whether it ends the evaluation even where `||` and `&&` would pass over an error.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Aborted(_) | Self::Crash(_) | Self::TooCostly | Self::TooLarge)
    }

    /// Whether an operation that takes an error for `false` may take this one so.
    pub fn is_plain_error(self) -> bool {
        !self.is_fatal() && !matches!(self, Self::Unknown(_))
    }

    /// Of this fault and an earlier one, the one that counts.
    pub fn after(self, earlier: Option<Self>) -> Self {
        earlier.filter(|earlier| self.is_plain_error() || !earlier.is_plain_error()).unwrap_or(self)
    }
}

pub(crate) struct Run<'a> {
    /// The minor release.
    pub server: u8,
    pub cost: Cell<u64>,
    /// The part of the followed variable that was read last, or that decided a loop.
    pub focus: Cell<Option<Focus<'a>>>,
    pub unknowns: &'a [Unknown<'a>],
    arena: &'a Bump,
    steps: Cell<usize>,
    nesting: Cell<u16>,
}

impl<'a> Run<'a> {
    pub fn new(server: u8, arena: &'a Bump) -> Self {
        let (cost, focus, steps, nesting) = Default::default();
        Self { server, cost, focus, unknowns: &[], arena, steps, nesting }
    }

    /// Notes that a part of a policy's input is read.
    #[inline]
    pub fn read(&self, value: &'a Value, is_followed: bool) -> Outcome<'a, ()> {
        if is_followed {
            self.focus.set(Some(Focus::Value(value)));
        }
        let unknown = self.unknowns.iter().find(|unknown| std::ptr::eq(unknown.stand_in, value));
        unknown.map_or(Ok(()), |unknown| Err(Fault::Unknown(unknown)))
    }

    pub fn unknown(&self, what: &'static str) -> Fault<'a> {
        Fault::Unknown(self.keep(Unknown::of(what)))
    }

    /// Adds to the cost as the server counts it.
    #[inline]
    pub fn charge(&self, cost: u64) -> Outcome<'a, ()> {
        self.cost.set(self.cost.get().saturating_add(cost));
        if self.cost.get() > Budget::PER_CALL { Err(Fault::TooCostly) } else { Ok(()) }
    }

    /// Counts work that the cost may not cover.
    #[inline]
    pub fn work(&self, steps: usize) -> Outcome<'a, ()> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS { Err(Fault::TooLarge) } else { Ok(()) }
    }

    /// Guards a step into the parts of a list, a map or an optional.
    pub fn nested<T>(&self, visit: impl FnOnce() -> Outcome<'a, T>) -> Outcome<'a, T> {
        self.work(8)?;
        if self.nesting.get() >= MAX_NESTING {
            return Err(Fault::TooLarge);
        }
        self.nesting.set(self.nesting.get() + 1);
        let result = visit();
        self.nesting.set(self.nesting.get() - 1);
        result
    }

    /// Fails unless there is room for so many more bytes.
    pub fn reserve(&self, bytes: usize) -> Outcome<'a, ()> {
        let used = self.arena.allocated_bytes().saturating_sub(self.arena.chunk_capacity());
        if bytes.saturating_add(used) > MAX_BYTES { Err(Fault::TooLarge) } else { Ok(()) }
    }

    pub fn keep<T: Copy>(&self, value: T) -> &'a T {
        self.arena.alloc(value)
    }

    pub fn keep_slice<T: Copy>(&self, items: &[T]) -> Outcome<'a, &'a [T]> {
        self.reserve(size_of_val(items)).map(|()| &*self.arena.alloc_slice_copy(items))
    }

    pub fn keep_str(&self, text: &str) -> Outcome<'a, &'a str> {
        self.reserve(text.len()).map(|()| &*self.arena.alloc_str(text))
    }

    pub fn string(&self, text: &str) -> Outcome<'a> {
        self.keep_str(text).map(Val::Str)
    }

    pub fn list(&self, items: impl IntoIterator<Item = Val<'a>>) -> Outcome<'a> {
        self.keep_slice(&Vec::from_iter(items)).map(|items| Val::List(List::Built(items)))
    }

    pub fn optional(&self, value: Option<Val<'a>>) -> Val<'a> {
        Val::Optional(value.map(|value| self.keep(value)))
    }

    #[cold]
    pub fn fail(&self, message: impl Display) -> Fault<'a> {
        self.keep_str(&message.to_string()).map_or_else(|fault| fault, Fault::Failed)
    }
}
