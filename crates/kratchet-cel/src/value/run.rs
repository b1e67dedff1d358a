//! What one evaluation has spent, and the memory for the values that it makes.

use std::cell::Cell;
use std::fmt::Display;

use bumpalo::Bump;

use super::{List, Val};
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
    Failed(&'a str),
    /// The server's evaluator breaks off here, and reports an internal error.
    Aborted(&'a str),
    TooCostly,
    TooLarge,
}

impl Fault<'_> {
    /// Whether it ends the evaluation even where `||` and `&&` would pass over an error.
    pub fn is_fatal(self) -> bool {
        matches!(self, Self::Aborted(_) | Self::TooCostly | Self::TooLarge)
    }
}

pub(crate) struct Run<'a> {
    /// The minor release.
    pub server: u8,
    pub cost: Cell<u64>,
    arena: &'a Bump,
    steps: Cell<usize>,
    nesting: Cell<u16>,
}

impl<'a> Run<'a> {
    pub fn new(server: u8, arena: &'a Bump) -> Self {
        Self { server, arena, cost: Cell::new(0), steps: Cell::new(0), nesting: Cell::new(0) }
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
