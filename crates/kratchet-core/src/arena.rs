//! Memory that lasts for one write or one evaluation. A thread uses the same again and again, so it stays in the cache.

use std::cell::RefCell;
use std::ops::Deref;

use bumpalo::Bump;

/// One that has grown past this is not kept.
const KEPT_BYTES: usize = 1 << 20;

thread_local! {
    static IDLE: RefCell<Vec<Bump>> = const { RefCell::new(Vec::new()) };
}

pub struct Arena(Bump);

impl Default for Arena {
    #[inline]
    fn default() -> Self {
        Self(IDLE.with_borrow_mut(Vec::pop).unwrap_or_default())
    }
}

impl Deref for Arena {
    type Target = Bump;

    #[inline]
    fn deref(&self) -> &Bump {
        &self.0
    }
}

impl Drop for Arena {
    #[inline]
    fn drop(&mut self) {
        if self.0.allocated_bytes() <= KEPT_BYTES {
            self.0.reset();
            IDLE.with_borrow_mut(|idle| idle.push(std::mem::take(&mut self.0)));
        }
    }
}
