use std::any::Any;
use std::sync::OnceLock;

/// Keeps one value of each type, made when it is first asked for. Reading takes no lock.
#[derive(Default)]
pub(crate) struct Memo(OnceLock<(Box<dyn Any + Send + Sync>, Box<Memo>)>);

impl Memo {
    /// `make` must not ask this same memo.
    pub fn get_or_make<T: Any + Send + Sync>(&self, make: impl Fn() -> T) -> &T {
        let (value, rest) = self.0.get_or_init(|| (Box::new(make()), Box::default()));
        value.downcast_ref().unwrap_or_else(|| rest.get_or_make(make))
    }
}
