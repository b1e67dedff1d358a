use std::sync::{Arc, Mutex, OnceLock};

use rustc_hash::FxHashMap;

use crate::lock;

/// Work that is done once a run. A thread that asks while it is under way waits for it.
pub struct Once<T>(Mutex<FxHashMap<String, Arc<OnceLock<T>>>>);

impl<T> Default for Once<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Once<T> {
    pub fn get(&self, name: String, work: impl FnOnce() -> T) -> T {
        let slot = lock(&self.0).entry(name).or_default().clone();
        slot.get_or_init(work).clone()
    }
}
