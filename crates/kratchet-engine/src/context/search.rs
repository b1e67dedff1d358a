//! Picks a few objects out of many, once for all requests.

use std::sync::{PoisonError, RwLock};

use kratchet_syntax::{Text, Value};
use rustc_hash::FxHashMap;

use super::{Context, Entry, Kind};

/// Up to this many objects, going through them costs less than remembering.
const FEW: usize = 8;

/// A group, a kind and a namespace, and what is asked of their objects.
type Question = ([Text; 3], Value);

/// The names that were found.
#[derive(Default)]
struct Answers(RwLock<FxHashMap<Question, Vec<Text>>>);

impl Context {
    /// Those of [`list`](Self::list) that pass a test. For one kind, equal `terms` must stand for the same test.
    pub(crate) fn search(
        &self,
        kind: Kind<'_>,
        namespace: &str,
        terms: &Value,
        test: impl Fn(&Entry) -> bool,
    ) -> Vec<&Entry> {
        let find = || Vec::from_iter(self.list(kind, namespace).into_iter().filter(|entry| test(entry)));
        if self.layers.iter().filter_map(|layer| layer.shelf(kind, namespace)).all(|shelf| shelf.len() <= FEW) {
            return find();
        }
        let Answers(answers) = self.memo.get_or_make(Answers::default);
        let question = ([kind.0, kind.1, namespace].map(Text::from), terms.clone());
        if let Some(names) = answers.read().unwrap_or_else(PoisonError::into_inner).get(&question) {
            return names.iter().filter_map(|name| self.get(kind, namespace, name).found()).collect();
        }
        let found = find();
        let names = found.iter().map(|entry| entry.name().into()).collect();
        answers.write().unwrap_or_else(PoisonError::into_inner).insert(question, names);
        found
    }
}
